overlay: 1.0.0
info: {title: The ledger API as its server sees it, version: "1"}
actions:
  # Package httpapi reads parameters, and has the types for pages and problems.
  - {target: "$.paths.*", remove: true}
  - {target: "$.components['parameters','responses']", remove: true}
  - {target: "$.components.schemas.Problem", remove: true}

  # Identifiers.
  - {target: "$..properties.account_id", update: {x-go-type: id.Account}}
  - {target: "$..properties['transaction_id','reverses','reversed_by']", update: {x-go-type: id.Transaction}}
  - {target: "$..properties.transfer_id", update: {x-go-type: id.Transfer}}
  - {target: "$..properties.client_id", update: {x-go-type: id.BackEnd}}
  - {target: "$..properties.hold_id", update: {x-go-type: id.Hold}}

  # Money.
  - {target: "$..properties['captured_amount','held_amount']", update: {x-go-type: money.Amount}}
  - {target: "$..properties.currency", update: {x-go-type: money.Currency}}
  - {target: "$..properties['amount','ledger_balance','balance_after']", update: {x-go-type: money.Amount}}

  # An id or a currency in a request stays text until the handler has checked it.
  - {target: "$.components.schemas.NewHold.properties['account_id','currency']", update: {x-go-type: string}}
  - {target: "$.components.schemas.NewLeg.properties.hold_id", update: {x-go-type: "*string"}}
  - {target: "$.components.schemas.NewChartAccount.properties.currency", update: {x-go-type: string}}
  - {target: "$.components.schemas.NewTransaction.properties.currency", update: {x-go-type: string}}
  - {target: "$.components.schemas.NewLeg.properties.account_id", update: {x-go-type: string}}

  # Zero and absent mean different things.
  - {target: "$.components.schemas.Balance.properties.available_balance", update: {x-go-type: money.Amount, x-go-type-skip-optional-pointer: false}}
