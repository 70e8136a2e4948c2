package correction

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/retail/theft"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// lapseCheck returns why a pending request can no longer apply, or "" if it still can.
// What may pass, such as a lack of funds or a frozen account, is no such reason.
type lapseCheck func(Requests, context.Context, approval.Approval) (reason string, err error)

// lapseChecks has the checks of each kind of request. A test fails if a kind is missing.
// Every request also lapses when its maker is disabled.
var lapseChecks = map[approval.Kind][]lapseCheck{
	approval.Adjustment: {Requests.accountClosed},
	approval.Reversal:   {Requests.transferMovedOn},
	approval.Resolution: {Requests.transferMovedOn},
	approval.SendBack:   {Requests.alreadySentBack, Requests.breakGone, Requests.accountClosed},
	approval.Booking:    {Requests.breakGone},
	approval.Collection: {Requests.itemCleared, Requests.accountClosed},
	approval.Placement:  {Requests.itemCleared, Requests.accountClosed},
	approval.WriteOff:   {Requests.itemCleared},
	approval.Withdrawal: {Requests.statementWithdrawn},
	approval.Import:     {Requests.importAllowed},
	approval.Device:     {Requests.customerLeft, Requests.keyEnrolled, Requests.phoneStolen},
	approval.Erasure:    {Requests.notErasable},
	approval.Operator:   {Requests.nameTaken},
	approval.BackEnd:    nil, // its name is kept for it while it waits
	approval.BackEndKey: nil, // revoking a back end ends these in the same commit
}

// LapseIfStale makes a pending request obsolete if it can no longer apply. It returns the request as it then stands.
func (r Requests) LapseIfStale(ctx context.Context, origin audit.Origin, a approval.Approval) (approval.Approval, error) {
	if a.Status != approval.Pending {
		return a, nil
	}
	reason, err := r.whyStale(ctx, a)
	if err != nil || reason == "" {
		return a, err
	}
	if err := pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error { return Lapse(ctx, tx, r.Trail, origin, a, reason) }); err != nil {
		return a, postgres.Explain(err)
	}
	return r.Find(ctx, a.ID)
}

// Lapse makes a request obsolete, unless it has just ended in another way.
func Lapse(ctx context.Context, tx pgx.Tx, trail audittrail.Trail, origin audit.Origin, a approval.Approval, reason string) error {
	now := clock.Now()
	lapsed, err := queries.On(tx).LapseApproval(ctx, queries.LapseApprovalParams{ApprovalID: a.ID, Reason: reason, DecidedAt: now})
	if err != nil || lapsed == 0 {
		return err
	}
	return trail.Write(ctx, tx, now, a.LapseRecords(origin, reason)...)
}

func (r Requests) whyStale(ctx context.Context, a approval.Approval) (string, error) {
	for _, check := range lapseChecks[a.Kind] {
		if reason, err := check(r, ctx, a); err != nil || reason != "" {
			return reason, err
		}
	}
	disabled, err := queries.On(r.Pool).IsOperatorDisabled(ctx, a.RequestedBy)
	return reasonIf(disabled, approval.MakerDisabled), err
}

func reasonIf(holds bool, reason string) string {
	if holds {
		return reason
	}
	return ""
}

func (r Requests) accountClosed(ctx context.Context, a approval.Approval) (string, error) {
	return r.anyClosed(ctx, a.Account)
}

func (r Requests) anyClosed(ctx context.Context, accounts ...id.Account) (string, error) {
	closed, err := queries.On(r.Pool).IsAnyAccountClosed(ctx, accounts)
	return reasonIf(closed, approval.AccountClosed), err
}

func (r Requests) transferMovedOn(ctx context.Context, a approval.Approval) (string, error) {
	t, err := tables.FindTransfer(ctx, r.Pool, a.Transfer)
	if err != nil {
		return "", err
	}
	reason := problem.CodeOf(checkFitsTransfer(a.Request, t))
	// What another bank sends back to a closed account waits in suspense, so that is no obstacle.
	if reason != "" || t.Rail == transfer.Interbank || t.Rail == transfer.SendBack {
		return reason, nil
	}
	return r.anyClosed(ctx, t.Source, t.DestinationAccount)
}

func (r Requests) alreadySentBack(ctx context.Context, a approval.Approval) (string, error) {
	found, err := r.FindSendBack(ctx, a.Request)
	// Any other refusal may come from this process's network file, or may pass.
	return reasonIf(errors.Is(found.refusal, clearing.ErrSentBack), clearing.ErrSentBack.Code), err
}

func (r Requests) breakGone(ctx context.Context, a approval.Approval) (string, error) {
	if a.Break.IsZero() {
		return "", nil
	}
	row, err := queries.On(r.Pool).GetBreak(ctx, a.Break)
	return reasonIf(reconcile.Status(row.Status) == reconcile.Cleared || row.BookedAmount != 0, booking.ErrChanged.Code), err
}

func (r Requests) itemCleared(ctx context.Context, a approval.Approval) (string, error) {
	item, err := tables.FindOpenItem(ctx, r.Pool, a.OpenItem)
	return reasonIf(item.Outstanding < a.Amount, openitem.ErrNotOutstanding.Code), err
}

func (r Requests) statementWithdrawn(ctx context.Context, a approval.Approval) (string, error) {
	found, err := reconcile.FindStatement(ctx, r.Pool, a.Statement)
	return problem.CodeOf(found.CheckWithdrawable()), err
}

func (r Requests) keyEnrolled(ctx context.Context, a approval.Approval) (string, error) {
	enrolled, err := queries.On(r.Pool).IsKeyEnrolled(ctx, queries.IsKeyEnrolledParams{Customer: a.Access.Customer, Key: a.Access.Key, StepUpKey: a.Access.StepUpKey})
	return reasonIf(enrolled, approval.KeyEnrolled), err
}

// phoneStolen ends a request that the thief may have talked an operator into.
func (r Requests) phoneStolen(ctx context.Context, a approval.Approval) (string, error) {
	reported, err := theft.ReportedAt(ctx, r.Pool, a.Access.Customer)
	return reasonIf(reported.After(a.CreatedAt), approval.PhoneStolen), err
}

func (r Requests) nameTaken(ctx context.Context, a approval.Approval) (string, error) {
	return reasonOf(operator.CheckNameIsFree(ctx, r.Pool, a.Access.Name))
}

// reasonOf tells a conflict, whose code is a reason to lapse, from a failure to find out.
func reasonOf(err error) (string, error) {
	if refusal, ok := errors.AsType[*problem.Error](err); ok && refusal.Kind == problem.Conflict {
		return refusal.Code, nil
	}
	return "", err
}
