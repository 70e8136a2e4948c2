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
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var (
	errNotOwner = problem.New(problem.Forbidden, "forbidden", "Only an account's owner chooses its delegates.")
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

	Delegation customer.Delegation
	Created    bool
	ToSign     string // with risk.ErrStepUp
}

// Need implements book.Command.
func (g *Grant) Need(needs *book.Needs) {
	payment.NeedSessionFacts(needs, g.Policy, g.Caller, g.Address)
	needs.Customers = append(needs.Customers, g.Terms.Delegate)
	needs.Accounts = append(needs.Accounts, g.Account)
	needs.Delegations = append(needs.Delegations, g.Account)
}

// Decide implements book.Command.
func (g *Grant) Decide(b *book.Book) error {
	owner, err := g.Caller.Admit(b)
	if err != nil {
		return err
	}
	err = g.grant(b, owner)
	act := g.Caller.Origin().Does("delegation.grant", audit.On(g.Account))
	if err != nil {
		b.Record(act.Declined(problem.CodeOf(err), g.Caller.Details()))
		return err
	}
	b.Record(act.Allowed(detailsOf(g.Caller, g.Delegation)))
	return nil
}

func (g *Grant) grant(b *book.Book, owner customer.Customer) error {
	if err := CheckOwner(owner, g.Account); err != nil {
		return err
	}
	account, _ := b.Accounts.Get(g.Account)
	delegate, known := b.Customers.Get(g.Terms.Delegate)
	delegates := b.DelegatesOf(g.Account)
	delegation, exists := delegates[g.Terms.Delegate]
	g.Delegation, g.Created, g.ToSign = delegation, !exists, g.toSign(delegate)
	widens := !exists || g.Terms.DailyCap > delegation.DailyCap
	switch {
	case !known || delegate.ID == owner.ID:
		return problem.Field("customer_id", "must be another customer of this bank")
	case delegation.Terms == g.Terms:
		return nil
	case account.Status != ledger.Active:
		return ledger.ErrAccountInactive
	case !exists && len(delegates) >= customer.MaxDelegates:
		return customer.ErrTooManyDelegations
	case widens && g.grade(b, owner, account).Above(risk.Challenge):
		return errTooRisky
	case !g.Policy.Profile(owner.RiskProfile).UnsignedDelegations && g.Signed(g.ToSign) != session.Genuine:
		return risk.ErrStepUp
	}
	delegate, err := delegate.WithAccess(g.Account, g.Terms.Access)
	if err != nil {
		return err
	}
	if !exists {
		g.Delegation = customer.Delegation{ID: cmp.Or(g.ID, id.New[id.Delegation]()), Account: g.Account, Usage: limit.Usage{}.At(b.Now), CreatedAt: b.Now}
	}
	g.Delegation.Terms, g.Delegation.Device = g.Terms, g.Caller.Device
	b.Delegations.Put(g.Delegation)
	b.Customers.Put(delegate)
	return nil
}

// grade is that of a first transfer of the whole cap. The delegate's transfers
// are graded on their own device and session, so this is the owner's only turn.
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
