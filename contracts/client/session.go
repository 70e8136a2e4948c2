package client

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/cenkalti/backoff/v5"
)

// session is an HTTP client that keeps a device or a back end signed in, and repeats a request
// whenever that cannot do a thing twice.
type session struct {
	Config
	signIn func(context.Context) (token string, err error)

	// token holds the one token, or "". Taking it out is a lock that a context can give up on.
	token chan string
}

func newSession(config Config, signIn func(context.Context) (string, error)) *session {
	s := &session{Config: config.withDefaults(), signIn: signIn, token: make(chan string, 1)}
	s.token <- ""
	return s
}

// Do sends a request until it has an answer that waiting would not change.
func (s *session) Do(request *http.Request) (*http.Response, error) {
	repeatable := request.Method == http.MethodGet || request.Header.Get("Idempotency-Key") != ""
	if request.Body != nil && request.GetBody == nil { // a plain reader, which a second try would find empty
		body, err := io.ReadAll(request.Body)
		if err := errors.Join(err, request.Body.Close()); err != nil {
			return nil, err
		}
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	}
	var last error
	reply, err := backoff.Retry(request.Context(), func() (*http.Response, error) {
		var reply *http.Response
		if reply, last = s.signedIn(request); last == nil {
			return reply, nil
		}
		switch refusal, refused := errors.AsType[*Problem](last); {
		case !repeatable, refused && !refusal.passing():
			return nil, backoff.Permanent(last)
		case refused && refusal.RetryAfter > 0:
			return nil, &backoff.RetryAfterError{Duration: refusal.RetryAfter}
		}
		return nil, last
	}, backoff.WithMaxElapsedTime(s.Patience))
	if err != nil {
		return nil, errors.Join(last, request.Context().Err())
	}
	return reply, nil
}

// signedIn sends a request, and again with a new token if it is refused its first.
// Only the bank's clock can say that a token has expired, so this one is not asked.
func (s *session) signedIn(request *http.Request) (reply *http.Response, err error) {
	var token string
	for range 2 {
		if token, err = s.tokenOtherThan(request.Context(), token); err != nil {
			return nil, err
		}
		reply, err = s.send(request, token)
		if refusal, refused := errors.AsType[*Problem](err); !refused || refusal.Status != http.StatusUnauthorized {
			break
		}
	}
	return reply, err
}

// tokenOtherThan signs in unless another request has just done so.
func (s *session) tokenOtherThan(ctx context.Context, refused string) (token string, err error) {
	select {
	case token = <-s.token:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if token == "" || token == refused {
		token, err = s.signIn(ctx)
	}
	s.token <- token
	return token, err
}

// send returns a reply whose body has arrived whole, or the problem with a token or with the bank.
// A stream is returned as it begins.
func (s *session) send(original *http.Request, token string) (reply *http.Response, err error) {
	request := original.Clone(original.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	if s.Language != "" {
		request.Header.Set("Accept-Language", s.Language)
	}
	if original.GetBody != nil {
		if request.Body, err = original.GetBody(); err != nil {
			return nil, err
		}
	}
	through, streams := *s.HTTP, request.Header.Get("Accept") == eventStream
	if streams {
		through.Timeout = 0
	}
	if reply, err = through.Do(request); err != nil || streams && reply.StatusCode == http.StatusOK {
		return reply, err
	}
	body, err := io.ReadAll(reply.Body)
	if err := errors.Join(err, reply.Body.Close()); err != nil {
		return nil, err
	}
	reply.Body = io.NopCloser(bytes.NewReader(body))
	if reply.StatusCode >= http.StatusBadRequest {
		if refusal := problemOf(reply, body); refusal.passing() || refusal.Status == http.StatusUnauthorized {
			return nil, refusal
		}
	}
	return reply, nil
}
