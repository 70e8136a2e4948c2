package claim

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Case is a claim with its transfer.
type Case struct {
	Claim
	Transfer transfer.Transfer
}

func find(ctx context.Context, db postgres.DB, wanted id.Claim) (c Case, err error) {
	row, err := queries.Expecting("claim", db).GetClaim(ctx, wanted)
	if err != nil {
		return c, err
	}
	if c.Claim, err = fromRow(row); err != nil {
		return c, err
	}
	c.Transfer, err = tables.FindTransferToShow(ctx, db, id.Transfer(wanted))
	return c, err
}

func fromRow(row queries.Claim) (Claim, error) {
	c := Claim{
		ID: row.ID, Claimant: row.ClaimantID, Recipient: row.RecipientID, Reason: row.Reason, Status: Status(row.Status),
		DecidedBy: Source(row.DecidedBy), Approval: row.ApprovalID, CreatedAt: row.CreatedAt, UpdatedAt: row.UpdatedAt,
		ObsoleteReason: row.ObsoleteReason, repayment: Repayment(row.Repayment),
	}
	err := json.Unmarshal(row.Evidence, &c.Evidence)
	return c, err
}

func update(ctx context.Context, db postgres.DB, c Claim) error {
	evidence, err := json.Marshal(c.Evidence)
	if err != nil {
		return err
	}
	return queries.On(db).UpdateClaim(ctx, queries.UpdateClaimParams{
		ID: c.ID, Status: string(c.Status), Evidence: evidence, DecidedBy: string(c.DecidedBy), Approval: c.Approval, UpdatedAt: c.UpdatedAt,
		ObsoleteReason: c.ObsoleteReason, Repayment: string(c.repayment),
	})
}

// Find returns one case.
func (r Registry) Find(ctx context.Context, wanted id.Claim) (Case, error) {
	return find(ctx, r.Pool, wanted)
}

// Filter chooses claims by one of its members, or all if it has none.
type Filter struct {
	Status              Status
	Claimant, Recipient id.Customer
	Outstanding         bool // won, and neither repaid nor closed
}

// List returns cases older than before, those of the newest transfers first.
func (r Registry) List(ctx context.Context, filter Filter, before id.Claim, limit int) ([]Case, error) {
	rows, err := filter.rows(ctx, queries.On(r.Pool), before, limit)
	if err != nil {
		return nil, err
	}
	claims := make([]Claim, len(rows))
	for i, row := range rows {
		if claims[i], err = fromRow(row); err != nil {
			return nil, err
		}
	}
	return tables.WithTransfers(ctx, r.Pool, claims, func(c Claim) id.Transfer { return id.Transfer(c.ID) },
		func(c Claim, t transfer.Transfer) Case { return Case{c, t} })
}

func (f Filter) rows(ctx context.Context, q *queries.Queries, before id.Claim, limit int) ([]queries.Claim, error) {
	switch {
	case f.Outstanding:
		return q.ListUnpaidClaims(ctx, before, limit)
	case f.Status != "":
		return q.ListClaimsByStatus(ctx, queries.ListClaimsByStatusParams{Status: string(f.Status), Before: before, MaxRows: limit})
	case !f.Claimant.IsZero():
		return q.ListClaimsByClaimant(ctx, queries.ListClaimsByClaimantParams{Claimant: f.Claimant, Before: before, MaxRows: limit})
	case !f.Recipient.IsZero():
		return q.ListClaimsByRecipient(ctx, queries.ListClaimsByRecipientParams{Recipient: f.Recipient, Before: before, MaxRows: limit})
	}
	return q.ListClaims(ctx, before, limit)
}
