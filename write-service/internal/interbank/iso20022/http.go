package iso20022

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/trust"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
)

const maxHeaderBytes = 16 << 10

// endpoint is where the calls to one institution go. Each has its own connections, so a
// bank that hangs takes none from any other.
type endpoint struct {
	url       string
	secrets   routing.Secrets
	transport *http.Transport
}

func newTransport(connectTimeout time.Duration, connections int) *http.Transport {
	var http1 http.Protocols
	http1.SetHTTP1(true) // HTTP/2 would put every call on one connection, and has retries of its own
	return &http.Transport{
		Protocols: &http1, DisableCompression: true, MaxResponseHeaderBytes: maxHeaderBytes,
		DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext, DialTLSContext: trust.Dialer(nil, connectTimeout),
		// A payment that is written just as the gateway closes the connection ends up UNKNOWN,
		// so the bank closes idle connections before a gateway would.
		MaxIdleConnsPerHost: connections, IdleConnTimeout: 4 * time.Second,
	}
}

// answerReader says what a complete HTTP response means.
type answerReader func(status int, body []byte) connector.Reply

// call prepares a POST to one of the gateway's resources, such as "payments".
func (e endpoint) call(resource, contentType string, body []byte, read answerReader) connector.Call {
	send := func(ctx context.Context) (reply connector.Reply) {
		var stages stageTimes
		status, answer, err := e.post(stages.watch(ctx), resource, contentType, body)
		connected, written, firstByte := stages.reached()
		switch {
		case err != nil && connected.IsZero():
			// Only the lack of a connection proves that nothing left: a write that fails may have been half done.
			reply = connector.Reply{Outcome: rail.Outcome{Kind: rail.NotSent, Code: rail.NoConnection}, Err: err}
		case err != nil && ctx.Err() != nil:
			reply = unknown(rail.Timeout, nil)
		case err != nil:
			reply = unknown(rail.Reset, nil) // the error is left out, since net/http's text can quote what the gateway sent
		case len(answer) > maxBytes:
			reply = unknown(rail.Unreadable, errors.New("it is over 64 KiB"))
		default:
			reply = read(status, answer)
		}
		reply.ConnectedAt, reply.WrittenAt, reply.FirstByteAt, reply.HTTPStatus = connected, written, firstByte, status
		return reply
	}
	return connector.Call{Endpoint: e.url + "/" + resource, RequestBytes: len(body), Send: send}
}

func unknown(why string, cause error) connector.Reply {
	return connector.Reply{Outcome: rail.Outcome{Kind: rail.Unknown, Code: why}, Err: cause}
}

// post returns an answer of up to one byte more than a message may have.
func (e endpoint) post(ctx context.Context, resource, contentType string, body []byte) (status int, answer []byte, err error) {
	response, err := e.roundTrip(ctx, resource, contentType, body)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	return response.StatusCode, answer, err
}

// roundTrip sends a signed request exactly once.
func (e endpoint) roundTrip(ctx context.Context, resource, contentType string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url+"/"+resource, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.GetBody = nil // with it, net/http may send the request again by itself
	request.Header.Set("Content-Type", contentType)
	request.Header.Set(SignatureHeader, e.secrets.Sign(func(secret []byte) string { return Sign(secret, resource, body) }))
	return e.transport.RoundTrip(request) // an http.Client would follow redirects
}

// stageTimes notes when a request reaches each stage.
type stageTimes struct {
	mu                            sync.Mutex // the transport's goroutines can outlive the call
	connected, written, firstByte time.Time
}

// watch returns the context to make the request with.
func (s *stageTimes) watch(ctx context.Context) context.Context {
	note := func(at *time.Time) {
		s.mu.Lock()
		defer s.mu.Unlock()
		*at = connector.Now()
	}
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:              func(httptrace.GotConnInfo) { note(&s.connected) },
		GotFirstResponseByte: func() { note(&s.firstByte) },
		WroteRequest: func(wrote httptrace.WroteRequestInfo) {
			if wrote.Err == nil {
				note(&s.written)
			}
		},
	})
}

func (s *stageTimes) reached() (connected, written, firstByte time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connected, s.written, s.firstByte
}
