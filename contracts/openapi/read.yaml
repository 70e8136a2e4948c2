openapi: 3.0.3
info:
  title: Wonjang balance API
  version: "1"
  description: |
    Balances, history, receipts and statements, with a token from the customer API. It goes on working while that
    API is down. Someone else's account is 404, like one that does not exist. With nothing to
    serve, `min_version` unmet, or access that cannot be confirmed, the answer is 503. A customer
    who asks too often gets 429 `rate_limited`.
servers:
  - url: http://127.0.0.1:8081
security:
  - session: []
paths:
  /v1/accounts:
    get:
      operationId: listAccounts
      summary: List the caller's accounts with their balances, newest first
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Account"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/accounts/stream:
    get:
      operationId: streamAccounts
      summary: Follow the caller's balances, as server-sent events
      description: |
        The stream starts with the present state of each account, and goes on with each change.
        Changes that are close together arrive as one. A comment is sent after 15 s of silence.

        | `event` | `data` | Do this |
        |---|---|---|
        | `account` | `Account` | Add the account, or replace what you have. |
        | `accounts` | `AccountSet` | Forget any account that is not listed. It comes when the set differs from that of the event before. |
        | `end` | `StreamEnd` | It is the last event. Act on its `code`. |

        A customer who has too many streams open gets 429 `too_many_streams`.
      parameters:
        - name: Last-Event-ID
          in: header
          description: The `id` of the last event that was received. The new stream brings what you have up to date.
          schema: {type: string}
      responses:
        "200":
          description: The events.
          content:
            text/event-stream:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /v1/accounts/{id}/balance:
    get:
      operationId: getBalance
      summary: Read a balance, now or at a past time
      parameters:
        - $ref: "#/components/parameters/ID"
        - name: min_version
          in: query
          description: Serve nothing older than this version, such as a transfer's `source_version`.
          schema: {type: integer, format: int64, minimum: 0}
        - name: at
          in: query
          description: |
            A past time, in any offset. The answer counts what was posted at or before it, and never changes. While a commit may
            still add to that, it is 503 `not_final`. A time in the future is 400, and so is `min_version` with this.
          schema: {type: string, format: date-time}
      responses:
        "200":
          description: The balance, which with `at` is a `PastBalance`.
          content:
            application/json:
              schema:
                oneOf: [{$ref: "#/components/schemas/Balance"}, {$ref: "#/components/schemas/PastBalance"}]
        default: {$ref: "#/components/responses/Problem"}
  /v1/accounts/{id}/transactions:
    get:
      operationId: listTransactions
      summary: Read or search an account's history, newest first
      description: |
        Entries that arrive between two pages do not shift them. On a very long history, a search can
        give a short or empty page that has a `next_cursor`. Only a null one means that there is no more.
      parameters:
        - $ref: "#/components/parameters/ID"
        - {name: from, in: query, description: "Entries at or after this time, in any offset.", schema: {type: string, format: date-time}}
        - {name: to, in: query, description: "Entries before this time, in any offset.", schema: {type: string, format: date-time}}
        - name: q
          in: query
          description: |
            Text in the other party's name, the memo or the description, whatever its case or width.
            A whole name, such as 김철수, also finds the masked one that it fits, such as 김*수.
          schema: {type: string, maxLength: 100}
        - {name: direction, in: query, schema: {type: string, enum: [debit, credit]}}
        - {name: min_amount, in: query, description: "Entries of at least this amount.", schema: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}}
        - {name: max_amount, in: query, description: "Entries of at most this amount.", schema: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [as_of, items, next_cursor]
                properties:
                  as_of: {type: string, format: date-time}
                  items: {type: array, items: {$ref: "#/components/schemas/Entry"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/accounts/{id}/statement:
    get:
      operationId: getStatement
      summary: Get a statement (거래내역서) as JSON, PDF or CSV, by Accept
      description: |
        It has every entry of the period, oldest first. A period with more than 50,000 entries,
        or 5,000 for a PDF, is 422 `statement_too_long`. An `Accept` that fits no form is 406 `not_acceptable`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - {name: from, in: query, description: "Entries at or after this time, in any offset. Without it, from the first entry.", schema: {type: string, format: date-time}}
        - {name: to, in: query, description: "Entries before this time, in any offset. Without it, up to now.", schema: {type: string, format: date-time}}
        - $ref: "#/components/parameters/Language"
      responses:
        "200":
          description: The statement.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Statement"}
            application/pdf:
              schema: {type: string, format: binary}
            text/csv:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /v1/transfers/{id}/receipt:
    get:
      operationId: getReceipt
      summary: Get a transfer's receipt (이체확인증) as JSON or PDF, by Accept
      description: |
        It is for anyone who may see either account. Until the transfer is `POSTED`, or if it has failed, the sender's
        side gets 409 `not_posted`, and the recipient's side 404. An `Accept` that fits no form is 406 `not_acceptable`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Language"
      responses:
        "200":
          description: The receipt.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Receipt"}
            application/pdf:
              schema: {type: string, format: binary}
        default: {$ref: "#/components/responses/Problem"}
  /healthz:
    get:
      operationId: getHealth
      summary: Whether the process is running
      security: []
      responses:
        "200": {$ref: "#/components/responses/Up"}
  /readyz:
    get:
      operationId: getReadiness
      summary: Whether the process can do its work
      security: []
      responses:
        "200": {$ref: "#/components/responses/Up"}
        "503": {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    session: {type: http, scheme: bearer, bearerFormat: JWT}
  parameters:
    ID:
      name: id
      in: path
      required: true
      schema: {type: string}
    Language:
      name: Accept-Language
      in: header
      description: The language of a PDF, and of a CSV file's words. It is Korean unless English fits better.
      schema: {type: string, example: en}
    Limit:
      name: limit
      in: query
      schema: {type: integer, minimum: 1, maximum: 200, default: 50}
    Cursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before. It keeps that page's filter, which may be repeated and may not differ.
      schema: {type: string}
  responses:
    Up:
      description: It is.
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: {type: string}
    Problem:
      description: A problem. 429 and 503 come with `Retry-After`.
      headers:
        Retry-After:
          schema: {type: integer}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
  schemas:
    Balance:
      type: object
      required: [account_id, currency, ledger_balance, available_balance, as_of, version, source, stale]
      properties:
        account_id: {type: string}
        currency: {type: string}
        ledger_balance: {type: integer, format: int64}
        available_balance: {type: integer, format: int64, description: "The ledger balance less what is held for open transfers, and less the holds that the write service lists."}
        as_of: {type: string, format: date-time, description: The balance holds every change that was committed before this time.}
        version: {type: integer, format: int64, description: Rises on every change to the account.}
        source: {type: string, enum: [projection, ledger]}
        stale: {type: boolean, description: "Whether `as_of` is older than the freshness bound, 2 s by default."}
    PastBalance:
      description: The ledger does not record what was held at a past time, so this has no available balance.
      type: object
      additionalProperties: false
      required: [account_id, currency, ledger_balance, as_of]
      properties:
        account_id: {type: string}
        currency: {type: string}
        ledger_balance: {type: integer, format: int64}
        as_of: {type: string, format: date-time, description: The time that was asked about.}
    Account:
      allOf:
        - $ref: "#/components/schemas/Balance"
        - type: object
          required: [bank_code, account_number, name, pot, status, access]
          properties:
            bank_code: {type: string}
            account_number: {type: string}
            name: {type: string, description: "What its owner calls it, or empty."}
            pot: {type: boolean, description: "Whether its owner opened it, and may close it."}
            status: {type: string, enum: [active, frozen, closed]}
            access: {type: string, description: "`owner`, or a delegate's `view` or `send`.", example: owner}
    AccountSet:
      description: The data of a stream's `accounts` event.
      type: object
      required: [account_ids, as_of, version]
      properties:
        account_ids: {type: array, items: {type: string}, description: Every account that the caller may see.}
        as_of: {type: string, format: date-time}
        version: {type: integer, format: int64, description: Rises when the set changes.}
    StreamEnd:
      description: The data of a stream's `end` event.
      type: object
      required: [code, detail]
      properties:
        code: {type: string, description: "After `token_expired`, `session_revoked` or `invalid_token`, sign in and connect again. After `device_revoked`, stop. After any other, such as `shutting_down` or `unavailable`, connect again shortly."}
        detail: {type: string}
    Entry:
      type: object
      required: [sequence_no, transfer_id, transaction_id, kind, direction, amount, balance_after, counterparty, memo, description, returned, posted_at]
      properties:
        sequence_no: {type: integer, format: int64, description: "Counts the account's entries from 1, with no gap."}
        transfer_id: {type: string, description: "A `posting`, its `reversal` and an `opening` have no transfer. They have an id here all the same, which the bank's staff can look up."}
        transaction_id: {type: string, description: "The ledger transaction. Several entries may have the same."}
        kind: {type: string, description: "`payment`, `adjustment` or `reversal`. A `fee` is charged with a payment, and a `fee_refund` gives it back. An `advance` lends what a payment that the bank learnt of late lacks, and a `repayment` takes that back. A `recovery` takes back what of it had been written off, and a `collection` pays it off. A `placement` is money that another bank sent back, and that the bank had been keeping. A `send_back` is a credit from another bank that the bank returned to its sender. A `posting` is by one of the bank's own systems, such as interest or a purchase, and an `opening` is a balance that was brought from another core."}
        direction: {type: string, enum: [debit, credit]}
        amount: {type: integer, format: int64}
        balance_after: {type: integer, format: int64}
        counterparty:
          description: The other side. It is empty for a fee, an adjustment or a posting by the bank.
          type: object
          properties:
            name: {type: string, description: "A sender's name is whole. A recipient's is masked, unless both accounts have one owner, and is absent until another bank has given it.", x-go-type-skip-optional-pointer: true}
            bank_code: {type: string, x-go-type-skip-optional-pointer: true}
            account_number: {type: string, description: Masked., x-go-type-skip-optional-pointer: true}
            account_id: {type: string, description: "Only for a move between the caller's own accounts.", x-go-type-skip-optional-pointer: true}
            account_name: {type: string, description: "What the caller calls that account, if it has a name.", x-go-type-skip-optional-pointer: true}
        memo: {type: string}
        description: {type: string, description: "What the bank says that a `posting` or its `reversal` is for. Show it in place of the counterparty. It is empty for a transfer."}
        returned: {type: boolean, description: "True both for a payment that has come back and for the entry that brought it back, whose `kind` is `reversal` or `send_back`. A fee that was given back has it too."}
        batch_id: {type: string, description: "On the sender's side, the batch of which the transfer is a line.", x-go-type-skip-optional-pointer: true}
        standing_order_id: {type: string, description: "On the sender's side, the standing order that made the transfer.", x-go-type-skip-optional-pointer: true}
        posted_at: {type: string, format: date-time}
    Statement:
      description: "`opening_balance`, plus the credits and less the debits, is `closing_balance`."
      type: object
      required: [account_id, bank_code, account_number, account_name, holder_name, currency, time_zone, from, to, as_of, final, opening_balance, closing_balance, items]
      properties:
        account_id: {type: string}
        bank_code: {type: string}
        account_number: {type: string}
        account_name: {type: string}
        holder_name: {type: string}
        currency: {type: string}
        time_zone: {type: string, description: "The bank's. Every time here has its offset.", example: Asia/Seoul}
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        as_of: {type: string, format: date-time, description: The statement holds every entry of the period that was committed before this time.}
        final: {type: boolean, description: "Whether the period is over, so that it can gain no more entries."}
        opening_balance: {type: integer, format: int64}
        closing_balance: {type: integer, format: int64}
        items: {type: array, items: {$ref: "#/components/schemas/Entry"}}
    Receipt:
      type: object
      required: [transfer_id, status, side, amount, currency, sender, recipient, memo, time_zone, posted_at, as_of]
      properties:
        transfer_id: {type: string}
        status: {type: string, enum: [POSTED, REVERSED]}
        side: {type: string, enum: [sender, recipient], description: Whose copy this is.}
        amount: {type: integer, format: int64}
        fee: {type: integer, format: int64, description: "Only on the sender's copy. That of a `REVERSED` transfer was given back."}
        currency: {type: string}
        sender: {$ref: "#/components/schemas/Party"}
        recipient: {$ref: "#/components/schemas/Party"}
        memo: {type: string}
        time_zone: {type: string, description: "The bank's. Every time here has its offset.", example: Asia/Seoul}
        posted_at: {type: string, format: date-time}
        reversed_at: {type: string, format: date-time, description: "When the money went back. A credit that the bank has sent back to another bank has this too, although it stays `POSTED`."}
        as_of: {type: string, format: date-time, description: When the transfer had this status.}
    Party:
      description: One side of a receipt. The caller's own is whole, and the other is as history shows it. All is empty for the bank itself.
      type: object
      required: [name, bank_code, account_number]
      properties:
        name: {type: string}
        bank_code: {type: string}
        account_number: {type: string}
    Problem:
      description: An RFC 9457 problem document. Act on `code`; `detail` is for people.
      type: object
      required: [type, title, status, code, detail, correlation_id]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        code: {type: string}
        detail: {type: string}
        field: {type: string, description: "With `invalid_request`, the member, parameter or header at fault."}
        correlation_id: {type: string}
