overlay: 1.0.0
info: {title: The customer API as its server sees it, version: "1"}
actions:
  # Package httpapi reads parameters, and has the types for pages and problems.
  # Only the operations that describe a body in place are kept.
  - {target: "$.paths.*[?!match(@.operationId, 'createChallenge|createSession|addDevice|checkRecipient')]", remove: true}
  - {target: "$..parameters", remove: true}
  - {target: "$.paths.*.*.responses['403','default']", remove: true}
  - {target: "$.components.responses", remove: true}
  - {target: "$.components.schemas['Problem','StepUp','Decline','BatchDecline','FileProblem']", remove: true}

  # Names for the bodies that the document describes in place.
  - {target: "$.paths['/v1/sessions/challenges'].post.responses['200']..schema", update: {x-go-type-name: Challenge}}
  - {target: "$.paths['/v1/devices'].post.responses['201']..schema", update: {x-go-type-name: AddedDevice}}
  - {target: "$.paths['/v1/recipient-checks'].post.responses['200']..schema", update: {x-go-type-name: Recipient}}

  # Identifiers and currencies in replies. In a request they stay text until the handler has checked them.
  - {target: "$.components.schemas['Transfer','Claim'].properties.transfer_id", update: {x-go-type: id.Transfer}}
  - {target: "$.components.schemas['Transfer','Delegation'].properties['account_id','source_account_id']", update: {x-go-type: id.Account}}
  - {target: "$.components.schemas['Transfer','Delegation'].properties.delegation_id", update: {x-go-type: id.Delegation}}
  - {target: "$.components.schemas['Delegation','Me'].properties.customer_id", update: {x-go-type: id.Customer}}
  - {target: "$.components.schemas.AccountHold.properties.hold_id", update: {x-go-type: id.Hold}}
  - {target: "$.components.schemas.AccountHold.properties.currency", update: {x-go-type: money.Currency}}
  - {target: "$.components.schemas.Claim.properties.claim_id", update: {x-go-type: id.Claim}}
  - {target: "$.paths['/v1/devices'].post.responses['201']..properties.device_id", update: {x-go-type: id.Device}}
  - {target: "$.components.schemas.Device.properties['device_id','enrolled_by']", update: {x-go-type: id.Device}}
  - {target: "$.components.schemas.Me.properties.account_ids", update: {x-go-name: AccountIDs, items: {x-go-type: id.Account}}}
  - {target: "$.components.schemas['Transfer','Claim'].properties.currency", update: {x-go-type: money.Currency}}
  - {target: "$.components.schemas['Batch','Transfer'].properties.batch_id", update: {x-go-type: id.Batch}}
  - {target: "$.components.schemas.Batch.properties.source_account_id", update: {x-go-type: id.Account}}
  - {target: "$.components.schemas.Batch.properties.delegation_id", update: {x-go-type: id.Delegation}}
  - {target: "$.components.schemas.BatchItemResult.properties.transfer_id", update: {x-go-type: id.Transfer}}
  - {target: "$.components.schemas['Batch','BatchPreview'].properties.currency", update: {x-go-type: money.Currency}}
  - {target: "$.components.schemas['StandingOrder','Transfer'].properties.standing_order_id", update: {x-go-type: id.StandingOrder}}
  - {target: "$.components.schemas['StandingOrder','OwnAccount'].properties['account_id','source_account_id']", update: {x-go-type: id.Account}}
  - {target: "$.components.schemas.StandingOrder.properties.device_id", update: {x-go-type: id.Device}}
  - {target: "$.components.schemas.StandingOrderRun.properties.transfer_id", update: {x-go-type: id.Transfer}}
  - {target: "$.components.schemas['StandingOrder','OwnAccount','Quote'].properties.currency", update: {x-go-type: money.Currency}}

  - {target: "$.components.schemas['StandingOrder','BatchRequest'].properties.max_fee", update: {x-go-type: money.Amount}}
  - {target: "$.components.schemas.MaxFee", update: {x-go-type: money.Amount}}
  - target: $..properties['amount','fee','usual_fee','total','held','per_transfer','daily','per_recipient','daily_cap','used_today']
    update: {x-go-type: money.Amount}

  # A signature covers the memo as it was sent.
  - target: $.components.schemas.TransferRequest.properties.memo
    update: {x-go-type: httpapi.Verbatim, x-go-type-import: {path: github.com/wonjang/wonjang/shared/httpapi}}

  # Pointers, for the members whose zero is not the same as their absence. Only an optional member
  # can be one, and the handlers check for themselves what is required.
  - {target: "$.components.schemas['TransferRequest','StandingOrderRequest','Answer'].required", remove: true}
  - {target: "$.components.schemas.TransferRequest.properties['destination','execute_at','hold']", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.StandingOrderRequest.properties['destination','starts_at','rrule']", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas['StandingOrder','Skip','Quote'].properties['next_run_at','due_at','free_left']", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.Transfer.properties.sender", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas['Answer','LimitChange'].properties.*", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.Limits.properties.per_recipient", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas['Transfer','BatchItemResult'].properties.retryable", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.Delegation.properties.revoked_at", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.NewDevice.properties['label','step_up_public_key_pem']", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.Transfer.properties.fee", update: {x-oapi-codegen-extra-tags: {json: fee}}} # sent even when it is 0
  - {target: "$.components.schemas.Transfer.properties.source_account_id", update: {x-go-type: string}} # which can be empty
