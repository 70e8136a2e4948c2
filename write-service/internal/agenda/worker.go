// Package agenda takes up every open transfer when its next action is due, with
// nobody having to come back for it: it expires a review, executes a held
// transfer, asks the network about one whose result is not known, or sends a recall.
package agenda

import (
	"context"
	_ "embed"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/write-service/internal/held"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/review"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

const (
	claimSize     = 16
	ownBanksShare = 128
	lookEvery     = 100 * time.Millisecond
	queryBudget   = 5 * time.Second
)

//go:embed claim.sql
var claimSQL string

// Worker works through the agenda. Any number may run at once.
type Worker struct {
	payment.Rules
	Pool    *pgxpool.Pool
	Courier *interbank.Courier

	mu      sync.Mutex
	working map[string]int // actions in progress, by bank code
}

// Run works until ctx ends, and then finishes the actions in progress.
func (w *Worker) Run(ctx context.Context) error {
	w.working = map[string]int{}
	var actions sync.WaitGroup
	defer actions.Wait()
	actions.Go(func() { w.bringBack(ctx) })

	outage := telemetry.NewOutage(w.Courier.Log, "claiming transfers that are due")
	roomMade := make(chan struct{}, 1)
	for ctx.Err() == nil {
		due, claimedAt, err := w.claim(ctx)
		outage.Note(ctx, err)
		for _, t := range due {
			w.count(t.Destination.BankCode, +1)
			actions.Go(func() {
				w.takeUp(context.WithoutCancel(ctx), t, claimedAt)
				if w.count(t.Destination.BankCode, -1) == w.share(t.Destination.BankCode)-1 {
					select {
					case roomMade <- struct{}{}:
					default:
					}
				}
			})
		}
		if len(due) == 0 { // or else there may be more, and a backlog drains without a pause
			select {
			case <-ctx.Done():
			case <-roomMade:
			case <-time.After(lookEvery):
			}
		}
	}
	return nil
}

// takeUp does a transfer's next action. If that fails, the claim runs out and it is taken up again.
func (w *Worker) takeUp(ctx context.Context, t transfer.Transfer, claimedAt time.Time) {
	commit, cancel := context.WithTimeout(ctx, queryBudget)
	defer cancel()
	var err error
	switch {
	case t.UnderReview():
		err = w.Courier.Committer.Do(commit, review.Expire{About: t})
	case t.Scheduled():
		due := &held.FallDue{Rules: w.Rules, About: t}
		if err = w.Courier.Committer.Do(commit, due); err == nil {
			w.Courier.Deliver(ctx, due.Order, "agenda")
		}
	case t.Recalling():
		err = w.Courier.Recall(ctx, t)
	default:
		w.Courier.Inquire(ctx, t, claimedAt)
	}
	if err != nil {
		w.Courier.Log.WarnContext(ctx, "a transfer that is due has to wait", "transfer_id", t.ID, "error", err)
	}
}

// share is how many actions may be in progress for a bank before no more are
// claimed for it. That leaves most of its pool to customers who are waiting, keeps
// transfers that fall due together from overflowing its queue, and lets a bank
// that hangs delay no other's.
func (w *Worker) share(bankCode string) int {
	if bankCode == w.Courier.BankCode {
		return ownBanksShare
	}
	return max(1, w.Network.Institutions[bankCode].Pool/4)
}

func (w *Worker) count(bankCode string, change int) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.working[bankCode] += change
	return w.working[bankCode]
}

func (w *Worker) busyBanks() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	busy := []string{}
	for bankCode, working := range w.working {
		if working >= w.share(bankCode) {
			busy = append(busy, bankCode)
		}
	}
	return busy
}

func (w *Worker) lease() time.Duration {
	lease := time.Second
	for _, route := range w.Network.Routes {
		lease = max(lease, 2*route.CallTimeout) // the queue, the call and the commit
	}
	return lease
}

// claim returns only what has reached a synchronous standby.
func (w *Worker) claim(ctx context.Context) (due []transfer.Transfer, claimedAt time.Time, err error) {
	// This time decides whether "not found" is final.
	if claimedAt, err = clock.Earliest(); err != nil {
		return nil, claimedAt, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryBudget)
	defer cancel()
	var claimed []id.Transfer
	if err := w.Pool.QueryRow(ctx, claimSQL, w.busyBanks(), claimSize, w.lease(), w.Courier.BankCode, claimedAt).Scan(&claimed); err != nil || len(claimed) == 0 {
		return nil, claimedAt, err
	}
	due, err = postgres.All(ctx, w.Pool, transfer.Scan, transfer.Select+`WHERE id = ANY($1) AND next_action_at <= $2`, claimed, claimedAt)
	if err == nil {
		err = postgres.Confirm(ctx, w.Pool) // they may have changed since the claim
	}
	if err != nil {
		return nil, claimedAt, err
	}
	return due, claimedAt, nil
}
