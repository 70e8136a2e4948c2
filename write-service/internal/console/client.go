package console

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/shared/httpapi"
)

// refusal is the operator API's answer to a call that it did not carry out.
type refusal struct{ httpapi.Problem }

func (r *refusal) Error() string { return r.Code + ": " + r.Detail }

func isMissing(err error) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && refused.Status == http.StatusNotFound
}

// apiOf returns the operator API of the app that is serving a page, as whoever has a token.
func apiOf(c *fiber.Ctx, token string) *opsclient.ClientWithResponses {
	return &opsclient.ClientWithResponses{ClientInterface: &opsclient.Client{
		Server: "http://ops", Client: inProcess{c.App().Server().Handler, c.Context().Conn(), token, httpapi.CorrelationID(c)},
	}}
}

// inProcess hands a request straight to the app. Any answer but a success is an error.
type inProcess struct {
	handle               fasthttp.RequestHandler
	conn                 net.Conn // the browser's, on which an upload arrives
	token, correlationID string
}

func (p inProcess) Do(request *http.Request) (*http.Response, error) {
	var call fasthttp.RequestCtx
	call.Init2(p.conn, log.Default(), false)
	call.Request.Header.SetMethod(request.Method)
	call.Request.SetRequestURI(request.URL.RequestURI())
	for name := range request.Header {
		call.Request.Header.Set(name, request.Header.Get(name))
	}
	call.Request.Header.Set(fiber.HeaderAuthorization, "Bearer "+p.token)
	call.Request.Header.Set("X-Correlation-Id", p.correlationID)
	if request.Body != nil {
		call.Request.SetBodyStream(request.Body, -1)
	}
	p.handle(&call)

	if call.Response.StatusCode() >= http.StatusBadRequest {
		refused := &refusal{}
		if err := json.Unmarshal(call.Response.Body(), &refused.Problem); err != nil {
			return nil, fmt.Errorf("read the operator API's problem: %w", err)
		}
		return nil, refused
	}
	reply := &http.Response{StatusCode: call.Response.StatusCode(), Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(call.Response.Body()))}
	call.Response.Header.VisitAll(func(name, value []byte) { reply.Header.Add(string(name), string(value)) })
	return reply, nil
}

// optional leaves an empty parameter out of a call.
func optional[T ~string](text string) *T {
	if text == "" {
		return nil
	}
	return new(T(text))
}

// given returns a member that a reply may leave out, or its zero value.
func given[T any](member *T) (value T) {
	if member != nil {
		value = *member
	}
	return value
}
