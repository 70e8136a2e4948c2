package backend

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// TokenLasts is how long a back end's token is good for.
const TokenLasts = 15 * time.Minute

const tokenPrefix = "svt_"

// What each back end may ask of all instances together.
var (
	signInAllowance  = ratelimit.Allowance{Burst: 200, Every: 100 * time.Millisecond}
	requestAllowance = ratelimit.Allowance{Burst: 1000, Every: 2 * time.Millisecond}
)

var (
	errUnknownClient = notAuthenticated("No back end has this client_id, or it is not approved yet, or it has been revoked.")
	errReplayed      = notAuthenticated("The assertion's jti has been used. Sign a new assertion for each request.")

	signIns = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_service_sign_ins_total",
		Help: "Back ends' requests for a token, by outcome: issued, or the code of the refusal.",
	}, []string{"outcome"})
)

// Tokens gives back ends their tokens, and recognises them. A token is random, and is looked
// up on every request, so taking a key or a back end away ends it at once on every instance.
type Tokens struct {
	registry          Registry
	signIns, requests *ratelimit.Limiter[id.BackEnd]
}

// NewTokens returns the tokens of a registry's back ends.
func NewTokens(registry Registry, rates *ratelimit.Shared) Tokens {
	return Tokens{
		registry: registry,
		signIns:  ratelimit.NewLimiter[id.BackEnd](rates, "back_end_sign_ins", "The back end has asked for tokens too often. Keep each until it expires."),
		requests: ratelimit.NewLimiter[id.BackEnd](rates, "back_end_requests", "The back end has made too many requests."),
	}
}

// TokenRequest is a back end's request to sign in.
type TokenRequest struct {
	Assertion string
	ClientID  string   // if it was given beside the assertion
	Scopes    []string // none for all that it has
	Audiences []string // the names that the bank answers to
}

// Bearer is a back end as one of its tokens shows it, with only that token's scopes.
type Bearer struct {
	ID     id.BackEnd
	Name   string
	Scopes []string
}

// Origin returns the back end as the audit trail names it.
func (b Bearer) Origin(correlationID string) audit.Origin {
	return audit.ByBackEnd(b.ID, b.Name, correlationID)
}

// Issue returns a new token, and its scopes, for an assertion that has not been used.
func (t Tokens) Issue(ctx context.Context, asked TokenRequest, correlationID string) (secret string, scopes []string, err error) {
	defer func() {
		outcome := "issued"
		if err != nil {
			outcome = cmp.Or(problem.CodeOf(err), "internal")
		}
		signIns.WithLabelValues(outcome).Inc()
	}()
	bearer, grant, err := t.admit(ctx, asked)
	if err != nil {
		return "", nil, err
	}
	secret = tokenPrefix + rand.Text()
	grant.TokenHash = sha256Of(secret)
	record := bearer.Origin(correlationID).Does("service.sign_in", audit.On(bearer.ID)).Allowed(map[string]any{"key_id": grant.Key, "scopes": grant.Scopes})
	_, err = t.registry.change(ctx, bearer.ID, record, func(stored *queries.Queries, locked BackEnd, now time.Time) error {
		if locked.Revoked() {
			return errUnknownClient
		}
		// The assertion of a token that expired this long ago has expired too.
		if err := stored.DeleteServiceTokens(ctx, bearer.ID, now.Add(-assertionLasts)); err != nil {
			return err
		}
		grant.ExpiresAt = now.Add(TokenLasts)
		switch added, err := stored.AddServiceToken(ctx, grant); {
		case err != nil:
			return err
		case added == 0:
			return errReplayed
		}
		return stored.NoteServiceKeyUsed(ctx, now, grant.Key)
	})
	return secret, bearer.Scopes, err
}

// admit checks all of a request but whether it is a replay. It takes no lock and uses
// no allowance before the signature is known to be good, so a stranger can hold nobody up.
func (t Tokens) admit(ctx context.Context, asked TokenRequest) (bearer Bearer, grant queries.AddServiceTokenParams, err error) {
	a, err := readAssertion(asked.Assertion)
	if err != nil {
		return bearer, grant, err
	}
	if asked.ClientID != "" && asked.ClientID != a.claims.Issuer {
		return bearer, grant, notAuthenticated("The client_id is not the assertion's iss.")
	}
	b, err := t.registry.Find(ctx, a.issuer)
	if problem.IsMissing(err) || b.Revoked() {
		return bearer, grant, errUnknownClient
	} else if err != nil {
		return bearer, grant, err
	}
	key, err := a.signer(b.Keys)
	if err != nil {
		return bearer, grant, err
	}
	now, err := clock.Trusted()
	if err := cmp.Or(err, a.check(asked.Audiences, now)); err != nil {
		return bearer, grant, err
	}
	bearer = Bearer{b.ID, b.Name, b.Scopes}
	if len(asked.Scopes) > 0 {
		if bearer.Scopes, err = ScopesAmong(asked.Scopes, b.Scopes); err != nil {
			return bearer, grant, problem.New(problem.Invalid, "invalid_scope", "scope "+err.Error()+", separated by spaces.")
		}
	}
	grant = queries.AddServiceTokenParams{Service: b.ID, Key: key.ID, AssertionID: sha256Of(a.claims.ID), Scopes: bearer.Scopes}
	return bearer, grant, t.signIns.Take(b.ID, signInAllowance, now)
}

// IsToken reports whether a secret has the form of a back end's token.
func IsToken(secret string) bool { return strings.HasPrefix(secret, tokenPrefix) }

// Authenticate returns the back end whose token this is, and counts the request against its rate limit.
func (t Tokens) Authenticate(ctx context.Context, secret string) (Bearer, error) {
	row, err := queries.On(t.registry.Pool).GetServiceToken(ctx, sha256Of(secret))
	if errors.Is(err, pgx.ErrNoRows) {
		return Bearer{}, token.ErrInvalid
	}
	now, doubt := clock.Trusted()
	if err := cmp.Or(err, doubt); err != nil {
		return Bearer{}, err
	}
	if !now.Before(row.ExpiresAt) {
		return Bearer{}, token.ErrExpired
	}
	return Bearer{row.ID, row.Name, row.Scopes}, t.requests.Take(row.ID, requestAllowance, now)
}

func sha256Of(text string) []byte { return new(sha256.Sum256([]byte(text)))[:] }
