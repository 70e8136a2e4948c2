package operator

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/identity"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const recheckLease = 15 * time.Second // longer than any request

// sealedGrant is what a session keeps of a sign-in at the provider.
type sealedGrant struct {
	Roles        []string `json:"roles"`
	RefreshToken string   `json:"refresh_token"`
}

func encodeGrant(grant identity.Grant) ([]byte, error) {
	return json.Marshal(sealedGrant{grant.Roles, grant.RefreshToken})
}

// SignInByProvider starts a session for whomever the provider's answer names, and returns the session's secret.
func (r Roster) SignInByProvider(ctx context.Context, attempt identity.Attempt, answer identity.Answer, correlationID string) (secret string, err error) {
	defer func() { countSignIn("provider", err) }()
	grant, err := r.Provider.Finish(ctx, attempt, answer)
	if err != nil {
		return "", err
	}
	who, err := r.recognise(ctx, grant.Person)
	if errors.Is(err, errStranger) {
		if err = r.welcome(ctx, grant.Person, correlationID); err == nil {
			who, err = r.recognise(ctx, grant.Person)
		}
	}
	if err != nil {
		return "", err
	}
	credential, err := encodeGrant(grant)
	if err != nil {
		return "", err
	}
	return r.startSession(ctx, who, credential, correlationID)
}

// rolesInSession returns the roles that the provider gave a session, after asking it again if that is too long ago.
// A refresh token may work only once, so one request asks, and any others wait for its answer.
func (r Roster) rolesInSession(ctx context.Context, who Operator, secret string) ([]Role, error) {
	if r.Provider == nil || r.Provider.Issuer != who.Issuer {
		return nil, token.ErrInvalid
	}
	for range 80 {
		stored, credential, err := r.openSession(ctx, secret)
		if err != nil {
			return nil, err
		}
		var grant sealedGrant
		if err := json.Unmarshal(credential, &grant); err != nil {
			return nil, err
		}
		if clock.Now().Sub(stored.VouchedAt) < r.Provider.RecheckEvery {
			return convertAll[Role](grant.Roles), nil
		}
		claimed, err := queries.On(r.Pool).ClaimConsoleSessionRecheck(ctx, queries.ClaimConsoleSessionRecheckParams{
			Session: hashOf(secret), VouchedAt: stored.VouchedAt, Lease: recheckLease,
		})
		if err != nil {
			return nil, err
		}
		if claimed == 1 {
			return r.recheck(ctx, who, secret, grant.RefreshToken)
		}
		if !wait.For(ctx, 100*time.Millisecond) {
			break
		}
	}
	return nil, identity.ErrUnavailable
}

// recheck ends a session that the provider no longer vouches for. An outage only suspends it.
func (r Roster) recheck(ctx context.Context, who Operator, secret, refreshToken string) ([]Role, error) {
	sessions, session := queries.On(r.Pool), hashOf(secret)
	grant, err := r.Provider.Refresh(ctx, refreshToken)
	var now Operator
	if err == nil {
		now, err = r.recognise(ctx, grant.Person)
	}
	switch {
	case problem.IsUnavailable(err):
		return nil, errors.Join(err, sessions.ReleaseConsoleSessionRecheck(ctx, session))
	case errors.Is(err, errNoRole):
		return nil, errors.Join(err, sessions.DeleteConsoleSession(ctx, session))
	case err != nil || now.ID != who.ID:
		return nil, errors.Join(token.ErrInvalid, sessions.DeleteConsoleSession(ctx, session))
	}
	credential, err := encodeGrant(grant)
	if err != nil {
		return nil, err
	}
	sealed, err := seal(secret, credential)
	if err != nil {
		return nil, err
	}
	return now.Roles, sessions.FinishConsoleSessionRecheck(ctx, sealed, session)
}
