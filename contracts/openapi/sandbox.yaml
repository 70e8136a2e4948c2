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
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewCustomers"}
      responses:
        "201": {$ref: "#/components/responses/Customers"}
        default: {$ref: "#/components/responses/Problem"}
  /sandbox/operators:
    get:
      operationId: listOperators
      summary: List two operators with every role, then one with support alone
      responses:
        "200": {$ref: "#/components/responses/Operators"}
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
  responses:
    Customers:
      description: The customers. Saved to a file, this is the load tests' fixtures format.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Customers"}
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
        trusted: {type: boolean, default: true, description: "The bank has no risk policy or customer rate limit yet, so this changes nothing."}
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
