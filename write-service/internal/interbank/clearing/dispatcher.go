package clearing

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/gateway"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

const (
	// requestWait is how long a request waits for another bank before it is answered without a result.
	requestWait = 2 * time.Second
	// commitTimeout bounds the tries to commit a call's outcome. If they all fail, the ledger
	// still has the transfer's next action, and an inquiry finds the outcome again.
	commitTimeout = 10 * time.Second
)

// Dispatcher makes the calls to other banks that committed transfers need, and commits their outcomes.
type Dispatcher struct {
	BankCode  string // this bank's
	Network   *routing.Network
	Gateway   *gateway.Client
	Committer *groupcommit.Committer
	Log       *slog.Logger

	inBackground sync.WaitGroup
}

// Send delivers a transfer's order, if it has one, on behalf of a request that arrived at a
// given time. It returns the transfer as it stands when the delivery ends, or when the request
// has waited long enough. In that case the delivery goes on in the background.
func (d *Dispatcher) Send(ctx context.Context, t transfer.Transfer, order *payment.Order, arrived time.Time, correlationID string) transfer.Transfer {
	if order == nil {
		return t
	}
	done := make(chan transfer.Transfer, 1)
	d.inBackground.Go(func() { done <- d.Deliver(context.WithoutCancel(ctx), order, correlationID) })
	select {
	case t = <-done:
	case <-time.After(requestWait - time.Since(arrived)):
	}
	return t
}

// Wait returns when every delivery in the background has ended. Stop the callers of Send first.
func (d *Dispatcher) Wait() { d.inBackground.Wait() }

// Deliver sends an order, and then the order for the alternate route if its outcome leads to one.
// Only the process that committed an attempt ever sends it, and only once.
func (d *Dispatcher) Deliver(ctx context.Context, order *payment.Order, correlationID string) (t transfer.Transfer) {
	for order != nil {
		order.From.BankCode = d.BankCode
		var call rail.CallRecord
		if order.Transfer.Rail == transfer.SendBack {
			call = d.Gateway.SendBack(ctx, order.Transfer, d.BankCode)
		} else {
			call = d.Gateway.Pay(ctx, order.Transfer, order.From)
		}
		t, order = d.commitOutcome(ctx, order.Transfer, call, time.Time{}, correlationID)
	}
	return t
}

// Inquire asks what became of a transfer, and commits the answer. claimedAt is the
// time on the database's clock at which a worker took the transfer up.
func (d *Dispatcher) Inquire(ctx context.Context, t transfer.Transfer, claimedAt time.Time) {
	const correlationID = "recovery"
	_, order := d.commitOutcome(ctx, t, d.Gateway.Inquire(ctx, t), claimedAt, correlationID)
	d.Deliver(ctx, order, correlationID)
}

// Recall asks another bank for a POSTED transfer's money back, and commits the answer.
// Asking again under the same id is safe, so that is also how a recall is followed up.
func (d *Dispatcher) Recall(ctx context.Context, t transfer.Transfer) error {
	command := &ApplyRecallAnswer{Network: d.Network, About: t, Call: d.Gateway.Recall(ctx, t, d.BankCode)}
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	result, err := groupcommit.Do(ctx, d.Committer, command)
	if err == nil {
		logAlert(ctx, d.Log, result)
	}
	return err
}

// commitOutcome commits what a call showed about a transfer's latest attempt. It returns the
// transfer as that leaves it, and the order for a new attempt if there is one.
func (d *Dispatcher) commitOutcome(ctx context.Context, t transfer.Transfer, call rail.CallRecord, askedAt time.Time, correlationID string) (transfer.Transfer, *payment.Order) {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	number := t.Reference().Attempt
	command := &ApplyOutcome{
		Network: d.Network, Origin: audit.BySystem(correlationID), About: t, Call: call,
		Report: Report{Attempt: number, SendBy: t.Attempt(number).SendBy, Outcome: call.Result(), AskedAt: askedAt},
	}
	result, err := backoff.Retry(ctx, func() (Result, error) {
		result, err := groupcommit.Do(ctx, d.Committer, command)
		if err != nil && problem.CodeOf(err) == "" {
			return result, backoff.Permanent(err) // a bug, and not an outage that may pass
		}
		return result, err
	})
	if err != nil {
		d.Log.WarnContext(ctx, "a call's outcome was not recorded; an inquiry will follow", "transfer_id", t.ID, "error", err)
		return t, nil
	}
	logAlert(ctx, d.Log, result)
	return result.Transfer, result.Order
}
