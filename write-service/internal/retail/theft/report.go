package theft

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// waitingInCommit bounds the commit, so that a thief cannot make it too large to succeed.
const waitingInCommit = 500

var reports = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wonjang_stolen_phone_reports_total", Help: "Reports of a stolen phone that staff have acted on, repeats included.",
})

// Report locks a customer down in one commit. The zero device stands for all of theirs.
//
// A transfer that the commit did not know of is failed straight after it. That only frees
// its money sooner: once its device is revoked and its account is frozen, it cannot go.
func Report(ctx context.Context, pool *pgxpool.Pool, committer *groupcommit.Committer, act audit.Act, device id.Device) (Stopped, error) {
	owner, err := tables.FindCustomer(ctx, pool, id.Customer(act.Object.ID))
	if err != nil {
		return Stopped{}, err
	}
	lockdown := &Lockdown{Act: act, Customer: owner.ID, Device: device, Accounts: owner.Accounts}
	if lockdown.Delegations, err = tables.DelegationsOfAccounts(ctx, pool, owner.Accounts); err != nil {
		return Stopped{}, err
	}
	if lockdown.Waiting, err = Waiting(ctx, pool, owner.ID, lockdown.Delegations, waitingInCommit); err != nil {
		return Stopped{}, err
	}
	stopped, err := groupcommit.Do(ctx, committer, lockdown)
	if err != nil {
		return Stopped{}, err
	}
	reports.Inc()
	late, err := onboarding.ClearUp(ctx, pool, committer, act.Origin, stopped.Devices, false)
	if err != nil {
		return Stopped{}, err
	}
	stopped.Transfers = append(stopped.Transfers, late.Transfers...)
	return stopped, nil
}

// ReportedAt returns when a customer's phone was last reported stolen, or the zero time.
func ReportedAt(ctx context.Context, pool *pgxpool.Pool, owner id.Customer) (time.Time, error) {
	at, err := queries.On(pool).GetLatestTheftReport(ctx, owner)
	if errors.Is(err, pgx.ErrNoRows) {
		return time.Time{}, nil
	}
	return at.UTC(), err
}

// Waiting returns the open transfers that a customer sent, or that their delegates sent from their accounts, newest first.
func Waiting(ctx context.Context, pool *pgxpool.Pool, owner id.Customer, delegations []customer.Delegation, limit int) ([]transfer.Transfer, error) {
	senders := []id.Customer{owner}
	for _, d := range delegations {
		if d.Delegate != owner {
			senders = append(senders, d.Delegate)
		}
	}
	return tables.OpenTransfersInvolving(ctx, pool, owner, senders, limit)
}
