openapi: 3.0.3
info:
  title: Wonjang customer API
  version: "1"
  description: |
    Sign in and send money. Balances and history are on the read service.

    Amounts are integers in minor units. A body is JSON of at most 64 KiB, or 8 MiB for a batch; duplicate or
    unknown members, `null`, NUL and bad UTF-8 are 400 `invalid_request`. So is a body other than `{}` where none is
    defined, and a query parameter that is unknown, repeated, or empty and not `cursor`. Text is kept in Unicode's NFC.
    Replies may gain members,
    statuses and codes. Every reply has an `X-Correlation-Id`, which is yours if you send one
    of up to 64 letters, digits, dots, hyphens and underscores.

    401 is `invalid_token`, `token_expired`, `session_revoked`, `device_revoked` or
    `invalid_signature`. 429 is `rate_limited`. 503 is `overloaded`, `unavailable` or
    `outcome_unknown`: send the same request again, with the same key.
servers:
  - url: http://127.0.0.1:8080
security:
  - session: []
paths:
  /v1/sessions/challenges:
    post:
      operationId: createChallenge
      summary: Get a text for a device to sign
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [device_id]
              properties:
                device_id: {type: string, pattern: "^dev_"}
      responses:
        "200":
          description: A challenge, good for one sign-in within two minutes.
          content:
            application/json:
              schema:
                type: object
                required: [challenge]
                properties:
                  challenge: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /v1/sessions:
    post:
      operationId: createSession
      summary: Sign in
      description: Signing in too often is 429. So is a device's 257th session that has not expired.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [device_id, challenge, signature]
              properties:
                device_id: {type: string, pattern: "^dev_"}
                challenge: {type: string, minLength: 1}
                signature:
                  description: ECDSA P-256 over SHA-256 of the challenge's UTF-8 bytes, in base64, as ASN.1 DER or raw r||s.
                  type: string
                  minLength: 1
                risk_signals:
                  description: What the app has noticed about the device. A signal can only raise the risk grade of this session's transfers.
                  type: array
                  maxItems: 16
                  x-go-type-skip-optional-pointer: true
                  items: {type: string, pattern: "^[a-z][a-z_]{0,31}$", example: rooted}
      responses:
        "201":
          description: A token that lasts 15 minutes. Renew it by signing in again.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Session"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/sessions/current:
    delete:
      operationId: deleteSession
      summary: Sign out
      responses:
        "204": {description: The token no longer counts. The device's other sessions still do.}
        default: {$ref: "#/components/responses/Problem"}
  /v1/transfers:
    post:
      operationId: createTransfer
      summary: Send money
      description: |
        The same key with the same request returns the transfer's current state, and moves
        nothing more. With a different request it is 409 `idempotency_key_reused`. A declined
        transfer keeps its key; 400, 401, 403, 404 and 429 do not use it up.

        A transfer to another bank is waited for 2 s at most. If it has no result by then the
        answer is 202, and the bank finds the result by itself.

        The bank's risk policy may ask for the device's signature (403 `step_up_required`), keep the
        transfer for an operator (202, RECEIVED) or stop it (422 `risk_blocked`). A replay is not judged again.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - name: Transfer-Signature
          in: header
          description: The signature of `to_sign` by this session's device, with its step-up key if it has one, in the same form as at sign-in.
          schema: {type: string}
        - $ref: "#/components/parameters/Language"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TransferRequest"}
      responses:
        "201":
          description: POSTED, or on a replay REVERSED.
          headers:
            Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Transfer"}
        "202":
          description: Still open. Ask at `Location`; do not send it with a new key.
          headers:
            Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}
            Location: {required: true, schema: {type: string}}
            Retry-After: {required: true, schema: {type: integer}}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Transfer"}
        "403": {$ref: "#/components/responses/StepUp"}
        "422":
          description: FAILED. `code` is the transfer's reason.
          headers:
            Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Decline"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listTransfers
      summary: List the caller's transfers, newest first
      description: |
        A filtered page looks at 1,000 transfers at most, so it can be short, or empty, and
        still have a `next_cursor`. An empty list proves nothing about a request in flight:
        after a lost reply, post the same key again.
      parameters:
        - name: status
          in: query
          schema: {type: string, enum: [open, RECEIVED, VALIDATED, RESERVED, UNKNOWN, POSTED, FAILED, REVERSED]}
        - name: role
          in: query
          description: "`owner` lists what delegates sent from the caller's accounts, and `recipient` the escrows held for the caller."
          schema: {type: string, enum: [sender, owner, recipient], default: sender}
        - {name: account_id, in: query, description: The source account., schema: {type: string, minLength: 1}}
        - {name: idempotency_key, in: query, description: Only with the role `sender`., schema: {type: string, minLength: 1}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Language"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Transfer"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/transfers/{id}:
    get:
      operationId: getTransfer
      summary: Read a transfer that the caller sent, that is in escrow for them, or that is in the history of an account which they may see
      description: Someone on the sender's side who neither sent it nor had a delegate send it gets the destination's number masked, as history has it.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Language"
      responses:
        "200":
          description: The transfer, in any state; with `Retry-After` while it is open.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Transfer"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/transfers/{id}/cancel:
    post:
      operationId: cancelTransfer
      summary: Cancel a transfer that is held or under review
      description: |
        A delayed transfer is cancelled by its sender, and so is any that waits for a review. An escrow that is held is cancelled by its recipient.
        By the other it is 403. From `execute_at` on, or with no hold, it is 409 `not_cancellable`. Safe to repeat.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Language"
      responses:
        "200":
          description: FAILED, with the reason `cancelled`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Transfer"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/transfers/{id}/release:
    post:
      operationId: releaseTransfer
      summary: Send an escrow now, as its sender
      description: A delayed transfer is 409 `not_releasable`. So is an escrow that has failed, is under review, or cannot go now and so stays held. Safe to repeat.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Language"
      responses:
        "200":
          description: The transfer as it now stands.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Transfer"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/transfers/{id}/claims:
    post:
      operationId: openClaim
      summary: Say that a transfer was sent by mistake
      description: |
        Any transfer but a POSTED one is 409 `not_claimable`. A transfer has one claim, so this is safe to repeat.
        With another reason it is 409 `already_claimed`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewClaim"}
      responses:
        "201":
          description: The new claim.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        "200":
          description: The claim that the transfer already had.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/quotes:
    post:
      operationId: createQuote
      summary: Find what a transfer would cost
      description: |
        Show the fee, and send it as the transfer's `max_fee`. A quote reserves nothing, and does not say that the transfer will go.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TransferRequest"}
      responses:
        "200":
          description: The fee as it is now.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Quote"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/standing-orders:
    post:
      operationId: createStandingOrder
      summary: Pay later, once or by a rule
      description: |
        Only an account's owner can. Nothing is held: funds, limits and the fee are judged on each day. The key works as a transfer's does,
        except that no refusal uses it up.

        The risk policy grades the order as one payment, and one that repeats as a payment to a new recipient. It may ask for a signature
        (403 `step_up_required`). What it would review or stop is 403 `risk_blocked`. An order that could not be paid as things stand, for
        its accounts or its fee, is 422 with a transfer's code. A customer's 101st order that has not ended is 409 `too_many_standing_orders`.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - name: Transfer-Signature
          in: header
          description: The signature of `to_sign`, as for a transfer.
          schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/StandingOrderRequest"}
      responses:
        "201":
          description: The order, or on a replay as it now stands.
          headers:
            Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StandingOrder"}
        "403": {$ref: "#/components/responses/StepUp"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listStandingOrders
      summary: List the caller's standing orders, newest first
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/StandingOrderStatus"}}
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
                  items: {type: array, items: {$ref: "#/components/schemas/StandingOrder"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/standing-orders/{id}:
    get:
      operationId: getStandingOrder
      summary: Read a standing order
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StandingOrder"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/standing-orders/{id}/runs:
    get:
      operationId: listStandingOrderRuns
      summary: List what became of each time that an order fell due, newest first
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Language"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/StandingOrderRun"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/standing-orders/{id}/pause:
    post:
      operationId: pauseStandingOrder
      summary: Pay nothing until the order is resumed
      description: Safe to repeat. An order that has ended is 409 `order_ended`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StandingOrder"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/standing-orders/{id}/resume:
    post:
      operationId: resumeStandingOrder
      summary: Pay again, from the next time that the order falls due
      description: |
        Nothing is paid for the time that it was paused. Unless its `reason` is `customer`, it is graded and signed as a
        new order is, and then belongs to the caller's device. Safe to repeat. An order that has ended is 409 `order_ended`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - name: Transfer-Signature
          in: header
          description: The signature of `to_sign`, as for a transfer.
          schema: {type: string}
      responses:
        "200":
          description: The order, which is `finished` if its last time has passed.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StandingOrder"}
        "403": {$ref: "#/components/responses/StepUp"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/standing-orders/{id}/skip:
    post:
      operationId: skipStandingOrder
      summary: Leave the next payment out
      description: |
        With `due_at` or a key this is safe to repeat. With neither, each request skips one more payment.
        If the order is not active, or `due_at` is not its next payment and was not skipped, it is 409 `not_skippable`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Skip"}
      responses:
        "200":
          description: The order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StandingOrder"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/standing-orders/{id}/cancel:
    post:
      operationId: cancelStandingOrder
      summary: End a standing order
      description: A transfer that it has started goes on. Safe to repeat. An order that has finished is 409 `order_ended`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StandingOrder"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/batches:
    post:
      operationId: createBatch
      summary: Pay up to 10,000 accounts, at any banks
      description: |
        The total is checked against the lines, and is held at once. The risk policy grades the batch as one payment of its
        total, so it may ask for one signature (403 `step_up_required`), keep the whole for an operator, or stop it.
        Each line then becomes a transfer, and one that fails does so alone. The key works as a transfer's does.

        The body is JSON, or a file as `/v1/batches/preview` takes it. A file needs the first three query parameters, and JSON takes none.
        Either is at most 8 MiB. An account can have 10 batches whose lines have not all started; one more is 409 `too_many_batches`.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - name: Transfer-Signature
          in: header
          description: The signature of `to_sign`, as for a transfer.
          schema: {type: string}
        - {name: source_account_id, in: query, schema: {type: string, pattern: "^acc_"}}
        - {name: currency, in: query, schema: {type: string, pattern: "^[A-Z]{3}$"}}
        - {name: total, in: query, description: In minor units., schema: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991}}
        - {name: max_fee, in: query, description: For each line., schema: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BatchRequest"}
          text/csv:
            schema: {type: string, format: binary}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema: {type: string, format: binary}
      responses:
        "202":
          description: Taken, or on a replay as it now stands. Follow it at `Location`.
          headers:
            Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}
            Location: {required: true, schema: {type: string}}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Batch"}
        "400":
          description: "`invalid_request`. If the fault is in a file's rows, `rows` names up to 100 of them."
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/FileProblem"}
        "403": {$ref: "#/components/responses/StepUp"}
        "422":
          description: "Declined whole, with nothing held: `insufficient_funds`, `limit_exceeded`, `fee_exceeds_max`, `account_inactive`, `currency_mismatch` or `risk_blocked`."
          headers:
            Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/BatchDecline"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listBatches
      summary: List the batches that the caller sent, or that delegates sent for them, newest first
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
                  items: {type: array, items: {$ref: "#/components/schemas/Batch"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/batches/preview:
    post:
      operationId: previewBatch
      summary: Read a payroll file, and store nothing
      description: |
        It takes a CSV file in UTF-8, UTF-16 or CP949, or an xlsx workbook, of at most 8 MiB. Show the customer
        the lines and what was left out, and then send the lines, or the same file, to `/v1/batches`.
      parameters:
        - {name: currency, in: query, description: That of the file's amounts., schema: {type: string, pattern: "^[A-Z]{3}$", default: KRW}}
      requestBody:
        required: true
        content:
          text/csv:
            schema: {type: string, format: binary}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema: {type: string, format: binary}
      responses:
        "200":
          description: What the file says.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BatchPreview"}
        "400":
          description: "`invalid_request`. If the fault is in a file's rows, `rows` names up to 100 of them."
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/FileProblem"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/batches/{id}:
    get:
      operationId: getBatch
      summary: Read a batch
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The batch; with `Retry-After` until it is done.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Batch"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/batches/{id}/items:
    get:
      operationId: listBatchItems
      summary: List a batch's lines in order, each with its result
      parameters:
        - $ref: "#/components/parameters/ID"
        - name: status
          in: query
          description: A transfer's status, or `open`.
          schema: {type: string, pattern: "^(open|RECEIVED|VALIDATED|RESERVED|UNKNOWN|POSTED|FAILED|REVERSED)$"}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Language"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/BatchItemResult"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/batches/{id}/cancel:
    post:
      operationId: cancelBatch
      summary: Cancel what has not gone of a batch
      description: |
        Those lines fail with the reason `cancelled`, and their money is freed. A line that is on its way to another
        bank still gets its result. Safe to repeat. A batch that was done already is 409 `not_cancellable`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The batch as it now stands.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Batch"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/claims:
    get:
      operationId: listClaims
      summary: List the caller's claims, or those against them
      parameters:
        - {name: role, in: query, schema: {type: string, enum: [claimant, recipient], default: claimant}}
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
                  items: {type: array, items: {$ref: "#/components/schemas/Claim"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/claims/{id}:
    get:
      operationId: getClaim
      summary: Read a claim
      description: |
        Its recipient can see it once the bank has attached evidence.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The claim.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/claims/{id}/answer:
    post:
      operationId: answerClaim
      summary: Agree or refuse to give the money back, as the recipient
      description: |
        Safe to repeat. The other answer afterwards is 409 `already_decided`.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Answer"}
      responses:
        "200":
          description: The claim.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/accounts:
    post:
      operationId: openPot
      summary: Open a pot, which is another account of the caller's own
      description: |
        A move between a customer's own accounts needs no step-up, counts against no limit and has no fee. While one of their accounts is
        frozen this is 409 `account_frozen`. A customer has at most 100 accounts, with those that are closed; one more is 409 `too_many_accounts`.
      parameters:
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewPot"}
      responses:
        "201":
          description: The pot.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OwnAccount"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/accounts/{id}:
    patch:
      operationId: renameAccount
      summary: Name one of the caller's own accounts
      description: Its delegates see the name too. A closed account is 409 `account_closed`.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AccountName"}
      responses:
        "200":
          description: The account.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OwnAccount"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/accounts/{id}/close:
    post:
      operationId: closePot
      summary: Close an empty pot, for good
      description: |
        Safe to repeat. It is 409 `account_not_empty`, `account_frozen`, `has_standing_orders`, `escrow_pending`,
        `unfinished_work` while a claim needs it, or `not_a_pot` for an account that the bank opened.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The pot.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OwnAccount"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/accounts/{id}/holds:
    get:
      operationId: listAccountHolds
      summary: List the money that the bank has set aside in an account, newest first
      description: |
        Such as a card payment that the shop has not yet collected. It is in the ledger balance and not in the available balance, as is the
        money of the account's open transfers. For the owner and their delegates.
      parameters:
        - $ref: "#/components/parameters/ID"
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
                  items: {type: array, items: {$ref: "#/components/schemas/AccountHold"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/accounts/{id}/delegations:
    post:
      operationId: grantDelegation
      summary: Let another customer view an account, or send from it
      description: |
        By the owner only, with their device's signature. An account has at most 20 delegates, and a
        delegate 50 accounts; one more is 409 `too_many_delegations`. Terms that the risk policy would
        review or block, as a first transfer of the whole cap, are 403 `risk_blocked`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - name: Delegation-Signature
          in: header
          description: The signature of `to_sign` by this session's device, with its step-up key if it has one.
          schema: {type: string}
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Terms"}
      responses:
        "201":
          description: The new delegation.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Delegation"}
        "200":
          description: The customer was a delegate already, and now has these terms. Today's usage stays.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Delegation"}
        "403": {$ref: "#/components/responses/StepUp"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listDelegations
      summary: List an account's delegations that are in force. A delegate sees only their own
      parameters:
        - $ref: "#/components/parameters/ID"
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
                  items: {type: array, items: {$ref: "#/components/schemas/Delegation"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/accounts/{id}/delegations/{delegation_id}:
    delete:
      operationId: revokeDelegation
      summary: End a delegation, as the owner or the delegate
      parameters:
        - $ref: "#/components/parameters/ID"
        - {name: delegation_id, in: path, required: true, schema: {type: string}}
      responses:
        "204": {description: "It has ended. The delegate's delayed and reviewed transfers will fail, and their escrows stand."}
        default: {$ref: "#/components/responses/Problem"}
  /v1/me:
    get:
      operationId: getMe
      summary: Read who is signed in, and on which device
      responses:
        "200":
          description: The customer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Me"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/devices:
    get:
      operationId: listDevices
      summary: List the caller's devices, newest first, with those that were revoked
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
                  items: {type: array, items: {$ref: "#/components/schemas/Device"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: addDevice
      summary: Enrol another device, with the signature of this one
      description: |
        Without the signature it is 403 `step_up_required`, with the text to sign. A session whose first transfer the risk policy would
        review or block is 403 `risk_blocked`. A key that was revoked is 409 `key_revoked`, and a customer who has 20 devices gets
        409 `too_many_devices`. A key that can already sign in gives its device, or 409 `key_in_use` if the label or the step-up key
        differs. So is a key that would both sign in and be a step-up key. The customer is notified of every new device.
      parameters:
        - $ref: "#/components/parameters/DeviceSignature"
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewDevice"}
      responses:
        "201":
          description: The device, which can now sign in.
          content:
            application/json:
              schema:
                type: object
                required: [device_id]
                properties:
                  device_id: {type: string}
        "403": {$ref: "#/components/responses/StepUp"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/devices/{id}:
    delete:
      operationId: revokeDevice
      summary: Revoke one of the caller's devices
      description: |
        Its tokens stop counting, its scheduled and reviewed transfers fail, its standing orders are paused, and the customer is notified. Unless it was `replaced`, the
        devices that it let in go with it, and so do the delegations that they gave. The caller's device never goes with another.

        It takes a step-up, unless a device revokes itself as replaced. Safe to repeat; a device that has revoked
        itself then gets 401 `device_revoked`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - name: replaced
          in: query
          description: It was not lost or stolen. By default this is true of the caller's own device, and false of any other.
          schema: {type: boolean}
        - $ref: "#/components/parameters/DeviceSignature"
      responses:
        "204": {description: It is revoked.}
        "403": {$ref: "#/components/responses/StepUp"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/devices/current/step-up-key:
    put:
      operationId: addStepUpKey
      summary: Give this device a key that alone signs its step-ups
      description: |
        The key that signs in signs this step-up, and none after it. Safe to repeat. The key is never replaced or removed, so
        another is 409 `has_step_up_key`. A key that any of the customer's devices signs in with is 409 `key_in_use`. A session whose
        first transfer the risk policy would review or block is 403 `risk_blocked`.
      parameters:
        - $ref: "#/components/parameters/DeviceSignature"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/StepUpKey"}
      responses:
        "204": {description: The device has the key.}
        "403": {$ref: "#/components/responses/StepUp"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/recipients:
    get:
      operationId: listRecipients
      summary: List the accounts that the caller has paid lately, the one paid last first
      description: They are taken from the caller's latest 1,000 transfers. Their own accounts are left out, and so are closed ones at this bank.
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
                  items: {type: array, items: {$ref: "#/components/schemas/RecentRecipient"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/recipient-checks:
    post:
      operationId: checkRecipient
      summary: Find whose account a number is, at any bank
      description: |
        A customer may check 20 at once, and then one every five minutes; one more is 429. An account that they have paid before does not count. No such
        bank or account is 404 `recipient_not_found`, and a bank that cannot be asked is 503.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Destination"}
      responses:
        "200":
          description: The holder.
          content:
            application/json:
              schema:
                type: object
                required: [holder_name]
                properties:
                  holder_name: {type: string, description: Masked.}
                  bank_name: {type: string, description: Of another bank., x-go-type-skip-optional-pointer: true}
        default: {$ref: "#/components/responses/Problem"}
  /v1/limits:
    get:
      operationId: getLimits
      summary: Read the caller's limits in won
      responses:
        "200":
          description: They cover all the caller's accounts in won together. The day is that of the bank's time zone.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Limits"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: lowerLimits
      summary: Lower one or more of the caller's limits in won
      description: The same limit in each other currency falls in proportion. Raising one is 403 `forbidden`, and changes none.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LimitChange"}
      responses:
        "200":
          description: The limits.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Limits"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/limits/{currency}:
    get:
      operationId: getCurrencyLimits
      summary: Read the caller's limits in one currency
      description: |
        Unless a limit was set for this currency, it is the tier's, cut by as much as the same limit in won is
        below the tier's. Where the tier has no figures it is 0.
      parameters:
        - $ref: "#/components/parameters/Currency"
      responses:
        "200":
          description: The limits, in the currency's minor units.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Limits"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: lowerCurrencyLimits
      summary: Lower one or more of the caller's limits in one currency
      parameters:
        - $ref: "#/components/parameters/Currency"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LimitChange"}
      responses:
        "200":
          description: The limits, in the currency's minor units.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Limits"}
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
  headers:
    Replayed:
      description: "`true` if the key had been used for this request before."
      schema: {type: boolean}
  parameters:
    ID:
      name: id
      in: path
      required: true
      schema: {type: string}
    Currency:
      name: currency
      in: path
      required: true
      schema: {type: string, pattern: "^[A-Z]{3}$", example: USD}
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
    DeviceSignature:
      name: Device-Signature
      in: header
      description: The signature of `to_sign` by this session's device, with its step-up key if it has one.
      schema: {type: string}
    Language:
      name: Accept-Language
      in: header
      description: Chooses the language of `message`, ko (the default) or en.
      schema: {type: string}
    OptionalIdempotencyKey:
      name: Idempotency-Key
      in: header
      description: With one, a repeat creates nothing more, and gets what the first created. It never expires, and is not shared with other callers.
      schema: {type: string, minLength: 1}
  responses:
    StepUp:
      description: "`step_up_required`, with `to_sign`; or `forbidden`, or `risk_blocked` for a standing order, a delegation, a device or a key."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/StepUp"}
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
    Session:
      type: object
      required: [token, expires_at]
      properties:
        token: {type: string}
        expires_at: {type: string, format: date-time}
    Destination:
      type: object
      additionalProperties: false
      required: [bank_code, account_number]
      properties:
        bank_code: {type: string, pattern: "^[0-9]{3}$", example: "097"}
        account_number: {type: string, minLength: 1, description: Up to 34 digits. Hyphens and spaces are dropped. So are invisible marks.}
    TransferRequest:
      type: object
      additionalProperties: false
      required: [source_account_id, destination, amount, currency]
      properties:
        source_account_id: {type: string, pattern: "^acc_"}
        destination: {$ref: "#/components/schemas/Destination"}
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991}
        currency: {type: string, pattern: "^[A-Z]{3}$", example: KRW}
        memo: {type: string, maxLength: 100, x-go-type-skip-optional-pointer: true}
        max_fee: {$ref: "#/components/schemas/MaxFee"}
        execute_at: {type: string, format: date-time, description: "Holds the money until then. It is in the future, by 366 days at most."}
        hold: {$ref: "#/components/schemas/Hold"}
    MaxFee:
      description: The fee that the customer was shown, and 0 if it is left out. A transfer whose fee is higher fails with `fee_exceeds_max`.
      type: integer
      format: int64
      minimum: 0
      maximum: 9007199254740991
      x-go-type-skip-optional-pointer: true
    Quote:
      type: object
      required: [fee, currency, waived]
      properties:
        fee: {type: integer, format: int64, description: On top of the amount.}
        currency: {type: string}
        waived: {type: boolean, description: It would be one of the month's free transfers.}
        free_left: {type: integer, description: "If it is waived, how many more like it are free this month."}
        usual_fee: {type: integer, format: int64, description: "If it is waived, what it costs once those are used. Show this for a standing order or a batch."}
    StandingOrderRequest:
      type: object
      additionalProperties: false
      required: [source_account_id, destination, amount, currency, starts_at]
      properties:
        source_account_id: {type: string, pattern: "^acc_"}
        destination: {$ref: "#/components/schemas/Destination"}
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991}
        currency: {type: string, pattern: "^[A-Z]{3}$", example: KRW}
        memo: {type: string, maxLength: 100, x-go-type-skip-optional-pointer: true}
        max_fee: {$ref: "#/components/schemas/MaxFee"}
        starts_at:
          description: The time of the only payment, or that from which the rule runs. It is in the future, by 366 days at most.
          type: string
          format: date-time
        rrule:
          description: |
            An RFC 5545 recurrence rule, in the bank's time zone. What it leaves out, such as the time of day, is taken from `starts_at`.
            A day that a month lacks means that month's last. It may fall due once a day at most, and its COUNT and INTERVAL are at most 1,000.
          type: string
          minLength: 1
          maxLength: 500
          example: FREQ=MONTHLY;BYMONTHDAY=25
          x-go-type-skip-optional-pointer: true
    StandingOrderStatus:
      type: string
      enum: [active, paused, cancelled, finished]
      x-enum-varnames: [OrderActive, OrderPaused, OrderCancelled, OrderFinished]
    StandingOrder:
      type: object
      required: [standing_order_id, status, next_run_at, source_account_id, destination, amount, currency, max_fee, starts_at, device_id, created_at]
      properties:
        standing_order_id: {type: string}
        status: {$ref: "#/components/schemas/StandingOrderStatus"}
        reason: {type: string, description: "Why it is paused or cancelled: `customer`, `operator`, `device_revoked` or `account_closed`.", x-go-type-skip-optional-pointer: true}
        next_run_at: {type: string, format: date-time, nullable: true, description: When the bank next tries to pay it. It is null unless the order is active.}
        due_at: {type: string, format: date-time, description: "While it is active, the time of the payment that is next. That is before `next_run_at` while a short balance is being tried again."}
        source_account_id: {type: string}
        destination: {$ref: "#/components/schemas/Destination"}
        amount: {type: integer, format: int64}
        currency: {type: string}
        memo: {type: string, x-go-type-skip-optional-pointer: true}
        max_fee: {type: integer, format: int64}
        starts_at: {type: string, format: date-time}
        rrule: {type: string, x-go-type-skip-optional-pointer: true}
        device_id: {type: string, description: Revoking this device pauses the order.}
        created_at: {type: string, format: date-time}
    StandingOrderRun:
      type: object
      required: [due_at, status, message]
      properties:
        due_at: {type: string, format: date-time}
        transfer_id: {type: string, description: Of its last try. It has none if it was skipped., x-go-type-skip-optional-pointer: true}
        status: {type: string, description: "That transfer's status, or `SKIPPED`."}
        message: {type: string, description: What to show the customer.}
        reason: {type: string, description: "When FAILED, as for a transfer.", x-go-type-skip-optional-pointer: true}
        retry_at: {type: string, format: date-time, description: "If it failed for want of money and is not over, when the bank looks at the balance again."}
    Skip:
      type: object
      additionalProperties: false
      properties:
        due_at: {type: string, format: date-time, description: "The order's `due_at`, as the customer saw it."}
    NewPot:
      type: object
      additionalProperties: false
      required: [name, currency]
      properties:
        name: {type: string, minLength: 1, maxLength: 60, example: Holiday}
        currency: {type: string, pattern: "^[A-Z]{3}$", example: KRW}
    AccountName:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string, minLength: 1, maxLength: 60, example: Holiday}
    OwnAccount:
      description: Its balance is on the read service.
      type: object
      required: [account_id, bank_code, account_number, currency, status, name, pot, version]
      properties:
        account_id: {type: string}
        bank_code: {type: string}
        account_number: {type: string}
        currency: {type: string}
        status: {type: string, description: "`active`, `frozen` or `closed`."}
        name: {type: string}
        pot: {type: boolean, description: "Its owner opened it, and may close it."}
        version: {type: integer, format: int64, description: Pass it as `min_version` to read your own write.}
    RecentRecipient:
      type: object
      required: [bank_code, account_number, holder_name, last_sent_at]
      properties:
        bank_code: {type: string}
        account_number: {type: string}
        holder_name: {type: string, description: Masked. It is empty until another bank has said whose account it is.}
        bank_name: {type: string, description: Of another bank., x-go-type-skip-optional-pointer: true}
        last_sent_at: {type: string, format: date-time}
    Sender:
      description: Who has paid, for a transfer's recipient. It is absent for money from the bank itself.
      type: object
      required: [name, bank_code, account_number]
      properties:
        name: {type: string}
        bank_code: {type: string}
        account_number: {type: string, description: Masked.}
    Hold:
      description: With `execute_at`. The sender can cancel a `delayed` transfer, the default. The recipient can cancel an `escrow`, and the sender can release it.
      type: string
      enum: [delayed, escrow]
    Status:
      type: string
      enum: [RECEIVED, VALIDATED, RESERVED, UNKNOWN, POSTED, FAILED, REVERSED]
    Transfer:
      type: object
      required: [transfer_id, status, message, source_account_id, destination, amount, currency, source_version, created_at, updated_at]
      properties:
        transfer_id: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        message: {type: string, description: 'What to show the customer, such as "Sent", "Not enough money" or "Scheduled for 09:00 KST on 25 January 2027".'}
        incoming: {type: boolean, description: The caller is on the recipient's side of it., x-go-type-skip-optional-pointer: true}
        sender: {$ref: "#/components/schemas/Sender"}
        limit: {type: string, description: "With `limit_exceeded`, which: `per_transfer`, `daily`, `per_recipient`, or a delegate's `daily_cap`.", x-go-type-skip-optional-pointer: true}
        reason:
          description: |
            When FAILED: `insufficient_funds`, `limit_exceeded`, `fee_exceeds_max`, `recipient_not_found`, `same_account`,
            `currency_mismatch`, `account_inactive`, `balance_overflow`, `rail_rejected`,
            `rail_unavailable`, `not_processed`, `risk_blocked`, `review_rejected`, `review_expired`,
            `delegation_revoked`, `missed` or `cancelled`. An escrow's recipient gets only `cancelled` or `declined`.
          type: string
          x-go-type-skip-optional-pointer: true
        retryable: {type: boolean, description: "When FAILED: whether sending again, with a new key, may help."}
        pending_reason: {type: string, description: "While open: `risk_review`, `scheduled` or `network`.", x-go-type-skip-optional-pointer: true}
        recall_status: {type: string, description: "Once a recall was asked for: `requested`, `unknown`, `refused` or `returned`.", x-go-type-skip-optional-pointer: true}
        last_checked_at: {type: string, format: date-time, description: "When UNKNOWN: when the bank last found that it had no result."}
        source_account_id: {type: string, description: "It is empty for the recipient, unless this is an escrow."}
        destination: {$ref: "#/components/schemas/Destination"}
        amount: {type: integer, format: int64}
        currency: {type: string}
        memo: {type: string, x-go-type-skip-optional-pointer: true}
        fee:
          description: What the sender pays on top. It is 0 while the transfer is under review, once it has failed, and for its recipient. A REVERSED transfer's has been given back.
          type: integer
          format: int64
          x-go-type-skip-optional-pointer: true
          x-omitempty: false
        execute_at: {type: string, format: date-time}
        hold: {$ref: "#/components/schemas/Hold"}
        delegation_id: {type: string, description: If a delegate sent it., x-go-type-skip-optional-pointer: true}
        batch_id: {type: string, description: If it is a line of a batch., x-go-type-skip-optional-pointer: true}
        standing_order_id: {type: string, description: If it is a payment of a standing order., x-go-type-skip-optional-pointer: true}
        source_version:
          description: The source account's version after this transfer's latest effect. Pass it as `min_version` to read your own write. Its recipient gets 0.
          type: integer
          format: int64
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
    BatchRequest:
      type: object
      additionalProperties: false
      required: [source_account_id, currency, total, items]
      properties:
        source_account_id: {type: string, pattern: "^acc_"}
        currency: {type: string, pattern: "^[A-Z]{3}$", example: KRW}
        total: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991, description: It must be the sum of the items' amounts.}
        max_fee: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991, description: "The most that any one line may cost, and 0 if it is left out.", x-go-type-skip-optional-pointer: true}
        items: {type: array, minItems: 1, maxItems: 10000, items: {$ref: "#/components/schemas/BatchItem"}}
    BatchItem:
      type: object
      additionalProperties: false
      required: [destination, amount]
      properties:
        destination: {$ref: "#/components/schemas/Destination"}
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991}
        memo: {type: string, maxLength: 100, x-go-type-skip-optional-pointer: true}
    Batch:
      type: object
      required: [batch_id, status, source_account_id, currency, total, held, lines, posted, failed, open, created_at]
      properties:
        batch_id: {type: string}
        status: {$ref: "#/components/schemas/BatchStatus"}
        pending_reason: {type: string, description: "`risk_review`, while it waits for an operator.", x-go-type-skip-optional-pointer: true}
        reason:
          description: |
            Why no more of it will go: `cancelled`, `review_rejected`, `review_expired`, `risk_blocked`, `account_inactive`
            or `delegation_revoked`, or the code with which it was declined.
          type: string
          x-go-type-skip-optional-pointer: true
        source_account_id: {type: string}
        delegation_id: {type: string, description: If a delegate sent it., x-go-type-skip-optional-pointer: true}
        currency: {type: string}
        total: {type: integer, format: int64}
        held: {type: integer, format: int64, description: What is held for the lines that have yet to start.}
        lines: {type: integer, description: "The sum of `posted`, `failed` and `open`."}
        posted: {type: integer, description: "How many lines were paid, with any that came back later."}
        failed: {type: integer}
        open: {type: integer}
        created_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time}
        skipped: {type: array, description: "In the reply to a file, what was left out of it.", items: {$ref: "#/components/schemas/FileNote"}, x-go-type-skip-optional-pointer: true}
    BatchStatus:
      description: A batch is `pending` until its first line starts, and `done` when every line has its result.
      type: string
      enum: [pending, running, done]
      x-enum-varnames: [BatchPending, BatchRunning, BatchDone]
    BatchItemResult:
      type: object
      required: [line, destination, amount, status, message]
      properties:
        line: {type: integer, description: "Its place in the request, from 1."}
        destination: {$ref: "#/components/schemas/Destination"}
        amount: {type: integer, format: int64}
        memo: {type: string, x-go-type-skip-optional-pointer: true}
        status: {$ref: "#/components/schemas/Status"}
        message: {type: string, description: What to show the customer.}
        reason: {type: string, description: "When FAILED, as for a transfer.", x-go-type-skip-optional-pointer: true}
        retryable: {type: boolean, description: "When FAILED: whether sending it again may help."}
        transfer_id: {type: string, description: "Once it has started. Until then it is RECEIVED, or FAILED if the batch has stopped.", x-go-type-skip-optional-pointer: true}
    BatchPreview:
      type: object
      required: [currency, total, items, skipped]
      properties:
        currency: {type: string}
        total: {type: integer, format: int64}
        items: {type: array, items: {$ref: "#/components/schemas/FileItem"}}
        skipped: {type: array, description: "Each sheet, column and row that has something in it and was left out.", items: {$ref: "#/components/schemas/FileNote"}}
    FileItem:
      type: object
      required: [row, destination, amount]
      properties:
        row: {type: integer, description: As a spreadsheet numbers it.}
        name: {type: string, description: "Whom the file says it is for. It is only for showing, and is not checked or stored.", x-go-type-skip-optional-pointer: true}
        destination: {$ref: "#/components/schemas/Destination"}
        amount: {type: integer, format: int64}
        memo: {type: string, x-go-type-skip-optional-pointer: true}
    FileNote:
      type: object
      required: [row, code, why]
      properties:
        row: {type: integer, description: 0 for a whole sheet or file.}
        code: {type: string}
        why: {type: string}
    Limits:
      type: object
      required: [tier, per_transfer, daily, used_today]
      properties:
        tier: {type: string, description: The tier that they started from.}
        per_transfer: {type: integer, format: int64}
        daily: {type: integer, format: int64}
        per_recipient: {type: integer, format: int64, description: "A day, to any one account. Absent if there is no such limit."}
        used_today: {type: integer, format: int64}
    LimitChange:
      type: object
      additionalProperties: false
      minProperties: 1
      properties:
        per_transfer: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
        daily: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
        per_recipient: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
    Access:
      type: string
      enum: [view, send]
    Terms:
      type: object
      additionalProperties: false
      required: [customer_id, access]
      properties:
        customer_id: {type: string, pattern: "^cus_", description: The delegate.}
        access: {$ref: "#/components/schemas/Access"}
        daily_cap:
          description: Required with `send`. What the delegate sends counts against the owner's limits too.
          type: integer
          format: int64
          minimum: 1
          maximum: 9007199254740991
          x-go-type-skip-optional-pointer: true
    NewDevice:
      type: object
      additionalProperties: false
      required: [public_key_pem]
      properties:
        public_key_pem: {type: string, description: The new device's P-256 public key as SPKI PEM.}
        step_up_public_key_pem: {type: string, description: "Another such key, which alone signs the device's step-ups, and can never sign in.", x-go-type-skip-optional-pointer: true}
        label: {type: string, minLength: 1, maxLength: 100, description: "What people call the device, on one line.", x-go-type-skip-optional-pointer: true}
    StepUpKey:
      type: object
      additionalProperties: false
      required: [step_up_public_key_pem]
      properties:
        step_up_public_key_pem: {type: string, description: A P-256 public key as SPKI PEM.}
    Device:
      type: object
      required: [device_id, current, revoked, key_sha256, enrolled_at]
      properties:
        device_id: {type: string}
        label: {type: string, x-go-type-skip-optional-pointer: true}
        current: {type: boolean, description: It is the caller's own.}
        revoked: {type: boolean}
        key_sha256: {type: string, description: "The SHA-256 of its public key's SPKI DER, in hexadecimal."}
        step_up_key_sha256: {type: string, description: "The same of its step-up key, if it has one.", x-go-type-skip-optional-pointer: true}
        enrolled_by: {type: string, description: "The device whose signature let it in, if the customer added it.", x-go-type-skip-optional-pointer: true}
        enrolled_at: {type: string, format: date-time}
        last_signed_in_at: {type: string, format: date-time, description: Absent if it never has.}
        revoked_at: {type: string, format: date-time, description: "Absent if it is not revoked, or if the time was not kept."}
    Me:
      type: object
      required: [customer_id, name, account_ids, device, bank_code, time_zone]
      properties:
        customer_id: {type: string}
        name: {type: string}
        account_ids: {type: array, items: {type: string}, description: "Their own accounts, oldest first, with those that are closed."}
        device: {$ref: "#/components/schemas/Device"}
        bank_code: {type: string, description: This bank's.}
        time_zone: {type: string, description: "The IANA zone of the bank's days, and of standing orders' rules.", example: Asia/Seoul}
    Delegation:
      type: object
      required: [delegation_id, account_id, customer_id, access, used_today, created_at]
      properties:
        delegation_id: {type: string}
        account_id: {type: string}
        customer_id: {type: string}
        access: {$ref: "#/components/schemas/Access"}
        daily_cap: {type: integer, format: int64, x-go-type-skip-optional-pointer: true}
        used_today: {type: integer, format: int64}
        created_at: {type: string, format: date-time}
        revoked_at: {type: string, format: date-time, description: "In the reply to a repeated key, if the delegation has ended since."}
    AccountHold:
      type: object
      required: [hold_id, amount, currency, description, placed_at, expires_at]
      properties:
        hold_id: {type: string}
        amount: {type: integer, format: int64, description: What is still held.}
        currency: {type: string}
        description: {type: string}
        placed_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time, description: "When it is available again, unless it has been taken."}
    NewClaim:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        reason: {type: string, minLength: 1, maxLength: 500}
    Answer:
      type: object
      additionalProperties: false
      required: [agree]
      properties:
        agree: {type: boolean}
    ClaimStatus:
      description: A claim is `obsolete` if its transfer came back, or can no longer be reversed, before it had a verdict.
      type: string
      enum: [open, awaiting_verdict, won, lost, obsolete]
    Claim:
      type: object
      required: [claim_id, transfer_id, status, returned, amount, currency, created_at, updated_at]
      properties:
        claim_id: {type: string}
        transfer_id: {type: string}
        status: {$ref: "#/components/schemas/ClaimStatus"}
        returned: {type: boolean, description: Whether the money is back. Winning only leads to that.}
        reason: {type: string, description: For the claimant only., x-go-type-skip-optional-pointer: true}
        amount: {type: integer, format: int64}
        currency: {type: string}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
    StepUp:
      allOf:
        - $ref: "#/components/schemas/Problem"
        - type: object
          properties:
            to_sign: {type: string, description: It binds the caller and the whole request., x-go-type-skip-optional-pointer: true}
    Decline:
      allOf:
        - $ref: "#/components/schemas/Problem"
        - type: object
          required: [transfer]
          properties:
            transfer: {$ref: "#/components/schemas/Transfer"}
            limit: {type: string, description: As the transfer has it., x-go-type-skip-optional-pointer: true}
    BatchDecline:
      allOf:
        - $ref: "#/components/schemas/Problem"
        - type: object
          required: [batch]
          properties:
            batch: {$ref: "#/components/schemas/Batch"}
    FileProblem:
      allOf:
        - $ref: "#/components/schemas/Problem"
        - type: object
          properties:
            rows: {type: array, items: {$ref: "#/components/schemas/FileNote"}, x-go-type-skip-optional-pointer: true}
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
