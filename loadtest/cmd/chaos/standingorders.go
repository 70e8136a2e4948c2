package main

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/wait"
)

// Many faults outlast the time between two payments, so that some are missed.
const orderEvery, orderCount = 2 * time.Second, 4

// keepStandingOrder places an order, and may pause, skip or cancel it just as a payment falls due.
func (a *actor) keepStandingOrder(ctx context.Context) {
	terms, mayRunDry := a.chooseOrder()
	o := promise.StandingOrder{Key: terms.Key, StartsAt: time.Now().Add(time.Second).Truncate(time.Microsecond), Every: orderEvery, Count: orderCount}
	change, occurrence, lead := a.dice.IntN(5), a.dice.IntN(orderCount-1), pick(a, []time.Duration{500 * time.Millisecond, 0, -50 * time.Millisecond})
	type api = *writeclient.ClientWithResponses
	insistOn := func(do func(api) (drive.Reply, error)) (calls promise.Calls) {
		insist(ctx, a.home, func(instance int) promise.Reply {
			call, _ := timed(func() (drive.Reply, error) { return do(a.writeAPI(terms.from, instance)) })
			calls = append(calls, call)
			return promise.Reply{Call: call}
		})
		return calls
	}
	cancel := func(bank api) (drive.Reply, error) { return bank.CancelStandingOrderWithResponse(ctx, o.ID) }

	o.Sends = insistOn(func(bank api) (drive.Reply, error) {
		reply, err := bank.CreateStandingOrderWithResponse(ctx, &writeclient.CreateStandingOrderParams{IdempotencyKey: o.Text}, writeclient.StandingOrderRequest{
			SourceAccountID: o.From, Destination: terms.to, Amount: terms.Amount, Currency: "KRW", MaxFee: terms.MaxFee,
			StartsAt: o.StartsAt, Rrule: fmt.Sprintf("FREQ=SECONDLY;INTERVAL=%d;COUNT=%d", o.Every/time.Second, o.Count),
		})
		if err == nil && reply.JSON201 != nil {
			o.ID = reply.JSON201.StandingOrderID
		}
		return reply, err
	})
	switch {
	case o.ID == "" || change > 2 || !wait.For(ctx, time.Until(o.DueAt(occurrence))-lead):
	case change == 0:
		o.Pauses = insistOn(func(bank api) (drive.Reply, error) { return bank.PauseStandingOrderWithResponse(ctx, o.ID) })
		wait.For(ctx, orderEvery)
		o.Resumes = insistOn(func(bank api) (drive.Reply, error) { return bank.ResumeStandingOrderWithResponse(ctx, o.ID, nil) })
	case change == 1:
		o.Skipped = o.DueAt(occurrence)
		o.Skips = insistOn(func(bank api) (drive.Reply, error) {
			return bank.SkipStandingOrderWithResponse(ctx, o.ID, writeclient.Skip{DueAt: &o.Skipped})
		})
	default:
		o.Cancels = insistOn(cancel)
	}
	// If its last payment is short of money, it would be tried until midnight.
	if o.ID != "" && mayRunDry && o.Cancels == nil && wait.For(ctx, time.Until(o.DueAt(o.Count-1))) {
		o.Cancels = insistOn(cancel)
	}
	a.noteOrder(o, terms.Payment)
}

func (a *actor) chooseOrder() (terms order, mayRunDry bool) {
	switch rich := pick(a, a.rich); a.dice.IntN(6) {
	case 0:
		s := pick(a, a.savers)
		return s.main.pays(a.amount(poorFunds), s.pot), true
	case 1:
		from := a.dice.IntN(len(a.poor))
		return a.poor[from].pays(a.amount(poorFunds), a.poor[(from+1)%len(a.poor)]), true
	case 2, 3:
		return rich.paysOut(a.amount(1000), usualBank, pick(a, []string{"0000", "0001", "0002", "0003", "0006"})), false
	default:
		return rich.pays(a.amount(1200), a.merchant), false
	}
}

// noteOrder also notes each try that the order could make, which is then held to all that a payment is.
func (c *clients) noteOrder(o promise.StandingOrder, each promise.Payment) {
	c.history.note(func(h *promise.History) {
		h.Orders = append(h.Orders, o)
		for i := 0; o.ID != "" && i < o.Count; i++ {
			for _, key := range o.KeysAt(i) {
				each.Key, each.DueAt = key, o.DueAt(i)
				h.Payments = append(h.Payments, each)
			}
		}
	})
}

func readOrders(ctx context.Context, db postgres.Querier) ([]promise.StoredOrder, error) {
	return postgres.All(ctx, db, func(row pgx.CollectableRow) (o promise.StoredOrder, err error) {
		var order id.StandingOrder
		var source id.Account
		err = row.Scan(&order, &source, &o.Text, &o.Status)
		o.ID, o.From = order.String(), source.String()
		return o, err
	}, `SELECT id, source_account_id, idempotency_key, status FROM standing_orders`)
}
