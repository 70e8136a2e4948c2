openapi: 3.0.3
info:
  title: Wonjang operator API
  version: "1"
  description: |
    For the bank's named operators. Every role may read; names and account numbers are masked
    unless the reader is an `operator` or an `approver`. A change needs the role in its summary,
    or is 403 `forbidden`, and is audited as a request and a result. Whatever moves money, or gives
    access to it, waits for a second person.

    The bank's back ends use it too, with a token from `/oauth/token`. An operation is open to one only if its `security`
    names a scope that the token has. Every other, reads included, is 403 `forbidden`.
servers:
  - url: http://127.0.0.1:8082
security:
  - operator: []
paths:
  /ops/v1/customers:
    get:
      operationId: searchCustomers
      security: [{operator: []}, {backEnd: [customers]}]
      summary: Find customers, or list them newest first
      description: |
        Those whom `q` identifies come first, and then those whom it names, in order of name. A page that is narrowed by an
        account's last digits looks at 5,000 namesakes at most, so it can be short and still have a `next_cursor`.
        A back end finds a customer only by their exact external id, in either parameter, and is 403 without one.
      parameters:
        - name: q
          in: query
          description: |
            An external id, an account's number, or the id of a customer, a device or an account. Or a name, in any case, spacing or
            Unicode form, which an account's last four digits may follow. A reader who sees names unmasked may give only its beginning.
          schema: {type: string, maxLength: 255}
        - {name: external_id, in: query, description: "In place of `q`, exactly one customer's external id.", schema: {type: string, minLength: 1, maxLength: 255}}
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
                  items: {type: array, items: {$ref: "#/components/schemas/Customer"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: createCustomer
      security: [{operator: []}, {backEnd: [customers]}]
      summary: Create a customer (operator)
      description: An `external_id` that another customer has is 409 `external_id_taken`, with their `customer_id`.
      parameters:
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewCustomer"}
      responses:
        "201": {$ref: "#/components/responses/Customer"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}:
    get:
      operationId: getCustomer
      security: [{operator: []}, {backEnd: [customers]}]
      summary: Read a customer, with their accounts and newest 100 devices
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Customer"}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      operationId: amendCustomer
      summary: Rename a customer, or set their external id (operator)
      description: An `external_id` that another customer has is 409 `external_id_taken`, with their `customer_id`. Replacing one that no operator gave is 409 `external_id_fixed`.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CustomerChange"}
      responses:
        "200": {$ref: "#/components/responses/Customer"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/close:
    post:
      operationId: closeCustomer
      summary: Close a customer who is leaving the bank (operator)
      description: |
        One commit closes their accounts, revokes their devices, and ends the delegations to and from them. Safe to repeat.
        It is 409 `account_not_empty`, `escrow_pending` or `unfinished_work` while money or a claim is outstanding.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Customer"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/reopen:
    post:
      operationId: reopenCustomer
      summary: Take a closed customer back (operator)
      description: Their accounts stay closed and their devices revoked, and they can be given new ones. It is 409 `customer_erased` once they are erased.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Customer"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/erase:
    post:
      operationId: requestErasure
      summary: Ask to erase a closed customer's name, memos and keys (operator)
      description: |
        Once another operator approves, the customer's `status` is `erasing` and then `erased`. It cannot be undone.
        It is 409 `customer_not_closed`, `unfinished_work` or `customer_erased`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Erasure"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/activity:
    get:
      operationId: getCustomerActivity
      summary: Read a customer's delegations, and their waiting and recent transfers
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The activity.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CustomerActivity"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/phone-stolen:
    post:
      operationId: reportStolenPhone
      summary: Stop a stolen phone, and freeze the customer's accounts (operator)
      description: |
        One commit revokes the device and those that it let in, ends the delegations that they gave, fails what they and those delegates
        left held or under review, and freezes every account that the customer owns. With no `device_id` it takes all of the
        customer's devices. Safe to repeat.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: "#/components/schemas/StolenPhone"}
      responses:
        "200":
          description: What was stopped, and what to do next.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Lockdown"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/limits:
    put:
      operationId: setLimits
      summary: Set a tier, or limits in won, or a tier and limits over it (operator)
      description: A tier replaces the limits in every currency. Lowering a limit in won lowers it in proportion in the others.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LimitChange"}
      responses:
        "200": {$ref: "#/components/responses/Limits"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/limits/{currency}:
    get:
      operationId: getCurrencyLimits
      summary: Read a customer's limits in one currency
      description: |
        Unless a limit was set for this currency, it is the tier's, cut by as much as the same limit in won is
        below the tier's. Where the tier has no figures it is 0.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Currency"
      responses:
        "200":
          description: The limits, in the currency's minor units.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Limits"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: setCurrencyLimits
      summary: Set limits in one currency (operator)
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Currency"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CurrencyLimitChange"}
      responses:
        "200":
          description: The limits, in the currency's minor units.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Limits"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/risk-profile:
    put:
      operationId: setRiskProfile
      summary: Choose the customer's profile in the policy file (operator)
      description: Its rules apply at once, and its rate limit from their next sign-in.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RiskProfile"}
      responses:
        "200":
          description: The profile.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RiskProfile"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/devices:
    post:
      operationId: enrolDevice
      security: [{operator: []}, {backEnd: [customers]}]
      summary: Let a key sign in as the customer (operator)
      description: |
        A brand-new customer's first device is enrolled at once: they have never had a device, nothing has happened to their accounts,
        no transfer or request is waiting to pay them, and they are nobody's delegate. Any other is 202, and is enrolled when a second operator approves. A key that
        can already sign in as the customer gives its device, or 409 `key_in_use` if the label or the step-up key differs. So is a key
        that would both sign in and be a step-up key. The customer is notified of every new device.
        A key that was revoked is 409 `key_revoked`. A back end's enrolment is always at once, and is 409 `too_many_devices` if 20 are in force.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewDevice"}
      responses:
        "201": {$ref: "#/components/responses/Device"}
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/devices/{device_id}/revoke:
    post:
      operationId: revokeDevice
      summary: Revoke a device and all its sessions, with the devices that it let in and the delegations that they gave (operator)
      description: Their transfers that are held or under review fail with `risk_blocked`, and that money is free. Safe to repeat.
      parameters:
        - $ref: "#/components/parameters/ID"
        - {name: device_id, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Device"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/devices/{device_id}/retire:
    post:
      operationId: retireDevice
      summary: Revoke a device that was replaced, and leave the devices and delegates that it let in (operator)
      description: It is otherwise the same as revoking it.
      parameters:
        - $ref: "#/components/parameters/ID"
        - {name: device_id, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Device"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/customers/{id}/accounts:
    post:
      operationId: openAccount
      security: [{operator: []}, {backEnd: [customers]}]
      summary: Open an empty account (operator)
      description: A customer has at most 100 accounts; one more is 409 `too_many_accounts`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewAccount"}
      responses:
        "201": {$ref: "#/components/responses/Account"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/accounts/{id}:
    get:
      operationId: getAccount
      summary: Read an account from the ledger
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Account"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/accounts/{id}/freeze:
    post:
      operationId: freezeAccount
      summary: Stop transfers from and to an account (operator)
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Account"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/accounts/{id}/unfreeze:
    post:
      operationId: unfreezeAccount
      summary: Allow them again (operator)
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Account"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/accounts/{id}/close:
    post:
      operationId: closeAccount
      summary: Close an account for good (operator)
      description: An account that holds money is 409 `account_not_empty`, one that an escrow is held for 409 `escrow_pending`, and one that owes an advance 409 `advance_outstanding`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Account"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/accounts/{id}/adjustments:
    post:
      operationId: requestAdjustment
      summary: Ask to fund or correct an account (operator)
      description: A debit of a customer who owes an advance is 409 `advance_outstanding`, since it would not count towards that.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Adjustment"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/overview:
    get:
      operationId: getOverview
      summary: Read the size and age of each queue, and recent traffic
      responses:
        "200":
          description: The overview.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Overview"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/trial-balance:
    get:
      operationId: getTrialBalance
      security: [{operator: []}, {backEnd: ["ledger:read"]}]
      summary: Add up the balances of every account, by currency
      description: |
        One that took over a second to add up is given again, for ten times as long as it took; see `as_of`.
        While one takes longer than a request may, the answer is 503 `still_adding`.
      parameters:
        - name: at
          in: query
          description: |
            A past time, in any offset. The answer counts the transactions that were posted at or before it, and never changes. It has the built-in
            accounts, and those that had an entry by then. Its `held` figures are 0, since the ledger does not record what was held at a past time.
            While a commit may still add to it, the answer is 503 `not_final`. A time in the future is 400.
          schema: {type: string, format: date-time}
      responses:
        "200":
          description: The trial balance.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TrialBalance"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/trial-balance/{currency}/{name}/parts:
    get:
      operationId: listBalanceParts
      summary: List what makes up a figure of the trial balance, newest first
      description: |
        One of the bank's own accounts gives its entries, with credits positive. `held` gives the transfers and the back ends' holds that hold money now, and
        `customers` the accounts that have a balance now. A page looks at 2,000 rows at most, so it can be short and still have a `next_cursor`.
      parameters:
        - $ref: "#/components/parameters/Currency"
        - {name: name, in: path, required: true, description: "A line's code, or `held`.", schema: {type: string}}
        - {name: line, in: query, description: "With `held`, the code of the one line whose holds count.", schema: {type: string}}
        - {name: through, in: query, description: "Of one of the bank's own accounts, the number of the last entry to count.", schema: {type: integer, format: int64, minimum: 0}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": {$ref: "#/components/responses/Parts"}
        default: {$ref: "#/components/responses/Problem"}

  /ops/v1/exports/transfers:
    get:
      operationId: exportTransfers
      summary: Give a search's transfers as a CSV file for a spreadsheet
      description: |
        UTF-8 with a byte order mark, times in the bank's zone, amounts in minor units. Text that a spreadsheet would take for a
        formula, a number or a date starts with an apostrophe. A file holds at most 10,000 transfers, from at most 50 pages.
      parameters:
        - $ref: "#/components/parameters/SearchText"
        - $ref: "#/components/parameters/SearchStatus"
        - $ref: "#/components/parameters/SearchAttention"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: The file.
          headers:
            Next-Cursor:
              description: Where the next file starts, if this one does not have them all.
              schema: {type: string}
          content:
            text/csv:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/transfers:
    get:
      operationId: searchTransfers
      summary: List every customer's transfers, newest first
      description: |
        A page looks at 1,000 transfers at most, so it can be short and still have a `next_cursor`.

        A search by account, or by a number that no account has, includes the credits that were refused for that number.
        Each of those has `from`, `to` and `tell`.
      parameters:
        - $ref: "#/components/parameters/SearchText"
        - $ref: "#/components/parameters/SearchStatus"
        - $ref: "#/components/parameters/SearchAttention"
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
                  items: {type: array, items: {$ref: "#/components/schemas/Transfer"}}
                  account_id: {type: string, description: The customer's account that `q` names., x-go-type-skip-optional-pointer: true}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/transfers/{id}:
    get:
      operationId: getTransfer
      summary: Read a transfer, with its attempts, its two parties and its ledger entries
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Transfer"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/transfers/{id}/timeline:
    get:
      operationId: getTimeline
      summary: Read everything that happened to a transfer, oldest first
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: One page, with every step and posting and the newest 2,000 audit records.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/TimelineItem"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/transfers/{id}/inquiries:
    post:
      operationId: resumeInquiries
      summary: Ask the network about an UNKNOWN transfer or a recall now, with a whole budget of tries (operator)
      description: In any other state it is 409 `not_unknown`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Transfer"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/transfers/{id}/cancel:
    post:
      operationId: cancelTransfer
      summary: Cancel a delayed transfer or an escrow (operator)
      description: From `execute_at` on, or with no hold, it is 409 `not_cancellable`. Safe to repeat.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Transfer"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/transfers/{id}/reversals:
    post:
      operationId: requestReversal
      summary: Ask to take a POSTED transfer's money back (operator)
      description: |
        For a transfer to another bank, approval starts a recall. It is 409 `not_reversible`, `already_reversed` or
        `recall_in_progress` if the transfer is in no state for it.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Reversal"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/transfers/{id}/send-backs:
    post:
      operationId: requestSendBack
      summary: Ask to send a customer's credit from another bank back to its sender (operator)
      description: |
        Approval holds the whole amount and starts a `send_back` transfer, on the route that brought the money. It is 409
        `not_returnable` unless this is a POSTED `incoming` transfer, `already_sent_back`, or `cannot_send_back` if that route cannot.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Reversal"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/transfers/{id}/resolutions:
    post:
      operationId: requestResolution
      summary: Ask to force the result of a transfer to another bank (operator)
      description: |
        An UNKNOWN transfer can be `posted` or `failed`, a FAILED one `posted`, and a POSTED one `returned`.
        Anything else is 409 `not_resolvable`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Resolution"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/transfers/{id}/dismiss:
    post:
      operationId: dismissAttention
      summary: Take a finished transfer out of the operators' queue (operator)
      description: |
        An unanswered recall is given up. An open transfer is 409 `still_open`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Transfer"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/recalls/{id}:
    get:
      operationId: getRecall
      summary: Read a transfer's latest recall
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The recall.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Recall"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/claims:
    get:
      operationId: listClaims
      summary: List claims of mistaken transfers, those of the newest transfers first
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/ClaimStatus"}}
        - {name: repayment, in: query, description: "Only the claims that are won, and are neither repaid nor closed.", schema: {type: string, enum: [outstanding]}}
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
  /ops/v1/claims/{id}:
    get:
      operationId: getClaim
      summary: Read a claim
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The claim.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/claims/{id}/evidence:
    post:
      operationId: attachEvidence
      summary: Add evidence, which lets a recipient at this bank see the claim (operator)
      description: |
        The 21st is 409 `too_much_evidence`, and any after the verdict 409 `already_decided`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Note"}
      responses:
        "200":
          description: The claim.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/claims/{id}/verdict:
    post:
      operationId: recordVerdict
      summary: Record what the recipient or their bank decided (operator)
      description: |
        With no evidence it is 409 `evidence_required`. A win requests a reversal, which another operator approves.
        Safe to repeat. Another verdict, source or note afterwards is 409 `already_decided`.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Verdict"}
      responses:
        "200":
          description: The claim.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/claims/{id}/close:
    post:
      operationId: closeClaim
      summary: Close a won claim as unrecovered, with a note of why (operator)
      description: |
        Any pending reversal of its transfer becomes obsolete. It is 409 `not_outstanding` unless the claim is won and its money is not
        back, and `recall_in_progress` while the other bank has a recall. Safe to repeat; another note afterwards is 409 `already_decided`.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Note"}
      responses:
        "200":
          description: The claim.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Claim"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/settlements:
    get:
      operationId: listSettlements
      summary: List the closed business days, newest first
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
                  items: {type: array, items: {$ref: "#/components/schemas/SettlementDay"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/settlements/{day}:
    get:
      operationId: getSettlement
      summary: Read a closed day's report
      parameters:
        - {name: day, in: path, required: true, description: "A date in the bank's time zone, such as 2026-08-16.", schema: {type: string}}
      responses:
        "200":
          description: The report. It has its positions once a worker has computed them.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SettlementReport"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/settlements/{day}/parts:
    get:
      operationId: listSettlementParts
      summary: List the postings that make up a figure of a day's report, oldest first
      description: A page looks at 2,000 of the day's postings at most, so it can be short and still have a `next_cursor`.
      parameters:
        - {name: day, in: path, required: true, description: "A date in the bank's time zone, such as 2026-08-16.", schema: {type: string}}
        - {name: bank_code, in: query, description: "Without it, all banks.", schema: {type: string}}
        - {name: figure, in: query, description: "`sent`, `received` or `returned`. Without it, the net, in which what was sent is negative.", schema: {type: string}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": {$ref: "#/components/responses/Parts"}
        default: {$ref: "#/components/responses/Problem"}

  /ops/v1/settlements/{day}/close:
    post:
      operationId: closeDay
      summary: Close a day now, with any before it (operator)
      description: |
        What is posted after today is closed belongs to tomorrow. Safe to repeat.
      parameters:
        - {name: day, in: path, required: true, description: "A date in the bank's time zone, such as 2026-08-16.", schema: {type: string}}
      responses:
        "202":
          description: The day, which a worker settles.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SettlementDay"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/reviews:
    get:
      operationId: listReviews
      summary: List risk reviews, newest first
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/ReviewStatus"}}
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
                  items: {type: array, items: {$ref: "#/components/schemas/Review"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/reviews/approve:
    post:
      operationId: approveReviews
      summary: Approve up to 50 reviews (operator)
      description: |
        Each is decided and audited as if by its own call, in the order given, and one that is refused stops no other.
        Safe to repeat.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ChosenReviews"}
      responses:
        "200":
          description: A result for each, in the same order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ReviewResults"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/reviews/reject:
    post:
      operationId: rejectReviews
      summary: Reject up to 50 reviews (operator)
      description: |
        Each is decided and audited as if by its own call, in the order given, and one that is refused stops no other.
        Safe to repeat.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ChosenReviews"}
      responses:
        "200":
          description: A result for each, in the same order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ReviewResults"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/reviews/{id}:
    get:
      operationId: getReview
      summary: Read a review
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Review"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/reviews/{id}/approve:
    post:
      operationId: approveReview
      summary: Let a transfer go on (operator)
      description: |
        Its funds and limits are judged now, so the reply's `transfer` can be FAILED. Safe to repeat. A review
        that has ended another way is 409 `already_decided`. The verdict on a shadow review is only recorded.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Review"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/reviews/{id}/reject:
    post:
      operationId: rejectReview
      summary: Fail a transfer as `review_rejected` (operator)
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Review"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/batches:
    get:
      operationId: listBatches
      summary: List customers' batches, newest first
      parameters:
        - {name: status, in: query, description: "`review`, for those that wait for an operator.", schema: {type: string, pattern: "^review$"}}
        - {name: customer_id, in: query, description: "Who sent them, or owns their account. Not with `status`.", schema: {type: string, minLength: 1}}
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
  /ops/v1/batches/{id}:
    get:
      operationId: getBatch
      summary: Read a batch
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/batches/{id}/items:
    get:
      operationId: listBatchItems
      summary: List a batch's lines in order, each with its result
      parameters:
        - $ref: "#/components/parameters/ID"
        - {name: status, in: query, description: "A transfer's status, or `open`.", schema: {type: string, minLength: 1}}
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
                  items: {type: array, items: {$ref: "#/components/schemas/BatchItem"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/batches/{id}/timeline:
    get:
      operationId: getBatchTimeline
      summary: List what happened to a batch as a whole
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/TimelineItem"}}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/batches/{id}/approve:
    post:
      operationId: approveBatch
      summary: Let a batch that is under review go on (operator)
      description: Each line still meets the limits and the block list. Safe to repeat. A review that has ended another way is 409 `already_decided`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/batches/{id}/reject:
    post:
      operationId: rejectBatch
      summary: Fail a batch that is under review as `review_rejected`, and free its money (operator)
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/batches/{id}/cancel:
    post:
      operationId: cancelBatch
      summary: Cancel what has not gone of a batch (operator)
      description: Safe to repeat. A batch that was done already is 409 `not_cancellable`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/standing-orders:
    get:
      operationId: listStandingOrders
      summary: List customers' standing orders, newest first
      parameters:
        - {name: customer_id, in: query, description: Whose they are., schema: {type: string, minLength: 1}}
        - {name: status, in: query, description: Only with `customer_id`., schema: {type: string, pattern: "^(active|paused|cancelled|finished)$"}}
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
  /ops/v1/standing-orders/{id}:
    get:
      operationId: getStandingOrder
      summary: Read a standing order
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/StandingOrder"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/standing-orders/{id}/runs:
    get:
      operationId: listStandingOrderRuns
      summary: List what became of each time that a standing order fell due, newest first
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
                  items: {type: array, items: {$ref: "#/components/schemas/StandingOrderRun"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/standing-orders/{id}/timeline:
    get:
      operationId: getStandingOrderTimeline
      summary: List who has made and changed a standing order
      description: Each of its payments has the timeline of its own transfer.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/TimelineItem"}}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/standing-orders/{id}/pause:
    post:
      operationId: pauseStandingOrder
      summary: Pause a standing order (operator)
      description: Only its customer can resume it, and that is graded as a new order is. Safe to repeat. One that has ended is 409 `order_ended`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/StandingOrder"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/standing-orders/{id}/cancel:
    post:
      operationId: cancelStandingOrder
      summary: Cancel a standing order, for good (operator)
      description: A transfer that it has started goes on. Safe to repeat. One that has made its last payment is 409 `order_ended`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/StandingOrder"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/approvals:
    get:
      operationId: listApprovals
      summary: List requests, newest first
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/ApprovalStatus"}}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": {$ref: "#/components/responses/Approvals"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/approvals/{id}:
    get:
      operationId: getApproval
      summary: Read a request
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/approvals/{id}/approve:
    post:
      operationId: approve
      summary: Approve a request, and carry it out (approver)
      description: |
        Safe to repeat. By the requester it is 403 `maker_checker_violation`, and after a rejection
        409 `already_decided`. If the ledger refuses the money it is 422, and the request stays pending.
        If it can no longer apply, it becomes obsolete, and the answer is 409 with its `obsolete_reason` as the code.
        For a closed account the answer is 422 `account_inactive`.

        A reversal to another bank is 202 until the money is back, and 409 `recall_refused` if that bank refuses.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/approvals/{id}/reject:
    post:
      operationId: reject
      summary: Reject a request (approver)
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/approvals/{id}/withdraw:
    post:
      operationId: withdrawApproval
      summary: Take back a pending request of your own (operator or admin)
      description: Safe to repeat. By anyone else it is 403 `forbidden`, and once the request has ended another way, 409 `already_decided`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/open-items:
    get:
      operationId: listOpenItems
      summary: List advances that customers owe, and money in suspense
      parameters:
        - {name: status, in: query, description: Leaves out those that are cleared., schema: {type: string, enum: [outstanding]}}
        - {name: transfer_id, in: query, description: The payment that they arose from., schema: {type: string, minLength: 1}}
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
                  items: {type: array, items: {$ref: "#/components/schemas/OpenItem"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/open-items/{id}:
    get:
      operationId: getOpenItem
      summary: Read an open item
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The item.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OpenItem"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/open-items/{id}/collections:
    post:
      operationId: requestCollection
      summary: Ask to take an advance, or a debit in suspense, from the customer who owes it (operator)
      description: Money that the bank holds in suspense is 409 `not_an_advance`, and more than is outstanding 409 `not_outstanding`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Clearing"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/open-items/{id}/placements:
    post:
      operationId: requestPlacement
      summary: Ask to pay money in suspense into a customer's account (operator)
      description: An advance is 409 `not_in_suspense`, a part of a payment that is not posted 409 `payment_not_posted`, and more than is outstanding 409 `not_outstanding`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Clearing"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/open-items/{id}/write-offs:
    post:
      operationId: requestWriteOff
      summary: Ask to bear an advance or a debit in suspense, or to keep money in suspense (operator)
      description: More than is outstanding is 409 `not_outstanding`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WriteOff"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/statements:
    get:
      operationId: listStatements
      summary: List statements, fetched and uploaded, newest first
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
                  items: {type: array, items: {$ref: "#/components/schemas/Statement"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: uploadStatement
      summary: Take in a route's statement, and match it (operator)
      description: |
        The body is the file: camt.052, 053 or 054, CSV, xlsx, an HTML table, or a ZIP of those, of at most 2 GiB and 5,000,000 lines.
        One that is broken is 400, with the cause and the row, and nothing is stored. After a 503, send the same file again.

        It is read with the route's layout. If a person has to say what a column or a value means, it is 400 `layout_needed`,
        with `questions`. If it was taken in before, and the layout now gives it other lines, it is 409 `read_differently`.

        It moves no money. Where it shows an UNKNOWN transfer as paid, it requests a resolution in the uploader's
        name, for another operator to approve. That becomes obsolete if later lines undo the payment.
      parameters:
        - {name: route, in: query, required: true, schema: {type: string, minLength: 1}}
        - {name: file_name, in: query, description: Is kept with the statement., schema: {type: string, minLength: 1, maxLength: 255}}
        - {name: dry_run, in: query, description: "Say what the file would do, and store nothing.", schema: {type: boolean}}
        - name: encoding
          in: query
          description: Of a CSV file, `utf-8` or `cp949`. By default the `charset` of `Content-Type`, or else the route's.
          schema: {type: string, minLength: 1}
        - {name: from, in: query, description: The start of the time of which the file has every line., schema: {type: string, format: date-time}}
        - {name: to, in: query, description: Its end., schema: {type: string, format: date-time}}
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
      responses:
        "200":
          description: The file was seen before, and this is its first result; or it is a dry run.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Statement"}
        "201": {$ref: "#/components/responses/Statement"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/statements/{id}:
    get:
      operationId: getStatement
      summary: Read a statement's result
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Statement"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/statements/{id}/lines:
    get:
      operationId: listStatementLines
      summary: List a statement's lines, in the order of its file
      description: A fetched statement has only the lines that no earlier fetch had brought.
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
                  items: {type: array, items: {$ref: "#/components/schemas/StatementLine"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/statements/{id}/withdraw:
    post:
      operationId: requestWithdrawal
      summary: Ask to withdraw an uploaded statement (operator)
      description: |
        Once another operator approves, its lines no longer count and the breaks that it caused are cleared. A transfer that was
        posted or returned on its word becomes a break. It is 409 `not_withdrawable` for a fetched statement, or `already_withdrawn`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Withdrawal"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/routes/{name}/layout:
    get:
      operationId: getLayout
      summary: Read how a route's uploaded statements are read
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/RouteLayout"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: setLayout
      summary: Replace a route's layout (operator)
      description: It applies to later uploads. It changes no stored statement, and is never used for a fetched one.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Layout"}
      responses:
        "200": {$ref: "#/components/responses/RouteLayout"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/breaks:
    get:
      operationId: listBreaks
      summary: List differences from the network's statements
      description: The open queue has the urgent first, then the largest, then the oldest. Any other list is newest first.
      parameters:
        - {name: status, in: query, description: "`open`, `confirmed` or `cleared`. By default `open`, or with `transfer_id` all.", schema: {type: string, minLength: 1}}
        - {name: transfer_id, in: query, schema: {type: string, minLength: 1}}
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
                  items: {type: array, items: {$ref: "#/components/schemas/Break"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/breaks/agreement:
    get:
      operationId: getBreakAgreement
      summary: For each suggested cause, how often people chose it too
      responses:
        "200":
          description: An item for every cause.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/BreakAgreement"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/breaks/{id}:
    get:
      operationId: getBreak
      summary: Read a break, with the network's lines
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Break"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/breaks/{id}/bookings:
    post:
      operationId: requestBooking
      summary: Ask to book a break to an expense, income or suspense account (operator)
      description: |
        An account that is not among the break's `bookable_to` is 409 `not_bookable`, which says what to do instead.
        Too large an amount is 409 `more_than_the_difference`. If the break has been booked, cleared or replaced, asking
        is 409 `break_changed`. So is approving, and the request is then `obsolete`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Booking"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/breaks/{id}/send-backs:
    post:
      operationId: requestBreakSendBack
      summary: Ask to send back money that a statement shows and that no customer has (operator)
      description: |
        It is for the break's `returnable` amount. With none it is 409 `not_returnable`, or `already_sent_back`. A route that cannot
        is 409 `cannot_send_back`. The request has a `statement_id` if only an upload, which is one person's word, shows the money.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BreakSendBack"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/breaks/{id}/cause:
    put:
      operationId: correctBreakCause
      summary: Replace the cause and the note of a confirmed break (operator)
      description: |
        It moves no money. Safe to repeat. An open break is 409 `not_confirmed`, and a cleared one 409 `already_cleared`.
        For whoever uploaded an `uploaded_reversal` it is 403 `maker_checker_violation`.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BreakConfirmation"}
      responses:
        "200": {$ref: "#/components/responses/Break"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/breaks/{id}/confirm:
    post:
      operationId: confirmBreak
      summary: Name a break's cause (operator)
      description: |
        It moves no money. Safe to repeat. With another cause or note than before it is 409 `already_decided`,
        and once the difference has gone 409 `already_cleared`. An `uploaded_reversal` is cleared by confirming
        it as that, which for its uploader is 403 `maker_checker_violation`.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BreakConfirmation"}
      responses:
        "200": {$ref: "#/components/responses/Break"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/notifications:
    get:
      operationId: listNotifications
      summary: List notifications, newest transfer first
      description: A page can be short, or empty, and still have a `next_cursor`.
      parameters:
        - {name: status, in: query, description: "`pending`, `delivered`, `dead` or `discarded`.", schema: {type: string, minLength: 1}}
        - {name: transfer_id, in: query, schema: {type: string, minLength: 1}}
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
                  items: {type: array, items: {$ref: "#/components/schemas/Notification"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/notifications/{id}/resend:
    post:
      operationId: resendNotification
      summary: Give a dead letter a whole set of tries again, under the same id (operator)
      description: One that is pending, delivered or discarded is 409 `not_dead_letter`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The notification, now pending.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Notification"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/notifications/resend:
    post:
      operationId: resendDeadLetters
      summary: Resend the oldest 1,000 dead letters (operator)
      description: While 10,000 notifications are pending it is 409 `queue_full`.
      responses:
        "200":
          description: How many are pending again.
          content:
            application/json:
              schema:
                type: object
                required: [resent]
                properties:
                  resent: {type: integer}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/notifications/missing:
    get:
      operationId: findMissingNotifications
      summary: Check a period's postings for notifications that are not delivered, pending, dead or discarded
      description: A page can be empty and still have a `next_cursor`. A transfer that was posted and reversed can be on two.
      parameters:
        - $ref: "#/components/parameters/CheckFrom"
        - $ref: "#/components/parameters/CheckTo"
        - $ref: "#/components/parameters/CheckExamine"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": {$ref: "#/components/responses/MissingNotifications"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/notifications/missing/send:
    post:
      operationId: sendMissingNotifications
      summary: Run the same check, and queue what it finds (operator)
      description: Safe to repeat. While 10,000 notifications are pending it is 409 `queue_full`.
      parameters:
        - $ref: "#/components/parameters/CheckFrom"
        - $ref: "#/components/parameters/CheckTo"
        - $ref: "#/components/parameters/CheckExamine"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": {$ref: "#/components/responses/MissingNotifications"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/mode:
    get:
      operationId: getMode
      summary: Read the operating mode
      responses:
        "200": {$ref: "#/components/responses/Mode"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: setMode
      summary: Set the operating mode, with all of its settings (admin)
      description: |
        The bank may go back to any mode, and forward to the next. A step that is not due is 409
        `mode_out_of_order`, `not_verified` or `transfers_unsettled`. Setting `verify` starts a new
        epoch, which empties Redis. A setting that the mode has no use for is 400.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ModeChange"}
      responses:
        "200": {$ref: "#/components/responses/Mode"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/periods:
    get:
      operationId: listPeriods
      summary: List the periods of history, newest first
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/HistoryPeriod"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/keys:
    get:
      operationId: listKeys
      summary: List the ids and states of the bank's own keys, and of its gateways' secrets
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/BankKey"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/jobs:
    get:
      operationId: listJobs
      summary: List the scheduled jobs
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Job"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/jobs/{name}/enable:
    post:
      operationId: enableJob
      summary: Switch a job on (admin)
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The job.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/jobs/{name}/disable:
    post:
      operationId: disableJob
      summary: Switch a job off, on every worker (admin)
      description: |
        A run in progress goes on to its end.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The job.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/jobs/{name}/run:
    post:
      operationId: runJob
      summary: Make a job due now (admin)
      description: |
        One that is switched off runs once, and stays off. Switching it on or off drops a run that has not started.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The job.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/verifications:
    get:
      operationId: listVerifications
      summary: List full verifications, newest first, without their findings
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
                  items: {type: array, items: {$ref: "#/components/schemas/Verification"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: requestVerification
      summary: Have a worker check all the books and the seals (operator)
      description: |
        One runs at a time. If another is already waiting to start, the answer names that one.
        With the job `verify` switched off, it is 409 `job_disabled`.
      parameters:
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      responses:
        "202":
          description: It will start shortly.
          content:
            application/json:
              schema:
                type: object
                required: [verification_id]
                properties:
                  verification_id: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/verifications/{id}:
    get:
      operationId: getVerification
      summary: Read a verification, with its findings so far
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The verification.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Verification"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/routine-verification:
    get:
      operationId: getRoutineVerification
      summary: See how far the verification that runs by itself has come, and what it has found
      responses:
        "200":
          description: Its state.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RoutineVerification"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/operators:
    get:
      operationId: listOperators
      summary: List operators, newest first
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": {$ref: "#/components/responses/Operators"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: createOperator
      summary: Invite an operator (admin)
      description: |
        It is 202, and waits for a second operator. Each of the two is then shown one `invitation_half`, and the newcomer
        takes both to `/ops/v1/invitations/accept`. Only in a bank that has never had two operators, and has no identity provider,
        is it 201, with the token. In a bank that accepts no operators' tokens it is 409 `no_invitations`.
      parameters:
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewOperator"}
      responses:
        "201": {$ref: "#/components/responses/Operator"}
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/invitations/accept:
    post:
      operationId: acceptInvitation
      summary: Become the operator whom an invitation is for, and see the token once
      description: |
        Anything but the two halves of an approved invitation is 401 `invalid_invitation`. One that has been used, was
        approved over 72 hours ago, or comes from an operator who is now disabled is 409 `invitation_ended`.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Invitation"}
      responses:
        "201": {$ref: "#/components/responses/Operator"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/me:
    get:
      operationId: getSelf
      summary: Read the operator whose token this is
      responses:
        "200": {$ref: "#/components/responses/Operator"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/me/tokens:
    post:
      operationId: rotateToken
      summary: Rotate one's own token, and see the new one once
      description: |
        It needs no role. The old token works until a new one is first used, so after a lost reply, ask again. That first use
        ends the old token, and any other new ones. Only the newest 10 are kept. `token_expires_at` in the reply is the new token's.
      security:
        - ownToken: []
      responses:
        "201": {$ref: "#/components/responses/Operator"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/operators/{id}/disable:
    post:
      operationId: disableOperator
      summary: End another operator's access for good (admin)
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Operator"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/imports:
    get:
      operationId: listImports
      summary: List the files that `write-service import` has put on record, newest first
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
                  items: {type: array, items: {$ref: "#/components/schemas/Import"}}
                  next_cursor: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/imports/{id}:
    get:
      operationId: getImport
      summary: Read an import, with its totals and how far it has come
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Import"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/imports/{id}/requests:
    post:
      operationId: requestImport
      summary: Ask to let a file be imported (operator)
      description: |
        Once another operator approves, `write-service import` imports the file when it is run again. Both compare the totals and
        `file_sha256` with the other core's own. It is 409 `import_approved` or `import_finished` if there is nothing to approve.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ImportRequest"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/imports/{id}/stop:
    post:
      operationId: stopImport
      summary: Stop an import until two operators approve it again (operator)
      description: Safe to repeat. What has been imported stays. It is 409 `import_finished` if that is everything.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Import"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/services:
    get:
      operationId: listServices
      summary: List the back ends that have been approved, newest first
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Services"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: createService
      summary: Ask to register a back end (admin)
      description: |
        It waits for a second operator, who compares the request's `key_sha256` with what the back end's owner has. The approved
        request has the `client_id`. A name that a back end has, has had or is waiting for, in any case of letters, is 409 `name_taken`.
      parameters:
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewService"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/services/{id}:
    get:
      operationId: getService
      summary: Read a back end, by its client_id
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Service"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/services/{id}/keys:
    post:
      operationId: addServiceKey
      summary: Ask to give a back end another key (admin)
      description: |
        It waits for a second operator. The back end's other keys go on working. It is 409 `key_already_used` for a key that the back end
        has had, `too_many_keys` if five are in force or asked for, and `service_revoked` if the back end is.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/OptionalIdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewServiceKey"}
      responses:
        "202": {$ref: "#/components/responses/Approval"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/services/{id}/keys/{key_id}/remove:
    post:
      operationId: removeServiceKey
      summary: Take a key away for good, and end the tokens that it got (admin)
      description: Safe to repeat. It may be the back end's last key.
      parameters:
        - $ref: "#/components/parameters/ID"
        - {name: key_id, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Service"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/services/{id}/revoke:
    post:
      operationId: revokeService
      summary: End a back end's access for good, with all its tokens (admin)
      description: Safe to repeat. A request to give it a key becomes `obsolete`.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Service"}
        default: {$ref: "#/components/responses/Problem"}
  /oauth/token:
    post:
      operationId: createToken
      summary: Sign a back end in
      description: OAuth 2.0 client credentials (RFC 6749), with a signed assertion (RFC 7523), also known as `private_key_jwt`.
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: "#/components/schemas/TokenRequest"}
      responses:
        "200":
          description: The token.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Token"}
        "400":
          description: "`invalid_request`, `unsupported_grant_type` or `invalid_scope`. A parameter in the address is refused with a problem, as it is everywhere."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TokenError"}
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "401":
          description: "`invalid_client`. The description says what is wrong with the assertion."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TokenError"}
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
    ownToken: {type: http, scheme: bearer, description: "An operator's own token, which starts with `opk_`."}
    operator: {type: http, scheme: bearer, description: "An operator's own token, or a JWT from the bank's identity provider."}
    backEnd:
      type: oauth2
      flows:
        clientCredentials:
          tokenUrl: /oauth/token
          scopes:
            customers: Create customers, open their accounts and enrol their phones.
            "ledger:read": Read the trial balance, and the ledger API.
            "ledger:post": It opens operations of the ledger API only.
            "ledger:debit_customers": It opens operations of the ledger API only.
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
    SearchText:
      name: q
      in: query
      description: |
        A transfer's id, its idempotency key or its reference on the network; or the id of an account at this bank, or its
        number with any hyphens and spaces. A key that many callers have used is newest first only within each page.
      schema: {type: string, maxLength: 255}
    SearchStatus: {name: status, in: query, description: "A status, or `open`.", schema: {type: string, minLength: 1}}
    SearchAttention: {name: needs_attention, in: query, description: Only those in the operators' queue., schema: {type: boolean}}
    CheckFrom:
      name: from
      in: query
      description: The start of the period, which lasts 24 hours at most. By default, an hour before `to`.
      schema: {type: string, format: date-time}
    CheckTo:
      name: to
      in: query
      description: Its end. By default a minute ago, which leaves out events that are still on their way.
      schema: {type: string, format: date-time}
    CheckExamine:
      name: examine
      in: query
      description: How many ledger transactions and devices a page looks at, newest first.
      schema: {type: integer, minimum: 1, maximum: 2000, default: 2000}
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
    Import:
      description: The import.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Import"}
    Mode:
      description: The mode in force.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/OperatingMode"}
    Customer:
      description: The customer.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Customer"}
    Limits:
      description: The limits.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Limits"}
    Device:
      description: The device.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Device"}
    Account:
      description: The account.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Account"}
    Transfer:
      description: The transfer.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Transfer"}
    Batch:
      description: The batch.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Batch"}
    StandingOrder:
      description: The standing order.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/StandingOrder"}
    Review:
      description: The review.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Review"}
    Approval:
      description: The request.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Approval"}
    Approvals:
      description: A page.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Approvals"}
    Operator:
      description: The operator.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Operator"}
    Service:
      description: The back end.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Service"}
    Operators:
      description: A page.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Operators"}
    Statement:
      description: The statement.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Statement"}
    RouteLayout:
      description: The route's layout.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/RouteLayout"}
    Break:
      description: The break.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Break"}
    Parts:
      description: A page. The amounts of all the pages add up to the figure.
      content:
        application/json:
          schema:
            type: object
            required: [items, next_cursor]
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/Part"}}
              next_cursor: {type: string, nullable: true}

    MissingNotifications:
      description: What one page of the check found.
      content:
        application/json:
          schema:
            type: object
            required: [items, next_cursor, examined]
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/MissingNotification"}}
              next_cursor: {type: string, nullable: true}
              examined: {type: integer, description: How many rows of the ledger were looked at.}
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
    NewCustomer:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string, minLength: 1, maxLength: 100}
        external_id: {type: string, minLength: 1, maxLength: 255, description: "What your other systems know them by. It is unique, and is compared exactly.", x-go-type-skip-optional-pointer: true}
        limits: {$ref: "#/components/schemas/LimitChange"}
        risk_profile: {type: string, default: standard, x-go-type-skip-optional-pointer: true}
    CustomerChange:
      type: object
      additionalProperties: false
      minProperties: 1
      properties:
        name: {type: string, minLength: 1, maxLength: 100, x-go-type-skip-optional-pointer: true}
        external_id: {type: string, minLength: 1, maxLength: 255, x-go-type-skip-optional-pointer: true}
    CustomerActivity:
      type: object
      required: [delegations, waiting, recent, sent_by_revoked_devices, requests]
      properties:
        delegations: {type: array, description: "Those in force, that they gave or were given.", items: {$ref: "#/components/schemas/Delegation"}}
        waiting: {type: array, description: The newest 50 open transfers that they or their delegates sent., items: {$ref: "#/components/schemas/Transfer"}}
        recent: {type: array, description: "The newest 20 that they or their delegates sent, or that are escrows for them.", items: {$ref: "#/components/schemas/Transfer"}}
        sent_by_revoked_devices: {type: array, description: "As `sent_lately` in a `Lockdown`, for every revoked device.", items: {$ref: "#/components/schemas/Transfer"}}
        requests: {type: array, description: "The newest 50 pending requests about them, their accounts, or what revoked devices sent.", items: {$ref: "#/components/schemas/Approval"}}
        phone_stolen_at: {type: string, format: date-time, description: When a phone of theirs was last reported stolen.}
    Delegation:
      type: object
      required: [delegation_id, account_id, account_number, currency, owner_id, owner_name, delegate_id, delegate_name, access, daily_cap, created_at]
      properties:
        delegation_id: {type: string}
        account_id: {type: string}
        account_number: {type: string}
        currency: {type: string}
        owner_id: {type: string}
        owner_name: {type: string}
        delegate_id: {type: string}
        delegate_name: {type: string}
        access: {type: string, description: "`view` or `send`."}
        daily_cap: {type: integer, format: int64}
        device_id: {type: string, description: The owner's device that gave it these terms., x-go-type-skip-optional-pointer: true}
        created_at: {type: string, format: date-time}
    StolenPhone:
      type: object
      additionalProperties: false
      properties:
        device_id: {type: string, description: Leave it out if the caller cannot say which phone it was., x-go-type-skip-optional-pointer: true}
    Lockdown:
      type: object
      required: [customer_id, revoked_device_ids, frozen_account_ids, stopped_transfer_ids, ended_delegation_ids, shared_account_ids, sent_lately, next_steps]
      properties:
        customer_id: {type: string}
        revoked_device_ids: {type: array, items: {type: string}, description: With those that were revoked already.}
        frozen_account_ids: {type: array, items: {type: string}, description: With those that were frozen already.}
        stopped_transfer_ids: {type: array, items: {type: string}, description: "What this request has failed, with `risk_blocked`."}
        ended_delegation_ids: {type: array, items: {type: string}, description: What this request has ended.}
        paused_standing_order_ids: {type: array, items: {type: string}, description: "Those devices' standing orders, with those that were paused already.", x-go-type-skip-optional-pointer: true}
        shared_account_ids: {type: array, items: {type: string}, description: Other people's accounts that the customer may use. They are not frozen.}
        sent_lately:
          type: array
          description: The newest 100 transfers of the last seven days that have not failed, from those devices or from delegates whom they chose.
          items: {$ref: "#/components/schemas/Transfer"}
        next_steps: {type: array, items: {type: string}, description: "In order, those of `check_transfers`, `check_devices`, `enrol_device` and `unfreeze` that apply."}
    RiskProfile:
      type: object
      additionalProperties: false
      required: [risk_profile]
      properties:
        risk_profile: {type: string}
    Customer:
      type: object
      required: [customer_id, name, status, risk_profile, accounts, devices]
      description: The limits are always there for an operator, and never for a back end.
      properties:
        customer_id: {type: string}
        name: {type: string}
        external_id: {type: string, x-go-type-skip-optional-pointer: true}
        status: {$ref: "#/components/schemas/CustomerStatus"}
        joined_at: {type: string, format: date-time}
        closed_at: {type: string, format: date-time}
        erased_at: {type: string, format: date-time, description: When their erasure was approved.}
        limits: {$ref: "#/components/schemas/Limits"}
        risk_profile: {type: string}
        accounts: {type: array, items: {$ref: "#/components/schemas/Account"}}
        devices: {type: array, items: {$ref: "#/components/schemas/Device"}}
    CustomerStatus:
      type: string
      enum: [active, closed, erasing, erased]
    Erasure:
      type: object
      additionalProperties: false
      properties:
        reason: {type: string, minLength: 1, maxLength: 500, description: It is erased with the customer.}
    CurrencyLimitChange:
      type: object
      additionalProperties: false
      minProperties: 1
      properties:
        per_transfer: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
        daily: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
        per_recipient: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
    LimitChange:
      description: A new customer starts from the `standard` tier.
      type: object
      additionalProperties: false
      properties:
        tier: {type: string, description: "Sets every limit to that of a tier in the policy file, such as `restricted`.", x-go-type-skip-optional-pointer: true}
        per_transfer: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
        daily: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
        per_recipient: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
    Limits:
      type: object
      x-go-type-skip-optional-pointer: true
      required: [tier, per_transfer, daily, used_today]
      properties:
        tier: {type: string, description: The tier that they started from.}
        per_transfer: {type: integer, format: int64}
        daily: {type: integer, format: int64}
        per_recipient: {type: integer, format: int64, description: "A day, to any one account. Absent if there is no such limit."}
        used_today: {type: integer, format: int64}
    NewDevice:
      type: object
      additionalProperties: false
      required: [public_key_pem]
      properties:
        public_key_pem: {type: string, description: A P-256 public key as SPKI PEM.}
        step_up_public_key_pem: {type: string, description: "Another such key, which alone signs the device's step-ups, and can never sign in.", x-go-type-skip-optional-pointer: true}
        label: {type: string, minLength: 1, maxLength: 100, description: "What people call the device, on one line.", x-go-type-skip-optional-pointer: true}
        reason: {type: string, minLength: 1, maxLength: 500, description: For whoever approves., x-go-type-skip-optional-pointer: true}
    Device:
      type: object
      required: [device_id, customer_id, revoked]
      properties:
        device_id: {type: string}
        customer_id: {type: string}
        revoked: {type: boolean}
        key_sha256: {type: string, description: "The SHA-256 of its public key's SPKI DER, in hexadecimal.", x-go-type-skip-optional-pointer: true}
        step_up_key_sha256: {type: string, description: "The same of its step-up key, if it has one.", x-go-type-skip-optional-pointer: true}
        label: {type: string, description: Only for an `operator` or an `approver`., x-go-type-skip-optional-pointer: true}
        enrolled_at: {type: string, format: date-time}
        last_signed_in_at: {type: string, format: date-time, description: Absent if it never has.}
        revoked_at: {type: string, format: date-time, description: "Absent if it is not revoked, or if the time was not kept."}
        enrolled_by: {type: string, description: "The device whose signature let it in, if the customer added it.", x-go-type-skip-optional-pointer: true}
        also_revoked_ids: {type: array, items: {type: string}, description: "In the reply to revoking it, the devices that it had let in.", x-go-type-skip-optional-pointer: true}
        ended_delegation_ids: {type: array, items: {type: string}, description: "In the reply to revoking it, the delegations that ended with it.", x-go-type-skip-optional-pointer: true}
        stopped_transfer_ids: {type: array, items: {type: string}, description: "In the reply to revoking it, what that has failed.", x-go-type-skip-optional-pointer: true}
    NewAccount:
      type: object
      additionalProperties: false
      properties:
        currency: {type: string, default: KRW, description: "KRW, USD, EUR, JPY, GBP or CNY."}
    Account:
      type: object
      required: [account_id, customer_id, bank_code, account_number, currency, status]
      description: The balances and the version are always there for an operator, and never for a back end.
      properties:
        account_id: {type: string}
        customer_id: {type: string}
        bank_code: {type: string}
        account_number: {type: string}
        currency: {type: string}
        status: {type: string, enum: [active, frozen, closed]}
        name: {type: string, description: "That its owner gave it. It is `***` for a reader who sees masked values, and a back end does not get it.", x-go-type-skip-optional-pointer: true}
        pot: {type: boolean, description: "Its owner opened it, and may close it.", x-go-type-skip-optional-pointer: true}
        ledger_balance: {type: integer, format: int64, x-go-type-skip-optional-pointer: true, x-omitempty: false}
        available_balance: {type: integer, format: int64, x-go-type-skip-optional-pointer: true, x-omitempty: false}
        version: {type: integer, format: int64, x-go-type-skip-optional-pointer: true, x-omitempty: false}
    Transfer:
      type: object
      required: [transfer_id, status, rail, source_account_id, destination, amount, currency, memo, idempotency_key, attempts, created_at, updated_at]
      properties:
        transfer_id: {type: string}
        status: {type: string}
        reason: {type: string, description: Of its latest step., x-go-type-skip-optional-pointer: true}
        rail: {type: string, description: "`internal`, `interbank`, `incoming`, `send_back`, `adjustment`, `settlement`, `part_return`, `booking`, `collection`, `placement` or `write_off`."}
        source_account_id: {type: string}
        destination:
          type: object
          required: [bank_code, account_number]
          properties:
            bank_code: {type: string}
            account_number: {type: string}
        amount: {type: integer, format: int64}
        currency: {type: string}
        memo: {type: string, description: "`***` for a reader who sees masked values, unless it is empty."}
        idempotency_key: {type: string, description: "Of an `incoming` transfer or its `send_back`, the other bank's reference. For a reader who sees masked values it is `***` if it may hold a name."}
        original_id: {type: string, description: "The `incoming` transfer whose money a `send_back` returns, if the bank has one.", x-go-type-skip-optional-pointer: true}
        send_backs: {type: array, description: "Of an `incoming` transfer, oldest first. Only when one transfer is read.", items: {$ref: "#/components/schemas/SendBack"}, x-go-type-skip-optional-pointer: true}
        from: {$ref: "#/components/schemas/Party"}
        to: {$ref: "#/components/schemas/Party"}
        entries: {type: array, description: Only when one transfer is read., items: {$ref: "#/components/schemas/LedgerEntry"}, x-go-type-skip-optional-pointer: true}
        tell: {type: array, description: "What to tell each customer who is a party to it, the payer first. Only when one transfer is read, or for a refused credit in a search.", items: {$ref: "#/components/schemas/Telling"}, x-go-type-skip-optional-pointer: true}
        hold: {type: string, description: "`delayed` or `escrow`.", x-go-type-skip-optional-pointer: true}
        execute_at: {type: string, format: date-time}
        delegation_id: {type: string, description: If a delegate sent it., x-go-type-skip-optional-pointer: true}
        batch_id: {type: string, description: If it is a line of a batch., x-go-type-skip-optional-pointer: true}
        standing_order_id: {type: string, description: If it is a payment of a standing order., x-go-type-skip-optional-pointer: true}
        fee: {type: integer, format: int64, description: What is held or was taken on top of the amount. A transfer that has failed has none., x-go-type-skip-optional-pointer: true}
        fee_given_back: {type: boolean, description: "The transfer came back, and its fee with it.", x-go-type-skip-optional-pointer: true}
        fee_waived: {type: boolean, description: It is one of its month's free transfers., x-go-type-skip-optional-pointer: true}
        limit: {type: string, description: "With `limit_exceeded`: `per_transfer`, `daily`, `per_recipient` or `daily_cap`.", x-go-type-skip-optional-pointer: true}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        recall_status: {type: string, description: "Once a recall was asked for: `requested`, `unknown`, `refused` or `returned`.", x-go-type-skip-optional-pointer: true}
        receivable: {type: integer, format: int64, description: "What the bank lent the sender, when it learnt late that this was paid. Its open item says how much is outstanding.", x-go-type-skip-optional-pointer: true}
        attention:
          description: |
            Why it is in the operators' queue: `overdue`, `tries_spent`, `awaiting_statement`, `cannot_inquire`, `inconclusive`,
            `route_missing`, `vanished`, `unreachable`, `contradicted`, `return_refused` or `recall_unanswered`.
          type: string
          x-go-type-skip-optional-pointer: true
        next_action_at: {type: string, format: date-time}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
    Party:
      description: An account, here or at another bank. Only when one transfer is read.
      type: object
      required: [bank_code, account_number]
      properties:
        bank_code: {type: string}
        bank_name: {type: string, description: Of another bank., x-go-type-skip-optional-pointer: true}
        bank_english_name: {type: string, x-go-type-skip-optional-pointer: true}
        account_number: {type: string, description: "The bank's own accounts have names, such as `clearing-KRW`."}
        account_id: {type: string, description: At this bank., x-go-type-skip-optional-pointer: true}
        name: {type: string, description: "The holder's, if it is known.", x-go-type-skip-optional-pointer: true}
    Telling:
      description: Words to read out to one customer, which are true of their own account.
      type: object
      required: [party, ko, en]
      properties:
        party:
          description: An `owner` and a `delegate` take the place of the `sender` if a delegate sent it. A `holder` was credited or debited by the bank.
          type: string
          enum: [sender, owner, delegate, recipient, holder, nobody]
        account_id: {type: string, description: "Theirs. A delegate has none, nor has the recipient of a credit to a number that is no account.", x-go-type-skip-optional-pointer: true}
        name: {type: string, description: Of that account's holder., x-go-type-skip-optional-pointer: true}
        ko: {type: string}
        en: {type: string}
    LedgerEntry:
      type: object
      required: [transaction_id, transaction_kind, account, direction, amount, balance_after, sequence_no, posted_at]
      properties:
        transaction_id: {type: string}
        transaction_kind: {type: string}
        account: {$ref: "#/components/schemas/Party"}
        direction: {$ref: "#/components/schemas/Direction"}
        amount: {type: integer, format: int64}
        balance_after: {type: integer, format: int64}
        sequence_no: {type: integer, format: int64}
        posted_at: {type: string, format: date-time}
    Overview:
      type: object
      required: [as_of, queues, currency, hours, latest]
      properties:
        as_of: {type: string, format: date-time}
        queues: {type: array, items: {$ref: "#/components/schemas/Queue"}}
        missing_statements: {type: array, description: "The queue `missing-statements`, oldest first.", items: {$ref: "#/components/schemas/MissingStatement"}, x-go-type-skip-optional-pointer: true}
        currency: {type: string, description: The network's.}
        hours: {type: array, description: "The last 24, oldest first.", items: {$ref: "#/components/schemas/ClearingHour"}}
        latest: {type: array, description: "How the latest 1,000 transfers stand, commonest first.", items: {$ref: "#/components/schemas/Standing"}}
    MissingStatement:
      type: object
      required: [route, day, due_at]
      properties:
        route: {type: string}
        day: {type: string, description: A date in the bank's time zone that no statement of the route covers.}
        due_at: {type: string, format: date-time, description: When one should have arrived.}

    Queue:
      type: object
      required: [name, count, capped]
      properties:
        name: {type: string, description: "`unknown`, `attention`, `breaks`, `reviews`, `claims`, `approvals`, `missing-statements`, `open-items` or `notifications` (dead letters)."}
        count: {type: integer, format: int64}
        capped: {type: boolean, description: "Counting stopped at 10,000 rows, so there may be more."}
        oldest_at: {type: string, format: date-time}
        not_repaid: {type: integer, format: int64, description: "Only for `claims`: how many of them are won, and wait for their money.", x-go-type-skip-optional-pointer: true}
        differences:
          description: Only for `breaks`, whose `count` is of the open ones. Every break that is not cleared is in one of these.
          type: array
          items: {$ref: "#/components/schemas/Differences"}
          x-go-type-skip-optional-pointer: true
    Differences:
      type: object
      description: The breaks that have one status and one currency. Of each status, 10,000 are counted at most.
      required: [status, currency, count, amount, oldest_at]
      properties:
        status: {type: string, description: "`open` or `confirmed`."}
        currency: {type: string}
        count: {type: integer, format: int64}
        amount: {type: integer, format: int64, description: "The sum of their sizes, so that no two cancel out."}
        oldest_at: {type: string, format: date-time}
    ClearingHour:
      type: object
      required: [from, postings, balance]
      properties:
        from: {type: string, format: date-time}
        postings: {type: integer, format: int64, description: To the clearing account.}
        balance: {type: integer, format: int64, description: The clearing account's at the end of the hour.}
    Standing:
      type: object
      required: [status, count]
      properties:
        status: {type: string}
        reason: {type: string, description: If they failed., x-go-type-skip-optional-pointer: true}
        count: {type: integer, format: int64}
    TrialBalance:
      type: object
      required: [as_of, balanced, currencies]
      properties:
        as_of: {type: string, format: date-time}
        balanced: {type: boolean, description: Whether debits equal credits in every currency.}
        currencies: {type: array, items: {$ref: "#/components/schemas/TrialBalanceCurrency"}}
    TrialBalanceCurrency:
      type: object
      required: [currency, lines, debit, credit]
      properties:
        currency: {type: string}
        in_use: {type: boolean, description: Whether any account has a balance. The console shows only such currencies., x-go-type-skip-optional-pointer: true}
        accounts: {type: integer, format: int64, x-go-type-skip-optional-pointer: true}
        held: {type: integer, format: int64, x-go-type-skip-optional-pointer: true}
        held_parts: {type: string, description: The path that lists the transfers which hold it., x-go-type-skip-optional-pointer: true}
        lines: {type: array, description: "The customers' first, and then the bank's own accounts by type.", items: {$ref: "#/components/schemas/TrialBalanceLine"}}
        types: {type: array, description: The total of each type of account., items: {$ref: "#/components/schemas/TrialBalanceType"}, x-go-type-skip-optional-pointer: true}
        debit: {type: integer, format: int64}
        credit: {type: integer, format: int64}
    TrialBalanceType:
      type: object
      required: [type, accounts, debit, credit, held]
      properties:
        type: {type: string}
        accounts: {type: integer, format: int64}
        debit: {type: integer, format: int64}
        credit: {type: integer, format: int64}
        held: {type: integer, format: int64}
    TrialBalanceLine:
      type: object
      required: [name, accounts, debit, credit, held]
      properties:
        code: {type: string, description: "`customers`, or the code of one of the bank's own accounts, such as `funding` or `4100`.", x-go-type-skip-optional-pointer: true}
        name: {type: string, description: "The name of an account that the bank has defined. Any other line's is its code."}
        type: {type: string, description: "`asset`, `liability`, `equity`, `income` or `expense`.", x-go-type-skip-optional-pointer: true}
        accounts: {type: integer, format: int64}
        debit: {type: integer, format: int64, description: The sum of the negative balances.}
        credit: {type: integer, format: int64, description: The sum of the positive balances.}
        held: {type: integer, format: int64, description: "Of the credit, what is held for open transfers and by back ends."}
        held_parts: {type: string, description: "If it holds money, the path that lists the transfers which do.", x-go-type-skip-optional-pointer: true}
        parts: {type: string, description: The path that lists what makes up the credit less the debit., x-go-type-skip-optional-pointer: true}

    Part:
      type: object
      required: [amount, currency]
      properties:
        amount: {type: integer, format: int64, description: What it adds to the figure.}
        currency: {type: string}
        transfer_id: {type: string, description: "If a transfer posted it, or holds it.", x-go-type-skip-optional-pointer: true}
        transaction_id: {type: string, description: Of an entry in one of the bank's own accounts., x-go-type-skip-optional-pointer: true}
        hold_id: {type: string, description: If a back end holds it., x-go-type-skip-optional-pointer: true}
        account_id: {type: string, description: That has the balance or the hold., x-go-type-skip-optional-pointer: true}
        at: {type: string, format: date-time, description: "When it was posted, or when a transfer that holds money was received."}
        rail: {type: string, x-go-type-skip-optional-pointer: true}
        transaction_kind: {type: string, x-go-type-skip-optional-pointer: true}
        bank_code: {type: string, description: In a settlement report., x-go-type-skip-optional-pointer: true}
        bank_name: {type: string, x-go-type-skip-optional-pointer: true}
        bank_english_name: {type: string, x-go-type-skip-optional-pointer: true}
        figure: {type: string, description: "In a settlement report: `sent`, `received` or `returned`.", x-go-type-skip-optional-pointer: true}
    Attempt:
      type: object
      required: [reference, route, send_by]
      properties:
        reference: {type: string}
        route: {type: string}
        send_by: {type: string, format: date-time}
        fate: {type: string, description: "Once known: `settled`, `returned`, `rejected`, `never_sent` or `never_processed`.", x-go-type-skip-optional-pointer: true}
        code: {type: string, description: "The network's reason, or what kept it from being sent.", x-go-type-skip-optional-pointer: true}
        seen: {type: boolean, description: Whether the network said that it had it before there was a result., x-go-type-skip-optional-pointer: true}
    Batch:
      type: object
      required: [batch_id, customer_id, device_id, source_account_id, status, currency, total, held, lines, posted, failed, open, rules, created_at]
      properties:
        batch_id: {type: string}
        customer_id: {type: string, description: Who sent it.}
        device_id: {type: string}
        delegation_id: {type: string, description: If a delegate sent it., x-go-type-skip-optional-pointer: true}
        source_account_id: {type: string}
        status: {type: string, description: "`pending` until its first line starts, then `running`, and `done` when every line has its result."}
        reason: {type: string, description: "Why no more of it will go, such as `cancelled`.", x-go-type-skip-optional-pointer: true}
        currency: {type: string}
        total: {type: integer, format: int64}
        held: {type: integer, format: int64, description: What is held for the lines that have yet to start.}
        lines: {type: integer}
        posted: {type: integer}
        failed: {type: integer}
        open: {type: integer}
        rules: {type: array, description: The risk rules that it met., items: {type: string}}
        review: {type: string, description: "If it needed one: `pending`, `approved`, `rejected`, `expired` or `cancelled`.", x-go-type-skip-optional-pointer: true}
        expires_at: {type: string, format: date-time, description: Of the review.}
        decided_by: {type: string, x-go-type-skip-optional-pointer: true}
        created_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time}
    StandingOrder:
      type: object
      required: [standing_order_id, customer_id, device_id, source_account_id, to, amount, currency, max_fee, status, starts_at, created_at]
      properties:
        standing_order_id: {type: string}
        customer_id: {type: string}
        device_id: {type: string, description: "That signed it, or last resumed it. Revoking that device pauses it."}
        source_account_id: {type: string}
        to: {$ref: "#/components/schemas/Party"}
        amount: {type: integer, format: int64}
        currency: {type: string}
        max_fee: {type: integer, format: int64, description: The most that the customer has agreed to pay on top of each payment.}
        memo: {type: string, description: "`***` for a reader who sees masked values.", x-go-type-skip-optional-pointer: true}
        status: {type: string, description: "`active`, `paused`, `cancelled` or `finished`."}
        reason: {type: string, description: "Why it is paused or cancelled: `customer`, `operator`, `device_revoked` or `account_closed`.", x-go-type-skip-optional-pointer: true}
        starts_at: {type: string, format: date-time}
        rrule: {type: string, description: "Its RFC 5545 rule, in the bank's time zone. Without one it is paid once.", x-go-type-skip-optional-pointer: true}
        due_at: {type: string, format: date-time, description: "While it is active, the time of the payment that is next."}
        retry_at: {type: string, format: date-time, description: "When that payment is tried again, if the balance was too low for it."}
        created_at: {type: string, format: date-time}
    StandingOrderRun:
      type: object
      required: [due_at, status]
      properties:
        due_at: {type: string, format: date-time}
        status: {type: string, description: "That of its last try's transfer, or `SKIPPED`."}
        reason: {type: string, description: Why it failed., x-go-type-skip-optional-pointer: true}
        transfer_id: {type: string, description: Of its last try., x-go-type-skip-optional-pointer: true}
        retry_at: {type: string, format: date-time, description: "When it is tried again, if the balance was too low."}
    BatchItem:
      type: object
      required: [line, to, amount, status]
      properties:
        line: {type: integer, description: From 1.}
        to: {$ref: "#/components/schemas/Party"}
        amount: {type: integer, format: int64}
        memo: {type: string, x-go-type-skip-optional-pointer: true}
        status: {type: string, description: "Its transfer's. Until it starts it is RECEIVED, or FAILED if the batch has stopped."}
        reason: {type: string, x-go-type-skip-optional-pointer: true}
        transfer_id: {type: string, description: Once it has started., x-go-type-skip-optional-pointer: true}
    TimelineItem:
      description: |
        Its other members depend on its kind. A `state` has `status` and `reason`. A `risk` has `grade`, the
        `rules` that matched, and `shadow` if a shadow rule did. A call to the network is a
        `rail` with `call`, `institution`, `route`, `reference`, `endpoint`, `request_bytes`, `http_status`, `outcome`,
        `code`, `said` (the status and reasons of an `inconclusive` answer), `failure_point`, and those of `started_at`, `connected_at`, `written_at`, `first_byte_at` and `done_at` that it reached.
        What an operator did has `operator_id` and `operator_name`.
        A `notification` has `notification_id`, `notification_kind` and `status`, and while it is failing `tries` and `last_error`.
      type: object
      additionalProperties: true
      required: [at, kind]
      properties:
        at: {type: string, format: date-time}
        kind: {type: string, description: "`auth`, `risk`, `limit`, `state`, `posting`, `rail`, `notification` or `operator`."}
    ReviewStatus:
      type: string
      enum: [pending, approved, rejected, expired, cancelled]
    Review:
      type: object
      required: [review_id, transfer_id, customer_id, device_id, status, shadow, grade, rules, transfer, created_at]
      properties:
        review_id: {type: string}
        transfer_id: {type: string}
        customer_id: {type: string, description: Who sent it.}
        device_id: {type: string}
        status: {$ref: "#/components/schemas/ReviewStatus"}
        shadow: {type: boolean, description: "The transfer has gone ahead, and shadow rules would have given it `grade`."}
        grade: {type: string}
        rules: {type: array, items: {type: string}}
        transfer: {$ref: "#/components/schemas/Transfer"}
        created_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time, description: A shadow review does not expire.}
        decided_at: {type: string, format: date-time}
        decided_by: {type: string}
    ChosenReviews:
      type: object
      additionalProperties: false
      required: [review_ids]
      properties:
        review_ids: {type: array, minItems: 1, maxItems: 50, uniqueItems: true, items: {type: string}}
    ReviewResults:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ReviewResult"}}
    ReviewResult:
      description: It has the review if the verdict was taken. Otherwise it has the `code` and `detail` of the problem that a call of its own would have met.
      type: object
      required: [review_id]
      properties:
        review_id: {type: string}
        review: {$ref: "#/components/schemas/Review"}
        code: {type: string, x-go-type-skip-optional-pointer: true}
        detail: {type: string, x-go-type-skip-optional-pointer: true}
    Direction:
      description: A credit, the default, puts money into the customer's account.
      type: string
      enum: [credit, debit]
    Adjustment:
      type: object
      additionalProperties: false
      required: [amount, reason]
      properties:
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991}
        direction: {$ref: "#/components/schemas/Direction"}
        reason: {type: string, minLength: 1, maxLength: 500}
    SendBack:
      description: A transfer that returns money from another bank. A request has it only in the reply to the approval that started it.
      type: object
      required: [transfer_id, status, amount, created_at]
      properties:
        transfer_id: {type: string}
        status: {type: string}
        reason: {type: string, description: "Why it is FAILED: `rail_rejected`, `rail_unavailable`, `not_processed` or `cannot_send_back`.", x-go-type-skip-optional-pointer: true}
        amount: {type: integer, format: int64}
        created_at: {type: string, format: date-time}
    Reversal:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        reason: {type: string, minLength: 1, maxLength: 500}
    Outcome:
      type: string
      enum: [posted, failed, returned]
    Resolution:
      type: object
      additionalProperties: false
      required: [outcome, reason]
      properties:
        attempt: {type: integer, minimum: 1, maximum: 2, description: Required for a FAILED transfer that was sent on two routes., x-go-type-skip-optional-pointer: true}
        outcome: {$ref: "#/components/schemas/Outcome"}
        reason: {type: string, minLength: 1, maxLength: 500}
    Recall:
      type: object
      required: [recall_id, transfer_id, status, sends, started_at]
      properties:
        recall_id: {type: string}
        transfer_id: {type: string}
        status: {type: string, description: "`requested`, `unknown`, `refused` or `returned`."}
        code: {type: string, description: The other bank's reason for refusing., x-go-type-skip-optional-pointer: true}
        sends: {type: integer}
        started_at: {type: string, format: date-time}
    ClaimStatus:
      type: string
      enum: [open, awaiting_verdict, won, lost, obsolete]
    Note:
      type: object
      additionalProperties: false
      required: [note]
      properties:
        note: {type: string, minLength: 1, maxLength: 2000}
    Verdict:
      type: object
      additionalProperties: false
      required: [verdict, decided_by, note]
      properties:
        verdict: {type: string, enum: [won, lost]}
        decided_by: {type: string, enum: [recipient, bank]}
        note: {type: string, minLength: 1, maxLength: 2000}
    Claim:
      description: For a reader who sees masked values, `reason` and each `note` are empty.
      type: object
      required: [claim_id, transfer_id, customer_id, status, reason, evidence, transfer, created_at, updated_at]
      properties:
        claim_id: {type: string}
        transfer_id: {type: string}
        customer_id: {type: string, description: The claimant.}
        status: {$ref: "#/components/schemas/ClaimStatus"}
        reason: {type: string}
        evidence: {type: array, items: {$ref: "#/components/schemas/Evidence"}}
        decided_by: {type: string, description: "`recipient` or `bank`.", x-go-type-skip-optional-pointer: true}
        approval_id: {type: string, description: "The reversal that winning led to. While the claim is outstanding, the latest that was requested.", x-go-type-skip-optional-pointer: true}
        repayment: {type: string, description: "Of a claim that is won: `outstanding`, `repaid` or `unrecovered`.", x-go-type-skip-optional-pointer: true}
        obstacle:
          description: |
            Why it is outstanding: `awaiting_approval`, `recipient_lacks_funds`, `account_closed`, `reversal_rejected`, `reversal_withdrawn`,
            `reversal_obsolete`, `recall_requested`, `recall_unanswered` or `recall_refused`.
          type: string
          x-go-type-skip-optional-pointer: true
        obsolete_reason: {type: string, description: "`already_reversed` or `account_closed`.", x-go-type-skip-optional-pointer: true}
        transfer: {$ref: "#/components/schemas/Transfer"}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
    Evidence:
      type: object
      required: [at, operator_id, note]
      properties:
        at: {type: string, format: date-time}
        operator_id: {type: string}
        note: {type: string}
    SettlementDay:
      type: object
      required: [day, status, currency, closed_at]
      properties:
        day: {type: string}
        status: {type: string, description: "`closed`, and then `settled`."}
        currency: {type: string}
        closed_at: {type: string, format: date-time}
        settled_at: {type: string, format: date-time}
    SettlementReport:
      allOf:
        - $ref: "#/components/schemas/SettlementDay"
        - type: object
          required: [net, positions]
          properties:
            net: {type: integer, format: int64}
            positions: {type: array, items: {$ref: "#/components/schemas/Position"}}
            totals: {$ref: "#/components/schemas/SettlementTotals"}

    SettlementTotals:
      type: object
      description: The sums of all the positions.
      required: [sent_count, sent, received_count, received, returned_count, returned, net, links]
      properties:
        sent_count: {type: integer, format: int64}
        sent: {type: integer, format: int64}
        received_count: {type: integer, format: int64}
        received: {type: integer, format: int64}
        returned_count: {type: integer, format: int64}
        returned: {type: integer, format: int64}
        net: {type: integer, format: int64}
        links: {$ref: "#/components/schemas/FigureLinks"}

    FigureLinks:
      type: object
      description: The paths that list what makes up each figure.
      required: [sent_parts, received_parts, returned_parts, net_parts]
      properties:
        sent_parts: {type: string}
        received_parts: {type: string}
        returned_parts: {type: string}
        net_parts: {type: string}
    Position:
      type: object
      required: [bank_code, sent_count, sent, received_count, received, returned_count, returned, net]
      properties:
        bank_code: {type: string}
        bank_name: {type: string, x-go-type-skip-optional-pointer: true}
        bank_english_name: {type: string, x-go-type-skip-optional-pointer: true}
        sent_count: {type: integer, format: int64}
        sent: {type: integer, format: int64}
        received_count: {type: integer, format: int64}
        received: {type: integer, format: int64}
        returned_count: {type: integer, format: int64}
        returned: {type: integer, format: int64}
        net: {type: integer, format: int64, description: Received and returned less sent. It is negative if this bank owes.}
        transfer_id: {type: string, description: That posted the net., x-go-type-skip-optional-pointer: true}
        links: {$ref: "#/components/schemas/FigureLinks"}
    OpenItem:
      type: object
      required: [open_item_id, kind, cause, transfer_id, account_id, currency, amount, outstanding, written_off, in_doubt, created_at]
      properties:
        open_item_id: {type: string}
        kind: {type: string, description: "`advance`, which the customer owes; `suspense`, which the bank holds; or `suspense_debit`, which has left the bank."}
        cause: {type: string, description: "`paid_late`, `part_returned`, `account_closed`, `balance_full`, or `booked` for a break that was booked to suspense."}
        transfer_id: {type: string, description: The payment or the booking that it arose from.}
        account_id: {type: string, description: "Which that payment left, or for a booking the suspense account."}
        customer_id: {type: string, description: Absent for a booking., x-go-type-skip-optional-pointer: true}
        currency: {type: string}
        amount: {type: integer, format: int64}
        outstanding: {type: integer, format: int64}
        written_off: {type: integer, format: int64, description: Less whatever a return has recovered since.}
        in_doubt: {type: boolean, description: "A debit adjustment may have been meant to collect this advance, so a return does not repay it."}
        created_at: {type: string, format: date-time}
    Clearing:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991, description: By default all that is outstanding.}
        account_id: {type: string, minLength: 1, description: "By default the item's. It must be the same customer's. An item that has no customer needs one, which may be any customer's."}
        reason: {type: string, minLength: 1, maxLength: 500}
    WriteOffAccount:
      type: string
      description: By default `losses`, which is the only one for an item that has a customer.
      enum: [losses, fees, interest]
    WriteOff:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        account: {$ref: "#/components/schemas/WriteOffAccount"}
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991, description: By default all that is outstanding.}
        reason: {type: string, minLength: 1, maxLength: 500}
    ApprovalStatus:
      type: string
      enum: [pending, approved, rejected, obsolete, withdrawn]
    Approval:
      type: object
      required: [approval_id, kind, status, reason, requested_by, created_at]
      properties:
        approval_id: {type: string}
        kind: {type: string, description: "`adjustment`, `reversal`, `resolution`, `send_back`, `collection`, `placement`, `write_off`, `booking`, `withdrawal`, `import`, `erasure`, `service`, `service_key`, `device` or `operator`."}
        attempt: {type: integer, description: That a resolution is about., x-go-type-skip-optional-pointer: true}
        outcome: {$ref: "#/components/schemas/Outcome"}
        status: {$ref: "#/components/schemas/ApprovalStatus"}
        obsolete_reason: {type: string, description: "Why it can no longer apply, such as `already_reversed` or `maker_disabled`. One that an earlier release made obsolete has none.", x-go-type-skip-optional-pointer: true}
        account_id: {type: string, description: "This, `amount` and `currency` are absent from a request that moves no money.", x-go-type-skip-optional-pointer: true}
        direction: {$ref: "#/components/schemas/Direction"}
        amount: {type: integer, format: int64, x-go-type-skip-optional-pointer: true}
        currency: {type: string, x-go-type-skip-optional-pointer: true}
        customer_id: {type: string, description: "Whom a device is for, or who is to be erased.", x-go-type-skip-optional-pointer: true}
        key_sha256: {type: string, description: "Of a device's key or a back end's, in hexadecimal, to compare with what its owner has.", x-go-type-skip-optional-pointer: true}
        step_up_key_sha256: {type: string, description: "The same of its step-up key, if it has one.", x-go-type-skip-optional-pointer: true}
        label: {type: string, description: Of a device. Only for an `operator` or an `approver`., x-go-type-skip-optional-pointer: true}
        device_id: {type: string, description: Once a device is approved., x-go-type-skip-optional-pointer: true}
        name: {type: string, description: Of a new operator or a back end., x-go-type-skip-optional-pointer: true}
        roles: {type: array, items: {$ref: "#/components/schemas/Role"}, x-go-type-skip-optional-pointer: true}
        scopes: {type: array, items: {$ref: "#/components/schemas/Scope"}, description: That a back end's key would open., x-go-type-skip-optional-pointer: true}
        client_id: {type: string, description: "The back end that a key is for. A new one has it once it is approved.", x-go-type-skip-optional-pointer: true}
        key_type: {type: string, description: "Of a back end's key.", x-go-type-skip-optional-pointer: true}
        key_id: {type: string, description: Once a back end's key is approved., x-go-type-skip-optional-pointer: true}
        invitation_half:
          description: Only for whoever requested or approved a new operator, and different for each. Give it to the newcomer, and to nobody else.
          type: string
          x-go-type-skip-optional-pointer: true
        reason: {type: string, description: Empty for a reader who sees masked values.}
        requested_by: {type: string}
        created_at: {type: string, format: date-time}
        decided_by: {type: string}
        decided_at: {type: string, format: date-time}
        transfer_id: {type: string, description: "The transfer to correct, or the one that carried the request out."}
        break_id: {type: string, description: That it is a way out of., x-go-type-skip-optional-pointer: true}
        bank_code: {type: string, description: To which a send-back goes., x-go-type-skip-optional-pointer: true}
        book_to: {type: string, description: "The bank's own account that a booking or a write-off names. A booking's `direction` is that account's.", x-go-type-skip-optional-pointer: true}
        open_item_id: {type: string, description: That it clears., x-go-type-skip-optional-pointer: true}
        import_id: {type: string, description: That it lets run., x-go-type-skip-optional-pointer: true}
        statement_id: {type: string, description: "That it withdraws, or whose line asked for it. A send-back has it when nothing but an upload shows the money.", x-go-type-skip-optional-pointer: true}
        send_back: {$ref: "#/components/schemas/SendBack"}
        recall_id: {type: string, description: In the reply to approving a reversal to another bank., x-go-type-skip-optional-pointer: true}
        recall_status: {type: string, description: "Once a recall was asked for: `requested`, `unknown`, `refused` or `returned`.", x-go-type-skip-optional-pointer: true}
    Approvals:
      type: object
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Approval"}}
        next_cursor: {type: string, nullable: true}
    Notification:
      type: object
      required: [notification_id, kind, status, updated_at]
      properties:
        notification_id: {type: string, description: The `webhook-id` that the gateway sees.}
        transfer_id: {type: string, x-go-type-skip-optional-pointer: true}
        device_id: {type: string, description: "In place of `transfer_id`, for the kinds `enrolled` and `revoked`.", x-go-type-skip-optional-pointer: true}
        batch_id: {type: string, description: "In place of `transfer_id`, for the kinds `accepted` and `finished`.", x-go-type-skip-optional-pointer: true}
        kind: {type: string, description: "`sent`, `received`, `failed`, `returned`, `reversed`, `enrolled`, `revoked`, `accepted` or `finished`."}
        status: {type: string, description: "`pending`, `delivered`, `dead` or `discarded`."}
        updated_at: {type: string, format: date-time, description: "When it last failed or was resent, while it is failing or dead. Otherwise when the thing that it reports happened."}
        tries: {type: integer, description: Since it was last queued. Not kept once it is delivered., x-go-type-skip-optional-pointer: true}
        last_error: {type: string, description: "`timeout`, `connection_failed`, or a status such as `http_503`.", x-go-type-skip-optional-pointer: true}
        next_try_at: {type: string, format: date-time}
    Statement:
      type: object
      required: [route, format, entries, matched, breaks, warnings, periods]
      properties:
        statement_id: {type: string, description: Absent in a dry run., x-go-type-skip-optional-pointer: true}
        route: {type: string}
        format: {type: string, description: "`camt.052`, `camt.053`, `camt.054`, `csv`, `xlsx`, `html` or `zip`."}
        file_name: {type: string, description: Left out for a reader who sees names masked., x-go-type-skip-optional-pointer: true}
        accounts: {type: array, items: {type: string}, description: That the file names., x-go-type-skip-optional-pointer: true}
        entries: {type: integer, description: That are booked.}
        currency: {type: string, description: "Of the totals. It is absent, as are the five members below, if the statement was stored before they were kept.", x-go-type-skip-optional-pointer: true}
        money_in: {type: integer, format: int64}
        money_out: {type: integer, format: int64, description: "Fees included, and never negative."}
        skipped_count: {type: integer, description: The rows that are not entries.}
        skipped:
          description: The first 50 of those for each reason. Not in a list.
          type: array
          items: {$ref: "#/components/schemas/SkippedRow"}
          x-go-type-skip-optional-pointer: true
        layout: {$ref: "#/components/schemas/Layout"}
        matched: {type: integer, description: Lines that agreed with the books. Each payment of a batch entry is a line.}
        breaks: {type: integer, description: That it opened.}
        requests: {type: integer, description: "Resolutions that it asked for, each of which waits in the approvals.", x-go-type-skip-optional-pointer: true}
        warnings: {type: array, items: {type: string}}
        periods:
          description: The times of which it has every line. A payment that is absent from them is a break.
          type: array
          items:
            type: object
            required: [from, to]
            properties:
              from: {type: string, format: date-time}
              to: {type: string, format: date-time}
        uploaded_by: {type: string, description: Absent if it was fetched., x-go-type-skip-optional-pointer: true}
        received_at: {type: string, format: date-time}
        unfinished: {type: boolean, description: "It is being matched, or that was cut short.", x-go-type-skip-optional-pointer: true}
        lines_in_breaks: {type: integer, description: "Its lines whose references have a break now, whichever file opened it.", x-go-type-skip-optional-pointer: true}
        effects:
          description: The first 1,000 transfers that it asks a second operator to change. A list leaves it empty.
          type: array
          items: {$ref: "#/components/schemas/StatementEffect"}
          x-go-type-skip-optional-pointer: true
        withdrawal_id: {type: string, description: "The request to withdraw it that is pending or was approved. Not in a list.", x-go-type-skip-optional-pointer: true}
        withdrawn_at: {type: string, format: date-time}
        preview: {$ref: "#/components/schemas/StatementPreview"}
    SkippedRow:
      type: object
      required: [row, why]
      properties:
        row: {type: integer, description: "In the file, or the number of an entry. It is 0 for a whole sheet, statement or file of a ZIP."}
        where: {type: string, description: "The place in words, with any sheet or file of a ZIP.", x-go-type-skip-optional-pointer: true}
        why: {type: string, description: What it quotes from the file is hidden from a reader who sees names masked.}
    Layout:
      description: What people have said about a route's tables. A statement has the one that it was read with, except in a list.
      type: object
      additionalProperties: false
      properties:
        columns:
          description: |
            What each heading's column holds: `date`, `time`, `zone`, `amount`, `debit`, `credit`, `fee`, `balance`, `currency`,
            `state`, `kind`, `note`, `reference`, `other_reference`, `account` or `ignore`.
          type: object
          additionalProperties: {type: string}
          x-go-type-skip-optional-pointer: true
        states:
          description: "What each value of a state column means: `booked`, `not_booked` or `cancelled`."
          type: object
          additionalProperties: {type: string}
          x-go-type-skip-optional-pointer: true
        kinds:
          description: "What each value of a kind column means: `ordinary`, `in`, `out`, `reversal`, `not_booked`, `cancelled` or `total`."
          type: object
          additionalProperties: {type: string}
          x-go-type-skip-optional-pointer: true
        fee: {type: string, minLength: 1, description: "`on_top` of the amount, or `inside` it.", x-go-type-skip-optional-pointer: true}
        zone: {type: string, minLength: 1, description: "Of times that name none, such as `UTC`, `+09:00` or `Europe/London`.", x-go-type-skip-optional-pointer: true}
        date_order: {type: string, minLength: 1, description: "`day_first`, `month_first` or `year_first`.", x-go-type-skip-optional-pointer: true}
        debits: {type: string, minLength: 1, description: "Whether a debit column's payments are `positive` or `negative`.", x-go-type-skip-optional-pointer: true}
        accounts: {type: array, items: {type: string}, description: The route's accounts at its network., x-go-type-skip-optional-pointer: true}
    RouteLayout:
      type: object
      required: [route, layout]
      properties:
        route: {type: string}
        layout: {$ref: "#/components/schemas/Layout"}
        set_by: {type: string, description: The operator who last changed it., x-go-type-skip-optional-pointer: true}
        set_at: {type: string, format: date-time}
    LayoutQuestion:
      type: object
      required: [topic, subject, text, samples, choices]
      properties:
        topic:
          description: |
            Where in the layout the answer goes. For `column`, `state` and `kind` that is `columns`, `states` or `kinds`, under the
            subject. For `account` it is `accounts`. For `fee`, `zone`, `date_order` and `debits` it is the member of that name.
          type: string
        subject: {type: string, description: The heading or the value that is asked about.}
        heading: {type: string, description: Of the column where it was seen., x-go-type-skip-optional-pointer: true}
        text: {type: string, description: The question in words.}
        samples: {type: array, items: {type: string}, description: Up to three values from the file.}
        choices: {type: array, items: {type: string}}
        suggestion: {type: string, description: The likeliest of the choices., x-go-type-skip-optional-pointer: true}
    StatementEffect:
      type: object
      required: [transfer_id, becomes]
      properties:
        transfer_id: {type: string}
        becomes: {type: string, description: "Its status once the request is approved: `POSTED`."}
        approval_id: {type: string, description: Absent in a dry run., x-go-type-skip-optional-pointer: true}
    StatementPreview:
      description: What a dry run adds. The statement's `matched`, `breaks`, `requests` and `effects` are those that the file would have.
      type: object
      required: [lines, new_breaks, cleared_breaks, replaced_lines, other_routes]
      properties:
        lines: {type: array, description: The first 100., items: {$ref: "#/components/schemas/StatementLine"}}
        new_breaks: {type: array, description: "Up to 100 of those that it would open: the urgent, and then the largest.", items: {$ref: "#/components/schemas/NewBreak"}}
        cleared_breaks: {type: integer, description: That it would explain.}
        breaks_to_clear: {type: array, description: Up to 100 of those., items: {$ref: "#/components/schemas/NewBreak"}, x-go-type-skip-optional-pointer: true}
        replaced_lines: {type: integer, description: "Of earlier files, for which it has another amount."}
        lines_to_replace: {type: array, description: Up to 100 of those., items: {$ref: "#/components/schemas/StatementLine"}, x-go-type-skip-optional-pointer: true}
        other_routes: {type: array, description: The routes that its account or some of its references belong to., items: {$ref: "#/components/schemas/OtherRoute"}}
        same_as_statement_id: {type: string, description: "If the same file has been uploaded before, so that uploading it would change nothing.", x-go-type-skip-optional-pointer: true}
    NewBreak:
      type: object
      required: [reference, amount, ours, theirs, currency, suggested_cause, urgent]
      properties:
        break_id: {type: string, description: Only of one that would be cleared., x-go-type-skip-optional-pointer: true}
        reference: {type: string}
        transfer_id: {type: string, x-go-type-skip-optional-pointer: true}
        amount: {type: integer, format: int64}
        ours: {type: integer, format: int64}
        theirs: {type: integer, format: int64}
        currency: {type: string}
        suggested_cause: {$ref: "#/components/schemas/BreakCause"}
        urgent: {type: boolean}
    OtherRoute:
      type: object
      required: [route, references]
      properties:
        route: {type: string}
        references: {type: integer}
        account: {type: string, description: "That the file names, if that route's layout or fetched statements name it too.", x-go-type-skip-optional-pointer: true}
    Import:
      type: object
      required: [import_id, status, file_sha256, encoding, customers, accounts, imported_customers, imported_accounts, totals, checked_at]
      properties:
        import_id: {type: string}
        status: {$ref: "#/components/schemas/ImportStatus"}
        file_sha256: {type: string, description: "Of the file's bytes, in hexadecimal, as `sha256sum` prints it."}
        encoding: {type: string, description: "`utf-8` or `cp949`."}
        customers: {type: integer, description: In the file.}
        accounts: {type: integer, description: In the file.}
        imported_customers: {type: integer}
        imported_accounts: {type: integer}
        totals: {type: array, items: {$ref: "#/components/schemas/ImportTotal"}}
        checked_at: {type: string, format: date-time}
        approval_id: {type: string, description: The latest request that let it run., x-go-type-skip-optional-pointer: true}
        pending_approval_ids: {type: array, items: {type: string}, description: Only when one import is read., x-go-type-skip-optional-pointer: true}
        stopped_at: {type: string, format: date-time, x-go-type-skip-optional-pointer: true}
        finished_at: {type: string, format: date-time, x-go-type-skip-optional-pointer: true}
    ImportStatus:
      type: string
      description: A `checked` or `stopped` import waits for two operators. A `partial` one is running, or was cut short.
      enum: [checked, approved, partial, stopped, finished]
    ImportTotal:
      type: object
      required: [currency, amount, imported_amount]
      properties:
        currency: {type: string}
        amount: {type: integer, format: int64, description: "The file's opening balances, which equal its control total."}
        imported_amount: {type: integer, format: int64}
    ImportRequest:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        reason: {type: string, minLength: 1, maxLength: 500}
    Withdrawal:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        reason: {type: string, minLength: 1, maxLength: 500}
    BreakCause:
      type: string
      enum: [fee, amount_mismatch, late_file, duplicate, missing_on_our_side, missing_on_their_side, return_not_applied, uploaded_reversal, interest, overbooked, other]
    Break:
      type: object
      required: [break_id, status, route, reference, amount, ours, theirs, currency, suggested_cause, urgent, opened_at]
      properties:
        break_id: {type: string}
        status: {type: string, description: "`open`; `confirmed`, with the books still apart; or `cleared`."}
        route: {type: string}
        reference: {type: string}
        transfer_id: {type: string, description: Absent if the bank has nothing under the reference., x-go-type-skip-optional-pointer: true}
        statement_id: {type: string, description: That brought it to light., x-go-type-skip-optional-pointer: true}
        amount: {type: integer, format: int64, description: The size of the difference.}
        ours: {type: integer, format: int64, description: "What the bank expects under the reference, with what has been booked: money in, less money out."}
        theirs: {type: integer, format: int64, description: What the statements have.}
        currency: {type: string}
        suggested_cause: {$ref: "#/components/schemas/BreakCause"}
        urgent: {type: boolean, description: The network paid what the bank holds to be dead.}
        opened_at: {type: string, format: date-time}
        cause: {$ref: "#/components/schemas/BreakCause"}
        note: {type: string, x-go-type-skip-optional-pointer: true}
        confirmed_by: {type: string, x-go-type-skip-optional-pointer: true}
        confirmed_at: {type: string, format: date-time}
        cleared_at: {type: string, format: date-time}
        cleared_because:
          description: "`statement_arrived`, `return_applied`, `credit_received`, `transfer_corrected`, `statement_withdrawn`, `booked`, `sent_back`, or `superseded` by a break with another difference."
          type: string
          x-go-type-skip-optional-pointer: true
        next_step:
          description: |
            The way out, by the books as they stand. Absent once it is cleared. `await_recheck`, `await_transfer`, `await_send_back`, `await_send_back_line`,
            `get_statement`,
            `withdraw_statement`, `check_reversal`, `ask_network`, `resolve_unknown`, `resolve_as_posted`, `apply_return` or `refund_sender`;
            or, if it can be booked, `book_fee`, `book_interest`, `book_difference`, `reverse_duplicate`, `trace_credit`,
            `hold_in_suspense`, `claim_from_network` or `book_back`.
          type: string
          x-go-type-skip-optional-pointer: true
        advice: {type: string, description: That step in English words., x-go-type-skip-optional-pointer: true}
        bookable_to:
          description: The likeliest first. Absent if it cannot be booked.
          type: array
          items: {$ref: "#/components/schemas/BookingAccount"}
          x-go-type-skip-optional-pointer: true
        attempt: {type: integer, description: "That a resolution has to name, if it has to.", x-go-type-skip-optional-pointer: true}
        upload_ids: {type: array, description: The uploaded statements that have its lines., items: {type: string}, x-go-type-skip-optional-pointer: true}
        pending_requests:
          description: Those that are about it or about its transfer, or that would withdraw one of its statements.
          type: array
          items: {$ref: "#/components/schemas/Approval"}
          x-go-type-skip-optional-pointer: true
        returnable: {type: integer, format: int64, description: "How much can be sent back now, which is one booking of a credit that no customer has.", x-go-type-skip-optional-pointer: true}
        send_backs: {type: array, description: "Under its reference, oldest first. Not in a list.", items: {$ref: "#/components/schemas/SendBack"}, x-go-type-skip-optional-pointer: true}
        booking_id: {type: string, description: "The transfer that booked it, whole or in part.", x-go-type-skip-optional-pointer: true}
        booked_to: {type: string, x-go-type-skip-optional-pointer: true}
        booked_amount: {type: integer, format: int64, description: Negative if money left the bank., x-go-type-skip-optional-pointer: true}
        lines:
          description: What the network has under the reference now. Not in a list.
          type: array
          items: {$ref: "#/components/schemas/StatementLine"}
          x-go-type-skip-optional-pointer: true
    StatementLine:
      type: object
      required: [row, date, amount, currency, times]
      properties:
        statement_id: {type: string, description: The first that had it. Absent in a dry run., x-go-type-skip-optional-pointer: true}
        reference: {type: string, description: "Under which it is compared: the bank's own, if the line names one of its payments.", x-go-type-skip-optional-pointer: true}
        transfer_id: {type: string, description: "That the bank has under the reference. Not in a break's lines.", x-go-type-skip-optional-pointer: true}
        matches: {type: boolean, description: It agrees with the books., x-go-type-skip-optional-pointer: true}
        replaced: {type: boolean, description: "A later file has corrected it, so it no longer counts.", x-go-type-skip-optional-pointer: true}
        differs: {type: boolean, description: "Its reference has a break, or in a dry run would have one.", x-go-type-skip-optional-pointer: true}
        break_id: {type: string, description: "That break, in a list of a statement's lines.", x-go-type-skip-optional-pointer: true}
        row: {type: integer, description: "In that file, or the number of its entry."}
        date: {type: string, description: The day in the bank's time zone.}
        booked_at: {type: string, format: date-time}
        amount: {type: integer, format: int64, description: Negative when money left the bank.}
        currency: {type: string}
        times: {type: integer, description: That the network booked it.}
        note: {type: string, description: Left out for a reader who sees names masked., x-go-type-skip-optional-pointer: true}
    BookingAccount:
      type: string
      enum: [fees, interest, losses, suspense]
    Booking:
      type: object
      additionalProperties: false
      required: [account, reason]
      properties:
        account: {$ref: "#/components/schemas/BookingAccount"}
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991, description: By default the whole difference. What is left becomes a new break.}
        reason: {type: string, minLength: 1, maxLength: 500}
    BreakSendBack:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        bank_code: {type: string, pattern: "^[0-9]{3}$", description: "The sender's bank. Required unless the bank received the credit, and from one bank only.", x-go-type-skip-optional-pointer: true}
        reason: {type: string, minLength: 1, maxLength: 500}
    BreakConfirmation:
      type: object
      additionalProperties: false
      required: [cause]
      properties:
        cause: {$ref: "#/components/schemas/BreakCause"}
        note: {type: string, maxLength: 500, description: Required with `other`., x-go-type-skip-optional-pointer: true}
    BreakAgreement:
      type: object
      required: [suggested_cause, confirmed, agreed, chosen]
      properties:
        suggested_cause: {$ref: "#/components/schemas/BreakCause"}
        confirmed: {type: integer, description: Breaks with this suggestion that a person has confirmed.}
        agreed: {type: integer, description: Those for which they chose the same cause.}
        chosen: {type: object, description: "How often they chose each cause.", additionalProperties: {type: integer}}
    MissingNotification:
      type: object
      required: [notification_id, kind, occurred_at]
      properties:
        notification_id: {type: string}
        transfer_id: {type: string, x-go-type-skip-optional-pointer: true}
        device_id: {type: string, x-go-type-skip-optional-pointer: true}
        batch_id: {type: string, x-go-type-skip-optional-pointer: true}
        kind: {type: string}
        occurred_at: {type: string, format: date-time}
    ModeName:
      type: string
      enum: [verify, read_only, same_bank, institutions, replay, final_verify, normal]
    ModeChange:
      type: object
      additionalProperties: false
      required: [mode, reason]
      properties:
        mode: {$ref: "#/components/schemas/ModeName"}
        reason: {type: string, minLength: 1, maxLength: 200}
        transfers_per_second:
          type: integer
          minimum: 0
          maximum: 1000000
          description: A cap for all instances together, replays and held transfers included; 0 is none. `same_bank` requires one.
          x-go-type-skip-optional-pointer: true
        inquiring:
          type: array
          items: {type: string}
          description: Codes of banks that are asked about old transfers, and may send money in.
          x-go-type-skip-optional-pointer: true
        open:
          type: array
          items: {type: string}
          description: Codes of banks that take new transfers too. One may be added at a time.
          x-go-type-skip-optional-pointer: true
        override:
          type: boolean
          description: Take the step though it is not due. The audit record says so.
          x-go-type-skip-optional-pointer: true
    OperatingMode:
      type: object
      required: [mode, inquiring, open, since]
      properties:
        mode: {$ref: "#/components/schemas/ModeName"}
        transfers_per_second: {type: integer, x-go-type-skip-optional-pointer: true}
        inquiring: {type: array, items: {type: string}}
        open: {type: array, items: {type: string}}
        reason: {type: string, description: "Only for an `operator`, an `approver` or an `admin`.", x-go-type-skip-optional-pointer: true}
        since: {type: string, format: date-time}
        set_by: {type: string, description: "The admin who last set it, unless the bank did so itself.", x-go-type-skip-optional-pointer: true}
    Job:
      type: object
      required: [name, enabled, running, due_at, failures]
      properties:
        name: {type: string}
        enabled: {type: boolean}
        running: {type: boolean}
        due_at: {type: string, format: date-time}
        last_success_at: {type: string, format: date-time}
        runs_once: {type: boolean, description: "It is off, and a run that was asked for has not ended.", x-go-type-skip-optional-pointer: true}
        failures: {type: integer, description: In a row.}
        last_error: {type: string, x-go-type-skip-optional-pointer: true}
    HistoryPeriod:
      type: object
      required: [number, state, bytes]
      properties:
        number: {type: integer}
        state:
          type: string
          description: "`ready`, `open`, `ended`, `archived` (it has files, and is still in the database) or `detached`. What needs a detached period is 410 `archived`."
        bytes: {type: integer, format: int64, description: "What it takes in the database, with its indexes."}
        opened_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time}
        archived_at: {type: string, format: date-time, description: When its files were last written.}
    BankKey:
      type: object
      required: [name, fingerprint, state, since]
      properties:
        name: {type: string, description: "What it is for: token, seal, audit, push, or route/ and a route's name."}
        fingerprint: {type: string, description: "The key's id, which is no secret."}
        state: {type: string, enum: [next, active, previous, retired]}
        since: {type: string, format: date-time, description: When it came to that state.}
        last_used_at: {type: string, format: date-time, description: "When it last signed a token, a challenge or an invitation, or a gateway last sent a message with it."}
    Verification:
      type: object
      required: [verification_id, status, ok, created_at, finding_count, checked]
      properties:
        verification_id: {type: string}
        status: {type: string, enum: [running, done]}
        ok: {type: boolean, description: "It is done, and found nothing."}
        created_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time}
        findings:
          type: array
          description: The first 50 of each check. Only a list leaves it out.
          items: {$ref: "#/components/schemas/Finding"}
          x-go-type-skip-optional-pointer: true
        finding_count: {type: integer, format: int64, description: With those that are not listed.}
        sealed_at: {type: string, format: date-time, description: When the last checkpoint that it checked was sealed.}
        first_period: {type: integer, description: "If earlier periods are detached, the one from whose opening balances it started."}
        notes:
          type: array
          description: Each run of checkpoints that a restore lost, and whose loss was accepted. These are not findings.
          items: {type: string}
          x-go-type-skip-optional-pointer: true
        checked:
          type: object
          description: How many of each it has looked at.
          required: [checkpoints, checkpoint_copies, audit_events, transactions, transfers, entries, accounts]
          properties:
            checkpoints: {type: integer, format: int64}
            checkpoint_copies: {type: integer, format: int64, description: Zero if the worker has no folder for them.}
            audit_events: {type: integer, format: int64}
            transactions: {type: integer, format: int64}
            transfers: {type: integer, format: int64}
            entries: {type: integer, format: int64}
            accounts: {type: integer, format: int64}
    RoutineVerification:
      type: object
      required: [checkpoint, finding_count, findings, checked]
      properties:
        checkpoint: {type: integer, format: int64, description: "The newest that it has checked, or zero."}
        current_at: {type: string, format: date-time, description: It has checked all that was sealed by this time.}
        finding_count: {type: integer, format: int64, description: "They stand until a full verification, begun after the latest of them, finds nothing."}
        findings:
          type: array
          description: The first 50 of each check.
          items: {$ref: "#/components/schemas/Finding"}
        found_at: {type: string, format: date-time, description: When it made the latest finding that stands.}
        cut: {$ref: "#/components/schemas/Cut"}
        checked:
          type: object
          description: How many of each it has looked at since it began. A transfer or an account counts again each time that it changes.
          required: [checkpoints, checkpoint_copies, audit_events, transactions, transfers, entries, accounts]
          properties:
            checkpoints: {type: integer, format: int64}
            checkpoint_copies: {type: integer, format: int64}
            audit_events: {type: integer, format: int64}
            transactions: {type: integer, format: int64}
            transfers: {type: integer, format: int64}
            entries: {type: integer, format: int64}
            accounts: {type: integer, format: int64}
    Cut:
      type: object
      description: The newest sealed opening balances. It is absent if there are none, or if their signature is wrong.
      required: [period, checkpoint, accounts, sealed_at]
      properties:
        period: {type: integer, description: That they open.}
        checkpoint: {type: integer, format: int64, description: The last of the period before.}
        accounts: {type: integer, format: int64, description: That had an entry by then.}
        sealed_at: {type: string, format: date-time}
    Finding:
      type: object
      required: [check, object, detail]
      properties:
        check: {type: string, enum: [seals, audit, transactions, postings, sequences, balances, holds, customers]}
        object: {type: string, description: "An id, a table, or `checkpoint` or `cut` and its number."}
        detail: {type: string, description: In English.}
    Role:
      type: string
      enum: [support, operator, approver, admin]
    NewOperator:
      type: object
      additionalProperties: false
      required: [name, roles]
      properties:
        name: {type: string, minLength: 1, maxLength: 64, description: "Letters, digits and . _ @ -"}
        roles: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Role"}}
        reason: {type: string, minLength: 1, maxLength: 500, description: For whoever approves., x-go-type-skip-optional-pointer: true}
    Invitation:
      type: object
      additionalProperties: false
      required: [halves]
      properties:
        halves: {type: array, minItems: 2, maxItems: 2, items: {type: string}, description: In either order.}
    Operator:
      type: object
      required: [operator_id, name, roles, disabled]
      properties:
        operator_id: {type: string}
        name: {type: string}
        roles: {type: array, items: {$ref: "#/components/schemas/Role"}}
        disabled: {type: boolean}
        signs_in_with: {type: string, description: "`token` or `provider`.", x-go-type-skip-optional-pointer: true}
        issuer: {type: string, description: "Of their identity provider. Their `roles` are those that it last gave them.", x-go-type-skip-optional-pointer: true}
        token_expires_at: {type: string, format: date-time, description: "Absent if they have no token, or one that never expires."}
        token_state: {type: string, description: "`valid`, `expiring`, `expired`, or `unlimited` for one that never expires.", x-go-type-skip-optional-pointer: true}
        token: {type: string, description: "Only in the reply that creates the operator, or rotates their token.", x-go-type-skip-optional-pointer: true}
    Operators:
      type: object
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Operator"}}
        next_cursor: {type: string, nullable: true}
    Scope:
      type: string
      enum: [customers, "ledger:read", "ledger:post", "ledger:debit_customers"]
    NewService:
      type: object
      additionalProperties: false
      required: [name, scopes, public_key_pem]
      properties:
        name: {type: string, minLength: 1, maxLength: 64, description: "Letters, digits and . _ @ -. The audit trail keeps it for ever."}
        scopes: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Scope"}}
        public_key_pem: {type: string, description: "P-256, Ed25519, or RSA of 2048 to 8192 bits."}
        reason: {type: string, minLength: 1, maxLength: 500, description: For whoever approves., x-go-type-skip-optional-pointer: true}
    NewServiceKey:
      type: object
      additionalProperties: false
      required: [public_key_pem]
      properties:
        public_key_pem: {type: string, description: "P-256, Ed25519, or RSA of 2048 to 8192 bits."}
        reason: {type: string, minLength: 1, maxLength: 500, description: For whoever approves., x-go-type-skip-optional-pointer: true}
    Service:
      description: A back end.
      type: object
      required: [client_id, name, scopes, registered_at, revoked, keys, pending_approval_ids]
      properties:
        client_id: {type: string}
        name: {type: string}
        scopes: {type: array, items: {$ref: "#/components/schemas/Scope"}}
        registered_at: {type: string, format: date-time}
        last_used_at: {type: string, format: date-time, description: When it last got a token.}
        revoked: {type: boolean}
        revoked_at: {type: string, format: date-time}
        keys: {type: array, items: {$ref: "#/components/schemas/ServiceKey"}, description: "Oldest first, with those that were removed."}
        pending_approval_ids: {type: array, items: {type: string}, description: The requests to give it another key.}
    ServiceKey:
      type: object
      required: [key_id, key_type, key_sha256, added_at]
      properties:
        key_id: {type: string}
        key_type: {type: string, description: "`P-256`, `Ed25519`, or a name such as `RSA-3072`."}
        key_sha256: {type: string, description: "Of the key in SPKI DER, in hexadecimal."}
        added_at: {type: string, format: date-time}
        last_used_at: {type: string, format: date-time, description: When it last got a token.}
        removed_at: {type: string, format: date-time}
    Services:
      type: object
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Service"}}
        next_cursor: {type: string, nullable: true}
    TokenRequest:
      type: object
      required: [grant_type, client_assertion_type, client_assertion]
      properties:
        grant_type: {type: string, description: "`client_credentials`."}
        client_assertion_type: {type: string, description: "`urn:ietf:params:oauth:client-assertion-type:jwt-bearer`."}
        client_assertion:
          description: |
            A JWT whose `iss` and `sub` are the `client_id`, whose `aud` is this operation's address, whose `exp` is within
            an hour, and whose `jti` has not been used. It is signed with ES256, EdDSA, or RS256, PS256 or their longer forms.
          type: string
          maxLength: 8192
        client_id: {type: string, x-go-type-skip-optional-pointer: true}
        scope: {type: string, description: "Some of the back end's scopes, separated by spaces. By default, all of them.", x-go-type-skip-optional-pointer: true}
    Token:
      type: object
      required: [access_token, token_type, expires_in, scope]
      properties:
        access_token: {type: string}
        token_type: {type: string, description: "`Bearer`."}
        expires_in: {type: integer, description: In seconds.}
        scope: {type: string, description: Separated by spaces.}
    TokenError:
      type: object
      required: [error, error_description]
      properties:
        error: {type: string}
        error_description: {type: string}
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
        customer_id: {type: string, description: "With `external_id_taken`, the customer who has it.", x-go-type-skip-optional-pointer: true}
        questions: {type: array, items: {$ref: "#/components/schemas/LayoutQuestion"}, description: "With `layout_needed`, up to 50. Their answers may lead to more.", x-go-type-skip-optional-pointer: true}
        correlation_id: {type: string}
