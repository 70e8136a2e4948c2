overlay: 1.0.0
info: {title: The documents as the Go clients see them, version: "1"}
actions:
  # A call whose key is optional takes it from client.IdempotencyKey, so that one without a key needs no argument for it.
  - target: $.paths.*.*.parameters[?(@['$ref'] == '#/components/parameters/OptionalIdempotencyKey')]
    remove: true
  # A past balance is read as a Balance that has only some of its members.
  - target: $.paths['/v1/accounts/{id}/balance'].get.responses['200'].content['application/json'].schema.oneOf
    remove: true
  - target: $.paths['/v1/accounts/{id}/balance'].get.responses['200'].content['application/json'].schema
    update: {$ref: "#/components/schemas/Balance"}
  # GetTrialBalance takes its time from client.At, so that a call for the present one needs no argument for it.
  - target: $.paths['/ops/v1/trial-balance'].get.parameters
    remove: true
  # Under "default", the generated code would take a journal's application/x-ndjson for a problem.
  - target: $.paths['/ledger/v1/journal'].get.responses.default
    remove: true
  - target: $.paths['/ledger/v1/journal'].get.responses
    update: {4XX: {$ref: "#/components/responses/Problem"}, 5XX: {$ref: "#/components/responses/Problem"}}
  # Only a type that some operation names is generated, and the document can name the data of events only in words.
  - target: $.paths['/v1/accounts/stream'].get.responses['200'].content['text/event-stream'].schema
    update: {oneOf: [{$ref: "#/components/schemas/AccountSet"}, {$ref: "#/components/schemas/StreamEnd"}]}
