// Package recipient tells a customer whose account a number is, before they send
// to it. Names are masked and checks are rationed, so numbers cannot be turned
// into a list of names.
package recipient

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/gateway"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var allowance = ratelimit.Allowance{Burst: 20, Every: 5 * time.Minute}

var (
	errNotFound    = problem.New(problem.NotFound, "recipient_not_found", "There is no such bank, or no account with that number.")
	errUnreachable = problem.New(problem.Unavailable, "unavailable", "That bank cannot be asked now.")
)

// Directory finds the holders of accounts.
type Directory struct {
	BankCode  string
	Network   *routing.Network
	Pool      *pgxpool.Pool
	Committer *groupcommit.Committer
	Gateway   *gateway.Client
}

// Check returns the masked name on an account. A miss uses the allowance as a hit does.
func (d Directory) Check(ctx context.Context, caller session.Caller, account transfer.Destination) (string, error) {
	if err := d.Committer.Do(ctx, useAllowance{caller, account.BankCode, account.BankCode != d.BankCode}); err != nil {
		return "", err
	}
	name, err := d.holderOf(ctx, account)
	return mask.Name(name), err
}

func (d Directory) holderOf(ctx context.Context, account transfer.Destination) (string, error) {
	if account.BankCode == d.BankCode {
		name, err := postgres.One(ctx, d.Pool, "account", pgx.RowTo[string],
			`SELECT c.name FROM accounts a JOIN customers c ON c.id = a.owner_id WHERE a.number = $1 AND a.status <> 'closed'`, account.AccountNumber)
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
	}
	return "", errUnreachable
}

// useAllowance is a command, so that the ration is one across a customer's
// devices and the service's instances.
type useAllowance struct {
	session.Caller
	bankCode  string
	otherBank bool
}

func (u useAllowance) Decide(b *book.Book) error {
	asker, err := u.Admit(b)
	if err != nil {
		return err
	}
	if u.otherBank && !b.Terms.Sends(u.bankCode) {
		return problem.ErrRecovering
	}
	act, details := u.Origin().Does("recipient.check", audit.On(asker.ID)), map[string]string{"institution": u.bankCode}
	var wait time.Duration
	if asker.ChecksRestoredAt, wait = allowance.Take(asker.ChecksRestoredAt, b.Now); wait > 0 {
		b.Record(act.Declined("rate_limited", details))
		return ratelimit.Refusal("Too many recipients were checked.", wait)
	}
	b.Customers.Put(asker)
	b.Record(act.Allowed(details))
	return nil
}
