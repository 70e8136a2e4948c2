overlay: 1.0.0
info: {title: The operators' API as its server sees it, version: "1"}
actions:
  # Package httpapi reads parameters, and has the types for pages and problems.
  - {target: "$.paths.*", remove: true}
  - {target: "$.components['parameters','responses']", remove: true}
  - {target: "$.components.schemas['Problem','Approvals','Operators']", remove: true}
  - {target: "$.components.schemas['Services','TokenRequest']", remove: true}

  # Identifiers.
  - {target: "$..properties['account_id','source_account_id']", update: {x-go-type: id.Account}}
  - {target: "$..properties['approval_id','withdrawal_id']", update: {x-go-type: id.Approval}}
  - {target: "$..properties.break_id", update: {x-go-type: id.Break}}
  - {target: "$..properties.batch_id", update: {x-go-type: id.Batch}}
  - {target: "$..properties.standing_order_id", update: {x-go-type: id.StandingOrder}}
  - {target: "$..properties.claim_id", update: {x-go-type: id.Claim}}
  - {target: "$..properties.customer_id", update: {x-go-type: id.Customer}}
  - {target: "$..properties.delegation_id", update: {x-go-type: id.Delegation}}
  - {target: "$..properties['device_id','enrolled_by']", update: {x-go-type: id.Device}}
  - {target: "$..properties.hold_id", update: {x-go-type: id.Hold}}
  - {target: "$..properties.open_item_id", update: {x-go-type: id.OpenItem}}
  - {target: "$..properties.import_id", update: {x-go-type: id.Import}}
  - {target: "$..properties.file_sha256", update: {x-go-name: FileSHA256}}
  - {target: "$..properties['operator_id','requested_by','confirmed_by','uploaded_by','set_by']", update: {x-go-type: id.Operator}}
  - {target: "$.components.schemas['Approval','Batch','Review'].properties.decided_by", update: {x-go-type: id.Operator}}
  - {target: "$..properties.recall_id", update: {x-go-type: id.Recall}}
  - {target: "$..properties.review_id", update: {x-go-type: id.Review}}
  - {target: "$..properties['statement_id','same_as_statement_id']", update: {x-go-type: id.Statement}}
  - {target: "$..properties.transaction_id", update: {x-go-type: id.Transaction}}
  - {target: "$..properties.transfer_id", update: {x-go-type: id.Transfer}}
  - {target: "$..properties.original_id", update: {x-go-type: id.Transfer}}
  - {target: "$..properties.booking_id", update: {x-go-type: id.Transfer}}
  - {target: "$..properties.verification_id", update: {x-go-type: id.Verification}}
  - {target: "$..properties.also_revoked_ids", update: {x-go-name: AlsoRevokedIDs, items: {x-go-type: id.Device}}}
  - {target: "$..properties.ended_delegation_ids", update: {x-go-name: EndedDelegationIDs, items: {x-go-type: id.Delegation}}}
  - {target: "$..properties.review_ids", update: {x-go-name: ReviewIDs}}
  - {target: "$..properties.upload_ids", update: {x-go-name: UploadIDs, items: {x-go-type: id.Statement}}}
  - {target: "$..properties.stopped_transfer_ids", update: {x-go-name: StoppedTransferIDs, items: {x-go-type: id.Transfer}}}
  - {target: "$.components.schemas.Delegation.properties['owner_id','delegate_id']", update: {x-go-type: id.Customer}}
  - {target: "$..properties.revoked_device_ids", update: {x-go-name: RevokedDeviceIDs, items: {x-go-type: id.Device}}}
  - {target: "$..properties.frozen_account_ids", update: {x-go-name: FrozenAccountIDs, items: {x-go-type: id.Account}}}
  - {target: "$..properties.paused_standing_order_ids", update: {x-go-name: PausedStandingOrderIDs, items: {x-go-type: id.StandingOrder}}}
  - {target: "$..properties.shared_account_ids", update: {x-go-name: SharedAccountIDs, items: {x-go-type: id.Account}}}
  - {target: "$.components.schemas['Service','Approval'].properties.client_id", update: {x-go-type: id.BackEnd}}
  - {target: "$.components.schemas['ServiceKey','Approval'].properties.key_id", update: {x-go-type: id.BackEndKey}}
  - {target: "$..properties.pending_approval_ids", update: {x-go-name: PendingApprovalIDs, items: {x-go-type: id.Approval}}}

  # Money.
  - {target: "$..properties.daily_cap", update: {x-go-type: money.Amount}}
  - {target: "$..properties.imported_amount", update: {x-go-type: money.Amount}}
  - {target: "$.components.schemas.Batch.properties.total", update: {x-go-type: money.Amount}}
  - {target: "$.components.schemas.Transfer.properties.fee", update: {x-go-type: money.Amount}}
  - {target: "$..properties.max_fee", update: {x-go-type: money.Amount}}
  - {target: "$..properties.currency", update: {x-go-type: money.Currency}}
  - target: $..properties['amount','balance','balance_after','ledger_balance','available_balance','debit','credit','held']
    update: {x-go-type: money.Amount}
  - target: $..properties['net','sent','received','returned','returnable','ours','theirs','receivable','outstanding','written_off','booked_amount']
    update: {x-go-type: money.Amount}
  - target: $..properties['money_in','money_out','per_transfer','daily','per_recipient','used_today']
    update: {x-go-type: money.Amount}

  # Package backend checks scopes.
  - {target: "$.components.schemas.Scope.enum", remove: true}

  # An id or a currency in a request stays text until the handler has checked it.
  - {target: "$.components.schemas.Clearing.properties.account_id", update: {x-go-type: "*string"}}
  - {target: "$.components.schemas.StolenPhone.properties.device_id", update: {x-go-type: "*string"}}
  - {target: "$.components.schemas.NewAccount.properties.currency", update: {x-go-type: "*string"}}

  # Pointers, for the members whose zero is not the same as their absence.
  - {target: "$.components.schemas.Account.properties['ledger_balance','available_balance']", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas['NewService','NewServiceKey'].properties.reason", update: {x-go-type-skip-optional-pointer: false}}
  - target: $.components.schemas['LimitChange','CurrencyLimitChange'].properties['per_transfer','daily','per_recipient']
    update: {x-go-type-skip-optional-pointer: false}
  - {target: "$.components.schemas.Statement.properties['money_in','money_out','skipped_count']", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.Layout", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.Limits.properties.per_recipient", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas['NewDevice','NewOperator','Erasure'].properties.reason", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.NewDevice.properties['label','step_up_public_key_pem']", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas['Clearing','WriteOff','Booking'].properties.amount", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.WriteOffAccount", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas['NewCustomer','CustomerChange'].properties.external_id", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.CustomerChange.properties.name", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.NewCustomer.properties.risk_profile", update: {x-go-type-skip-optional-pointer: false}}
  - {target: "$.components.schemas.Adjustment.properties.direction", remove: true}
  - {target: "$.components.schemas.Adjustment.properties", update: {direction: {type: string, x-go-type: "*Direction"}}}

  # The document lets these be left out, but the server always sends them.
  - {target: "$.components.schemas.Statement.required", update: [requests, lines_in_breaks, effects]}
  - {target: "$.components.schemas.Lockdown.required", update: [paused_standing_order_ids]}
  - {target: "$.components.schemas.Overview.required", update: [missing_statements]}
  - {target: "$.components.schemas.TrialBalanceCurrency.required", update: [in_use, accounts, held]}
  - {target: "$.components.schemas.StatementPreview.required", update: [breaks_to_clear, lines_to_replace]}
  - {target: "$.components.schemas.StatementLine.required", update: [reference, differs]}
  - {target: "$.components.schemas.StatementPreview", update: {x-go-type-skip-optional-pointer: false}}

  # Names for the objects that the document describes in place.
  - {target: "$.components.schemas.Transfer.properties.destination", update: {x-go-type-name: Destination}}
  - {target: "$.components.schemas.Statement.properties.periods.items", update: {x-go-type-name: Period}}
  - {target: "$.components.schemas.Verification.properties.checked", update: {x-go-type-name: CheckedCounts}}
  - {target: "$.components.schemas.RoutineVerification.properties.checked", update: {x-go-type: CheckedCounts}}

  # The members of a timeline item that depend on its kind are written beside the others.
  - {target: "$.components.schemas.TimelineItem.additionalProperties", remove: true}
  - target: $.components.schemas.TimelineItem.properties
    update:
      details: {type: object, x-go-type: "map[string]any", x-oapi-codegen-extra-tags: {json: ",embed"}}
