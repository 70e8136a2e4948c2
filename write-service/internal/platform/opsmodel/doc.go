// Package opsmodel holds the request and response bodies of the operators' API. They are
// generated from contracts/openapi/ops.yaml: change that, or overlay.yaml, and run `make generate`.
package opsmodel

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config ../../../../shared/httpapi/oapi-codegen.yaml -package opsmodel -o model.gen.go ../../../../contracts/openapi/ops.yaml
