package drive

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/wonjang/wonjang/contracts/openapi"
)

var (
	writeContract  = contractOf(openapi.Write)
	readContract   = contractOf(openapi.Read)
	opsContract    = contractOf(openapi.Ops)
	ledgerContract = contractOf(openapi.Ledger)
)

func init() { openapi3filter.RegisterBodyDecoder("application/pdf", openapi3filter.FileBodyDecoder) }

func contractOf(document []byte) func() routers.Router {
	return sync.OnceValue(func() routers.Router {
		parsed, err := openapi3.NewLoader().LoadFromData(document)
		if err != nil {
			panic(err)
		}
		parsed.Servers = nil // a test's bank is on other ports
		router, err := legacy.NewRouter(parsed)
		if err != nil {
			panic(err)
		}
		return router
	})
}

// web has no proxy, and keeps enough connections for the tests that race. It drops
// a spare one before the server does, which waits only 10 s for a first request.
var web = &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 256, IdleConnTimeout: 5 * time.Second}}

// heldToContract is an HTTP client that fails the test on a 500, and on any
// reply that the API's OpenAPI document does not describe.
type heldToContract struct {
	t        testing.TB
	contract func() routers.Router
}

func (h heldToContract) Do(request *http.Request) (*http.Response, error) {
	// net/http resends a POST that has an Idempotency-Key by itself if it can read the body again.
	request.GetBody = nil
	reply, err := web.Do(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(reply.Body)
	_ = reply.Body.Close()
	if err != nil {
		return nil, err
	}
	reply.Body = io.NopCloser(bytes.NewReader(body))
	if err := h.check(request, reply, body); err != nil {
		h.t.Errorf("%s %s answered %d %s: %v", request.Method, request.URL.Path, reply.StatusCode, body, err)
	}
	return reply, nil
}

func (h heldToContract) check(request *http.Request, reply *http.Response, body []byte) error {
	if reply.StatusCode == http.StatusInternalServerError {
		return fmt.Errorf("no request may be answered %s", reply.Status)
	}
	route, _, err := h.contract().FindRoute(request)
	if err != nil && reply.StatusCode >= http.StatusBadRequest {
		return nil // a test of a path that does not exist
	}
	if err != nil {
		return err
	}
	return openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 reply.StatusCode, Header: reply.Header, Body: io.NopCloser(bytes.NewReader(body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	})
}
