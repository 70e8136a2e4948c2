openapi: 3.0.3
info:
  title: Wonjang balance API
  version: "1"
  description: |
    Balances and history, with a token from the customer API. It goes on working while that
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
      summary: Read an account's history, newest first
      description: Entries that arrive between two pages do not shift them.
      parameters:
        - $ref: "#/components/parameters/ID"
        - {name: from, in: query, description: "Entries at or after this time, in any offset.", schema: {type: string, format: date-time}}
        - {name: to, in: query, description: "Entries before this time, in any offset.", schema: {type: string, format: date-time}}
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
          required: [account_number, status, access]
          properties:
            account_number: {type: string}
            status: {type: string, enum: [active, frozen, closed]}
            access: {type: string, description: "`owner`, or a delegate's `view` or `send`.", example: owner}
    Entry:
      type: object
      required: [sequence_no, transfer_id, transaction_id, kind, direction, amount, balance_after, counterparty, memo, description, posted_at]
      properties:
        sequence_no: {type: integer, format: int64, description: "Counts the account's entries from 1, with no gap."}
        transfer_id: {type: string, description: "A `posting`, its `reversal` and an `opening` have no transfer. They have an id here all the same, which the bank's staff can look up."}
        transaction_id: {type: string, description: "The ledger transaction. Several entries may have the same."}
        kind: {type: string, description: "`payment`, `adjustment` or `reversal`. An `advance` lends what a payment that the bank learnt of late lacks, and a `repayment` takes that back. A `recovery` takes back what of it had been written off, and a `collection` pays it off. A `placement` is money that another bank sent back, and that the bank had been keeping. A `send_back` is a credit from another bank that the bank returned to its sender. A `posting` is by one of the bank's own systems, such as interest or a purchase, and an `opening` is a balance that was brought from another core."}
        direction: {type: string, enum: [debit, credit]}
        amount: {type: integer, format: int64}
        balance_after: {type: integer, format: int64}
        counterparty:
          description: The other side. It is empty for an adjustment or a posting by the bank.
          type: object
          properties:
            name: {type: string, description: A sender's name is whole; a recipient's is masked., x-go-type-skip-optional-pointer: true}
            bank_code: {type: string, x-go-type-skip-optional-pointer: true}
            account_number: {type: string, description: Masked., x-go-type-skip-optional-pointer: true}
        memo: {type: string}
        description: {type: string, description: "What the bank says that a `posting` or its `reversal` is for. Show it in place of the counterparty. It is empty for a transfer."}
        posted_at: {type: string, format: date-time}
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
