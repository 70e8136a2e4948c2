// Package httpcall makes small POSTs to one server, for a fraction of the processor time that an
// http.Transport takes. A call runs wholly on its caller's goroutine, and net/http parses its reply.
// A request is sent once at most, over HTTP/1.1, through no proxy, and no redirect is followed.
package httpcall

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/trust"
)

// Limits bound a client's connections.
type Limits struct {
	ConnectTimeout time.Duration // with the TLS handshake
	MaxIdle        int
	IdleTimeout    time.Duration
}

// Client keeps connections to one server.
type Client struct {
	limits        Limits
	host, address string
	dial          func(ctx context.Context, network, address string) (net.Conn, error)

	mu      sync.Mutex
	idle    []*connection // the longest idle first
	reaping bool          // a timer is set to close those that have been idle too long
}

// New returns a client for the server of an http or https URL.
func New(server *url.URL, limits Limits) *Client {
	c, port := &Client{limits: limits, host: server.Host, dial: (&net.Dialer{Timeout: limits.ConnectTimeout}).DialContext}, "80"
	if server.Scheme == "https" {
		c.dial, port = trust.Dialer(nil, limits.ConnectTimeout), "443"
	}
	c.address = net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), port))
	return c
}

// Header is one header of a request. It is written as it is, so it must be the bank's own text.
type Header struct{ Name, Value string }

// Request is a POST.
type Request struct {
	Target   string // the escaped path, with any query
	Headers  []Header
	Body     []byte
	MaxReply int // how much of the reply's body is read
}

// Reply is as much as a call came to. A stage that it did not reach has no time.
type Reply struct {
	Status int
	Body   []byte

	ConnectedAt, WrittenAt, FirstByteAt time.Time
}

// Post makes a call, which ends when ctx does. Only a reply without ConnectedAt proves that
// nothing was sent. The error of any other may quote what the server wrote.
func (c *Client) Post(ctx context.Context, request Request) (reply Reply, err error) {
	if err := ctx.Err(); err != nil {
		return reply, err
	}
	conn := c.takeIdle()
	if conn == nil {
		opened, err := c.dial(ctx, "tcp", c.address)
		if err != nil {
			return reply, err
		}
		conn = newConnection(opened)
	}
	reply.ConnectedAt = clock.Now()
	stop := context.AfterFunc(ctx, conn.close)
	reusable, err := conn.exchange(c.host, request, &reply)
	if stop() && reusable {
		c.keep(conn)
	} else {
		conn.close()
	}
	return reply, err
}

// takeIdle returns the connection that was used last, of those that the server has left open and silent.
func (c *Client) takeIdle() *connection {
	for {
		c.mu.Lock()
		last := len(c.idle) - 1
		if last < 0 {
			c.mu.Unlock()
			return nil
		}
		conn := c.idle[last]
		c.idle = slices.Delete(c.idle, last, last+1)
		c.mu.Unlock()
		if time.Since(conn.idleSince) < c.limits.IdleTimeout && conn.silent() {
			return conn
		}
		conn.close()
	}
}

func (c *Client) keep(conn *connection) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.idle) >= c.limits.MaxIdle {
		conn.close()
		return
	}
	conn.idleSince = time.Now()
	c.idle = append(c.idle, conn)
	if !c.reaping {
		c.reaping = true
		time.AfterFunc(c.limits.IdleTimeout, c.reap)
	}
}

func (c *Client) reap() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = slices.DeleteFunc(c.idle, func(conn *connection) bool {
		expired := time.Since(conn.idleSince) >= c.limits.IdleTimeout
		if expired {
			conn.close()
		}
		return expired
	})
	if c.reaping = len(c.idle) > 0; c.reaping {
		time.AfterFunc(c.limits.IdleTimeout-time.Since(c.idle[0].idleSince), c.reap)
	}
}
