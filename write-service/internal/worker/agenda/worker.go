// Package agenda carries out each open transfer's next action when it falls due, so that no
// customer has to come back for it. It expires a review, executes a delayed transfer or an
// escrow, asks the network about a payment whose result is not known, or sends a recall.
package agenda

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/review"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const (
	claimSize              = 16
	maxInProgressAtOwnBank = 128
	pollEvery              = 100 * time.Millisecond
	queryTimeout           = 5 * time.Second
)

// Worker works through the agenda. Any number may run at once.
type Worker struct {
	payment.Rules
	Pool       *pgxpool.Pool
	Dispatcher *clearing.Dispatcher
	// UnderCap counts one held transfer, and reports whether the operating mode's cap has room for it now.
	UnderCap func(context.Context) bool

	mu         sync.Mutex
	inProgress map[string]int // how many actions there are, by bank code
}

// Run works until ctx ends, and then finishes the actions in progress.
func (w *Worker) Run(ctx context.Context) error {
	w.inProgress = map[string]int{}
	var actions sync.WaitGroup
	defer actions.Wait()
	actions.Go(func() { w.rescheduleStranded(ctx) })

	outage := telemetry.NewOutage(w.Dispatcher.Log, "claiming transfers that are due")
	slotFreed := make(chan struct{}, 1)
	for ctx.Err() == nil {
		due, claimedAt, err := w.claim(ctx)
		outage.Note(ctx, err)
		for _, t := range due {
			w.addInProgress(t.Destination.BankCode, +1)
			actions.Go(func() {
				if !t.Scheduled() || w.awaitRoom(ctx) {
					w.doNextAction(context.WithoutCancel(ctx), t, claimedAt)
				}
				if w.addInProgress(t.Destination.BankCode, -1) == w.maxInProgress(t.Destination.BankCode)-1 {
					select {
					case slotFreed <- struct{}{}:
					default:
					}
				}
			})
		}
		if len(due) == 0 { // otherwise it claims again at once, so that a backlog drains without a pause
			select {
			case <-ctx.Done():
			case <-slotFreed:
			case <-time.After(pollEvery):
			}
		}
	}
	return nil
}

// awaitRoom waits until the mode's cap lets a held transfer go. It gives up when the lease runs out, and the transfer is claimed again.
func (w *Worker) awaitRoom(ctx context.Context) bool {
	for began := time.Now(); !w.UnderCap(ctx); {
		if !wait.For(ctx, pollEvery) || time.Since(began) > w.lease() {
			return false
		}
	}
	return true
}

// doNextAction carries out a transfer's next action. If that fails, the lease runs out and the transfer is claimed again.
func (w *Worker) doNextAction(ctx context.Context, t transfer.Transfer, claimedAt time.Time) {
	commit, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var err error
	switch {
	case t.UnderReview():
		_, err = groupcommit.Do(commit, w.Dispatcher.Committer, review.Expire{About: t})
	case t.Scheduled():
		var due payment.Result
		if due, err = groupcommit.Do(commit, w.Dispatcher.Committer, &payment.ExecuteDue{Rules: w.Rules, About: t}); err == nil {
			w.Dispatcher.Deliver(ctx, due.Order, "agenda")
		}
	case t.Recalling():
		err = w.Dispatcher.Recall(ctx, t)
	default:
		w.Dispatcher.Inquire(ctx, t, claimedAt)
	}
	if err != nil {
		w.Dispatcher.Log.WarnContext(ctx, "a transfer that is due has to wait", "transfer_id", t.ID, "error", err)
	}
}

// maxInProgress is how many actions may be in progress for a bank before no more are
// claimed for it. That leaves most of the bank's connections to customers who are waiting,
// and keeps transfers that fall due together from overflowing its queue. A bank that
// hangs then delays no other bank's transfers.
func (w *Worker) maxInProgress(bankCode string) int {
	if bankCode == w.Dispatcher.BankCode {
		return maxInProgressAtOwnBank
	}
	return max(1, w.Network.Institutions[bankCode].Pool/4)
}

// addInProgress changes a bank's count of actions in progress, and returns the new count.
func (w *Worker) addInProgress(bankCode string, change int) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.inProgress[bankCode] += change
	return w.inProgress[bankCode]
}

func (w *Worker) busyBanks() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	busy := []string{}
	for bankCode, inProgress := range w.inProgress {
		if inProgress >= w.maxInProgress(bankCode) {
			busy = append(busy, bankCode)
		}
	}
	return busy
}

// lease is how long a claim keeps other workers away from a transfer.
func (w *Worker) lease() time.Duration {
	lease := time.Second
	for _, route := range w.Network.Routes {
		lease = max(lease, 2*route.CallTimeout) // the queue, the call and the commit
	}
	return lease
}

// claim takes some of the transfers that are due. It returns them only once a synchronous
// standby has the state that was read.
func (w *Worker) claim(ctx context.Context) (due []transfer.Transfer, claimedAt time.Time, err error) {
	// This time decides whether "not found" is final.
	if claimedAt, err = clock.Earliest(); err != nil {
		return nil, claimedAt, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	claimed, err := queries.On(w.Pool).ClaimDueTransfers(ctx, queries.ClaimDueTransfersParams{
		Now: claimedAt, Lease: w.lease(), MaxRows: claimSize, BusyBanks: w.busyBanks(), OwnBank: w.Dispatcher.BankCode,
	})
	if err != nil || len(claimed) == 0 {
		return nil, claimedAt, err
	}
	due, err = tables.DueTransfers(ctx, w.Pool, claimed, claimedAt)
	if err == nil {
		err = postgres.Confirm(ctx, w.Pool) // they may have changed since the claim
	}
	if err != nil {
		return nil, claimedAt, err
	}
	return due, claimedAt, nil
}
