openapi: 3.0.3
info:
  title: Wonjang ledger API
  version: "1"
  description: |
    The general ledger, for the bank's back ends. It is on the operator API's port, and takes a token from that API's `/oauth/token`.
    An operation is open to a back end only if its `security` names a scope that the token has, and is otherwise 403 `forbidden`.
    Every change is audited as a request and a result.

    Staff may read, with free text masked unless they are an `operator` or an `approver`. No member of staff can change anything here.
    Amounts are in minor units.
servers:
  - url: http://127.0.0.1:8082
paths:
  /ledger/v1/accounts:
    post:
      operationId: defineAccount
      security: [{backEnd: ["ledger:post"]}]
      summary: Add an account to the bank's chart of accounts
      description: |
        It is 409 `code_taken` if an account in that currency has the code, or if that is `customers`, `held` or a built-in
        account's. It is 409 `chart_full` past 10,000 accounts. An account is never changed or removed.
      parameters:
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewChartAccount"}
      responses:
        "201": {$ref: "#/components/responses/ChartAccount"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listChartAccounts
      security: [{operator: []}, {backEnd: ["ledger:read"]}]
      summary: List the bank's own accounts, those that it has defined and then those that are built in
      parameters:
        - {name: code, in: query, schema: {type: string, minLength: 1}}
        - {name: type, in: query, schema: {$ref: "#/components/schemas/AccountType"}}
        - {name: currency, in: query, schema: {type: string, pattern: "^[A-Z]{3}$"}}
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
                  items: {type: array, items: {$ref: "#/components/schemas/ChartAccount"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ledger/v1/accounts/{id}:
    get:
      operationId: getChartAccount
      security: [{operator: []}, {backEnd: ["ledger:read"]}]
      summary: Read one of the bank's own accounts
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/ChartAccount"}
        default: {$ref: "#/components/responses/Problem"}
  /ledger/v1/transactions:
    post:
      operationId: postTransaction
      security: [{backEnd: ["ledger:post"]}]
      summary: Post a transaction
      description: |
        Every leg is posted, or none is. A debit of a customer's account also needs the scope `ledger:debit_customers`.
        Legs that do not balance are 400. A 422 has the code `insufficient_funds`, `account_inactive`, `recipient_not_found`, `currency_mismatch`,
        `balance_overflow`, `same_account` or `account_controlled`, and names the leg in `field`.

        A 201 or a 422 is the key's answer for ever. Any other answer leaves the key as it was. A key that was used for a different request is 409 `idempotency_key_reused`.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewTransaction"}
      responses:
        "201": {$ref: "#/components/responses/Transaction"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listTransactions
      security: [{operator: []}, {backEnd: ["ledger:read"]}]
      summary: List the transactions that back ends have posted
      description: |
        Newest first, with their reversals, and without transfers. A transaction is listed if it meets every condition. With two conditions or more,
        not counting the period, a page examines at most 2,000 transactions, so follow `next_cursor` even from a page that is short or empty.
      parameters:
        - {name: account_id, in: query, description: That has a leg in it., schema: {type: string}}
        - {name: from, in: query, description: Posted at this time or later., schema: {type: string, format: date-time}}
        - {name: to, in: query, description: Posted before this time., schema: {type: string, format: date-time}}
        - name: metadata
          in: query
          description: "Whole values, as in `metadata[order]=1041`."
          style: deepObject
          explode: true
          schema: {type: object, additionalProperties: {type: string}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Transaction"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ledger/v1/transactions/{id}:
    get:
      operationId: getTransaction
      security: [{operator: []}, {backEnd: ["ledger:read"]}]
      summary: Read any ledger transaction
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Transaction"}
        default: {$ref: "#/components/responses/Problem"}
  /ledger/v1/transactions/{id}/reverse:
    post:
      operationId: reverseTransaction
      security: [{backEnd: ["ledger:post"]}]
      summary: Reverse a back end's transaction
      description: |
        Posts the opposite of each leg, with the original's metadata, and answers with that new transaction. It is judged as any transaction is, so
        taking back a credit to a customer needs `ledger:debit_customers`, and can be 422. A second reversal is 409 `already_reversed`.
        A reversal itself, and a transaction that no back end posted, is 409 `not_reversible`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Reversal"}
      responses:
        "201": {$ref: "#/components/responses/Transaction"}
        default: {$ref: "#/components/responses/Problem"}
  /ledger/v1/holds:
    post:
      operationId: placeHold
      security: [{backEnd: ["ledger:post"]}]
      summary: Set money aside in an account
      description: |
        It lowers the available balance until a transaction's debit captures it, it is released, or it expires. A hold on a customer's account also needs
        the scope `ledger:debit_customers`. A 422 has the code `insufficient_funds`, `account_inactive`, `recipient_not_found`, `currency_mismatch`,
        `balance_overflow` or `account_controlled`.

        A 201 or a 422 is the key's answer for ever, and a repeat gets the hold as it is by then. Any other answer leaves the key as it was.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewHold"}
      responses:
        "201": {$ref: "#/components/responses/Hold"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listHolds
      security: [{operator: []}, {backEnd: ["ledger:read"]}]
      summary: List holds, newest first
      parameters:
        - {name: account_id, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/HoldStatus"}}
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
                  items: {type: array, items: {$ref: "#/components/schemas/Hold"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ledger/v1/holds/{id}:
    get:
      operationId: getHold
      security: [{operator: []}, {backEnd: ["ledger:read"]}]
      summary: Read a hold, with its captures
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Hold"}
        default: {$ref: "#/components/responses/Problem"}
  /ledger/v1/holds/{id}/release:
    post:
      operationId: releaseHold
      security: [{backEnd: ["ledger:post"]}]
      summary: Free what is left of a hold
      description: |
        Safe to repeat. A hold whose time was up first is answered as `expired`, and one that is `captured` is 409 `hold_captured`.
        A hold on a customer's account also needs the scope `ledger:debit_customers`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Hold"}
        default: {$ref: "#/components/responses/Problem"}
  /ledger/v1/accounts/{id}/balance:
    get:
      operationId: getBalance
      security: [{operator: []}, {backEnd: ["ledger:read"]}]
      summary: Read the balance of a customer's account or the bank's own, now or at a past time
      parameters:
        - $ref: "#/components/parameters/ID"
        - name: at
          in: query
          description: |
            A past time, in any offset. The answer counts the transactions that were posted at or before it, and never changes.
            While a commit may still add to those, it is 503 `not_final`. A time in the future is 400.
          schema: {type: string, format: date-time}
      responses:
        "200":
          description: The balance.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Balance"}
        default: {$ref: "#/components/responses/Problem"}
  /ledger/v1/journal:
    get:
      operationId: getJournal
      security: [{operator: []}, {backEnd: ["ledger:read"]}]
      summary: Stream every entry of a period, oldest first
      description: |
        The entries take the trial balance at `from` to the one at `to`. `Accept` chooses the format, which is NDJSON by default.
        Each line is a `JournalLine`. A journal that is cut short lacks the line whose `last` is true, and the chunk that ends an HTTP reply.
        An instance sends four at once, and answers a fifth with 503 `overloaded`.
      parameters:
        - {name: from, in: query, description: "Entries after this time. By default, from the first.", schema: {type: string, format: date-time}}
        - {name: to, in: query, description: "Entries at or before this time, which is the present by default. It is waited for or refused as a balance's `at` is.", schema: {type: string, format: date-time}}
      responses:
        "200":
          description: The entries.
          headers:
            Journal-To:
              description: The end of the period.
              schema: {type: string, format: date-time}
          content:
            application/x-ndjson:
              schema: {type: array, description: "One on each line, with no brackets or commas around them.", items: {$ref: "#/components/schemas/JournalLine"}}
            text/csv:
              schema:
                type: string
                description: UTF-8 with a byte order mark and a row of headings. Text that a spreadsheet would take for a formula, a number or a date starts with an apostrophe.
        default: {$ref: "#/components/responses/Problem"}
  /ledger/v1/feed:
    get:
      operationId: getFeed
      security: [{operator: []}, {backEnd: ["ledger:read"]}]
      summary: Read every ledger transaction once, from the first
      description: |
        Transactions come in the order in which their commits began, and none is skipped or repeated. A cursor never expires.
        One that has passed a transaction which a restore has lost is 409 `cursor_lost`. While the transactions that come next are archived, the answer is 410 `archived`.
      parameters:
        - {name: skip_archived, in: query, description: "In place of a cursor: start from the first transaction that is not archived.", schema: {type: boolean}}
        - {name: cursor, in: query, description: "The `next_cursor` of any earlier page. Without it, the feed starts from the first transaction.", schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: A page, which may be empty.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/FeedPage"}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    operator: {type: http, scheme: bearer, description: "An operator's own token, or a JWT from the bank's identity provider."}
    backEnd:
      type: oauth2
      flows:
        clientCredentials:
          tokenUrl: /oauth/token
          scopes:
            "ledger:read": Read everything here.
            "ledger:post": Define accounts, post to the bank's own accounts, and credit customers.
            "ledger:debit_customers": With `ledger:post`, also debit customers and hold their money.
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
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      required: true
      description: 1 to 255 characters, bare or quoted. It never expires, and is not shared with other callers.
      schema: {type: string, minLength: 1}
    OptionalIdempotencyKey:
      name: Idempotency-Key
      in: header
      description: With one, a repeat creates nothing more, and gets what the first created. It never expires, and is not shared with other callers.
      schema: {type: string, minLength: 1}
  responses:
    ChartAccount:
      description: The account.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/ChartAccount"}
    Transaction:
      description: The transaction.
      headers:
        Idempotent-Replayed:
          description: "`true` if the key had been used for this request before."
          schema: {type: string}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Transaction"}
    Hold:
      description: The hold.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Hold"}
    Problem:
      description: A problem. 429 and 503 come with `Retry-After`.
      headers:
        Retry-After:
          schema: {type: integer}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
  schemas:
    AccountType: {type: string, enum: [asset, liability, equity, income, expense]}
    NewChartAccount:
      type: object
      additionalProperties: false
      required: [code, name, type, currency]
      properties:
        code: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._:-]{0,63}$", description: It is unique in its currency., example: "4100"}
        name: {type: string, minLength: 1, maxLength: 100, example: Commission income}
        type: {$ref: "#/components/schemas/AccountType"}
        currency: {type: string, pattern: "^[A-Z]{3}$", example: KRW}
    ChartAccount:
      description: One of the bank's own accounts.
      type: object
      required: [account_id, code, name, type, currency, built_in, controlled, ledger_balance]
      properties:
        account_id: {type: string}
        code: {type: string}
        name: {type: string}
        type: {$ref: "#/components/schemas/AccountType"}
        currency: {type: string}
        built_in: {type: boolean, description: "Whether every bank has it. If so, its name is its code."}
        controlled: {type: boolean, description: "Whether only transfers post to it. If so, a back end's leg or hold is 422 `account_controlled`."}
        ledger_balance: {type: integer, format: int64, description: "Credits less debits, whatever the type, so an asset that the bank has is negative."}
    Direction: {type: string, enum: [debit, credit]}
    NewTransaction:
      type: object
      additionalProperties: false
      required: [currency, description, legs]
      properties:
        currency: {type: string, example: KRW}
        description: {type: string, minLength: 1, maxLength: 140, description: "One line. A customer sees it, unless their leg has its own."}
        legs:
          type: array
          description: The debits must come to the same as the credits. An account may be in several.
          minItems: 2
          maxItems: 100
          items: {$ref: "#/components/schemas/NewLeg"}
        metadata:
          type: object
          description: To find it by. No customer sees it. A key has 1 to 40 characters and no square brackets, and each key and value is one line.
          maxProperties: 20
          additionalProperties: {type: string, maxLength: 500}
          x-go-type-skip-optional-pointer: true
    NewLeg:
      type: object
      additionalProperties: false
      required: [account_id, direction, amount]
      properties:
        account_id: {type: string}
        direction: {$ref: "#/components/schemas/Direction"}
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991}
        description: {type: string, maxLength: 140, description: "What this account's owner sees, in place of the transaction's.", x-go-type-skip-optional-pointer: true}
        hold_id:
          description: |
            A hold on this account, which this debit captures. The amount may be up to what is left of it, and the rest is freed.
            A 422 has the code `hold_not_found`, `hold_expired`, `hold_ended` or `hold_exceeded`.
          type: string
          x-go-type-skip-optional-pointer: true
        keep_rest: {type: boolean, description: "With `hold_id`, the rest stays held, for a later capture.", x-go-type-skip-optional-pointer: true}
    Reversal:
      type: object
      additionalProperties: false
      required: [description]
      properties:
        description: {type: string, minLength: 1, maxLength: 140, description: Every customer who has a leg in it sees this.}
    Transaction:
      type: object
      required: [transaction_id, kind, currency, posted_at, description, legs, metadata]
      properties:
        transaction_id: {type: string}
        kind: {type: string, description: "A back end's is a `posting` or a `reversal`. The others are in the manual's chart of accounts."}
        currency: {type: string}
        posted_at: {type: string, format: date-time}
        description: {type: string, description: "Empty if no back end posted it, or if it was erased with a customer."}
        legs: {type: array, description: "A back end's are in the order of its request.", items: {$ref: "#/components/schemas/Leg"}}
        metadata: {type: object, additionalProperties: {type: string}}
        client_id: {type: string, description: Of the back end that posted it., x-go-type-skip-optional-pointer: true}
        posted_by: {type: string, description: That back end's name., x-go-type-skip-optional-pointer: true}
        transfer_id: {type: string, description: If it belongs to a transfer., x-go-type-skip-optional-pointer: true}
        reverses: {type: string, description: The transaction that it undoes., x-go-type-skip-optional-pointer: true}
        reversed_by: {type: string, description: The transaction that has undone it., x-go-type-skip-optional-pointer: true}
    Leg:
      type: object
      required: [account_id, direction, amount]
      properties:
        account_id: {type: string}
        direction: {$ref: "#/components/schemas/Direction"}
        amount: {type: integer, format: int64}
        description: {type: string, description: If it has one of its own., x-go-type-skip-optional-pointer: true}
        hold_id: {type: string, description: That it captured., x-go-type-skip-optional-pointer: true}
        keep_rest: {type: boolean, x-go-type-skip-optional-pointer: true}
    NewHold:
      type: object
      additionalProperties: false
      required: [account_id, amount, currency, expires_at, description]
      properties:
        account_id: {type: string}
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991}
        currency: {type: string, example: KRW}
        expires_at: {type: string, format: date-time, description: "In the future, and within 366 days. From this instant nothing can be captured."}
        description: {type: string, minLength: 1, maxLength: 140, description: "One line, which the customer sees."}
    HoldStatus:
      description: Only `open` ever changes. A hold that was captured in part and then `released` or `expired` still has its `captured_amount`.
      type: string
      enum: [open, captured, released, expired]
    Hold:
      type: object
      required: [hold_id, status, account_id, amount, captured_amount, held_amount, currency, description, placed_at, expires_at, client_id]
      properties:
        hold_id: {type: string}
        status: {$ref: "#/components/schemas/HoldStatus"}
        account_id: {type: string}
        amount: {type: integer, format: int64, description: As it was placed.}
        captured_amount: {type: integer, format: int64}
        held_amount: {type: integer, format: int64, description: "What it takes from the available balance now, which is 0 unless it is open."}
        currency: {type: string}
        description: {type: string, description: Empty if it was erased with a customer.}
        placed_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time}
        client_id: {type: string, description: Of the back end that placed it.}
        captures: {type: array, description: "The newest 100. A list of holds, and a release, leave them out.", items: {$ref: "#/components/schemas/Capture"}, x-go-type-skip-optional-pointer: true}
    Capture:
      type: object
      required: [transaction_id, amount, posted_at]
      properties:
        transaction_id: {type: string}
        amount: {type: integer, format: int64}
        posted_at: {type: string, format: date-time}
    Balance:
      type: object
      required: [account_id, currency, ledger_balance, as_of]
      properties:
        account_id: {type: string}
        currency: {type: string}
        ledger_balance: {type: integer, format: int64, description: "Credits less debits, whatever the account's type."}
        available_balance: {type: integer, format: int64, description: "The ledger balance less what is held. It is absent with `at`, since the ledger does not record what was held at a past time."}
        as_of: {type: string, format: date-time}
    FeedPage:
      type: object
      required: [items, next_cursor, has_more]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/FeedTransaction"}}
        next_cursor: {type: string, description: It is never null.}
        has_more: {type: boolean, description: "If false, the feed has given every transaction that was acknowledged before this request."}
    FeedTransaction:
      description: A ledger transaction of any kind. Only one that a back end posted has a description or metadata.
      type: object
      required: [transaction_id, kind, currency, posted_at, description, metadata, legs]
      properties:
        transaction_id: {type: string}
        kind: {type: string, description: "`posting`, `payment`, `adjustment`, `reversal`, `settlement`, `advance`, `repayment`, `recovery` or `opening`. More may be added."}
        currency: {type: string}
        posted_at: {type: string, format: date-time}
        transfer_id: {type: string, description: "The transfer that it belongs to, if any.", x-go-type-skip-optional-pointer: true}
        reverses: {type: string, description: "Of a reversal, the transaction that it undoes.", x-go-type-skip-optional-pointer: true}
        description: {type: string}
        metadata: {type: object, additionalProperties: {type: string}}
        legs: {type: array, items: {$ref: "#/components/schemas/FeedLeg"}}
    FeedLeg:
      type: object
      required: [account_id, direction, amount, sequence_no, balance_after]
      properties:
        account_id: {type: string}
        account_code: {type: string, description: Of one of the bank's own accounts. A customer's has none., x-go-type-skip-optional-pointer: true}
        direction: {$ref: "#/components/schemas/Direction"}
        amount: {type: integer, format: int64}
        sequence_no: {type: integer, format: int64, description: "Counts the account's entries from 1, with no gap."}
        balance_after: {type: integer, format: int64}
        description: {type: string, description: If it has one of its own., x-go-type-skip-optional-pointer: true}
    JournalLine:
      description: One entry, as a line of NDJSON. The CSV has a column for each member, and its `metadata` is JSON.
      type: object
      required: [line, posted_at, transaction_id, kind, account_id, direction, amount, currency, sequence_no, balance_after, description, metadata, last]
      properties:
        line: {type: integer, format: int64, description: Counts the journal's lines from 1.}
        posted_at: {type: string, format: date-time, description: The transaction's time.}
        transaction_id: {type: string}
        kind: {type: string}
        transfer_id: {type: string, x-go-type-skip-optional-pointer: true}
        reverses: {type: string, x-go-type-skip-optional-pointer: true}
        account_id: {type: string}
        account_code: {type: string, description: Of one of the bank's own accounts. A customer's has none., x-go-type-skip-optional-pointer: true}
        direction: {$ref: "#/components/schemas/Direction"}
        amount: {type: integer, format: int64}
        currency: {type: string}
        sequence_no: {type: integer, format: int64}
        balance_after: {type: integer, format: int64}
        description: {type: string, description: "The leg's own, or else its transaction's."}
        metadata: {type: object, additionalProperties: {type: string}}
        last: {type: boolean, description: "It is true on the journal's last line, and on no other."}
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
        field: {type: string, description: "The member, parameter or header at fault, such as `legs.2.amount`, which counts from 0."}
        correlation_id: {type: string}
