package reconcile

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/correction"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// raised is the latest request that an uploaded line led to.
type raised struct {
	Reference string
	Approval  id.Approval
	Status    approval.Status
}

// keepRequests has a request wait for a second operator for as long as uploaded lines
// prove a payment, and no longer. It commits with those lines, and an approval locks
// the same row, so no request can be approved once its proof has gone.
func (m *matcher) keepRequests(ctx context.Context, tx pgx.Tx, now time.Time, ours map[string]position, verdicts map[string]verdict, linesArrived bool) error {
	var references []string
	for reference, p := range ours {
		if p.outgoing {
			references = append(references, reference)
		}
	}
	earlier, err := postgres.All(ctx, tx, pgx.RowToStructByPos[raised], `SELECT r.reference, a.id, a.status
		FROM statement_requests r JOIN approvals a ON a.id = r.approval_id WHERE r.reference = ANY ($1)`, references)
	if err != nil {
		return err
	}
	latest := make(map[string]raised, len(earlier))
	for _, r := range earlier {
		latest[r.Reference] = r
	}
	for reference, v := range verdicts {
		proposed := v.proof.Times > 0 && v.outcome != settles
		// One that was rejected is not raised again, whoever uploads the line next.
		switch last := latest[reference]; {
		case last.Status == approval.Pending && !proposed:
			err = m.withdraw(ctx, tx, now, last)
		case (last.Status == "" || last.Status == approval.Obsolete) && proposed && ours[reference].unknown:
			err = m.raise(ctx, tx, now, v.proof, linesArrived)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// raise asks for a payment to be posted, in the name of the operator whose file completed the proof.
func (m *matcher) raise(ctx context.Context, tx pgx.Tx, now time.Time, proof Line, linesArrived bool) error {
	by, from := m.uploader, m.statement
	if !linesArrived || by.IsZero() {
		from = proof.Statement
		s, err := FindStatement(ctx, tx, from)
		if by = s.UploadedBy; err != nil || by.IsZero() {
			return err // the transfer stays in the operators' queue
		}
	}
	attempt := transfer.ParseReference(proof.Reference)
	asked := approval.Request{
		Kind: approval.Resolution, Transfer: attempt.Transfer, Attempt: attempt.Attempt, Outcome: approval.Posted,
		Reason: fmt.Sprintf("Row %d of the uploaded statement %s has it as paid. Check that against the network's own record.", proof.Row, proof.Statement),
	}
	err := pgx.BeginFunc(ctx, tx, func(tx pgx.Tx) error {
		stored, _, err := correction.Store(ctx, tx, by, id.New[id.Approval]().String(), asked) // the lane's lock keeps out repeats
		if err != nil {
			return err
		}
		batch := &pgx.Batch{}
		batch.Queue(`INSERT INTO statement_requests (approval_id, reference) VALUES ($1, $2)
			ON CONFLICT (reference) DO UPDATE SET approval_id = excluded.approval_id`, stored.ID, proof.Reference)
		batch.Queue(`UPDATE statements SET requests = requests + 1 WHERE id = $1`, from)
		details := map[string]any{"approval_id": stored.ID, "outcome": asked.Outcome, "amount": stored.Amount, "statement_id": proof.Statement, "row": proof.Row}
		act := audit.ByOperator(by, m.origin.CorrelationID).Does("resolution.request", audit.On(attempt.Transfer))
		if err := m.Trail.Append(batch, now, act.Allowed(details)); err != nil {
			return err
		}
		return tx.SendBatch(ctx, batch).Close()
	})
	if problem.CodeOf(err) == "not_resolvable" {
		return nil // it has just been given a result, which its watch will compare
	}
	return err
}

func (m *matcher) withdraw(ctx context.Context, tx pgx.Tx, now time.Time, r raised) error {
	ended, err := tx.Exec(ctx, `UPDATE approvals SET status = 'obsolete', decided_at = $2 WHERE id = $1 AND status = 'pending'`, r.Approval, now)
	if err != nil || ended.RowsAffected() == 0 {
		return err
	}
	act := m.origin.Does("resolution.withdraw", audit.On(transferNamed(r.Reference)))
	return m.Trail.Write(ctx, tx, now, act.Allowed(map[string]any{"approval_id": r.Approval}))
}
