openapi: 3.0.3
info:
  title: Wonjang operator API
  version: "1"
  description: |
    For the bank's named operators. Every role may read; names and account numbers are masked
    unless the reader is an `operator` or an `approver`. A change needs the role in its summary,
    or is 403 `forbidden`, and is audited as a request and a result. Whatever moves money, or gives
    access to it, waits for a second person.
servers:
  - url: http://127.0.0.1:8082
security:
  - operator: []
paths:
  /ops/v1/customers:
    post:
      operationId: createCustomer
      summary: Create a customer (operator)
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
      summary: Read a customer, with their accounts and newest 100 devices
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Customer"}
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
      summary: Let a key sign in as the customer (operator)
      description: |
        A brand-new customer's first device is enrolled at once: they have never had a device, nothing has happened to their accounts,
        no transfer or request is waiting to pay them, and they are nobody's delegate. Any other is 202, and is enrolled when a second operator approves. A key that
        can already sign in as the customer gives its device. The customer is notified of every new device.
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
      summary: Add up the balances of every account, by currency
      description: |
        One that took over a second to add up is given again, for ten times as long as it took; see `as_of`.
        While one takes longer than a request may, the answer is 503 `still_adding`.
      responses:
        "200":
          description: The trial balance.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TrialBalance"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/exports/transfers:
    get:
      operationId: exportTransfers
      summary: Give a search's transfers as a CSV file for a spreadsheet
      description: |
        UTF-8 with a byte order mark, times in Seoul, amounts in minor units. Text that a spreadsheet would take for a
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
      description: A page looks at 1,000 transfers at most, so it can be short and still have a `next_cursor`.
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
        - {name: day, in: path, required: true, description: "A date in Seoul, such as 2026-08-16.", schema: {type: string}}
      responses:
        "200":
          description: The report. It has its positions once a worker has computed them.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SettlementReport"}
        default: {$ref: "#/components/responses/Problem"}
  /ops/v1/settlements/{day}/close:
    post:
      operationId: closeDay
      summary: Close a day now, with any before it (operator)
      description: |
        What is posted after today is closed belongs to tomorrow. Safe to repeat.
      parameters:
        - {name: day, in: path, required: true, description: "A date in Seoul, such as 2026-08-16.", schema: {type: string}}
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
        If its transfer has moved on it is 409, and the request becomes obsolete.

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
      summary: Ask to take an advance from the customer who owes it (operator)
      description: Money in suspense is 409 `not_an_advance`, and more than is outstanding 409 `not_outstanding`.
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
      summary: Ask to bear an advance as a loss, or to keep money in suspense (operator)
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
        The body is the file: camt.053, CSV or xlsx, of at most 2 GiB and 5,000,000 lines. One that is ambiguous
        is 400, with the cause and the row, and nothing is stored. After a 503, send the same file again.

        It moves no money. Where it shows an UNKNOWN transfer as paid, it requests a resolution in the uploader's
        name, for another operator to approve. That becomes obsolete if later lines undo the payment.
      parameters:
        - {name: route, in: query, required: true, schema: {type: string, minLength: 1}}
        - {name: dry_run, in: query, description: Only read the file., schema: {type: boolean}}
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
          description: The file was seen before, and this is its first result; or it is a dry run, which matches nothing.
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
      parameters:
        - {name: status, in: query, description: "`pending`, `delivered` or `dead`.", schema: {type: string, minLength: 1}}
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
      description: One that is pending or delivered is 409 `not_dead_letter`.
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
      summary: Check a period's postings for notifications that are neither delivered, pending nor dead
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
        One that is switched off is 409 `job_disabled`.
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
      summary: List verifications, newest first, without their findings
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
      summary: Have a worker check the books and the seals (operator)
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
        takes both to `/ops/v1/invitations/accept`. Only in a bank that has never had two operators is it 201, with the token.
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
  /ops/v1/operators/{id}/disable:
    post:
      operationId: disableOperator
      summary: End another operator's access for good (admin)
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": {$ref: "#/components/responses/Operator"}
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
    operator: {type: http, scheme: bearer}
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
    Break:
      description: The break.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Break"}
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
        limits: {$ref: "#/components/schemas/LimitChange"}
        risk_profile: {type: string, default: standard, x-go-type-skip-optional-pointer: true}
    RiskProfile:
      type: object
      additionalProperties: false
      required: [risk_profile]
      properties:
        risk_profile: {type: string}
    Customer:
      type: object
      required: [customer_id, name, limits, risk_profile, accounts, devices]
      properties:
        customer_id: {type: string}
        name: {type: string}
        limits: {$ref: "#/components/schemas/Limits"}
        risk_profile: {type: string}
        accounts: {type: array, items: {$ref: "#/components/schemas/Account"}}
        devices: {type: array, items: {$ref: "#/components/schemas/Device"}}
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
        reason: {type: string, minLength: 1, maxLength: 500, description: For whoever approves., x-go-type-skip-optional-pointer: true}
    Device:
      type: object
      required: [device_id, customer_id, revoked]
      properties:
        device_id: {type: string}
        customer_id: {type: string}
        revoked: {type: boolean}
        key_sha256: {type: string, description: "The SHA-256 of its public key's SPKI DER, in hexadecimal.", x-go-type-skip-optional-pointer: true}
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
      required: [account_id, customer_id, bank_code, account_number, currency, status, ledger_balance, available_balance, version]
      properties:
        account_id: {type: string}
        customer_id: {type: string}
        bank_code: {type: string}
        account_number: {type: string}
        currency: {type: string}
        status: {type: string, enum: [active, frozen, closed]}
        ledger_balance: {type: integer, format: int64}
        available_balance: {type: integer, format: int64}
        version: {type: integer, format: int64}
    Transfer:
      type: object
      required: [transfer_id, status, rail, source_account_id, destination, amount, currency, memo, idempotency_key, attempts, created_at, updated_at]
      properties:
        transfer_id: {type: string}
        status: {type: string}
        reason: {type: string, description: Of its latest step., x-go-type-skip-optional-pointer: true}
        rail: {type: string, description: "`internal`, `interbank`, `incoming`, `adjustment`, `settlement`, `part_return`, `collection`, `placement` or `write_off`."}
        source_account_id: {type: string}
        destination:
          type: object
          required: [bank_code, account_number]
          properties:
            bank_code: {type: string}
            account_number: {type: string}
        amount: {type: integer, format: int64}
        currency: {type: string}
        memo: {type: string, description: "Masking hides numbers of nine digits or more."}
        idempotency_key: {type: string, description: "Of an `incoming` transfer, the other bank's reference."}
        from: {$ref: "#/components/schemas/Party"}
        to: {$ref: "#/components/schemas/Party"}
        entries: {type: array, description: Only when one transfer is read., items: {$ref: "#/components/schemas/LedgerEntry"}, x-go-type-skip-optional-pointer: true}
        hold: {type: string, description: "`delayed` or `escrow`.", x-go-type-skip-optional-pointer: true}
        execute_at: {type: string, format: date-time}
        delegation_id: {type: string, description: If a delegate sent it., x-go-type-skip-optional-pointer: true}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        recall_status: {type: string, description: "Once a recall was asked for: `requested`, `unknown`, `refused` or `returned`.", x-go-type-skip-optional-pointer: true}
        receivable: {type: integer, format: int64, description: "What the bank lent the sender, when it learnt late that this was paid. Its open item says how much is outstanding.", x-go-type-skip-optional-pointer: true}
        attention:
          description: |
            Why it is in the operators' queue: `overdue`, `tries_spent`, `awaiting_statement`, `inconclusive`,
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
        account_number: {type: string, description: "The bank's own accounts have names, such as `clearing-KRW`."}
        account_id: {type: string, description: At this bank., x-go-type-skip-optional-pointer: true}
        name: {type: string, description: "The holder's, if it is known.", x-go-type-skip-optional-pointer: true}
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
        currency: {type: string, description: The network's.}
        hours: {type: array, description: "The last 24, oldest first.", items: {$ref: "#/components/schemas/ClearingHour"}}
        latest: {type: array, description: "How the latest 1,000 transfers stand, commonest first.", items: {$ref: "#/components/schemas/Standing"}}
    Queue:
      type: object
      required: [name, count, capped]
      properties:
        name: {type: string, description: "`unknown`, `attention`, `breaks`, `reviews`, `claims`, `approvals`, `open-items` or `notifications` (dead letters)."}
        count: {type: integer, format: int64}
        capped: {type: boolean, description: "Counting stopped at 10,000 rows, so there may be more."}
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
        lines: {type: array, items: {$ref: "#/components/schemas/TrialBalanceLine"}}
        debit: {type: integer, format: int64}
        credit: {type: integer, format: int64}
    TrialBalanceLine:
      type: object
      required: [name, accounts, debit, credit, held]
      properties:
        name: {type: string, description: "`customers`, or one of the bank's own accounts, such as `funding` or `clearing`."}
        accounts: {type: integer, format: int64}
        debit: {type: integer, format: int64, description: The sum of the negative balances.}
        credit: {type: integer, format: int64, description: The sum of the positive balances.}
        held: {type: integer, format: int64, description: "Of the credit, what is held for open transfers."}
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
    TimelineItem:
      description: |
        Its other members depend on its kind. A `state` has `status` and `reason`. A `risk` has `grade`, the
        `rules` that matched, and `shadow` if a shadow rule did. A call to the network is a
        `rail` with `call`, `institution`, `route`, `reference`, `endpoint`, `request_bytes`, `http_status`, `outcome`,
        `code`, `said` (the status and reasons of an `inconclusive` answer), `failure_point`, and those of `started_at`, `connected_at`, `written_at`, `first_byte_at` and `done_at` that it reached.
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
      enum: [open, awaiting_verdict, won, lost]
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
        approval_id: {type: string, description: The reversal that winning led to., x-go-type-skip-optional-pointer: true}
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
    Position:
      type: object
      required: [bank_code, sent_count, sent, received_count, received, returned_count, returned, net]
      properties:
        bank_code: {type: string}
        bank_name: {type: string, x-go-type-skip-optional-pointer: true}
        sent_count: {type: integer, format: int64}
        sent: {type: integer, format: int64}
        received_count: {type: integer, format: int64}
        received: {type: integer, format: int64}
        returned_count: {type: integer, format: int64}
        returned: {type: integer, format: int64}
        net: {type: integer, format: int64, description: Received and returned less sent. It is negative if this bank owes.}
        transfer_id: {type: string, description: That posted the net., x-go-type-skip-optional-pointer: true}
    OpenItem:
      type: object
      required: [open_item_id, kind, cause, transfer_id, account_id, customer_id, currency, amount, outstanding, written_off, in_doubt, created_at]
      properties:
        open_item_id: {type: string}
        kind: {type: string, description: "`advance`, which the customer owes, or `suspense`, which the bank holds."}
        cause: {type: string, description: "`paid_late`, `part_returned`, `account_closed` or `balance_full`."}
        transfer_id: {type: string, description: The payment that it arose from.}
        account_id: {type: string, description: Which that payment left.}
        customer_id: {type: string}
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
        account_id: {type: string, minLength: 1, description: "By default the item's. It must be the same customer's."}
        reason: {type: string, minLength: 1, maxLength: 500}
    WriteOff:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        amount: {type: integer, format: int64, minimum: 1, maximum: 9007199254740991, description: By default all that is outstanding.}
        reason: {type: string, minLength: 1, maxLength: 500}
    ApprovalStatus:
      type: string
      enum: [pending, approved, rejected, obsolete]
    Approval:
      type: object
      required: [approval_id, kind, status, reason, requested_by, created_at]
      properties:
        approval_id: {type: string}
        kind: {type: string, description: "`adjustment`, `reversal`, `resolution`, `collection`, `placement`, `write_off`, `device` or `operator`."}
        attempt: {type: integer, description: That a resolution is about., x-go-type-skip-optional-pointer: true}
        outcome: {$ref: "#/components/schemas/Outcome"}
        status: {$ref: "#/components/schemas/ApprovalStatus"}
        account_id: {type: string, description: "This, `amount` and `currency` are absent from a request for a device or an operator.", x-go-type-skip-optional-pointer: true}
        direction: {$ref: "#/components/schemas/Direction"}
        amount: {type: integer, format: int64, x-go-type-skip-optional-pointer: true}
        currency: {type: string, x-go-type-skip-optional-pointer: true}
        customer_id: {type: string, description: Whom a device is for., x-go-type-skip-optional-pointer: true}
        key_sha256: {type: string, description: "Of a device's key, to compare with what the customer's phone shows.", x-go-type-skip-optional-pointer: true}
        device_id: {type: string, description: Once a device is approved., x-go-type-skip-optional-pointer: true}
        name: {type: string, description: Of a new operator., x-go-type-skip-optional-pointer: true}
        roles: {type: array, items: {$ref: "#/components/schemas/Role"}, x-go-type-skip-optional-pointer: true}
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
        open_item_id: {type: string, description: That it clears., x-go-type-skip-optional-pointer: true}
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
        device_id: {type: string, description: "In place of `transfer_id`, for the kind `enrolled`.", x-go-type-skip-optional-pointer: true}
        kind: {type: string, description: "`sent`, `received`, `failed`, `returned`, `reversed` or `enrolled`."}
        status: {type: string, description: "`pending`, `delivered` or `dead`."}
        updated_at: {type: string, format: date-time, description: "When it was queued, last failed, or was delivered."}
        tries: {type: integer, description: Since it was last queued. Not kept once it is delivered., x-go-type-skip-optional-pointer: true}
        last_error: {type: string, description: "`timeout`, `connection_failed`, or a status such as `http_503`.", x-go-type-skip-optional-pointer: true}
        next_try_at: {type: string, format: date-time}
    Statement:
      type: object
      required: [route, format, entries, matched, breaks, warnings, periods]
      properties:
        statement_id: {type: string, description: Absent in a dry run., x-go-type-skip-optional-pointer: true}
        route: {type: string}
        format: {type: string, description: "`camt.053`, `csv` or `xlsx`."}
        entries: {type: integer, description: That are booked.}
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
    BreakCause:
      type: string
      enum: [fee, amount_mismatch, late_file, duplicate, missing_on_our_side, missing_on_their_side, return_not_applied, uploaded_reversal, other]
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
        ours: {type: integer, format: int64, description: "What the bank expects under the reference: money in, less money out."}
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
          description: "`statement_arrived`, `return_applied`, `credit_received`, `transfer_corrected`, or `superseded` by a break with another difference."
          type: string
          x-go-type-skip-optional-pointer: true
        lines:
          description: What the network has under the reference now. Not in a list.
          type: array
          items: {$ref: "#/components/schemas/StatementLine"}
          x-go-type-skip-optional-pointer: true
    StatementLine:
      type: object
      required: [statement_id, row, date, amount, currency, times]
      properties:
        statement_id: {type: string, description: The first that had it.}
        row: {type: integer, description: "In that file, or the number of its entry."}
        date: {type: string, description: The day in Seoul.}
        booked_at: {type: string, format: date-time}
        amount: {type: integer, format: int64, description: Negative when money left the bank.}
        currency: {type: string}
        times: {type: integer, description: That the network booked it.}
        note: {type: string, description: Left out for a reader who sees names masked., x-go-type-skip-optional-pointer: true}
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
          description: A cap on each instance, replays included; 0 is none. `same_bank` requires one.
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
        reason: {type: string, description: Only for an `operator` or an `approver`., x-go-type-skip-optional-pointer: true}
        since: {type: string, format: date-time}
    Job:
      type: object
      required: [name, enabled, running, due_at, failures]
      properties:
        name: {type: string}
        enabled: {type: boolean}
        running: {type: boolean}
        due_at: {type: string, format: date-time}
        last_success_at: {type: string, format: date-time}
        failures: {type: integer, description: In a row.}
        last_error: {type: string, x-go-type-skip-optional-pointer: true}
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
    Finding:
      type: object
      required: [check, object, detail]
      properties:
        check: {type: string, enum: [seals, audit, transactions, postings, sequences, balances, holds]}
        object: {type: string, description: "An id, a table, or `checkpoint` and its number."}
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
        token: {type: string, description: Only in the reply that creates the operator., x-go-type-skip-optional-pointer: true}
    Operators:
      type: object
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Operator"}}
        next_cursor: {type: string, nullable: true}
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
