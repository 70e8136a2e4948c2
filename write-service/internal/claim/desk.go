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
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/correction"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var errNotRecipient = problem.New(problem.Forbidden, "forbidden", "Only the recipient answers a claim.")

// Desk stores claims and what becomes of them. Each change commits with its audit record.
type Desk struct {
	Pool  *pgxpool.Pool
	Trail audit.Trail
}

// Open stores a customer's claim, or returns the one that the transfer has.
func (d Desk) Open(ctx context.Context, origin audit.Origin, t transfer.Transfer, reason string) (c Case, opened bool, err error) {
	refusal := claimable(t, id.Customer(origin.Actor))
	err = pgx.BeginFunc(ctx, d.Pool, func(tx pgx.Tx) error {
		if refusal == nil {
			added, err := tx.Exec(ctx, `
				INSERT INTO claims (id, claimant_id, recipient_id, reason, status, evidence, decided_by, created_at, updated_at)
				VALUES ($1, $2, (SELECT owner_id FROM accounts WHERE id = $3), $4, 'open', '[]', '', now(), now()) ON CONFLICT (id) DO NOTHING`,
				t.ID, t.Payer(), t.DestinationAccount, reason)
			if err != nil {
				return err
			}
			opened = added.RowsAffected() > 0
		}
		switch c, err = find(ctx, tx, id.Claim(t.ID), ""); {
		case refusal != nil && c.Claimant != id.Customer(origin.Actor): // a claimant may repeat it after the money is back
			return refusal
		case err == nil && typed.Normal(c.Reason) != reason:
			return errClaimed
		case err != nil || !opened:
			return err
		}
		return d.Trail.Write(ctx, tx, clock.Now(), origin.Does("claim.open", audit.On(c.ID)).Allowed(nil))
	})
	return c, opened, postgres.Explain(err)
}

// Attach adds an operator's evidence. A request that is repeated adds it only if the first did not.
func (d Desk) Attach(ctx context.Context, act audit.Act, note string, repeated bool) (Case, error) {
	return d.change(ctx, act, func(c Claim, now time.Time) (Claim, error) {
		if repeated && c.hasNote(note) {
			return c, nil
		}
		return c.With(Evidence{now, id.Operator(act.Actor), note})
	})
}

// Record stores a verdict that an operator was given, with a note of how it came.
func (d Desk) Record(ctx context.Context, act audit.Act, verdict Status, by Source, note string) (Case, error) {
	return d.change(ctx, act, func(c Claim, now time.Time) (Claim, error) {
		if c.DecidedBy != "" && (c.DecidedBy != by || !c.hasNote(note)) { // this is no repeat, and would be kept nowhere
			return c, errDecided
		}
		decided, err := c.Decide(verdict, by)
		if decided.Status != c.Status {
			decided.Evidence = append(decided.Evidence, Evidence{now, id.Operator(act.Actor), note})
		}
		return decided, err
	})
}

// Answer stores the verdict of a recipient at this bank.
func (d Desk) Answer(ctx context.Context, act audit.Act, verdict Status) (Case, error) {
	return d.change(ctx, act, func(c Claim, _ time.Time) (Claim, error) {
		switch customer := id.Customer(act.Actor); {
		case !c.SeenBy(customer):
			return c, problem.Missing("claim")
		case customer != c.Recipient:
			return c, errNotRecipient
		}
		return c.Decide(verdict, Recipient)
	})
}

func (d Desk) change(ctx context.Context, act audit.Act, rule func(Claim, time.Time) (Claim, error)) (c Case, err error) {
	err = pgx.BeginFunc(ctx, d.Pool, func(tx pgx.Tx) error {
		if c, err = find(ctx, tx, id.Claim(act.Object.ID), "FOR NO KEY UPDATE"); err != nil {
			return err
		}
		before, now := c.Status, clock.Now().UTC().Truncate(time.Microsecond)
		if c.Claim, err = rule(c.Claim, now); err != nil {
			return err
		}
		if c.Status == Won && before != Won {
			if c.Approval, err = requestReversal(ctx, tx, c); err != nil {
				return err
			}
		}
		c.UpdatedAt = now
		if _, err := tx.Exec(ctx, `UPDATE claims SET status = $2, evidence = $3, decided_by = $4, approval_id = $5, updated_at = $6 WHERE id = $1`,
			c.ID, c.Status, c.Evidence, c.DecidedBy, c.Approval, now); err != nil {
			return err
		}
		return d.Trail.Write(ctx, tx, now, act.Allowed(struct {
			Status   Status      `json:"claim_status"`
			Approval id.Approval `json:"approval_id,omitzero"`
		}{c.Status, c.Approval}))
	})
	return c, postgres.Explain(err)
}

// requestReversal does so in the name of the operator who last dealt with the
// claim, so that another has to approve it.
func requestReversal(ctx context.Context, tx pgx.Tx, c Case) (id.Approval, error) {
	asked := approval.Request{Kind: approval.Reversal, Transfer: c.Transfer.ID, Reason: "Claim " + c.ID.String() + " was won."}
	if c.Transfer.Status() != transfer.Posted || c.Transfer.Recalling() { // the money is back, or has been asked for
		return id.Approval{}, nil
	}
	stored, _, err := correction.Store(ctx, tx, c.Evidence[len(c.Evidence)-1].Operator, "\n"+c.ID.String(), asked) // a key that no header can spell
	return stored.ID, err
}
