// Package ledgermodel holds the request and response bodies of the ledger API. They are
// generated from contracts/openapi/ledger.yaml: change that, or overlay.yaml, and run `make generate`.
package ledgermodel

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config ../../../../shared/httpapi/oapi-codegen.yaml -package ledgermodel -o model.gen.go ../../../../contracts/openapi/ledger.yaml
