# How a server's request and response types are generated from its OpenAPI document, to suit
# Decode and Send. Each generated package has an overlay.yaml that chooses its Go types.
generate:
  models: true
additional-imports:
  - package: github.com/wonjang/wonjang/shared/id
  - package: github.com/wonjang/wonjang/shared/money
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [OK, PEM, SHA256]
  overlay: {path: overlay.yaml}
  skip-prune: true
  # An optional member is a plain value, left out when it is zero. Where zero and absent
  # mean different things, the overlay asks for a pointer.
  prefer-skip-optional-pointer: true
  struct-tags:
    tags:
      - {name: json, template: "{{.FieldName}}{{if .IsOptional}},omitzero{{end}}"}
compatibility:
  always-prefix-enum-values: true
