overlay: 1.0.0
info: {title: The balance API as its server sees it, version: "1"}
actions:
  # Package httpapi reads parameters, and has the types for plain pages and for problems.
  - {target: "$.paths[?@.get.operationId != 'listTransactions']", remove: true}
  - {target: "$.paths.*.*.parameters[?@['$ref'] != '#/components/parameters/ID']", remove: true}
  - {target: "$.components.parameters['Limit','Cursor','Language']", remove: true}
  - {target: "$.paths.*.*.responses.default", remove: true}
  - {target: "$.components.responses", remove: true}
  - {target: "$.components.schemas.Problem", remove: true}

  # Names for the objects that the document describes in place.
  - {target: "$.paths.*.get.responses['200']..schema", update: {x-go-type-name: HistoryPage}}
  - {target: "$..properties.counterparty", update: {x-go-type-name: Counterparty}}

  # A balance keeps the plain strings and integers that the projection holds, so that serving one parses nothing.
  - {target: "$..properties.transfer_id", update: {x-go-type: id.Transfer}}
  - {target: "$..properties.transaction_id", update: {x-go-type: id.Transaction}}
  - {target: "$..properties.batch_id", update: {x-go-type: id.Batch}}
  - {target: "$..properties.standing_order_id", update: {x-go-type: id.StandingOrder}}
  - {target: "$..properties.counterparty.properties.account_id", update: {x-go-type: id.Account}}
  - {target: "$..properties['amount','balance_after','opening_balance','closing_balance','fee']", update: {x-go-type: money.Amount}}

  # A sender's fee may be zero, and a recipient is shown none.
  - {target: "$..properties.fee", update: {x-go-type-skip-optional-pointer: false}}

  # It is null on the last page.
  - {target: "$..properties.next_cursor", update: {x-go-type-skip-optional-pointer: false}}
