package operator

import (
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
	"github.com/wonjang/wonjang/write-service/internal/audit"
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
	Token    string
}

// SignIn starts a session for whoever has a token, and returns the session's secret.
func (r Roster) SignIn(ctx context.Context, operatorToken, correlationID string) (secret string, err error) {
	who, err := r.Authenticate(ctx, operatorToken)
	if err != nil {
		return "", err
	}
	secret = rand.Text()
	sealer, err := sealerOf(secret)
	if err != nil {
		return "", err
	}
	sealed := sealer.Seal(nil, nil, []byte(operatorToken), nil) //nolint:gosec // this sealer draws its own nonce
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `
			WITH ended AS (
				DELETE FROM console_sessions WHERE operator_id = $2 AND (expires_at <= now() OR id = ANY (ARRAY(
					SELECT id FROM console_sessions WHERE operator_id = $2 ORDER BY expires_at DESC OFFSET $5))))
			INSERT INTO console_sessions (id, operator_id, expires_at, sealed_token) VALUES ($1, $2, now() + $3::interval, $4)`,
			hashOf(secret), who.ID, SessionLasts, sealed, maxSessions-1)
		if err != nil {
			return err
		}
		return r.Trail.Write(ctx, tx, clock.Now(), audit.ByOperator(who.ID, correlationID).Does("console.sign_in", audit.On(who.ID)).Allowed(nil))
	})
	return secret, postgres.Explain(err)
}

// Resume returns the session that has a secret, unless it has ended or its operator is disabled.
func (r Roster) Resume(ctx context.Context, secret string) (s Session, err error) {
	s.ID = hashOf(secret)
	var sealed []byte
	err = r.Pool.QueryRow(ctx, `SELECT sealed_token FROM console_sessions WHERE id = $1 AND expires_at > $2`, s.ID, clock.Now()).Scan(&sealed)
	if errors.Is(err, pgx.ErrNoRows) {
		return s, token.ErrInvalid
	} else if err != nil {
		return s, postgres.Explain(err)
	}
	sealer, err := sealerOf(secret)
	if err != nil {
		return s, err
	}
	opened, err := sealer.Open(nil, nil, sealed, nil)
	if err != nil {
		return s, token.ErrInvalid
	}
	s.Token = string(opened)
	s.Operator, err = r.Authenticate(ctx, s.Token)
	return s, err
}

// SignOut ends a session on every instance.
func (r Roster) SignOut(ctx context.Context, s Session, correlationID string) error {
	return postgres.Explain(pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `DELETE FROM console_sessions WHERE id = $1`, s.ID); err != nil {
			return err
		}
		who := s.Operator.ID
		return r.Trail.Write(ctx, tx, clock.Now(), audit.ByOperator(who, correlationID).Does("console.sign_out", audit.On(who)).Allowed(nil))
	}))
}

func sealerOf(secret string) (cipher.AEAD, error) {
	block, err := aes.NewCipher(hashOf("seal " + secret))
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
