package standingorder

import (
	"bytes"
	"fmt"
	"net/netip"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/fee"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/delegation"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

const (
	createAction  = "standing_order.create"
	furthestStart = 366 * 24 * time.Hour
)

var (
	// ErrBadStart refuses an order whose start has passed, or is too far off.
	ErrBadStart = problem.Field("starts_at", "must be in the future, by 366 days at most")

	errTooRisky = problem.New(problem.Forbidden, risk.ErrBlocked.Code, "The bank does not allow this standing order from this session.")
	errTooMany  = problem.New(problem.Conflict, "too_many_standing_orders", fmt.Sprintf("A customer has at most %d standing orders that are active or paused.", standing.MaxLive))
)

// Asker is a session that wants payments made later.
type Asker struct {
	payment.Rules
	Caller    session.Caller
	Address   netip.Addr
	Signature session.Signature
}

func (a Asker) need(needs *book.Needs, o standing.Order) {
	payment.NeedSessionFacts(needs, a.Policy, a.Caller, a.Address)
	instructionOf(o).Need(needs)
}

// authorise grades an order as its first payment. Nobody is there to review the later ones, so an order that would
// be reviewed is refused. One that repeats is graded as if to a new recipient, since it can pay without end.
func (a Asker) authorise(b *book.Book, owner customer.Customer, o standing.Order) (risk.Assessment, error) {
	facts := instructionOf(o).AddTo(b, payment.SessionFacts(b, a.Caller, a.Address, owner))
	facts.NewRecipient = facts.NewRecipient || o.Recurs()
	switch assessment := a.Policy.Assess(facts); {
	case assessment.Live.Grade.Above(risk.Challenge):
		return assessment, errTooRisky
	case assessment.NeedsSignature && a.Signature != session.ValidSignature:
		return assessment, risk.ErrStepUp
	default:
		return assessment, nil
	}
}

// instructionOf returns an order's payment, under no key.
func instructionOf(o standing.Order) payment.Instruction {
	return payment.Instruction{Key: payment.KeyOf(o.Customer(), ""), Request: o.Request, Rail: o.Rail, StandingOrder: o.ID}
}

// Create is the command that stores an order. An error means that nothing was stored, and the key is still free.
type Create struct {
	Asker
	Key   string
	Terms standing.Terms
	Rail  transfer.Rail
}

// Created is an order as Create has left it.
type Created struct {
	standing.Order
	Replayed bool // its key had been used before, and nothing was done
}

func (c *Create) draft() standing.Order {
	o := standing.Order{Key: payment.KeyOf(c.Caller.Customer, c.Key), Terms: c.Terms, Rail: c.Rail, Device: c.Caller.Device}
	o.Memo = typed.Normal(o.Memo)
	o.Hash = o.Terms.Hash()
	return o
}

// ToSign returns the text that the caller's device signs to pass a challenge.
func (c *Create) ToSign() string { return c.draft().ToSign(c.draft().Key) }

// Need implements book.Command.
func (c *Create) Need(needs *book.Needs) {
	o := c.draft()
	c.need(needs, o)
	book.StandingOrdersByKey.Need(needs, o.Key)
	book.StandingOrdersByCustomer.Need(needs, c.Caller.Customer)
}

// Decide implements book.Command.
func (c *Create) Decide(b *book.Book) (Created, error) {
	refuse := func(why error, rules []string) (Created, error) {
		return Created{}, payment.RefuseRequest(b, c.Caller, createAction, c.Signature, why, rules)
	}
	owner, err := c.Caller.Admit(b)
	if err != nil {
		return refuse(err, nil)
	}
	o := c.draft()
	if earlier, found := book.StandingOrdersByKey.Find(b, o.Key); found {
		if !bytes.Equal(earlier.Hash, o.Hash) {
			return refuse(transfer.ErrKeyReused, nil)
		}
		return Created{Order: earlier, Replayed: true}, nil
	}
	if err := c.checkTerms(b, owner, o); err != nil { // before the customer is asked to sign anything
		return refuse(err, nil)
	}
	assessment, err := c.authorise(b, owner, o)
	if err != nil {
		return refuse(err, assessment.Live.Rules)
	}
	// It counts even if it is declined now, or this would be a free way to try account numbers.
	payment.KeepRiskCounters(b, owner, assessment)
	if err := c.CheckParties(b, instructionOf(o)); err != nil {
		return refuse(err, nil)
	}
	if o.Rail == transfer.Internal {
		payment.MarkAsExpecting(b, o.Destination.AccountNumber)
	}
	first, _ := o.First() // a schedule has one
	o.ID, o.CreatedAt = id.New[id.StandingOrder](), b.Now
	b.Record(c.Caller.Origin().Does(createAction, audit.On(o.ID)).Allowed(evidence{
		Session: c.Caller.ID, Signature: c.Signature, Amount: o.Amount, Digest: o.MoneyDigest(), Finding: assessment.Live, Shadow: assessment.Shadow,
	}))
	return Created{Order: b.SaveStandingOrder(o.MovedOn(&first))}, nil
}

func (c *Create) checkTerms(b *book.Book, owner customer.Customer, o standing.Order) error {
	switch err := delegation.CheckOwner(owner, o.Source); {
	case err != nil:
		return err
	case !o.StartsAt.After(b.Now) || o.StartsAt.Sub(b.Now) > furthestStart:
		return ErrBadStart
	case o.Frequent() && !c.Policy.Profile(owner.RiskProfile).FrequentOrders:
		return problem.Field("rrule", "must not fall due more than once a day")
	case len(b.LiveStandingOrders(owner.ID)) >= standing.MaxLive:
		return errTooMany
	case c.Quote(b, instructionOf(o)).Fee > o.MaxFee:
		return fee.ErrExceedsMax
	}
	return nil
}

// evidence is what an order was judged on, for its audit record. It puts the digest of its terms under the seal.
type evidence struct {
	Session   id.Session        `json:"session_id"`
	Signature session.Signature `json:"signature,omitzero"`
	Amount    money.Amount      `json:"amount"`
	Digest    string            `json:"terms_sha256"`
	risk.Finding
	Shadow risk.Finding `json:"shadow,omitzero"`
}
