package httpcall

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fine = "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nfine"

// server answers each request with its own body, byte for byte. It closes the connection if the target is /close.
type server struct {
	client                *Client
	connections, requests atomic.Int32
}

func serve(t *testing.T, secure bool) *server {
	t.Helper()
	s := &server{}
	web := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.connections.Add(1)
		body, _ := io.ReadAll(r.Body)
		conn, _, err := http.NewResponseController(w).Hijack()
		for requests := bufio.NewReader(conn); err == nil; {
			s.requests.Add(1)
			if _, _ = conn.Write(body); r.URL.Path == "/close" {
				break
			}
			if r, err = http.ReadRequest(requests); err == nil {
				body, err = io.ReadAll(r.Body)
			}
		}
		_ = conn.Close()
	}))
	t.Cleanup(web.Close)
	if secure {
		web.StartTLS()
	} else {
		web.Start()
	}
	address, err := url.Parse(web.URL)
	require.NoError(t, err)
	s.client = New(address, Limits{ConnectTimeout: time.Minute, MaxIdle: 2, IdleTimeout: time.Minute})
	if secure {
		s.client.dial = (&tls.Dialer{Config: web.Client().Transport.(*http.Transport).TLSClientConfig}).DialContext
	}
	t.Cleanup(func() {
		for _, conn := range s.client.idle {
			conn.close()
		}
	})
	return s
}

func (s *server) post(ctx context.Context, target, answer string) (Reply, error) {
	return s.client.Post(ctx, Request{Target: target, Body: []byte(answer), MaxReply: 5000})
}

func TestNoCallIsRepeatedOrGetsAnothersReply(t *testing.T) {
	const chunked, forged = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", "HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nforged"
	filling := strings.Repeat("x", 4096-len("HTTP/1.1 200 OK\r\nContent-Length: 4000\r\n\r\n"))
	for name, c := range map[string]struct {
		target, answer, body string
		fails, reused        bool
	}{
		"plain":              {"/", fine, "fine", false, true},
		"empty":              {"/", "HTTP/1.1 204 No Content\r\n\r\n", "", false, true},
		"chunked":            {"/", chunked + "2\r\nfi\r\n2\r\nne\r\n0\r\n\r\n", "fine", false, true},
		"after hints":        {"/", "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\n\r\n" + fine, "fine", false, true},
		"until closed":       {"/close", "HTTP/1.1 200 OK\r\n\r\nfine", "fine", false, false},
		"closed when idle":   {"/close", fine, "fine", false, false},
		"a second reply":     {"/", fine + forged, "fine", false, false},
		"one past a buffer":  {"/", "HTTP/1.1 200 OK\r\nContent-Length: " + strconv.Itoa(len(filling)) + "\r\n\r\n" + filling + forged, filling, false, false},
		"too long":           {"/", "HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n" + strings.Repeat("x", 5000), strings.Repeat("x", 5000), false, false},
		"cut short":          {"/close", fine[:len(fine)-1], "", true, false},
		"cut between chunks": {"/close", chunked + "2\r\nfi\r\n", "", true, false},
		"none":               {"/close", "", "", true, false},
		"endless headers":    {"/", "HTTP/1.1 200 OK\r\n" + strings.Repeat("A: b\r\n", 3000), "", true, false},
	} {
		for _, secure := range []bool{false, true} {
			s := serve(t, secure)
			reply, err := s.post(t.Context(), c.target, c.answer)
			require.Equal(t, c.fails, err != nil, "%s: %v", name, err)
			assert.NotZero(t, reply.ConnectedAt, name)
			if !c.fails {
				assert.Equal(t, c.body, string(reply.Body), name)
			}
			if !c.reused && len(s.client.idle) > 0 {
				require.Eventually(t, func() bool { return !s.client.idle[0].silent() }, time.Minute, time.Millisecond, name)
				s.client.idle[0].close() // the look has used up what it saw
			}

			reply, err = s.post(t.Context(), "/", fine)
			require.NoError(t, err, name)
			assert.Equal(t, "fine", string(reply.Body), name)
			assert.Equal(t, c.reused, s.connections.Load() == 1, name)
			assert.EqualValues(t, 2, s.requests.Load(), name)
		}
	}
}

func TestACallEndsWithItsContextAndSaysHowFarItGot(t *testing.T) {
	s := serve(t, false)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		assert.Eventually(t, func() bool { return s.requests.Load() == 1 }, time.Minute, time.Millisecond)
		cancel()
	}()
	reply, err := s.post(ctx, "/", "")
	require.ErrorIs(t, err, net.ErrClosed)
	assert.NotZero(t, reply.ConnectedAt)
	assert.Zero(t, reply.FirstByteAt)

	reply, err = s.post(ctx, "/", fine)
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, reply.ConnectedAt)
}
