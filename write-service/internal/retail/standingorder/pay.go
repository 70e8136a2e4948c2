package standingorder

import (
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// postponement is how long an order that the operating mode keeps back waits before it is looked at again.
const postponement = 30 * time.Second

var shortOfMoney = transfer.Reason(ledger.ErrInsufficientFunds.Code)

// Outcome is what became of an order that was due.
type Outcome string

// The outcomes.
const (
	started Outcome = "started" // its transfer is posted, or on its way to another bank
	short   Outcome = "short"   // it will be tried again that day
	failed  Outcome = "failed"
	missed  Outcome = "missed"
	waiting Outcome = "waiting" // nothing has happened
)

// PayDue is the command that starts the transfers of some orders that are due. A transfer commits together with
// its order's move to the next occurrence, so however many processes run it, and wherever one dies, each is paid once.
type PayDue struct {
	payment.Rules
	About []standing.Order // as read earlier; each is passed over if it has changed since
}

// Weight implements book.Weighted.
func (c *PayDue) Weight() int { return len(c.About) }

// Need implements book.Command.
func (c *PayDue) Need(needs *book.Needs) {
	for _, o := range c.About {
		book.StandingOrders.Need(needs, o.ID)
		book.Devices.Need(needs, o.Device)
		nextInstruction(o).Need(needs)
	}
}

func nextInstruction(o standing.Order) payment.Instruction {
	instruction := instructionOf(o)
	instruction.Key = o.NextKey()
	return instruction
}

// Decide implements book.Command.
func (c *PayDue) Decide(b *book.Book) (map[Outcome]int, error) {
	outcomes := map[Outcome]int{}
	for _, about := range c.About {
		o, _ := book.StandingOrders.Find(b, about.ID) // a restore may have lost it
		if o.Version != about.Version || !o.IsDue(b.Now) {
			continue
		}
		result, err := c.takeUp(b, o)
		if err != nil { // as a refusal, it could commit half of what was done about the order
			return nil, fmt.Errorf("%s cannot be paid: %s", o.ID, err.Error())
		}
		outcomes[result]++
	}
	return outcomes, nil
}

func (c *PayDue) takeUp(b *book.Book, o standing.Order) (Outcome, error) {
	instruction, due, source := nextInstruction(o), o.Due(), book.Accounts.Get(b, o.Source)
	retryAt, mayRetry := due.RetryAt(b.Now, c.Policy.RetryShortOrdersEvery)
	switch {
	case c.Blocks(b, o.Device):
		onboarding.PauseOrderOfRevoked(b, o)
		return waiting, nil
	case !payment.ModeAllowsPaying(b, o.Rail, o.Destination):
		return putOff(b, o, b.Now.Add(postponement)), nil
	case o.Doubtful():
		instruction.FailsAs = transfer.NotProcessed
	case due.Stale(b.Now):
		instruction.FailsAs = transfer.Missed
	case o.Short && mayRetry && source.Available() < o.Amount+c.Quote(b, instruction).Fee:
		return putOff(b, o, retryAt), nil // the customer has been told once, and is told again only of the end
	}
	result, err := c.Start(b, instruction.ThroughAgenda(b.Now), payment.Authority{Origin: audit.ByCustomer(o.Customer(), o.ID.String()), Device: o.Device})
	if err != nil {
		return "", err
	}
	t := result.Transfer
	if o = o.Ran(t.ID); t.Reason() == shortOfMoney && !o.Short && mayRetry {
		t.Steps = slices.Clone(t.Steps)
		t.Steps[len(t.Steps)-1].WillRetry = true
		book.Transfers.Put(b, t)
		o.Short = true
		putOff(b, o, retryAt)
		return short, nil
	}
	if o = o.MovedOn(due.Next); !o.Ended() && paysClosedAccount(b, o) {
		o = o.Cancel(standing.AccountClosed)
		b.Record(audit.BySystem("standing orders").Does("standing_order.cancel", audit.On(o.ID)).Allowed(map[string]standing.Reason{"reason": o.Reason}))
	}
	b.SaveStandingOrder(o)
	return outcomeOf(t), nil
}

func putOff(b *book.Book, o standing.Order, until time.Time) Outcome {
	o.NextRunAt = &until
	b.SaveStandingOrder(o)
	return waiting
}

// paysClosedAccount reports whether one of an order's accounts has closed, so that it could only ever fail again.
func paysClosedAccount(b *book.Book, o standing.Order) bool {
	var payee ledger.Account
	if o.Rail == transfer.Internal {
		payee, _ = book.AccountsByNumber.Find(b, o.Destination.AccountNumber)
	}
	return payee.Status == ledger.Closed || book.Accounts.Get(b, o.Source).Status == ledger.Closed
}

func outcomeOf(t transfer.Transfer) Outcome {
	switch {
	case t.Status() != transfer.Failed:
		return started
	case t.Reason() == transfer.Missed:
		return missed
	}
	return failed
}
