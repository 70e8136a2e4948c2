package gateway

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/rail"
)

const maxAnswer = 64 << 10

// exchange posts a request once, and notes when each stage was reached.
func (l *link) exchange(ctx context.Context, r request, trace rail.Trace) (rail.Trace, error) {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()

	var mu sync.Mutex // the transport's goroutines can outlive the call
	var connected, written, firstByte time.Time
	note := func(at *time.Time) {
		mu.Lock()
		defer mu.Unlock()
		*at = now()
	}
	status, answer, err := l.post(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:              func(httptrace.GotConnInfo) { note(&connected) },
		GotFirstResponseByte: func() { note(&firstByte) },
		WroteRequest: func(wrote httptrace.WroteRequestInfo) {
			if wrote.Err == nil {
				note(&written)
			}
		},
	}), trace.Endpoint, r)
	mu.Lock()
	trace.ConnectedAt, trace.WrittenAt, trace.FirstByteAt, trace.HTTPStatus = connected, written, firstByte, status
	mu.Unlock()

	unknown := func(why string, cause error) (rail.Trace, error) {
		return trace.Ended(rail.Outcome{Kind: rail.Unknown, Code: why}, now()), cause
	}
	switch {
	case err != nil && trace.ConnectedAt.IsZero():
		// Only this proves that nothing left: a write that fails may have been half done.
		return notSent(trace, rail.NoConnection), err
	case err != nil && ctx.Err() != nil:
		return unknown(rail.Timeout, nil)
	case err != nil:
		return unknown(rail.Reset, nil) // net/http's words can quote what the gateway sent
	case len(answer) > maxAnswer:
		return unknown(rail.Unreadable, errors.New("it is over 64 KiB"))
	}
	outcome, err := r.understand(status, answer)
	switch {
	case errors.Is(err, errBadStatus):
		return unknown(rail.BadStatus, nil)
	case err != nil:
		return unknown(rail.Unreadable, err)
	}
	return trace.Ended(outcome, now()), nil
}

func (l *link) post(ctx context.Context, url string, r request) (status int, answer []byte, err error) {
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(r.body))
	if err != nil {
		return 0, nil, err
	}
	post.GetBody = nil // or net/http may send it again by itself
	post.Header.Set("Content-Type", r.contentType)
	post.Header.Set(SignatureHeader, Sign(l.secret, r.resource, r.body))
	reply, err := l.transport.RoundTrip(post) // and not an http.Client, which follows redirects
	if err != nil {
		return 0, nil, err
	}
	defer reply.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(reply.Body, maxAnswer+1))
	return reply.StatusCode, answer, err
}
