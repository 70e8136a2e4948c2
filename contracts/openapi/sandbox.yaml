openapi: 3.0.3
info:
  title: Wonjang sandbox API
  version: "1"
  description: |
    Test customers and fault switches. It has no authentication, answers only on loopback, and
    is no part of either service.
servers:
  - url: http://127.0.0.1:8090
paths:
  /sandbox/customers:
    post:
      operationId: createCustomers
      summary: Create customers, each signed in and with a funded account
      parameters:
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewCustomers"}
      responses:
        "201": {$ref: "#/components/responses/Customers"}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/phones:
    post:
      operationId: enrolPhone
      summary: Create a customer for a device that keeps its own key, and a shop for them to pay
      description: The customer has 5,000,000 KRW and the standard risk profile. The device signs in for itself.
      parameters:
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewPhone"}
      responses:
        "201":
          description: The device and its account.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Phone"}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/forward/{service}/{path}:
    description: For the sandbox's own pages, since the services allow no other origin. Every method is forwarded.
    parameters:
      - {name: service, in: path, required: true, schema: {type: string, enum: [write, read], x-go-type: string}}
      - {name: path, in: path, required: true, description: "The service's own, slashes and all.", schema: {type: string}, example: healthz}
      - name: Sandbox-Lose-Reply
        in: header
        description: With `true`, a 2xx reply is dropped after the service has given it. The connection stays silent until the caller gives up, or for 15 s.
        schema: {type: boolean}
    get:
      operationId: forwardGet
      summary: Pass a GET to the customer API or the balance API
      responses:
        default: {$ref: "#/components/responses/Forwarded"}
    post:
      operationId: forwardPost
      summary: Pass a POST to the customer API
      requestBody:
        content:
          application/json:
            schema: {type: object}
      responses:
        default: {$ref: "#/components/responses/Forwarded"}
  /sandbox/operators:
    get:
      operationId: listOperators
      summary: List two operators with every role, then one with support alone
      responses:
        "200": {$ref: "#/components/responses/Operators"}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/services:
    get:
      operationId: listServices
      summary: List a back end with every scope, then one with ledger:read alone
      description: Each has a new token. They are registered on the first call, and one that has been revoked is replaced.
      responses:
        "200":
          description: The back ends.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Services"}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/parts:
    get:
      operationId: listParts
      summary: List the sandbox's processes
      responses:
        "200": {$ref: "#/components/responses/Parts"}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/parts/{name}/{action}:
    post:
      operationId: switchPart
      summary: Kill, stop, start, pause or resume a process
      description: Safe to repeat. `start` answers once the process takes connections.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
        - {name: action, in: path, required: true, schema: {$ref: "#/components/schemas/Action"}}
      responses:
        "200": {$ref: "#/components/responses/Part"}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/inbox:
    get:
      operationId: getInbox
      summary: List the notifications that reached the push gateway, newest first and unpaged
      description: It keeps the latest 10,000 that were properly signed, until the sandbox stops.
      parameters:
        - {name: customer_id, in: query, schema: {type: string, minLength: 1}}
        - {name: transfer_id, in: query, schema: {type: string, minLength: 1}}
      responses:
        "200":
          description: The notifications, one for each id.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Inbox"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: setInboxMode
      summary: Set how the push gateway answers
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/InboxMode"}
      responses:
        "200":
          description: The mode, now in force.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/InboxMode"}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/network/payments:
    get:
      operationId: listNetworkPayments
      summary: List the payments that the network has received, newest first and unpaged
      responses:
        "200": {$ref: "#/components/responses/NetworkPayments"}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/network/statement:
    get:
      operationId: getNetworkStatement
      summary: Get a route's statement for today in Seoul, up to now
      parameters:
        - {name: route, in: query, schema: {type: string, enum: [primary, alternate], default: primary, x-go-type: string}}
      responses:
        "200":
          description: A camt.053.001.08.
          content:
            application/xml: {}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/network/credits:
    post:
      operationId: sendNetworkCredit
      summary: Have another bank pay one of our accounts
      description: |
        Every call sends a pacs.008, also for a reference that was used before. 202 means that the
        bank did not answer, and that the network will send it again until it does.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NetworkCredit"}
      responses:
        "200": {$ref: "#/components/responses/NetworkCreditResult"}
        "202": {$ref: "#/components/responses/NetworkCreditResult"}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/network/banks/{code}:
    get:
      operationId: getBankMode
      summary: Read how a member bank behaves on the primary route
      parameters:
        - {name: code, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/BankMode"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: setBankMode
      summary: Set how a member bank behaves on the primary route
      parameters:
        - {name: code, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BankMode"}
      responses:
        "200": {$ref: "#/components/responses/BankMode"}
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
  parameters:
    OptionalIdempotencyKey:
      name: Idempotency-Key
      in: header
      description: With one, a repeat creates nothing more, and gets the first reply. The latest 1,000 are kept, until the sandbox stops.
      schema: {type: string, minLength: 1}
  responses:
    Customers:
      description: The customers. Saved to a file, this is the load tests' fixtures format.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Customers"}
    Forwarded:
      description: The service's reply, or 503 `unavailable` if it gave none.
    Operators:
      description: The operators.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Operators"}
    Parts:
      description: The processes.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Parts"}
    Part:
      description: The process.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Part"}
    NetworkPayments:
      description: The payments, one for each reference.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/NetworkPayments"}
    NetworkCreditResult:
      description: What the bank said.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/NetworkCreditResult"}
    BankMode:
      description: The mode, now in force.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/BankMode"}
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
    NewCustomers:
      type: object
      additionalProperties: false
      required: [balance]
      properties:
        balance: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
        name: {type: string, minLength: 1, maxLength: 100}
        count: {type: integer, minimum: 1, maximum: 10000, default: 1}
        per_transfer_limit: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
        daily_limit: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
        trusted: {type: boolean, default: true, description: "Puts them on a risk profile so wide that load tests pass. Its checks still run."}
        token_ttl_seconds: {type: integer, minimum: 1, maximum: 2592000, default: 900}
    Customer:
      type: object
      required: [customer_id, account_id, bank_code, account_number, token, device_id, device_key_pem]
      properties:
        customer_id: {type: string}
        account_id: {type: string}
        bank_code: {type: string}
        account_number: {type: string}
        token: {type: string}
        device_id: {type: string}
        device_key_pem: {type: string, description: "The device's private key, as PKCS #8 PEM."}
    Customers:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Customer"}}
    NewPhone:
      type: object
      additionalProperties: false
      required: [public_key_pem]
      properties:
        public_key_pem: {type: string, description: A P-256 public key as SPKI PEM.}
        step_up_public_key_pem: {type: string, description: "Another such key, which alone signs the device's step-ups.", x-go-type-skip-optional-pointer: true}
    Phone:
      type: object
      required: [device_id, account_id, bank_code, account_number, shop_account_number]
      properties:
        device_id: {type: string}
        account_id: {type: string}
        bank_code: {type: string}
        account_number: {type: string}
        shop_account_number: {type: string, description: "Demo Shop's, at the same bank."}
    Operator:
      type: object
      required: [name, roles, token]
      properties:
        name: {type: string}
        roles: {type: array, items: {type: string}}
        token: {type: string}
    Operators:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Operator"}}
    Service:
      type: object
      required: [name, scopes, client_id, private_key_pem, token]
      properties:
        name: {type: string}
        scopes: {type: array, items: {type: string}}
        client_id: {type: string}
        private_key_pem: {type: string, description: "P-256, in PKCS #8."}
        token: {type: string, description: Good for 15 minutes from this reply.}
    Services:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Service"}}
    Action:
      type: string
      enum: [kill, stop, start, pause, resume]
    Part:
      type: object
      required: [name, pid, state, address]
      properties:
        name: {type: string}
        pid: {type: integer, description: 0 while it is stopped.}
        state: {type: string, enum: [running, paused, stopped]}
        address: {type: string}
        url: {type: string, description: "For postgres, the owner's connection string.", x-go-type-skip-optional-pointer: true}
        program: {type: string, description: "For kafka, which broker it is: `kfake` or `apache`.", x-go-type-skip-optional-pointer: true}
    Parts:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Part"}}
    Inbox:
      type: object
      required: [mode, bad_signatures, items]
      properties:
        mode: {type: string}
        bad_signatures: {type: integer, description: Calls that were answered 401.}
        items: {type: array, items: {$ref: "#/components/schemas/Notification"}}
    InboxMode:
      type: object
      additionalProperties: false
      required: [mode]
      properties:
        mode:
          description: "`normal` answers 204, `fail` 503 and `reject` 422. `hang` does not answer."
          type: string
          enum: [normal, fail, reject, hang]
          x-go-type: string
    Notification:
      description: Its `type`, `timestamp` and `data` are the body that the bank sent.
      type: object
      required: [notification_id, type, timestamp, data, times_received, times_accepted]
      properties:
        notification_id: {type: string, description: The `webhook-id` header.}
        type: {type: string, description: "`transfer.sent`, `transfer.received`, `transfer.failed`, `transfer.returned`, `transfer.reversed`, `batch.accepted`, `batch.finished`, `device.enrolled` or `device.revoked`."}
        timestamp: {type: string, format: date-time}
        data: {$ref: "#/components/schemas/NotificationData"}
        times_received: {type: integer, description: A call that failed or hung counts too.}
        times_accepted: {type: integer}
    NotificationData:
      type: object
      description: One about a device has only `customer_id` and `device_id`.
      required: [customer_id]
      properties:
        transfer_id: {type: string, x-go-type-skip-optional-pointer: true}
        device_id: {type: string, x-go-type-skip-optional-pointer: true}
        customer_id: {type: string}
        account_id: {type: string, x-go-type-skip-optional-pointer: true}
        amount: {type: integer, format: int64, x-go-type-skip-optional-pointer: true, x-omitzero: true}
        batch_id: {type: string, x-go-type-skip-optional-pointer: true}
        lines: {type: integer, description: Of a batch.}
        posted: {type: integer, description: "How many of those were paid, once it has finished."}
        refunded: {type: integer, format: int64, description: "What a return left in the account, if that is less than the amount."}
        currency: {type: string, x-go-type-skip-optional-pointer: true}
        rail: {type: string, x-go-type-skip-optional-pointer: true}
        reason: {type: string, description: Why it failed., x-go-type-skip-optional-pointer: true}
        fee: {type: integer, format: int64, description: "What the sender paid on top, or what a return gave back.", x-go-type-skip-optional-pointer: true, x-omitzero: true}
        standing_order_id: {type: string, x-go-type-skip-optional-pointer: true}
        will_retry: {type: boolean, description: That order tries again later in the day., x-go-type-skip-optional-pointer: true}
        transaction_id: {type: string, description: "With the rail `ledger`, the back end's transaction that this is a leg of.", x-go-type-skip-optional-pointer: true}
        description: {type: string, description: "With the rail `ledger`, what the leg is for.", x-go-type-skip-optional-pointer: true}
    NetworkPayment:
      type: object
      required: [transfer_id, reference, amount, route, bank_code, times_received, times_settled, settled, returned]
      properties:
        transfer_id: {type: string}
        reference: {type: string}
        amount: {type: integer, format: int64}
        route: {type: string}
        bank_code: {type: string}
        times_received: {type: integer, description: A request that was lost or late counts too.}
        times_settled: {type: integer, description: More than 1 means that the bank paid twice.}
        settled: {type: boolean, description: It stays true after a return.}
        returned: {type: boolean, description: "The network has booked a return, which the bank may not have heard of yet."}
        sends_back: {type: string, description: "If this is the bank's return of a credit, that credit's reference.", x-go-type-skip-optional-pointer: true}
    NetworkPayments:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/NetworkPayment"}}
    NetworkCredit:
      type: object
      additionalProperties: false
      required: [account_number, amount, reference]
      properties:
        account_number: {type: string, description: "Up to 34 digits, with any hyphens or spaces."}
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991}
        reference: {type: string, minLength: 1, maxLength: 35}
        bank_code: {type: string, pattern: "^[0-9]{3}$", default: "088", description: The sender's bank., x-go-type-skip-optional-pointer: true}
        fault:
          description: "`extra_booking` books it once more than the bank accepts it. `undelivered` books it, and never tells the bank."
          type: string
          x-go-type-skip-optional-pointer: true
        settlement_date:
          description: On another date, a reference is another credit. By default it is that of the reference's first credit, or today.
          type: string
          pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}$"
          x-go-type-skip-optional-pointer: true
        sender_name: {type: string, maxLength: 140, x-go-type-skip-optional-pointer: true}
        memo: {type: string, maxLength: 140, x-go-type-skip-optional-pointer: true}
    NetworkCreditResult:
      type: object
      required: [reference, status]
      properties:
        reference: {type: string}
        status: {type: string, enum: [ACSC, RJCT, PDNG], description: PDNG comes with 202., x-go-type: string}
        reason: {type: string, description: "With RJCT, the ISO 20022 reason.", x-go-type-skip-optional-pointer: true}
    BankMode:
      type: object
      additionalProperties: false
      required: [mode]
      properties:
        mode: {type: string, enum: [normal, slow, silent, hang, refuse, refuse_inquiries], x-go-type: string}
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
