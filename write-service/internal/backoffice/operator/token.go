package operator

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/identity"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	// DefaultTokenLifetime is how long a token works, unless the bank says otherwise.
	DefaultTokenLifetime = 90 * 24 * time.Hour

	longestWarning = 14 * 24 * time.Hour
	tokenPrefix    = "opk_"
)

// TokenState is how near a token is to its end.
type TokenState string

// The states of a token.
const (
	TokenUnlimited TokenState = "unlimited" // an earlier release made it, and it never expires
	TokenValid     TokenState = "valid"
	TokenExpiring  TokenState = "expiring"
	TokenExpired   TokenState = "expired"
)

// ErrTokensRefused is why a good token does not work.
var ErrTokensRefused = problem.New(problem.Forbidden, "tokens_refused",
	"Operators' tokens are not accepted now. Sign in through the bank's identity provider.")

var errTokenExpired = problem.New(problem.Unauthenticated, "token_expired",
	"The token has expired. Whoever runs the bank's servers can reissue it, with `write-service reissue-token`.")

func newToken() string { return tokenPrefix + rand.Text() }

// tokenFrom returns the token that a secret stands for, which looks like any other.
func tokenFrom(secret string) string {
	return tokenPrefix + base32.StdEncoding.EncodeToString(hashOf("token " + secret))[:26]
}

// A token has 130 random bits, so a fast hash is enough.
func hashOf(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}

func (r Roster) tokenLifetime() time.Duration { return cmp.Or(r.TokenLifetime, DefaultTokenLifetime) }

func (r Roster) newExpiry() time.Time {
	return clock.Now().Add(r.tokenLifetime()).Truncate(time.Second).UTC()
}

// warning is how long before its end a token counts as expiring.
func (r Roster) warning() time.Duration { return min(longestWarning, r.tokenLifetime()/4) }

// withExpiry returns o as the holder of a token that expires at a time, or never if that is zero.
func (r Roster) withExpiry(o Operator, at time.Time) Operator {
	o.TokenExpiresAt = at
	switch left := at.Sub(clock.Now()); {
	case at.IsZero():
		o.TokenState = TokenUnlimited
	case left <= 0:
		o.TokenState = TokenExpired
	case left <= r.warning():
		o.TokenState = TokenExpiring
	default:
		o.TokenState = TokenValid
	}
	return o
}

func (o Operator) checkTokenExpiry() error {
	if o.TokenState == TokenExpired {
		return errTokenExpired
	}
	return nil
}

// KeepsTokens reports whether operators' tokens ever work, if only in an emergency.
func (r Roster) KeepsTokens() bool {
	return r.Provider == nil || r.Provider.OperatorTokens != identity.TokensRefused
}

// checkTokensWork returns ErrTokensRefused unless operators' tokens work at this moment.
func (r Roster) checkTokensWork(ctx context.Context) error {
	switch {
	case r.Provider == nil, r.Provider.OperatorTokens == identity.TokensAccepted:
		return nil
	case r.Provider.OperatorTokens == identity.TokensWhenDown && r.Provider.IsDown(ctx):
		emergencyRequests.Inc()
		return nil
	}
	return ErrTokensRefused
}

func (r Roster) authenticateByToken(ctx context.Context, secret string) (Operator, error) {
	holder, err := r.holderOf(ctx, secret)
	if err != nil {
		return Operator{}, err
	}
	return holder, r.checkTokensWork(ctx)
}

// holderOf returns the operator whose token this is, if neither has ended.
func (r Roster) holderOf(ctx context.Context, secret string) (Operator, error) {
	row, err := queries.On(r.Pool).GetOperatorByToken(ctx, hashOf(secret))
	if errors.Is(err, pgx.ErrNoRows) {
		if err := r.finishRotation(ctx, secret); err != nil {
			return Operator{}, err
		}
		row, err = queries.On(r.Pool).GetOperatorByToken(ctx, hashOf(secret)) // this request, or one beside it, may have finished one
	}
	if errors.Is(err, pgx.ErrNoRows) {
		return Operator{}, token.ErrInvalid
	}
	holder := r.fromRow(row)
	return holder, cmp.Or(err, holder.checkTokenExpiry())
}
