package reconcile

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// resolutionChanges are the requests that a batch makes and withdraws.
type resolutionChanges struct {
	requested []rail.BookedLine // the proof of each
	withdrawn []queries.ListStatementRequestsRow
}

// planResolutions keeps a request to post a payment waiting for a second operator for as long as uploaded lines prove that payment, and no longer.
//
// If there is anything to change, it takes the lock on resolutions. Call it before the batch writes: both lanes
// count on their statement's row, so one that held that row and then waited for the lock could deadlock with the other.
func planResolutions(ctx context.Context, tx pgx.Tx, in batch, verdicts map[string]verdict) (plan resolutionChanges, err error) {
	latest, err := latestRequests(ctx, tx, in)
	if err != nil {
		return plan, err
	}
	for reference, v := range verdicts {
		switch request := latest[reference]; {
		case approval.Status(request.Status) == approval.Pending && !v.restsOnUpload():
			plan.withdrawn = append(plan.withdrawn, request)
		case callsForRequest(v, in.ours[reference], approval.Status(request.Status)):
			plan.requested = append(plan.requested, v.proof)
		}
	}
	if len(plan.requested)+len(plan.withdrawn) == 0 {
		return plan, nil
	}
	return plan, queries.On(tx).LockResolutions(ctx)
}

// updateResolutions carries a plan out. It commits with the lines, and approving locks
// the request's row, so no request can be approved once its proof has gone.
func (m *matcher) updateResolutions(ctx context.Context, tx pgx.Tx, now time.Time, in batch, plan resolutionChanges) error {
	for _, request := range plan.withdrawn {
		if err := m.withdrawResolution(ctx, tx, now, transferNamed(request.Reference), request.ApprovalID); err != nil {
			return err
		}
	}
	for _, proof := range plan.requested {
		if err := m.requestResolution(ctx, tx, now, proof, len(in.arrived) > 0); err != nil {
			return err
		}
	}
	return nil
}

// restsOnUpload reports whether the lines prove a payment, and would not without an upload.
func (v verdict) restsOnUpload() bool { return v.proof.Times > 0 && v.finding != provenPaid }

// callsForRequest reports whether a second operator is to be asked to post a payment.
// A request that was rejected or withdrawn is not made again, whoever uploads the line.
func callsForRequest(v verdict, ours ourSide, latestRequest approval.Status) bool {
	return v.restsOnUpload() && ours.unknown && (latestRequest == "" || latestRequest == approval.Obsolete)
}

// latestRequests returns the latest request that uploaded lines have led to, for each attempt of a batch.
func latestRequests(ctx context.Context, db postgres.DB, in batch) (map[string]queries.ListStatementRequestsRow, error) {
	var attempts []string
	for reference, ours := range in.ours {
		if ours.outgoing {
			attempts = append(attempts, reference)
		}
	}
	requests, err := queries.On(db).ListStatementRequests(ctx, attempts)
	latest := make(map[string]queries.ListStatementRequestsRow, len(requests))
	for _, request := range requests {
		latest[request.Reference] = request
	}
	return latest, err
}

// requestResolution asks for a payment to be posted, in the name of the operator whose file completed the proof.
func (m *matcher) requestResolution(ctx context.Context, tx pgx.Tx, now time.Time, proof rail.BookedLine, linesArrived bool) error {
	requester, source := m.uploader, m.statement
	if !linesArrived || requester.IsZero() {
		s, err := queries.Expecting("statement", tx).GetStatement(ctx, proof.Statement)
		if err != nil || s.UploadedBy.IsZero() {
			return err // with no operator to ask in the name of, the transfer stays in the operators' queue
		}
		requester, source = s.UploadedBy, s.ID
	}
	attempt := transfer.ParseReference(proof.Reference)
	t, err := tables.FindTransfer(ctx, tx, attempt.Transfer)
	if err != nil {
		return err
	}
	asked := approval.Request{Kind: approval.Resolution, Attempt: attempt.Attempt, Outcome: approval.Posted, From: t.Status()}
	if resolvable := clearing.CheckResolution(t, asked) == nil; !resolvable {
		return nil // it has only just been given a result, and its watch will compare it again
	}

	q, request := queries.On(tx), id.New[id.Approval]()
	if disabled, err := q.IsOperatorDisabled(ctx, requester); err != nil || disabled {
		return err // a request in their name would lapse at once, so this transfer too stays in the operators' queue
	}
	if err := m.lapseOpposites(ctx, tx, now, t.ID, asked); err != nil {
		return err
	}
	err = q.AddApproval(ctx, queries.AddApprovalParams{
		ID: request, RequestedBy: requester, Key: request.String(), // any key will do, since the lane's lock keeps out repeats
		Kind: string(asked.Kind), Transfer: t.ID, Attempt: asked.Attempt, Outcome: string(asked.Outcome), FromStatus: string(asked.From),
		Statement: source, Account: t.Source, Amount: t.Amount, Currency: t.Currency,
		Reason: fmt.Sprintf("Row %d of the uploaded statement %s has it as paid. Check that against the network's own record.", proof.Row, proof.Statement),
	})
	if err != nil {
		return err
	}
	if err := q.SetStatementRequest(ctx, request, proof.Reference); err != nil {
		return err
	}
	if err := q.CountStatementRequest(ctx, source); err != nil {
		return err
	}
	act := audit.ByOperator(requester, m.origin.CorrelationID).Does("resolution.request", audit.On(t.ID))
	return m.Trail.Write(ctx, tx, now, act.Allowed(map[string]any{
		"approval_id": request, "outcome": asked.Outcome, "amount": t.Amount, "statement_id": proof.Statement, "row": proof.Row,
	}))
}

// lapseOpposites ends the pending resolutions that a statement contradicts. Otherwise a checker
// could release a payment's hold, unaware that the network is said to have paid it.
func (m *matcher) lapseOpposites(ctx context.Context, tx pgx.Tx, now time.Time, about id.Transfer, proven approval.Request) error {
	q := queries.On(tx)
	pending, err := tables.PendingCorrections(ctx, tx, approval.Resolution, about)
	if err != nil {
		return err
	}
	for _, other := range pending {
		if !other.Opposes(proven) {
			continue
		}
		lapsed, err := q.LapseApproval(ctx, queries.LapseApprovalParams{ApprovalID: other.ID, Reason: approval.Contradicted, DecidedAt: now})
		if err == nil && lapsed > 0 {
			err = m.Trail.Write(ctx, tx, now, other.LapseRecords(m.origin, approval.Contradicted)...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withdrawResolution makes a request obsolete, unless it has just been decided.
func (m *matcher) withdrawResolution(ctx context.Context, tx pgx.Tx, now time.Time, about id.Transfer, request id.Approval) error {
	withdrawn, err := queries.On(tx).LapseApproval(ctx, queries.LapseApprovalParams{ApprovalID: request, Reason: approval.NoLongerProven, DecidedAt: now})
	if err != nil || withdrawn == 0 {
		return err
	}
	act := m.origin.Does("resolution.withdraw", audit.On(about))
	return m.Trail.Write(ctx, tx, now, act.Allowed(map[string]any{"approval_id": request}))
}
