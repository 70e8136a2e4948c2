package iso20022

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/trust"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// statementWait is how long the gateway may take to start its answer. It draws up the
// whole statement first, which takes longer than a payment.
const statementWait = 2 * time.Minute

// FetchStatement implements connector.StatementFetcher. The call has a connection of its own.
func (c *Connector) FetchStatement(ctx context.Context, day, since time.Time) (io.ReadCloser, error) {
	request := fmt.Appendf(nil, `{"date":%q`, day.Format(time.DateOnly))
	if !since.IsZero() {
		request = fmt.Appendf(request, `,"since":%q`, since.In(calendar.Zone()).Format(time.RFC3339))
	}
	response, err := c.askForStatement(ctx, append(request, '}'))
	if dial, ok := errors.AsType[*net.OpError](err); ok {
		return nil, dial
	}
	if err != nil {
		return nil, errors.New("the gateway gave no answer that could be read") // net/http's text can quote what the gateway sent
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		if !since.IsZero() { // a gateway may refuse a member that it does not know
			return c.FetchStatement(ctx, day, time.Time{})
		}
		return nil, fmt.Errorf("the gateway answered %d", response.StatusCode)
	}
	return response.Body, nil
}

// askForStatement uses net/http, since the answer is read as it comes.
func (c *Connector) askForStatement(ctx context.Context, body []byte) (*http.Response, error) {
	const resource = "statements"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(c.route.URL, "/")+"/"+resource, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", jsonType)
	request.Header.Set(SignatureHeader, signWith(c.route.Secrets, resource, body))
	transport := &http.Transport{ // an http.Client would follow redirects
		DisableKeepAlives: true, MaxResponseHeaderBytes: 16 << 10, ResponseHeaderTimeout: statementWait,
		DialContext: (&net.Dialer{Timeout: c.route.CallTimeout}).DialContext, DialTLSContext: trust.Dialer(nil, c.route.CallTimeout),
	}
	return transport.RoundTrip(request)
}
