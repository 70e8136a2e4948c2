package delegation

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

// Revoke is the command by which an owner ends a delegation, or a delegate gives one up.
type Revoke struct {
	Caller session.Caller
	Owner  id.Customer
	About  customer.Delegation // as read earlier; only what never changes is used
}

// Need implements book.Command.
func (r Revoke) Need(needs *book.Needs) {
	r.Caller.Need(needs)
	book.Customers.Need(needs, r.Owner, r.About.Delegate)
	book.Delegations.Need(needs, r.About.ID)
}

// Decide implements book.Command.
func (r Revoke) Decide(b *book.Book) (customer.Delegation, error) {
	if _, err := r.Caller.Admit(b); err != nil {
		return customer.Delegation{}, err
	}
	if r.Caller.Customer != r.Owner && r.Caller.Customer != r.About.Delegate {
		return customer.Delegation{}, problem.Missing("delegation")
	}
	ended, wasInForce := End(b, r.About.ID)
	if wasInForce {
		b.Record(r.Caller.Origin().Does("delegation.revoke", audit.On(ended.Account)).Allowed(detailsOf(r.Caller, ended)))
	}
	return ended, nil
}

// End ends a delegation. The command has to have declared it, its delegate and its account's owner.
func End(b *book.Book, which id.Delegation) (_ customer.Delegation, wasInForce bool) {
	delegation := book.Delegations.Get(b, which)
	if delegation.RevokedAt != nil {
		return delegation, false
	}
	delegation.RevokedAt = new(b.Now)
	book.Delegations.Put(b, delegation)
	book.Customers.Put(b, book.Customers.Get(b, delegation.Delegate).WithoutAccess(delegation.Account))
	return delegation, true
}
