package iso20022

import (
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
	gateway := endpoint{url: strings.TrimRight(c.route.URL, "/"), secrets: c.route.Secrets, transport: &http.Transport{
		DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaderBytes, ResponseHeaderTimeout: statementWait,
		DialContext: (&net.Dialer{Timeout: c.route.CallTimeout}).DialContext, DialTLSContext: trust.Dialer(nil, c.route.CallTimeout),
	}}
	request := fmt.Appendf(nil, `{"date":%q`, day.Format(time.DateOnly))
	if !since.IsZero() {
		request = fmt.Appendf(request, `,"since":%q`, since.In(calendar.Zone()).Format(time.RFC3339))
	}
	response, err := gateway.roundTrip(ctx, "statements", jsonType, append(request, '}'))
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
