package operator

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/audit"
)

var (
	errNameTaken   = problem.New(problem.Conflict, "name_taken", "An operator already has that name.")
	errDisableSelf = problem.New(problem.Conflict, "cannot_disable_self", "Another admin has to disable you.")
)

// ErrNeedsTwo is why one admin cannot create an operator alone.
var ErrNeedsTwo = problem.New(problem.Forbidden, "forbidden", "Creating an operator takes two people.")

const columns = ` id, name, roles, disabled `

var scan = pgx.RowToStructByPos[Operator]

// Roster stores operators.
type Roster struct {
	Pool  *pgxpool.Pool
	Trail audit.Trail
}

// Add stores an operator on nobody else's word, and returns their token. It is for
// whoever holds the bank's keys, and for no request.
func (r Roster) Add(ctx context.Context, act audit.Act, name string, roles []Role) (Operator, string, error) {
	return r.addIf(ctx, act, name, roles, func(pgx.Tx) error { return nil })
}

// AddSecond is Add for a bank's only operator, who has nobody to ask. Once there have
// ever been two, disabled or not, it returns ErrNeedsTwo.
func (r Roster) AddSecond(ctx context.Context, act audit.Act, name string, roles []Role) (Operator, string, error) {
	return r.addIf(ctx, act, name, roles, func(tx pgx.Tx) error {
		// Requests that race wait for each other on the first operator's row, and then count afresh.
		if _, err := tx.Exec(ctx, `SELECT FROM operators ORDER BY id LIMIT 1 FOR NO KEY UPDATE`); err != nil {
			return err
		}
		several, err := postgres.One(ctx, tx, "operator", pgx.RowTo[bool], `SELECT EXISTS (SELECT FROM operators OFFSET 1)`)
		if several {
			return ErrNeedsTwo
		}
		return err
	})
}

// addIf stores an operator if a check in the same transaction passes. Only the hash of their token is kept.
func (r Roster) addIf(ctx context.Context, act audit.Act, name string, roles []Role, check func(pgx.Tx) error) (Operator, string, error) {
	added := Operator{ID: id.Operator(act.Object.ID), Name: name, Roles: slices.Compact(slices.Sorted(slices.Values(roles)))}
	secret := "opk_" + rand.Text()
	err := pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		if err := check(tx); err != nil {
			return err
		}
		tag, err := tx.Exec(ctx, `INSERT INTO operators (id, name, roles, token_hash) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			added.ID, added.Name, added.Roles, hashOf(secret))
		if err != nil {
			return err
		}
		if tag.RowsAffected() == 0 {
			return errNameTaken
		}
		return r.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string][]Role{"roles": added.Roles}))
	})
	return added, secret, postgres.Explain(err)
}

// CheckNameIsFree accepts a name that no operator has, in any case of letters.
func CheckNameIsFree(ctx context.Context, db postgres.Querier, name string) error {
	taken, err := postgres.One(ctx, db, "operator", pgx.RowTo[bool], `SELECT EXISTS (SELECT FROM operators WHERE lower(name) = lower($1))`, name)
	if taken {
		return errNameTaken
	}
	return err
}

// Disable ends an operator's access for good.
func (r Roster) Disable(ctx context.Context, act audit.Act, who id.Operator) (disabled Operator, err error) {
	if id.Operator(act.Actor) == who {
		return Operator{}, errDisableSelf
	}
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		disabled, err = postgres.One(ctx, tx, "operator", scan, `UPDATE operators SET disabled = true WHERE id = $1 RETURNING`+columns, who)
		if err != nil {
			return err
		}
		return r.Trail.Write(ctx, tx, clock.Now(), act.Allowed(nil))
	})
	return disabled, postgres.Explain(err)
}

// Authenticate returns the operator whose token this is.
func (r Roster) Authenticate(ctx context.Context, secret string) (Operator, error) {
	found, err := postgres.All(ctx, r.Pool, scan, `SELECT`+columns+`FROM operators WHERE token_hash = $1 AND NOT disabled`, hashOf(secret))
	if err != nil {
		return Operator{}, err
	}
	if len(found) == 0 {
		return Operator{}, token.ErrInvalid
	}
	return found[0], nil
}

// List returns operators older than before, newest first.
func (r Roster) List(ctx context.Context, before id.Operator, limit int) ([]Operator, error) {
	return postgres.All(ctx, r.Pool, scan, `SELECT`+columns+`FROM operators WHERE id < $1 ORDER BY id DESC LIMIT $2`, before, limit)
}

// A token has 130 random bits, so a fast hash is enough.
func hashOf(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}
