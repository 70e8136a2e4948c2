package demo_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// An operation that is added with no example in deploy/internal/reference/examples.yaml fails here.
func TestEveryExampleOfTheCustomerAPIsWorksAsItStands(t *testing.T) {
	testbed.Slow(t)
	s := serve(t, testbed.SharedBank(t))
	var customer struct {
		Token     string
		Documents map[string]string
	}
	status, made := send(t, newRequest(t, http.MethodPost, s.url+"/reference/customer", nil))
	require.Equal(t, http.StatusCreated, status, made)
	require.NoError(t, json.Unmarshal([]byte(made), &customer))

	requests := map[string]*http.Request{}
	for _, api := range []string{"write", "read"} {
		document := drive.Must(openapi3.NewLoader().LoadFromData([]byte(customer.Documents[api])))(t)
		for path, item := range document.Paths.Map() {
			for method, operation := range item.Operations() {
				requests[api+" "+operation.OperationID] = exampleOf(t, method, s.url+document.Servers[0].URL+path, operation)
			}
		}
	}
	delete(requests, "read streamAccounts") // the page does not offer it, since it never ends

	// A step-up key ends the first key's signatures, and signing out ends everything.
	last := []string{"write addStepUpKey", "write deleteSession"}
	names := slices.Sorted(maps.Keys(requests))
	slices.SortStableFunc(names, func(a, b string) int { return slices.Index(last, a) - slices.Index(last, b) })
	require.Greater(t, len(names), 50)
	for _, name := range names {
		requests[name].Header.Set("Authorization", "Bearer "+customer.Token)
		status, body := send(t, requests[name])
		assert.Less(t, status, 300, "%s: %s", name, body)
	}

	elsewhere := newRequest(t, http.MethodPost, s.url+"/reference/customer", nil)
	elsewhere.Header.Set("Origin", "http://"+s.Addresses.Ops)
	status, _ = send(t, elsewhere)
	assert.Equal(t, http.StatusForbidden, status, "another site's page gets no customer")
}

// exampleOf fills a request in as Swagger UI does: with each parameter's example or default, and the first body that has an example.
func exampleOf(t *testing.T, method, address string, operation *openapi3.Operation) *http.Request {
	header, query := http.Header{}, url.Values{}
	for _, ref := range operation.Parameters {
		p := ref.Value
		candidates := slices.DeleteFunc([]any{p.Example, p.Schema.Value.Example, p.Schema.Value.Default}, func(value any) bool { return value == nil })
		if len(candidates) == 0 {
			assert.False(t, p.Required, "%s has no example of %s", operation.OperationID, p.Name)
			continue
		}
		switch value := fmt.Sprint(candidates[0]); p.In {
		case "path":
			address = strings.Replace(address, "{"+p.Name+"}", value, 1)
		case "query":
			query.Set(p.Name, value)
		default:
			header.Set(p.Name, value)
		}
	}
	var body []byte
	if operation.RequestBody != nil {
		for kind, media := range operation.RequestBody.Value.Content {
			if text, isText := media.Example.(string); isText {
				body, header["Content-Type"] = []byte(text), []string{kind}
			} else if media.Example != nil {
				body, header["Content-Type"] = drive.Must(json.Marshal(media.Example))(t), []string{kind}
			}
		}
		assert.NotNil(t, body, "%s has no example of its body", operation.OperationID)
	}
	request := newRequest(t, method, address, body)
	request.Header, request.URL.RawQuery = header, query.Encode()
	return request
}

func newRequest(t *testing.T, method, address string, body []byte) *http.Request {
	return drive.Must(http.NewRequestWithContext(t.Context(), method, address, bytes.NewReader(body)))(t)
}

func send(t *testing.T, request *http.Request) (status int, body string) {
	t.Helper()
	reply, err := web.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	return reply.StatusCode, string(drive.Must(io.ReadAll(reply.Body))(t))
}
