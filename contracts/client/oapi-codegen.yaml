generate:
  models: true
  client: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  response-type-suffix: Reply
  overlay: {path: overlay.yaml, strict: false}
compatibility:
  # Without it, a new enum that shares a value with an old one would rename the old one's constants.
  always-prefix-enum-values: true
