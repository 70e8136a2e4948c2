package claim

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/correction"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

var errNotRecipient = problem.New(problem.Forbidden, "forbidden", "Only the recipient answers a claim.")

// Registry stores claims and what becomes of them. Each change commits with its audit record.
type Registry struct {
	Pool  *pgxpool.Pool
	Trail audittrail.Trail
}

// Open stores a customer's claim, or returns the one that the transfer has.
func (r Registry) Open(ctx context.Context, origin audit.Origin, t transfer.Transfer, reason string) (c Case, opened bool, err error) {
	refusal := claimable(t, id.Customer(origin.Actor))
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		if refusal == nil {
			added, err := queries.On(tx).AddClaim(ctx, queries.AddClaimParams{
				ID: id.Claim(t.ID), Claimant: t.Payer(), PaidAccount: t.DestinationAccount, Reason: reason,
			})
			if err != nil {
				return err
			}
			opened = added > 0
		}
		switch c, err = find(ctx, tx, id.Claim(t.ID)); {
		case refusal != nil && c.Claimant != id.Customer(origin.Actor): // a claimant may repeat it after the money is back
			return refusal
		case err == nil && typed.Normal(c.Reason) != reason:
			return errClaimed
		case err != nil || !opened:
			return err
		}
		return r.Trail.Write(ctx, tx, clock.Now(), origin.Does("claim.open", audit.On(c.ID)).Allowed(nil))
	})
	return c, opened, postgres.Explain(err)
}

// Attach adds an operator's evidence. A request that is repeated adds it only if the first did not.
func (r Registry) Attach(ctx context.Context, act audit.Act, note string, repeated bool) (Case, error) {
	return r.change(ctx, act, func(_ pgx.Tx, c Case, now time.Time) (Claim, error) {
		if repeated && c.hasNote(note) {
			return c.Claim, nil
		}
		return c.With(Evidence{now, id.Operator(act.Actor), note})
	})
}

// Record stores a verdict that an operator was given, with a note of how it came.
func (r Registry) Record(ctx context.Context, act audit.Act, verdict Status, by Source, note string) (Case, error) {
	return r.change(ctx, act, func(_ pgx.Tx, c Case, now time.Time) (Claim, error) {
		if c.DecidedBy != "" && (c.DecidedBy != by || !c.hasNote(note)) { // this is no repeat, and would be kept nowhere
			return c.Claim, errDecided
		}
		decided, err := c.Decide(verdict, by)
		if decided.Status != c.Status {
			decided.Evidence = append(decided.Evidence, Evidence{now, id.Operator(act.Actor), note})
		}
		return decided, err
	})
}

// Answer stores the verdict of a recipient at this bank.
func (r Registry) Answer(ctx context.Context, act audit.Act, verdict Status) (Case, error) {
	return r.change(ctx, act, func(_ pgx.Tx, c Case, _ time.Time) (Claim, error) {
		switch customer := id.Customer(act.Actor); {
		case !c.SeenBy(customer):
			return c.Claim, problem.Missing("claim")
		case customer != c.Recipient:
			return c.Claim, errNotRecipient
		}
		return c.Decide(verdict, Recipient)
	})
}

func (r Registry) change(ctx context.Context, act audit.Act, rule func(pgx.Tx, Case, time.Time) (Claim, error)) (c Case, err error) {
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		if err := queries.On(tx).LockClaim(ctx, id.Claim(act.Object.ID)); err != nil {
			return err
		}
		if c, err = find(ctx, tx, id.Claim(act.Object.ID)); err != nil {
			return err
		}
		before, now := c.Status, clock.Now().UTC().Truncate(time.Microsecond)
		if c.Claim, err = rule(tx, c, now); err != nil {
			return err
		}
		if c.Status == Won && before != Won {
			if c.Approval, err = requestReversal(ctx, tx, c); err != nil {
				return err
			}
		}
		c.UpdatedAt = now
		if err := update(ctx, tx, c.Claim); err != nil {
			return err
		}
		return r.Trail.Write(ctx, tx, now, act.Allowed(struct {
			Status    Status      `json:"claim_status"`
			Approval  id.Approval `json:"approval_id,omitzero"`
			Repayment Repayment   `json:"repayment,omitzero"`
			Reason    string      `json:"obsolete_reason,omitzero"`
		}{c.Status, c.Approval, c.Repayment(), c.ObsoleteReason}))
	})
	return c, postgres.Explain(err)
}

// requestReversal asks for the reversal of a won claim's transfer, in the name of
// the operator who last dealt with the claim, so that another has to approve it.
func requestReversal(ctx context.Context, tx pgx.Tx, c Case) (id.Approval, error) {
	asked := approval.Request{Kind: approval.Reversal, Transfer: c.Transfer.ID, Reason: "Claim " + c.ID.String() + " was won."}
	if c.Transfer.Status() != transfer.Posted || c.Transfer.Recalling() { // the money is back, or has been asked for
		return id.Approval{}, nil
	}
	stored, _, err := correction.RequestInTx(ctx, tx, c.Evidence[len(c.Evidence)-1].Operator, correction.InternalKey(c.ID), asked)
	return stored.ID, err
}
