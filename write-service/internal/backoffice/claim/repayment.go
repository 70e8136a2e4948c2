package claim

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/correction"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

var (
	errNotOutstanding = problem.New(problem.Conflict, "not_outstanding", "Only a claim that is won, and whose money is not back, can be closed as unrecovered.")
	errRecalling      = problem.New(problem.Conflict, "recall_in_progress", "The other bank has been asked for the money. Wait for its answer, or until the recall is unanswered.")
)

// Repayment says what became of the money of a claim that was won.
type Repayment string

// The repayments.
const (
	Outstanding Repayment = "outstanding" // the claim is still in the operators' queue
	Repaid      Repayment = "repaid"
	Unrecovered Repayment = "unrecovered" // an operator has given up
)

// Repayment returns "" unless the claim is won. Money that comes back counts at once, even after the claim was closed.
func (c Case) Repayment() Repayment {
	switch {
	case c.Status != Won:
		return ""
	case c.Transfer.Status() == transfer.Reversed:
		return Repaid
	}
	return c.repayment
}

// Obstacle says why a won claim's money is not back.
type Obstacle string

// The obstacles.
const (
	AwaitingApproval  Obstacle = "awaiting_approval"
	LacksFunds        Obstacle = "recipient_lacks_funds"
	AccountClosed     Obstacle = approval.AccountClosed
	ReversalRejected  Obstacle = "reversal_rejected"
	ReversalWithdrawn Obstacle = "reversal_withdrawn"
	ReversalObsolete  Obstacle = "reversal_obsolete"
	RecallRequested   Obstacle = "recall_requested"
	RecallUnanswered  Obstacle = "recall_unanswered"
	RecallRefused     Obstacle = "recall_refused"
)

// ObstacleTo returns why an outstanding claim is not repaid, and the latest request to reverse its transfer.
func (r Registry) ObstacleTo(ctx context.Context, c Case) (Obstacle, id.Approval, error) {
	request, err := tables.LatestReversal(ctx, r.Pool, c.Transfer.ID)
	if err != nil && !problem.IsMissing(err) {
		return "", id.Approval{}, err
	}
	if c.Transfer.Rail != transfer.Internal {
		return obstacleOf(c.Transfer, request.Status, nil), request.ID, nil
	}
	accounts, err := tables.AccountsByID(ctx, r.Pool, []id.Account{c.Transfer.Source, c.Transfer.DestinationAccount})
	return obstacleOf(c.Transfer, request.Status, accounts), request.ID, err
}

func obstacleOf(t transfer.Transfer, request approval.Status, accounts []ledger.Account) Obstacle {
	if t.Recalling() {
		return recallObstacle(t)
	}
	pending := AwaitingApproval
	for _, account := range accounts {
		if account.Status == ledger.Closed {
			return AccountClosed
		}
		if account.ID == t.DestinationAccount && account.Available() < t.Amount {
			pending = LacksFunds
		}
	}
	switch {
	case request == approval.Pending:
		return pending
	case request == approval.Rejected:
		return ReversalRejected
	case request == approval.Withdrawn:
		return ReversalWithdrawn
	case t.RecallStatus() == transfer.RecallRefused:
		return RecallRefused
	case request == approval.Approved: // since the transfer was read
		return AwaitingApproval
	}
	return ReversalObsolete
}

func recallObstacle(t transfer.Transfer) Obstacle {
	if t.RecallStatus() == transfer.RecallUnknown || t.Attention == transfer.RecallUnanswered {
		return RecallUnanswered
	}
	return RecallRequested
}

// CloseUnrecovered takes a won claim out of the queue without its money, and ends any reversal that waits for it.
func (r Registry) CloseUnrecovered(ctx context.Context, act audit.Act, note string) (Case, error) {
	return r.change(ctx, act, func(tx pgx.Tx, c Case, now time.Time) (_ Claim, err error) {
		if c.Status == Won && c.repayment == Unrecovered {
			if !c.hasNote(note) { // this is no repeat, and would be kept nowhere
				return c.Claim, errClosed
			}
			return c.Claim, nil
		}
		if err := r.lapseReversals(ctx, tx, act.Origin, c.Transfer.ID); err != nil {
			return c.Claim, err
		}
		// That has waited for any approval that was being committed, so the transfer is read again.
		if c.Transfer, err = tables.FindTransfer(ctx, tx, c.Transfer.ID); err != nil {
			return c.Claim, err
		}
		switch {
		case c.Repayment() != Outstanding:
			return c.Claim, errNotOutstanding
		case c.Transfer.Recalling() && recallObstacle(c.Transfer) == RecallRequested:
			return c.Claim, errRecalling
		}
		c.repayment, c.Evidence = Unrecovered, append(c.Evidence, Evidence{now, id.Operator(act.Actor), note})
		return c.Claim, nil
	})
}

func (r Registry) lapseReversals(ctx context.Context, tx pgx.Tx, origin audit.Origin, of id.Transfer) error {
	pending, err := tables.PendingCorrections(ctx, tx, approval.Reversal, of)
	if err != nil {
		return err
	}
	for _, each := range pending {
		if err := correction.Lapse(ctx, tx, r.Trail, origin, each, approval.ClaimClosed); err != nil {
			return err
		}
	}
	return nil
}

// EndOvertaken takes up to limit claims out of the queue: those whose money is back, and those
// with no verdict whose transfer can never be reversed, because one of its accounts is closed.
func (r Registry) EndOvertaken(ctx context.Context, origin audit.Origin, limit int) error {
	overtaken, err := queries.On(r.Pool).ListOvertakenClaims(ctx, limit)
	if err != nil {
		return err
	}
	for _, each := range overtaken {
		_, err := r.change(ctx, origin.Does("claim.end", audit.On(each)), func(_ pgx.Tx, c Case, _ time.Time) (Claim, error) { return c.overtaken() })
		if err != nil && !errors.Is(err, errDecided) {
			return err
		}
	}
	return nil
}

func (c Case) overtaken() (Claim, error) {
	switch {
	case c.Repayment() == Repaid:
		c.repayment = Repaid
	case c.Status != Open && c.Status != AwaitingVerdict: // it has just been given a verdict
		return c.Claim, errDecided
	case c.Transfer.Status() == transfer.Reversed:
		c.Status, c.ObsoleteReason = Obsolete, "already_reversed"
	default:
		c.Status, c.ObsoleteReason = Obsolete, approval.AccountClosed
	}
	return c.Claim, nil
}
