// Package delegation lets an owner share an account with another customer, and
// take that back. Both lock the owner and the delegate, so a change takes effect
// between two of the delegate's transfers, on every instance.
package delegation

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/netip"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

var (
	errNotOwner = problem.New(problem.Forbidden, "forbidden", "Only an account's owner can do this.")
	errTooRisky = problem.New(problem.Forbidden, risk.ErrBlocked.Code, "The bank does not allow these terms from this session.")
)

// Grant is the command that makes a customer a delegate, or changes their terms.
// It needs the owner's device: a delegate signs with a device of their own, so
// a stolen token could otherwise name an accomplice and pass every challenge.
type Grant struct {
	ID      id.Delegation // of the delegation, if it is a new one; any if zero
	Policy  *risk.Policy
	Caller  session.Caller
	Address netip.Addr
	Account id.Account
	Terms   customer.Terms
	Signed  func(text string) session.Signature
}

// Granted is the result of a Grant.
type Granted struct {
	Delegation customer.Delegation
	Created    bool
	ToSign     string // comes with risk.ErrStepUp
}

// Weight implements book.Weighted.
func (*Grant) Weight() int { return book.StageWeight }

// Need implements book.Command.
func (g *Grant) Need(needs *book.Needs) {
	payment.NeedSessionFacts(needs, g.Policy, g.Caller, g.Address)
	book.Customers.Need(needs, g.Terms.Delegate)
	book.Accounts.Need(needs, g.Account)
	book.DelegationsByAccount.Need(needs, g.Account)
}

// Decide implements book.Command.
func (g *Grant) Decide(b *book.Book) (Granted, error) {
	owner, err := g.Caller.Admit(b)
	if err != nil {
		return Granted{}, err
	}
	granted, err := g.grant(b, owner)
	act := g.Caller.Origin().Does("delegation.grant", audit.On(g.Account))
	if err != nil {
		b.Record(act.Declined(problem.CodeOf(err), g.Caller.Details()))
		return granted, err
	}
	b.Record(act.Allowed(detailsOf(g.Caller, granted.Delegation)))
	return granted, nil
}

func (g *Grant) grant(b *book.Book, owner customer.Customer) (Granted, error) {
	if err := CheckOwner(owner, g.Account); err != nil {
		return Granted{}, err
	}
	account := book.Accounts.Get(b, g.Account)
	delegate, known := book.Customers.Find(b, g.Terms.Delegate)
	delegation, exists := b.DelegationInForce(g.Account, g.Terms.Delegate)
	widens := !exists || g.Terms.DailyCap > delegation.DailyCap
	switch {
	case !known || delegate.Status() != customer.Active || delegate.ID == owner.ID:
		return Granted{}, problem.Field("customer_id", "must be another customer of this bank")
	case delegation.Terms == g.Terms:
		return Granted{Delegation: delegation}, nil
	case account.Status != ledger.Active:
		return Granted{}, ledger.ErrAccountInactive
	case !exists && len(b.DelegationsInForce(g.Account)) >= customer.MaxDelegates:
		return Granted{}, customer.ErrTooManyDelegations
	case widens && g.grade(b, owner, account).Above(risk.Challenge):
		return Granted{}, errTooRisky
	case !g.Policy.Profile(owner.RiskProfile).UnsignedDelegations && g.Signed(g.toSign(delegate)) != session.ValidSignature:
		return Granted{ToSign: g.toSign(delegate)}, risk.ErrStepUp
	}
	delegate, err := delegate.WithAccess(g.Account, g.Terms.Access)
	if err != nil {
		return Granted{}, err
	}
	if !exists {
		delegation = customer.Delegation{ID: cmp.Or(g.ID, id.New[id.Delegation]()), Account: g.Account, Usage: limit.Usage{}.At(b.Now), CreatedAt: b.Now}
	}
	delegation.Terms, delegation.Device = g.Terms, g.Caller.Device
	book.Delegations.Put(b, delegation)
	book.Customers.Put(b, delegate)
	return Granted{Delegation: delegation, Created: !exists}, nil
}

// grade returns the risk of a first transfer of the whole cap. The delegate's transfers are graded
// on the delegate's own device and session, so this is the only time that the owner's are looked at.
func (g *Grant) grade(b *book.Book, owner customer.Customer, account ledger.Account) risk.Grade {
	facts := payment.SessionFacts(b, g.Caller, g.Address, owner)
	facts.Request, facts.Payer, facts.NewRecipient = transfer.Request{Amount: g.Terms.DailyCap, Currency: account.Currency}, owner.ID, true
	return g.Policy.Assess(facts).Live.Grade
}

// toSign covers the delegate's version, which a grant raises, so that a signature
// cannot be used again to undo a revocation.
func (g *Grant) toSign(delegate customer.Customer) string {
	terms := fmt.Sprintf("delegation.%s.%s.%s.%d", g.Account, g.Terms.Delegate, g.Terms.Access, g.Terms.DailyCap)
	return fmt.Sprintf("%s.%x", terms, sha256.Sum256(fmt.Appendf(nil, "%s.%d", terms, delegate.Version)))
}

// CheckOwner accepts the owner of an account. Only a delegate is told that it exists.
func CheckOwner(c customer.Customer, account id.Account) error {
	switch {
	case c.Owns(account):
		return nil
	case c.Delegated[account] != "":
		return errNotOwner
	}
	return problem.Missing("account")
}

// detailsOf leaves the delegate out, as the trail names no customer. The delegation's row does.
func detailsOf(caller session.Caller, d customer.Delegation) map[string]any {
	return map[string]any{"session_id": caller.ID, "delegation_id": d.ID, "access": d.Access, "daily_cap": d.DailyCap}
}
