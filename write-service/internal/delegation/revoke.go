package delegation

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/session"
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
	needs.Customers = append(needs.Customers, r.Owner, r.About.Delegate)
	needs.Delegations = append(needs.Delegations, r.About.Account)
}

// Decide implements book.Command.
func (r Revoke) Decide(b *book.Book) error {
	if _, err := r.Caller.Admit(b); err != nil {
		return err
	}
	if r.Caller.Customer != r.Owner && r.Caller.Customer != r.About.Delegate {
		return problem.Missing("delegation")
	}
	if ended, wasInForce := end(b, r.About.ID); wasInForce {
		b.Record(r.Caller.Origin().Does("delegation.revoke", audit.On(ended.Account)).Allowed(detailsOf(r.Caller, ended)))
	}
	return nil
}

func end(b *book.Book, which id.Delegation) (_ customer.Delegation, wasInForce bool) {
	delegation, found := b.Delegations.Get(which)
	if !found || delegation.RevokedAt != nil {
		return delegation, false
	}
	delegation.RevokedAt = new(b.Now)
	delegate, _ := b.Customers.Get(delegation.Delegate)
	b.Delegations.Put(delegation)
	b.Customers.Put(delegate.WithoutAccess(delegation.Account))
	return delegation, true
}
