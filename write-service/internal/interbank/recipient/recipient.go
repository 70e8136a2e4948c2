// Package recipient tells a customer whose account a number is, before they send
// to it. Names are masked and checks are rate-limited, so that nobody can turn
// a list of numbers into a list of names.
package recipient

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/gateway"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// allowance is how many checks one customer may make.
var allowance = ratelimit.Allowance{Burst: 20, Every: 5 * time.Minute}

var (
	errNotFound    = problem.New(problem.NotFound, "recipient_not_found", "There is no such bank, or no account with that number.")
	errUnreachable = problem.New(problem.Unavailable, "unavailable", "That bank cannot be asked now.")
	errCannotAsk   = problem.New(problem.Unavailable, "unavailable", "No route to that bank can ask whose account a number is.")
)

// Directory finds the holders of accounts.
type Directory struct {
	BankCode  string // this bank's
	Network   *routing.Network
	Pool      *pgxpool.Pool
	Committer *groupcommit.Committer
	Gateway   *gateway.Client
}

// Check returns the masked name on an account. Unless the caller has paid
// it before, that uses up their allowance, whether or not the account exists.
func (d Directory) Check(ctx context.Context, caller session.Caller, account transfer.Destination) (string, error) {
	if _, err := groupcommit.Do(ctx, d.Committer, UseAllowance{caller, account, account.BankCode != d.BankCode}); err != nil {
		return "", err
	}
	name, err := d.holderOf(ctx, account)
	name = mask.Name(name)
	if err == nil && account.BankCode != d.BankCode { // for history, which has no other way to know it
		err = queries.On(d.Pool).SaveRecipientName(ctx, queries.SaveRecipientNameParams{Customer: caller.Customer, Account: account.BankCode + account.AccountNumber, Name: name})
	}
	return name, err
}

func (d Directory) holderOf(ctx context.Context, account transfer.Destination) (string, error) {
	if account.BankCode == d.BankCode {
		name, err := queries.Expecting("account", d.Pool).GetHolderName(ctx, account.AccountNumber)
		if problem.IsMissing(err) {
			return "", errNotFound
		}
		return name, err
	}
	_, known := d.Network.Institutions[account.BankCode]
	switch name, outcome := d.Gateway.HolderOf(ctx, account); {
	case outcome.Kind == rail.Settled:
		return name, nil
	case outcome.Kind == rail.Rejected || !known:
		return "", errNotFound
	case outcome.IsUnsupported():
		return "", errCannotAsk
	}
	return "", errUnreachable
}

// UseAllowance is the command that counts one check. The count is stored with the customer,
// so that all their devices and all of the service's instances share it.
type UseAllowance struct {
	session.Caller
	account   transfer.Destination
	otherBank bool
}

// Need implements book.Command.
func (u UseAllowance) Need(needs *book.Needs) {
	u.Caller.Need(needs)
	payment.NeedToKnow(needs, u.Customer, u.account)
}

// Decide implements book.Command.
func (u UseAllowance) Decide(b *book.Book) (customer.Customer, error) {
	asker, err := u.Admit(b)
	if err != nil {
		return customer.Customer{}, err
	}
	if u.otherBank && !b.Terms.SendsTo(u.account.BankCode) {
		return customer.Customer{}, problem.ErrRecovering
	}
	act, details := u.Origin().Does("recipient.check", audit.On(asker.ID)), map[string]string{"institution": u.account.BankCode}
	if payment.Knows(b, asker.ID, u.account) { // its name is in their history already
		b.Record(act.Allowed(details))
		return asker, nil
	}
	var wait time.Duration
	if asker.ChecksRestoredAt, wait = allowance.Take(asker.ChecksRestoredAt, b.Now); wait > 0 {
		b.Record(act.Declined("rate_limited", details))
		return customer.Customer{}, ratelimit.Refusal("Too many recipients were checked.", wait)
	}
	book.Customers.Put(b, asker)
	b.Record(act.Allowed(details))
	return asker, nil
}
