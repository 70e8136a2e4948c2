package operator

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	// SessionLasts is a working day.
	SessionLasts = 8 * time.Hour
	maxSessions  = 20 // of one operator; the oldest makes way
)

// Session is an operator's sign-in to the console.
type Session struct {
	ID       []byte
	Operator Operator
}

// SignIn starts a session for whoever has a token, and returns the session's secret.
func (r Roster) SignIn(ctx context.Context, operatorToken, correlationID string) (secret string, err error) {
	defer func() { countSignIn("token", err) }()
	who, err := r.authenticateByToken(ctx, operatorToken)
	if err != nil {
		return "", err
	}
	return r.startSession(ctx, who, []byte(operatorToken), correlationID)
}

// startSession keeps what the operator signed in with, sealed under a secret that only their browser will have.
func (r Roster) startSession(ctx context.Context, who Operator, credential []byte, correlationID string) (secret string, err error) {
	secret = rand.Text()
	sealed, err := seal(secret, credential)
	if err != nil {
		return "", err
	}
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		err := queries.On(tx).StartConsoleSession(ctx, queries.StartConsoleSessionParams{
			ID: hashOf(secret), Operator: who.ID, Lifetime: SessionLasts, SealedToken: sealed, OthersKept: maxSessions - 1, ByProvider: who.Issuer != "",
		})
		if err != nil {
			return err
		}
		return r.Trail.Write(ctx, tx, clock.Now(), audit.ByOperator(who.ID, correlationID).Does("console.sign_in", audit.On(who.ID)).Allowed(nil))
	})
	return secret, postgres.Explain(err)
}

// Resume returns the session that has a secret, unless it has ended or its operator may no longer sign in.
// It outlives the rotation of the token that began it.
func (r Roster) Resume(ctx context.Context, secret string) (s Session, err error) {
	s.ID = hashOf(secret)
	stored, _, err := r.openSession(ctx, secret)
	if err != nil {
		return s, err
	}
	s.Operator, err = r.find(ctx, stored.OperatorID)
	switch {
	case err != nil:
	case s.Operator.Disabled:
		err = token.ErrInvalid
	case s.Operator.Issuer != "":
		s.Operator.Roles, err = r.rolesInSession(ctx, s.Operator, secret)
	default:
		err = cmp.Or(s.Operator.checkTokenExpiry(), r.checkTokensWork(ctx))
	}
	return s, err
}

// openSession returns a session's row, and the credential that is sealed in it.
func (r Roster) openSession(ctx context.Context, secret string) (stored queries.GetConsoleSessionRow, credential []byte, err error) {
	stored, err = queries.On(r.Pool).GetConsoleSession(ctx, hashOf(secret), clock.Now())
	if errors.Is(err, pgx.ErrNoRows) {
		return stored, nil, token.ErrInvalid
	} else if err != nil {
		return stored, nil, err
	}
	sealer, err := sealerOf(secret)
	if err != nil {
		return stored, nil, err
	}
	if credential, err = sealer.Open(nil, nil, stored.SealedToken, nil); err != nil {
		return stored, nil, token.ErrInvalid
	}
	return stored, credential, nil
}

// SignOut ends a session on every instance.
func (r Roster) SignOut(ctx context.Context, s Session, correlationID string) error {
	return postgres.Explain(pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		if err := queries.On(tx).DeleteConsoleSession(ctx, s.ID); err != nil {
			return err
		}
		who := s.Operator.ID
		return r.Trail.Write(ctx, tx, clock.Now(), audit.ByOperator(who, correlationID).Does("console.sign_out", audit.On(who)).Allowed(nil))
	}))
}

func seal(secret string, credential []byte) ([]byte, error) {
	sealer, err := sealerOf(secret)
	if err != nil {
		return nil, err
	}
	return sealer.Seal(nil, nil, credential, nil), nil //nolint:gosec // this sealer draws its own nonce
}

func sealerOf(secret string) (cipher.AEAD, error) {
	block, err := aes.NewCipher(hashOf("seal " + secret))
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
