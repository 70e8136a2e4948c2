// Package identity asks the bank's OpenID Connect provider who a member of staff is, and
// which roles their groups give them. It stores nothing, and calls the provider only when
// someone needs it, so a provider that is down keeps nothing from starting.
package identity

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/wonjang/wonjang/shared/problem"
)

const (
	callBudget = 3 * time.Second
	maxReply   = 1 << 20
	// The provider is looked up again this often while it is in use. That also drops a signing key that it has withdrawn.
	lookUpEvery = 5 * time.Second
)

// ErrUnavailable is why nothing could be learnt of a person.
var ErrUnavailable = problem.New(problem.Unavailable, "provider_unavailable", "The bank's identity provider does not answer. Try again shortly.")

// Provider is the bank's identity provider.
type Provider struct {
	Settings
	client *http.Client

	mu         sync.Mutex
	lookedUpAt time.Time
	found      *oidc.Provider // by the last look-up that succeeded
	failure    error          // of the last look-up
}

// New returns a provider, without calling it.
func New(settings Settings) *Provider {
	return &Provider{Settings: settings, client: &http.Client{Timeout: callBudget, Transport: guardedTransport{}}}
}

// IsDown reports whether the provider failed to describe itself when it was asked, a few seconds ago at most.
func (p *Provider) IsDown(ctx context.Context) bool {
	_, err := p.lookUp(ctx)
	return err != nil
}

// lookUp returns the provider's description. If it is down, that is the last one known, or nil, beside the error.
func (p *Provider) lookUp(ctx context.Context) (*oidc.Provider, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.lookedUpAt) < lookUpEvery {
		return p.found, p.failure
	}
	// One caller's deadline must not make the provider look down to everyone.
	found, err := oidc.NewProvider(p.calling(context.WithoutCancel(ctx)), p.Issuer)
	if err == nil && !isProtected(found.Endpoint().AuthURL) {
		err = errors.New("its authorization_endpoint is not https")
	}
	if p.lookedUpAt = time.Now(); err != nil {
		p.failure = unavailable(err)
	} else {
		p.found, p.failure = found, nil
	}
	return p.found, p.failure
}

func (p *Provider) calling(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, p.client)
}

// unavailable keeps the cause for the log, cut short because it may quote a whole error page.
func unavailable(cause error) error { return fmt.Errorf("%w: %.300s", ErrUnavailable, cause.Error()) }

// guardedTransport holds each address that the provider names, or redirects to, to the same rule as its issuer.
type guardedTransport struct{}

func (guardedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isProtected(request.URL.String()) {
		return nil, errors.New("it is not https")
	}
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		reply.Body = http.MaxBytesReader(nil, reply.Body, maxReply)
	}
	return reply, err
}
