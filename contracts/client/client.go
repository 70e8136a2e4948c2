// Package client is the bank's Go client. An App signs in, keeps its token fresh,
// and sends a transfer once, whatever is lost on the way. A BackEnd signs in one of the bank's own systems.
//
// The packages below it are generated, one for each OpenAPI document: change the
// document, and run `make generate`.
package client

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config oapi-codegen.yaml -package writeclient -o writeclient/client.gen.go ../openapi/write.yaml
//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config oapi-codegen.yaml -package readclient -o readclient/client.gen.go ../openapi/read.yaml
//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config oapi-codegen.yaml -package opsclient -o opsclient/client.gen.go ../openapi/ops.yaml
//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config oapi-codegen.yaml -package ledgerclient -o ledgerclient/client.gen.go ../openapi/ledger.yaml
//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config oapi-codegen.yaml -package sandboxclient -o sandboxclient/client.gen.go ../openapi/sandbox.yaml

import (
	"context"
	"net/http"
	"time"
)

// Bearer returns a request editor, for any of the clients, that sends a token.
func Bearer(token string) func(context.Context, *http.Request) error {
	return func(_ context.Context, request *http.Request) error {
		request.Header.Set("Authorization", "Bearer "+token)
		return nil
	}
}

// At returns a request editor that asks GetTrialBalance about a past time.
func At(at time.Time) func(context.Context, *http.Request) error {
	return func(_ context.Context, request *http.Request) error {
		query := request.URL.Query()
		query.Set("at", at.Format(time.RFC3339Nano))
		request.URL.RawQuery = query.Encode()
		return nil
	}
}
