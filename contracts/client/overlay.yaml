overlay: 1.0.0
info: {title: The documents as the Go clients see them, version: "1"}
actions:
  # A call whose key is optional takes it from client.IdempotencyKey, so that one without a key needs no argument for it.
  - target: $.paths.*.*.parameters[?(@['$ref'] == '#/components/parameters/OptionalIdempotencyKey')]
    remove: true
