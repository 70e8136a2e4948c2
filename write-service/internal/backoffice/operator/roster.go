package operator

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/identity"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

var (
	errNameTaken   = problem.New(problem.Conflict, "name_taken", "An operator already has that name.")
	errDisableSelf = problem.New(problem.Conflict, "cannot_disable_self", "Another admin has to disable you.")
)

// ErrNeedsTwo is why one admin cannot create an operator alone.
var ErrNeedsTwo = problem.New(problem.Forbidden, "forbidden", "Creating an operator takes two people.")

// Roster stores operators.
type Roster struct {
	Pool  *pgxpool.Pool
	Trail audittrail.Trail

	TokenLifetime time.Duration      // of new tokens; DefaultTokenLifetime if zero
	Provider      *identity.Provider // nil if the bank has none
}

// Add stores an operator on nobody else's word, and returns their token. It is for
// whoever holds the bank's keys, and for no request.
func (r Roster) Add(ctx context.Context, act audit.Act, name string, roles []Role) (Operator, string, error) {
	return r.addIf(ctx, act, name, roles, newToken(), func(pgx.Tx) error { return nil })
}

// AddSecond is Add for a bank's only operator, who has nobody to ask. Once there have
// ever been two, disabled or not, or if the bank has a provider, it returns ErrNeedsTwo.
func (r Roster) AddSecond(ctx context.Context, act audit.Act, name string, roles []Role) (Operator, string, error) {
	if r.Provider != nil {
		return Operator{}, "", ErrNeedsTwo
	}
	return r.addIf(ctx, act, name, roles, newToken(), func(tx pgx.Tx) error {
		// Requests that race wait for each other on the first operator's row, and then count afresh.
		if err := queries.On(tx).LockFirstOperator(ctx); err != nil {
			return err
		}
		several, err := queries.On(tx).HasSeveralOperators(ctx)
		if several {
			return ErrNeedsTwo
		}
		return err
	})
}

// addIf stores an operator if a check in the same transaction passes. Only the hash of their token is kept.
func (r Roster) addIf(ctx context.Context, act audit.Act, name string, roles []Role, secret string, check func(pgx.Tx) error) (Operator, string, error) {
	added := Operator{ID: id.Operator(act.Object.ID), Name: name, Roles: slices.Compact(slices.Sorted(slices.Values(roles)))}
	added = r.withExpiry(added, r.newExpiry())
	err := pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		if err := check(tx); err != nil {
			return err
		}
		inserted, err := queries.On(tx).AddOperator(ctx, queries.AddOperatorParams{
			ID: added.ID, Name: added.Name, Roles: convertAll[string](added.Roles), TokenHash: hashOf(secret), TokenExpiresAt: added.TokenExpiresAt,
		})
		if err != nil {
			return err
		}
		if inserted == 0 {
			return errNameTaken
		}
		return r.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string][]Role{"roles": added.Roles}))
	})
	return added, secret, postgres.Explain(err)
}

// CheckNameIsFree accepts a name that no operator has, in any case of letters.
func CheckNameIsFree(ctx context.Context, db postgres.DB, name string) error {
	taken, err := queries.On(db).IsOperatorNameTaken(ctx, name)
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
		row, err := queries.Expecting("operator", tx).DisableOperator(ctx, who)
		if err != nil {
			return err
		}
		disabled = r.fromRow(row)
		return r.Trail.Write(ctx, tx, clock.Now(), act.Allowed(nil))
	})
	return disabled, postgres.Explain(err)
}

// Authenticate returns the operator whose bearer token this is, be it their own or the identity provider's.
func (r Roster) Authenticate(ctx context.Context, bearer string) (Operator, error) {
	if isJWT := strings.Count(bearer, ".") == 2; isJWT && r.Provider != nil {
		return r.authenticateByProvider(ctx, bearer)
	}
	return r.authenticateByToken(ctx, bearer)
}

// List returns operators older than before, newest first.
func (r Roster) List(ctx context.Context, before id.Operator, limit int) ([]Operator, error) {
	rows, err := queries.On(r.Pool).ListOperators(ctx, before, limit)
	operators := make([]Operator, len(rows))
	for i, row := range rows {
		operators[i] = r.fromRow(row)
	}
	return operators, err
}

func (r Roster) find(ctx context.Context, who id.Operator) (Operator, error) {
	row, err := queries.Expecting("operator", r.Pool).GetOperator(ctx, who)
	return r.fromRow(row), err
}

func (r Roster) fromRow(row queries.Operator) Operator {
	o := Operator{ID: row.ID, Name: row.Name, Roles: convertAll[Role](row.Roles), Disabled: row.Disabled, JoinedAt: row.CreatedAt}
	if row.Issuer != nil {
		o.Issuer = *row.Issuer
		return o
	}
	return r.withExpiry(o, row.TokenExpiresAt)
}

func convertAll[To, From ~string](all []From) []To {
	converted := make([]To, len(all))
	for i, each := range all {
		converted[i] = To(each)
	}
	return converted
}
