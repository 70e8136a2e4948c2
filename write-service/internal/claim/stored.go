package claim

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Case is a claim with its transfer.
type Case struct {
	Claim
	Transfer transfer.Transfer
}

const selectClaims = `SELECT id, claimant_id, recipient_id, reason, status, evidence, decided_by, approval_id, created_at, updated_at FROM claims `

func find(ctx context.Context, db postgres.Querier, wanted id.Claim, locking string) (c Case, err error) {
	if c.Claim, err = postgres.One(ctx, db, "claim", pgx.RowToStructByPos[Claim], selectClaims+`WHERE id = $1 `+locking, wanted); err != nil {
		return c, err
	}
	c.Transfer, err = payment.FindAny(ctx, db, id.Transfer(wanted))
	return c, err
}

// Find returns one case.
func (d Desk) Find(ctx context.Context, wanted id.Claim) (Case, error) {
	return find(ctx, d.Pool, wanted, "")
}

// Filter chooses claims by one of its members, or all if it has none.
type Filter struct {
	Status              Status
	Claimant, Recipient id.Customer
}

// List returns cases older than before, those of the newest transfers first.
func (d Desk) List(ctx context.Context, filter Filter, before id.Claim, limit int) ([]Case, error) {
	condition, args := "true", []any{before, limit}
	switch {
	case filter.Status != "":
		condition, args = `status = $3`, append(args, filter.Status)
	case !filter.Claimant.IsZero():
		condition, args = `claimant_id = $3`, append(args, filter.Claimant)
	case !filter.Recipient.IsZero():
		condition, args = `recipient_id = $3 AND status <> 'open'`, append(args, filter.Recipient)
	}
	claims, err := postgres.All(ctx, d.Pool, pgx.RowToStructByPos[Claim], selectClaims+`WHERE `+condition+` AND id < $1 ORDER BY id DESC LIMIT $2`, args...)
	if err != nil {
		return nil, err
	}
	return transfer.Beside(ctx, d.Pool, claims, func(c Claim) id.Transfer { return id.Transfer(c.ID) },
		func(c Claim, t transfer.Transfer) Case { return Case{c, t} })
}
