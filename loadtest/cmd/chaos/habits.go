package main

import (
	"context"
	"fmt"
	"time"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/wait"
)

// usualBank is the one whose mode the faults change.
const usualBank = "088"

// brokenBanks are so until the faults are over: 002 refuses, 003 hangs, and 004 is reached by its alternate route.
var brokenBanks = []string{"002", "003", "004"}

// payMerchant then reads its own write, as an app's home screen does.
func (a *actor) payMerchant(ctx context.Context) {
	from, reader := pick(a, a.rich), a.dice.IntN(instances)
	if told := a.notePayment(a.send(ctx, from.pays(a.amount(1000), a.merchant), a.home)).Result(); told != nil {
		briefly, cancel := context.WithTimeout(ctx, time.Second) // a paused reader must not stop the payments
		defer cancel()
		a.read(briefly, from, from, told.SourceVersion, reader)
	}
}

func (a *actor) payQuietAccount(ctx context.Context) {
	a.notePayment(a.send(ctx, a.merchant.pays(a.amount(1000), pick(a, a.quiet)), a.dice.IntN(instances)))
}

// raceForFunds asks for more than a poor customer is likely to have, in pieces that they could afford.
func (a *actor) raceForFunds(ctx context.Context) {
	from := pick(a, a.poor)
	var orders []order
	for _, to := range a.poor {
		if to != from {
			orders = append(orders, from.pays(a.amount(poorFunds), to))
		}
	}
	a.race(ctx, orders)
}

// raceForLimit includes a payment that the network rejects, which gives its usage back.
func (a *actor) raceForLimit(ctx context.Context) {
	from, amount := pick(a, a.tight), func() int64 { return a.amount(tightPerTransfer * 6 / 5) }
	a.race(ctx, []order{from.pays(amount(), a.merchant), from.pays(amount(), a.merchant), from.pays(amount(), a.merchant), from.paysOut(amount(), usualBank, "0001")})
}

// tapTwice sends one key to both instances at once, twice to each.
func (a *actor) tapTwice(ctx context.Context) {
	from, amount := pick(a, a.rich), a.amount(1000)
	o := from.pays(amount, a.merchant)
	if a.dice.IntN(4) == 0 {
		o = from.paysOut(amount, usualBank, "0000")
	}
	a.notePayment(a.send(ctx, o, 0, 1, 0, 1))
}

// payOtherBank takes 202 for an answer, and never comes back.
func (a *actor) payOtherBank(ctx context.Context) {
	from, bank := pick(a, a.rich), usualBank
	if a.dice.IntN(8) == 0 {
		from = pick(a, a.poor)
	}
	if a.dice.IntN(4) == 0 {
		bank = pick(a, brokenBanks)
	}
	a.notePayment(a.send(ctx, from.paysOut(a.amount(1000), bank, pick(a, promise.Endings)), a.home))
}

// holdAndPerhapsCancel often cancels just as the transfer falls due.
func (a *actor) holdAndPerhapsCancel(ctx context.Context) {
	from, amount := pick(a, a.rich), a.amount(1000)
	o := from.pays(amount, pick(a, a.quiet))
	if a.dice.IntN(3) == 0 {
		o = from.paysOut(amount, usualBank, pick(a, promise.Endings))
	}
	delay := between(a.dice, time.Second, 2*time.Second)
	o.ExecuteAt = time.Now().Add(delay)
	cancels, lead := a.dice.IntN(3) > 0, pick(a, []time.Duration{delay, 10 * time.Millisecond, 0})

	p := a.send(ctx, o, a.home)
	if told := p.Result(); told != nil && cancels && wait.For(ctx, time.Until(o.ExecuteAt)-lead) {
		p.Cancels = a.cancel(ctx, from, told.ID, a.home)
	}
	a.notePayment(p)
}

// takeCredit has another bank pay a customer. Now and then it sends a credit twice, or
// uses its reference again for one that settles on another day.
func (a *actor) takeCredit(ctx context.Context) {
	to, amount, reference := pick(a, pick(a, [][]*customer{a.poor, a.quiet})), a.amount(500), fmt.Sprintf("credit-%x", a.dice.Uint64())
	today := time.Now()
	for day := range 1 + a.dice.IntN(2) {
		date := today.AddDate(0, 0, day).Format(time.DateOnly)
		credit := promise.Credit{Reference: reference + " on " + date, To: to.AccountID, Amount: amount}
		for range 1 + a.dice.IntN(2) {
			_ = eventually(ctx, retryPause, func() error { // the checker finds one that never got through
				result, err := a.bank.SendCredit(ctx, sandboxclient.NetworkCredit{AccountNumber: to.AccountNumber, Amount: amount, Reference: reference, SettlementDate: date})
				credit.Accepted = credit.Accepted || result.Status == "ACSC"
				return err
			})
		}
		a.history.note(func(h *promise.History) { h.Credits = append(h.Credits, credit) })
	}
}

// readBalance now and then asks for someone else's.
func (a *actor) readBalance(ctx context.Context) {
	of := pick(a, pick(a, [][]*customer{{a.merchant}, a.rich, a.everyone}))
	as := of
	if a.dice.IntN(50) == 0 {
		as = pick(a, a.everyone)
	}
	a.read(ctx, as, of, 0, a.home)
}

// awaitTakings asks for the merchant's next version. That mostly goes to the ledger, so
// what is written back to Redis races the events of a hot account.
func (a *actor) awaitTakings(ctx context.Context) {
	if last := a.read(ctx, a.merchant, a.merchant, 0, a.home).Served; last != nil {
		a.read(ctx, a.merchant, a.merchant, last.Version+1, a.home)
	}
}

// tryDoomedToken reads and pays, before the revocation and after it.
func (a *actor) tryDoomedToken(ctx context.Context) {
	doomed := pick(a, a.doomed)
	a.read(ctx, doomed, doomed, 0, a.home)

	// A payment that was made, and whose retry was refused, would rightly have both a transfer and a 401.
	var revoked bool
	a.history.note(func(h *promise.History) { revoked = h.Revocations[doomed.AccountID].Final() })
	if revoked {
		a.notePayment(a.send(ctx, doomed.pays(1, a.merchant), a.home))
	}
}

// revoke ends a customer's access. Some revoke their phone from a second one. Of the rest, the even ones
// sign out, and an operator revokes the odd ones' devices, or reports them stolen.
func (c *clients) revoke(ctx context.Context, doomed *customer, number int) {
	if number%2 == 1 || revokesOwnDevice(number) {
		c.leaveWaiting(ctx, doomed)
	}
	replies := insist(ctx, number/2, func(instance int) (r promise.Reply) {
		switch {
		case revokesOwnDevice(number):
			r.Call, _ = timed(func() (*writeclient.RevokeDeviceReply, error) { return c.revokeFirstPhone(ctx, doomed, instance) })
		case number%2 == 0:
			r.Call, _ = timed(func() (*writeclient.DeleteSessionReply, error) {
				return c.writeAPI(doomed, instance).DeleteSessionWithResponse(ctx)
			})
		case number%4 == 1:
			r.Call, _ = timed(func() (*opsclient.ReportStolenPhoneReply, error) {
				return c.bank.opsAPI().ReportStolenPhoneWithResponse(ctx, doomed.CustomerID, opsclient.StolenPhone{})
			})
		default:
			r.Call, _ = timed(func() (*opsclient.RevokeDeviceReply, error) {
				return c.bank.opsAPI().RevokeDeviceWithResponse(ctx, doomed.CustomerID, doomed.DeviceID)
			})
		}
		return r
	})
	revocation := replies[len(replies)-1].Call
	revocation.Asked = replies[0].Asked
	c.history.note(func(h *promise.History) { h.Revocations[doomed.AccountID] = revocation })
}

func (c *clients) payWithoutCopies(ctx context.Context, instance int) {
	p := c.notePayment(c.send(ctx, c.rich[0].pays(1, c.merchant), instance))
	c.history.note(func(h *promise.History) { h.WithoutCopies = append(h.WithoutCopies, p) })
}
