package interbank

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/gateway"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// requestBudget is how long a request waits for another bank, before it answers without a result.
const requestBudget = 2 * time.Second

// recordBudget bounds the tries to commit what a call showed. If it is lost, the
// transfer's next action is still in the ledger, and an inquiry finds it again.
const recordBudget = 10 * time.Second

// Courier makes the calls that commits have promised, and commits what they show.
type Courier struct {
	BankCode  string
	Network   *routing.Network
	Gateway   *gateway.Client
	Committer *groupcommit.Committer
	Log       *slog.Logger

	errands sync.WaitGroup
}

// Send delivers a transfer's order, if it has one, for a request that arrived at a
// time. It returns the transfer as it stands when that is done, or when the
// request has waited long enough. The delivery goes on regardless.
func (c *Courier) Send(ctx context.Context, t transfer.Transfer, order *payment.Order, arrived time.Time, correlationID string) transfer.Transfer {
	if order == nil {
		return t
	}
	done := make(chan transfer.Transfer, 1)
	c.errands.Go(func() { done <- c.Deliver(context.WithoutCancel(ctx), order, correlationID) })
	select {
	case t = <-done:
	case <-time.After(requestBudget - time.Since(arrived)):
	}
	return t
}

// Wait returns when every delivery has ended. Stop the callers of Send first.
func (c *Courier) Wait() { c.errands.Wait() }

// Deliver sends an order, and the one for the alternate route if that follows.
// Only the process that committed an attempt ever sends it, and only once.
func (c *Courier) Deliver(ctx context.Context, order *payment.Order, correlationID string) (t transfer.Transfer) {
	for order != nil {
		order.From.BankCode = c.BankCode
		t, order = c.record(ctx, order.Transfer, c.Gateway.Pay(ctx, order.Transfer, order.From), time.Time{}, correlationID)
	}
	return t
}

// Inquire asks about a transfer that was claimed at a database time.
func (c *Courier) Inquire(ctx context.Context, t transfer.Transfer, claimedAt time.Time) {
	const correlationID = "recovery"
	_, order := c.record(ctx, t, c.Gateway.Inquire(ctx, t), claimedAt, correlationID)
	c.Deliver(ctx, order, correlationID)
}

func (c *Courier) record(ctx context.Context, t transfer.Transfer, trace rail.Trace, askedAt time.Time, correlationID string) (transfer.Transfer, *payment.Order) {
	ctx, cancel := context.WithTimeout(ctx, recordBudget)
	defer cancel()
	number := t.Reference().Attempt
	concluded, err := backoff.Retry(ctx, func() (*Conclude, error) {
		command := &Conclude{
			Network: c.Network, Origin: audit.BySystem(correlationID), About: t, Trace: trace,
			Report: Report{Attempt: number, SendBy: t.Network.Attempts[number-1].SendBy, Outcome: trace.Result(), AskedAt: askedAt},
		}
		err := c.Committer.Do(ctx, command)
		if err != nil && problem.CodeOf(err) == "" {
			return nil, backoff.Permanent(err)
		}
		return command, err
	})
	if err != nil {
		c.Log.WarnContext(ctx, "a call's outcome was not recorded; an inquiry will follow", "transfer_id", t.ID, "error", err)
		return t, nil
	}
	if concluded.Flagged {
		c.Log.ErrorContext(ctx, "a transfer needs an operator", "transfer_id", t.ID, "attention", concluded.Transfer.Attention)
	}
	return concluded.Transfer, concluded.Order
}
