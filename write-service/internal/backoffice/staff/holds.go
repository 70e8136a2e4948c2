package staff

import (
	"cmp"
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/bookkeeping"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/timeline"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/hold"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const capturesShown = 100

// HoldFilter narrows a list of holds. An empty member stands for any.
type HoldFilter struct {
	AccountID string
	Status    Status
}

// ExplainedHold is a hold with what staff need in order to account for it.
type ExplainedHold struct {
	ledgermodel.Hold
	PlacedBy string // the back end's name
	Timeline []opsmodel.TimelineItem
}

func (s Services) placeHold(ctx context.Context, act audit.Act, r Request[ledgermodel.NewHold]) (none ledgermodel.Hold, err error) {
	account, err := id.Parse[id.Account](r.Body.AccountID)
	if err != nil {
		return none, problem.Field("account_id", err.Error())
	}
	request := hold.Request{
		Account: account, Amount: r.Body.Amount, Currency: money.Currency(r.Body.Currency), Description: r.Body.Description,
		ExpiresAt: r.Body.ExpiresAt.Truncate(time.Microsecond), // as it is stored
	}
	if err := request.Check(); err != nil {
		return none, err
	}
	if !s.Mode.UnderCap(ctx) {
		return none, problem.ErrOverloaded
	}
	placed, err := groupcommit.Do(ctx, s.Committer, &bookkeeping.PlaceHold{Caller: bookkeeping.CallerOf(*r.backEnd, r.Key.Text), Act: act, Request: request})
	switch {
	case err != nil:
		return none, err
	case placed.Replayed:
		if r.Key.noteReplay(); placed.Err() == nil {
			return s.getHold(ctx, true, id.Hold(placed.Object))
		}
	case placed.Err() != nil:
		bookkeeping.HoldEvents.WithLabelValues("declined").Inc()
	default:
		bookkeeping.HoldEvents.WithLabelValues("placed").Inc()
	}
	return holdView(placed.Hold, true), placed.Err()
}

func (s Services) releaseHold(ctx context.Context, act audit.Act, r Request[None]) (none ledgermodel.Hold, err error) {
	found, err := tables.FindHold(ctx, s.Pool, id.Hold(act.Object.ID))
	if err != nil {
		return none, err
	}
	ending, err := groupcommit.Do(ctx, s.Committer, &bookkeeping.ReleaseHold{Caller: bookkeeping.CallerOf(*r.backEnd, ""), Act: act, About: found})
	if err != nil {
		return none, err
	}
	ending.Count()
	return holdView(ending.Hold, true), nil
}

func (s Services) getHold(ctx context.Context, unmasked bool, wanted id.Hold) (view ledgermodel.Hold, err error) {
	found, err := tables.FindHold(ctx, s.Pool, wanted)
	if view = holdView(found, unmasked); err != nil || found.Captured == 0 {
		return view, err
	}
	captures, err := queries.On(s.Pool).ListCaptures(ctx, wanted, capturesShown)
	view.Captures = viewsOf(captures, func(c queries.ListCapturesRow) ledgermodel.Capture {
		return ledgermodel.Capture{TransactionID: c.TransactionID, Amount: c.Amount, PostedAt: c.PostedAt}
	})
	return view, err
}

func (s Services) listHolds(ctx context.Context, unmasked bool, wanted Selection[HoldFilter, id.Hold]) (page Page[ledgermodel.Hold, id.Hold], err error) {
	status, err := parseStatus(wanted.Filter.Status, hold.Statuses)
	if err != nil {
		return page, err
	}
	fetch := func(before id.Hold, limit int) ([]hold.Hold, error) {
		return tables.ListHolds(ctx, s.Pool, status, before, limit)
	}
	if wanted.Filter.AccountID != "" {
		account, err := id.Parse[id.Account](wanted.Filter.AccountID)
		if err != nil {
			return page, problem.Field("account_id", err.Error())
		}
		fetch = func(before id.Hold, limit int) ([]hold.Hold, error) {
			return tables.ListHoldsOn(ctx, s.Pool, account, status, before, limit)
		}
	}
	return pageByID(wanted, fetch, func(h hold.Hold) (id.Hold, ledgermodel.Hold) { return h.ID, holdView(h, unmasked) })
}

func (s Services) explainHold(ctx context.Context, reader operator.Operator, wanted id.Hold) (view ExplainedHold, err error) {
	if view.Hold, err = s.getHold(ctx, reader.SeesUnmasked(), wanted); err != nil {
		return view, err
	}
	placer, err := s.getBackEnd(ctx, reader, view.ClientID)
	if err != nil {
		return view, err
	}
	items, err := timeline.OfObject(ctx, s.Pool, wanted)
	if err != nil {
		return view, err
	}
	view.PlacedBy = placer.Name
	view.Timeline, err = s.timelineView(ctx, items)
	return view, err
}

func holdView(h hold.Hold, unmasked bool) ledgermodel.Hold {
	if !unmasked {
		h.Description = hide(h.Description)
	}
	return ledgermodel.Hold{
		HoldID: h.ID, AccountID: h.Account, Status: ledgermodel.HoldStatus(h.Status), ClientID: h.Key.BackEnd,
		Amount: h.Amount, CapturedAmount: h.Captured, HeldAmount: h.Held(), Currency: h.Currency, Description: h.Description,
		PlacedAt: h.PlacedAt.UTC(), ExpiresAt: h.ExpiresAt.UTC(), EndedAt: cmp.Or(h.EndedAt, new(time.Time)).UTC(),
	}
}
