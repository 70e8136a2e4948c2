package standingorder

import (
	"fmt"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

var (
	errEnded = problem.New(problem.Conflict, "order_ended", "The standing order has been cancelled, or has made its last payment.")
	// ErrNotNext refuses to skip an occurrence that an order is not waiting for.
	ErrNotNext = problem.New(problem.Conflict, "not_skippable", "Only the next payment of an active standing order can be skipped.")
)

// Change is who changes which order. Each of the commands below has one.
type Change struct {
	Act    audit.Act
	Caller *session.Caller // nil for an operator
	About  standing.Order  // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (c Change) Need(needs *book.Needs) {
	book.Customers.Need(needs, c.About.Customer())
	book.StandingOrders.Need(needs, c.About.ID)
	if c.Caller != nil {
		c.Caller.Need(needs)
	}
}

// apply admits the caller, saves the order that change returns, and records that or its refusal.
func (c Change) apply(b *book.Book, change func(standing.Order, standing.Reason) (standing.Order, error)) (standing.Order, error) {
	by, details := standing.ByOperator, map[string]id.Session(nil)
	if c.Caller != nil {
		if _, err := c.Caller.Admit(b); err != nil {
			return standing.Order{}, err
		}
		by, details = standing.ByCustomer, c.Caller.Details()
	}
	o, err := change(book.StandingOrders.Get(b, c.About.ID), by)
	if err != nil {
		if c.Caller != nil { // an operator's refusal is recorded by the use case
			b.Record(c.Act.Declined(problem.CodeOf(err), details))
		}
		return o, err
	}
	b.Record(c.Act.Allowed(details))
	return b.SaveStandingOrder(o), nil
}

// Pause is the command after which an order pays nothing until it is resumed. It is safe to repeat.
type Pause struct{ Change }

// Decide implements book.Command.
func (c Pause) Decide(b *book.Book) (standing.Order, error) {
	return c.apply(b, func(o standing.Order, by standing.Reason) (standing.Order, error) {
		switch {
		case o.Ended():
			return o, errEnded
		case o.Status == standing.Paused && by == standing.ByCustomer:
			return o, nil // it keeps a reason that calls for a new signature
		}
		return o.Pause(by), nil
	})
}

// Cancel is the command that ends an order. A transfer that it has started goes on. It is safe to repeat.
type Cancel struct{ Change }

// Decide implements book.Command.
func (c Cancel) Decide(b *book.Book) (standing.Order, error) {
	return c.apply(b, func(o standing.Order, by standing.Reason) (standing.Order, error) {
		if o.Status == standing.Finished {
			return o, errEnded
		}
		return o.Cancel(by), nil
	})
}

// Skip is the command that leaves one occurrence unpaid.
type Skip struct {
	Change
	DueAt time.Time
}

// Decide implements book.Command.
func (c Skip) Decide(b *book.Book) (standing.Order, error) {
	return c.apply(b, func(o standing.Order, _ standing.Reason) (standing.Order, error) {
		if o.Status != standing.Active || !o.DueAt.Equal(c.DueAt) {
			return o, ErrNotNext
		}
		return o.Ran(id.Transfer{}).MovedOn(o.Due().Next), nil
	})
}

// Resume is the command by which a customer has a paused order pay again. Unless they paused it
// themselves, it is authorised as a new order is, and from then on belongs to this session's device.
type Resume struct {
	Asker
	About standing.Order // as read earlier
}

// ToSign returns the text that the caller's device signs to pass a challenge. It covers
// the order's version, so that a signature cannot be used again to undo a later pause.
func (c *Resume) ToSign() string {
	return c.About.ToSign(payment.KeyOf(c.Caller.Customer, fmt.Sprintf("%s\t%d", c.About.ID, c.About.Version)))
}

func (c *Resume) change() Change {
	return Change{Act: c.Caller.Origin().Does("standing_order.resume", audit.On(c.About.ID)), Caller: &c.Caller, About: c.About}
}

// Need implements book.Command.
func (c *Resume) Need(needs *book.Needs) {
	c.change().Need(needs)
	c.need(needs, c.About)
}

// Decide implements book.Command.
func (c *Resume) Decide(b *book.Book) (standing.Order, error) {
	return c.change().apply(b, func(o standing.Order, _ standing.Reason) (standing.Order, error) {
		switch {
		case o.Ended():
			return o, errEnded
		case o.Status == standing.Active:
			return o, nil
		case o.Reason == standing.ByCustomer:
			return o.Resume(o.Device, b.Now), nil
		case o.Version != c.About.Version:
			return o, problem.ErrUnavailable // it has changed since the signature was checked
		}
		if _, err := c.authorise(b, book.Customers.Get(b, o.Customer()), o); err != nil {
			return o, err
		}
		return o.Resume(c.Caller.Device, b.Now), nil
	})
}
