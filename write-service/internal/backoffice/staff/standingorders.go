package staff

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/timeline"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/standingorder"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// StandingOrderFilter chooses one customer's orders, in any status or in one. The zero filter matches all.
type StandingOrderFilter struct {
	CustomerID string
	Status     Status
}

func (s Services) pauseStandingOrder(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.StandingOrder, error) {
	found, err := tables.FindStandingOrder(ctx, s.Pool, id.StandingOrder(act.Object.ID))
	if err != nil {
		return opsmodel.StandingOrder{}, err
	}
	return s.changeStandingOrder(ctx, found, standingorder.Pause{Change: standingorder.Change{Act: act, About: found}})
}

func (s Services) cancelStandingOrder(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.StandingOrder, error) {
	found, err := tables.FindStandingOrder(ctx, s.Pool, id.StandingOrder(act.Object.ID))
	if err != nil {
		return opsmodel.StandingOrder{}, err
	}
	return s.changeStandingOrder(ctx, found, standingorder.Cancel{Change: standingorder.Change{Act: act, About: found}})
}

// changeStandingOrder reads the payee's name first, so that nothing can fail once the change has committed.
func (s Services) changeStandingOrder(ctx context.Context, about standing.Order, change book.Command[standing.Order]) (opsmodel.StandingOrder, error) {
	names, err := s.namePayees(ctx, true, about)
	if err != nil {
		return opsmodel.StandingOrder{}, err
	}
	changed, err := groupcommit.Do(ctx, s.Committer, change)
	return names.standingOrderView(changed), err
}

func (s Services) getStandingOrder(ctx context.Context, reader operator.Operator, wanted id.StandingOrder) (opsmodel.StandingOrder, error) {
	found, err := tables.FindStandingOrder(ctx, s.Pool, wanted)
	if err != nil {
		return opsmodel.StandingOrder{}, err
	}
	names, err := s.namePayees(ctx, reader.SeesUnmasked(), found)
	return names.standingOrderView(found), err
}

func (s Services) listStandingOrders(
	ctx context.Context, reader operator.Operator, wanted Selection[StandingOrderFilter, id.StandingOrder],
) (page Page[opsmodel.StandingOrder, id.StandingOrder], err error) {
	status, err := parseStatus(wanted.Filter.Status, standing.Statuses)
	if err != nil {
		return page, err
	}
	customer, err := id.Parse[id.Customer](wanted.Filter.CustomerID)
	switch given := wanted.Filter.CustomerID != ""; {
	case given && err != nil:
		return page, problem.Field("customer_id", err.Error())
	case !given && status != "": // no index has the whole bank's orders by status
		return page, problem.Field("status", "needs customer_id")
	}
	var names partyNames
	return pageByID(wanted,
		func(before id.StandingOrder, limit int) (orders []standing.Order, err error) {
			if wanted.Filter.CustomerID == "" {
				orders, err = tables.ListStandingOrders(ctx, s.Pool, before, limit)
			} else {
				orders, err = tables.ListStandingOrdersOf(ctx, s.Pool, customer, status, before, limit)
			}
			if err == nil {
				names, err = s.namePayees(ctx, reader.SeesUnmasked(), orders...)
			}
			return orders, err
		},
		func(o standing.Order) (id.StandingOrder, opsmodel.StandingOrder) {
			return o.ID, names.standingOrderView(o)
		})
}

func (s Services) listStandingOrderRuns(
	ctx context.Context, _ operator.Operator, wanted Selection[id.StandingOrder, time.Time],
) (page Page[opsmodel.StandingOrderRun, time.Time], err error) {
	found, err := tables.FindStandingOrder(ctx, s.Pool, wanted.Filter)
	if err != nil {
		return page, err
	}
	results, next, err := standingorder.Results(ctx, s.Pool, found, wanted.After, wanted.Limit)
	page.Next, page.Items = next, viewsOf(results, func(r standingorder.Result) opsmodel.StandingOrderRun {
		run := opsmodel.StandingOrderRun{DueAt: r.DueAt, Status: r.Status(), Reason: string(r.Failure()), RetryAt: utc(r.RetryAt)}
		if r.Transfer != nil {
			run.TransferID = r.Transfer.ID
		}
		return run
	})
	return page, err
}

func (s Services) getStandingOrderTimeline(ctx context.Context, _ operator.Operator, wanted id.StandingOrder) ([]opsmodel.TimelineItem, error) {
	if _, err := tables.FindStandingOrder(ctx, s.Pool, wanted); err != nil {
		return nil, err
	}
	items, err := timeline.OfObject(ctx, s.Pool, wanted)
	if err != nil {
		return nil, err
	}
	return s.timelineView(ctx, items)
}

// paymentOf returns as much of an order's transfers as it takes to name their parties.
func paymentOf(o standing.Order) transfer.Transfer {
	return transfer.Transfer{Request: o.Request, Rail: o.Rail}
}

func (s Services) namePayees(ctx context.Context, unmasked bool, orders ...standing.Order) (partyNames, error) {
	holders, err := timeline.Holders(ctx, s.Pool, nil, viewsOf(orders, paymentOf)...)
	return partyNames{s, holders, unmasked}, err
}

func (n partyNames) standingOrderView(o standing.Order) opsmodel.StandingOrder {
	if !n.unmasked {
		o.Memo = hide(o.Memo)
	}
	view := opsmodel.StandingOrder{
		StandingOrderID: o.ID, CustomerID: o.Customer(), DeviceID: o.Device, SourceAccountID: o.Source,
		To: n.party(o.Destination, id.Account{}, n.recipientOf(paymentOf(o))), Amount: o.Amount, Currency: o.Currency, MaxFee: o.MaxFee, Memo: o.Memo,
		Status: string(o.Status), Reason: string(o.Reason), StartsAt: o.StartsAt.UTC(), Rrule: o.Rule, CreatedAt: o.CreatedAt.UTC(),
	}
	if o.Status == standing.Active {
		view.DueAt = utc(o.DueAt)
	}
	if o.Short {
		view.RetryAt = utc(o.NextRunAt)
	}
	return view
}
