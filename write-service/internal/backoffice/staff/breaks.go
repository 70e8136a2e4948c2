package staff

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const (
	longestBreakNote = 500
	// maxPendingShown bounds the requests that are shown with one page of breaks.
	maxPendingShown = 1000
)

// nameCause confirms or corrects a break's cause.
func nameCause(store func(context.Context, *pgxpool.Pool, audittrail.Trail, audit.Act, reconcile.Cause, string) error) handler[opsmodel.BreakConfirmation, opsmodel.Break] {
	return func(s Services, ctx context.Context, act audit.Act, r Request[opsmodel.BreakConfirmation]) (opsmodel.Break, error) {
		cause, note := reconcile.Cause(r.Body.Cause), r.Body.Note
		var checks problem.Checks
		checks.Field("cause", problem.OneOf(cause, reconcile.Causes))
		if note != "" || cause == reconcile.Other {
			checks.Field("note", typed.CheckLine(note, longestBreakNote))
		}
		if err := checks.Err(); err != nil {
			return opsmodel.Break{}, err
		}
		if err := store(ctx, s.Pool, s.Trail, act, cause, note); err != nil {
			return opsmodel.Break{}, err
		}
		return s.breakWithLines(ctx, id.Break(act.Object.ID), true)
	}
}

func (s Services) listBreaks(ctx context.Context, reader operator.Operator, wanted Selection[StatusAndTransfer, reconcile.BreakCursor]) (page Page[opsmodel.Break, reconcile.BreakCursor], err error) {
	var search reconcile.BreakSearch
	if search.Status, err = parseStatus(wanted.Filter.Status, reconcile.Statuses); err != nil {
		return page, err
	}
	if search.Transfer, err = parseTransferID(strings.TrimSpace(wanted.Filter.TransferID)); err != nil {
		return page, err
	}
	breaks, next, err := search.Find(ctx, s.Pool, wanted.After, wanted.Limit)
	if err != nil {
		return page, err
	}
	page.Next = next
	page.Items, err = s.advisedViews(ctx, breaks, reader.SeesUnmasked())
	return page, err
}

func (s Services) getBreak(ctx context.Context, reader operator.Operator, wanted id.Break) (opsmodel.Break, error) {
	return s.breakWithLines(ctx, wanted, reader.SeesUnmasked())
}

func (s Services) breakWithLines(ctx context.Context, wanted id.Break, unmasked bool) (opsmodel.Break, error) {
	found, lines, err := reconcile.FindBreak(ctx, s.Pool, s.Network, wanted)
	if err != nil {
		return opsmodel.Break{}, err
	}
	views, err := s.advisedViews(ctx, []reconcile.Break{found}, unmasked)
	if err != nil {
		return opsmodel.Break{}, err
	}
	view := views[0]
	if view.SendBacks, err = s.sendBacksWith(ctx, transfer.UnclaimedKeys(found.Reference, transfer.MaxSendBacks)); err != nil {
		return opsmodel.Break{}, err
	}
	view.Lines = viewsOf(lines, func(l rail.BookedLine) opsmodel.StatementLine {
		return lineView(reconcile.Line{BookedLine: l, Differs: found.Status != reconcile.Cleared}, unmasked)
	})
	return view, nil
}

// advisedViews returns the view of each break, with what to do next and the requests that are pending about it.
func (s Services) advisedViews(ctx context.Context, breaks []reconcile.Break, unmasked bool) ([]opsmodel.Break, error) {
	all, err := reconcile.Advise(ctx, s.Pool, s.Network, breaks)
	if err != nil {
		return nil, err
	}
	var ids []id.Break
	var transfers []id.Transfer
	var statements []id.Statement
	for _, a := range all {
		ids, transfers, statements = append(ids, a.ID), append(transfers, a.Transfer), append(statements, a.Statements()...)
	}
	pending, err := tables.PendingApprovalsAbout(ctx, s.Pool, ids, transfers, statements, maxPendingShown)
	return viewsOf(all, func(a reconcile.Advice) opsmodel.Break {
		view := breakView(a.Break, unmasked)
		view.NextStep, view.Advice, view.Attempt, view.UploadIDs = string(a.Step), reconcile.Steps[a.Step], a.Attempt, a.Uploads
		view.Returnable = a.Unclaimed.Amount
		for _, account := range a.BookTo {
			view.BookableTo = append(view.BookableTo, opsmodel.BookingAccount(account.Name))
		}
		for _, request := range pending {
			if a.Awaits(request) {
				view.PendingRequests = append(view.PendingRequests, s.approvalView(request, id.Operator{}, unmasked))
			}
		}
		return view
	}), err
}

func (s Services) getBreakAgreement(ctx context.Context, _ operator.Operator, _ None) ([]opsmodel.BreakAgreement, error) {
	agreements, err := reconcile.Agreements(ctx, s.Pool)
	return viewsOf(agreements, func(a reconcile.Agreement) opsmodel.BreakAgreement {
		chosen := map[string]int{}
		for cause, times := range a.Chosen {
			chosen[string(cause)] = times
		}
		return opsmodel.BreakAgreement{SuggestedCause: opsmodel.BreakCause(a.Suggested), Confirmed: a.Confirmed, Agreed: a.Agreed, Chosen: chosen}
	}), err
}

func breakView(b reconcile.Break, unmasked bool) opsmodel.Break {
	return opsmodel.Break{
		BreakID: b.ID, Status: string(b.Status), Route: b.Route, Reference: maskReference(b.Reference, unmasked), TransferID: b.Transfer, StatementID: b.Statement,
		Amount: b.Amount, Ours: b.Ours, Theirs: b.Theirs, Currency: b.Currency,
		SuggestedCause: opsmodel.BreakCause(b.Suggested), Urgent: b.Urgent, OpenedAt: b.OpenedAt,
		Cause: opsmodel.BreakCause(b.Cause), Note: freeText(b.Note, unmasked), ConfirmedBy: b.ConfirmedBy, ConfirmedAt: b.ConfirmedAt,
		BookingID: b.Booking.Transfer, BookedTo: b.Booking.Account, BookedAmount: b.Booking.Amount,
		ClearedAt: b.ClearedAt, ClearedBecause: string(b.ClearedBecause),
	}
}
