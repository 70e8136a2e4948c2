package gateway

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
)

// A statement is drawn up before its first byte is sent, which takes longer than a payment.
const statementWait = 2 * time.Minute

// Statement asks a route for its statement of a day, which is given as calendar.DayOf
// gives it. The caller reads the answer as it comes, and closes it. The call has
// a connection of its own, and counts in no institution's queue or breaker.
func (c *Client) Statement(ctx context.Context, routeName string, day time.Time) (io.ReadCloser, error) {
	const resource = "statements"
	route := c.network.Routes[routeName]
	body := fmt.Appendf(nil, `{"date":%q}`, day.Format(time.DateOnly))
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(route.URL, "/")+"/"+resource, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set(SignatureHeader, Sign(route.Secret, resource, body))
	reply, err := (&http.Transport{
		DisableKeepAlives: true, MaxResponseHeaderBytes: 16 << 10, ResponseHeaderTimeout: statementWait,
		DialContext: (&net.Dialer{Timeout: route.CallTimeout}).DialContext, TLSHandshakeTimeout: route.CallTimeout,
	}).RoundTrip(post)
	if dial, ok := errors.AsType[*net.OpError](err); ok {
		return nil, dial
	}
	if err != nil {
		return nil, errors.New("the gateway gave no answer that could be read") // net/http's words can quote what it sent
	}
	if reply.StatusCode != http.StatusOK {
		_ = reply.Body.Close()
		return nil, fmt.Errorf("the gateway answered %d", reply.StatusCode)
	}
	return reply.Body, nil
}
