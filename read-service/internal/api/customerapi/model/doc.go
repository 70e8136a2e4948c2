// Package model holds the response bodies of the balance API. They are generated from
// contracts/openapi/read.yaml: change that, or overlay.yaml, and run `make generate`.
package model

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config ../../../../../shared/httpapi/oapi-codegen.yaml -package model -o model.gen.go ../../../../../contracts/openapi/read.yaml
