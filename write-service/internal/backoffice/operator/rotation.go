package operator

import (
	"bytes"
	"context"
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
	maxNextTokens = 10 // of one operator; the oldest makes way
	// reissuedLasts is short, because whoever reissues a token sees it. Its holder rotates it into one of their own.
	reissuedLasts = 24 * time.Hour
)

type expiryDetails struct {
	ExpiresAt time.Time `json:"expires_at"`
}

// Rotate returns a new token to whoever has one. The old one works until a new one is first used, so
// after a lost reply they only have to ask again. A token that is kept for emergencies can be rotated at any time.
func (r Roster) Rotate(ctx context.Context, current, correlationID string) (Operator, string, error) {
	holder, err := r.holderOf(ctx, current)
	if err != nil {
		return Operator{}, "", err
	}
	if !r.KeepsTokens() {
		return Operator{}, "", ErrTokensRefused
	}
	next, expiry := newToken(), r.newExpiry()
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		locked, err := queries.On(tx).LockOperator(ctx, holder.ID)
		if err != nil {
			return err
		}
		if !bytes.Equal(locked.TokenHash, hashOf(current)) { // it has just been replaced, and must leave no successor
			return token.ErrInvalid
		}
		err = queries.On(tx).AddNextToken(ctx, queries.AddNextTokenParams{TokenHash: hashOf(next), Operator: holder.ID, ExpiresAt: expiry, OthersKept: maxNextTokens - 1})
		if err != nil {
			return err
		}
		act := audit.ByOperator(holder.ID, correlationID).Does("operator.rotate_token", audit.On(holder.ID))
		return r.Trail.Write(ctx, tx, clock.Now(), act.Allowed(expiryDetails{expiry}))
	})
	return r.withExpiry(holder, expiry), next, postgres.Explain(err)
}

// finishRotation puts a token that Rotate has made in its operator's old one's place. For any other text it does nothing.
func (r Roster) finishRotation(ctx context.Context, secret string) error {
	next, err := queries.On(r.Pool).GetNextToken(ctx, hashOf(secret))
	if err == nil {
		err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
			locked, err := queries.On(tx).LockOperator(ctx, next.OperatorID)
			if err != nil || locked.Disabled {
				return err
			}
			// Whoever is listed as expired may have been invited again, and must not come back as a second person.
			if err := r.fromRow(locked).checkTokenExpiry(); err != nil {
				return err
			}
			// Another may have been used while this waited for the lock.
			if _, err := queries.On(tx).GetNextToken(ctx, next.TokenHash); err != nil {
				return err
			}
			if !next.ExpiresAt.After(clock.Now()) { // it must not displace one that still works
				return errTokenExpired
			}
			_, err = r.replaceToken(ctx, tx, audit.BySystem("rotation").Does("operator.replace_token", audit.On(next.OperatorID)), next)
			return err
		})
	}
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	return postgres.Explain(err)
}

// Reissue gives an operator whose token has expired, or is lost or stolen, another, and ends their sessions.
// They stay the same person to the maker-checker rule. It is for whoever holds the bank's keys, and for no request.
func (r Roster) Reissue(ctx context.Context, origin audit.Origin, name string) (holder Operator, secret string, err error) {
	secret = newToken()
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		locked, err := queries.Expecting("enabled operator with a token", tx).LockTokenHolderByName(ctx, name)
		if err != nil {
			return err
		}
		if err := queries.On(tx).DeleteConsoleSessionsOf(ctx, locked.ID); err != nil {
			return err
		}
		next := queries.NextToken{TokenHash: hashOf(secret), OperatorID: locked.ID, ExpiresAt: clock.Now().Add(reissuedLasts).Truncate(time.Second).UTC()}
		holder, err = r.replaceToken(ctx, tx, origin.Does("operator.reissue_token", audit.On(locked.ID)), next)
		return err
	})
	return holder, secret, postgres.Explain(err)
}

func (r Roster) replaceToken(ctx context.Context, tx pgx.Tx, act audit.Act, next queries.NextToken) (Operator, error) {
	row, err := queries.On(tx).SetOperatorToken(ctx, queries.SetOperatorTokenParams{Operator: next.OperatorID, TokenHash: next.TokenHash, TokenExpiresAt: next.ExpiresAt})
	if err != nil {
		return Operator{}, err
	}
	return r.fromRow(row), r.Trail.Write(ctx, tx, clock.Now(), act.Allowed(expiryDetails{next.ExpiresAt}))
}
