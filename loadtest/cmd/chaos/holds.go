package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/wait"
)

// holdAndRaceToEndIt places a hold, and has two captures and perhaps a release race for it. One hold in three
// expires just as they do. The others outlast any fault, so that a slow machine captures some too, and are released afterwards.
func (a *actor) holdAndRaceToEndIt(ctx context.Context) {
	among := pick(a, [][]*customer{a.poor, a.rich})
	first, brief, lasts := a.dice.IntN(len(among)), a.dice.IntN(3) == 0, time.Hour
	if brief {
		lasts = between(a.dice, time.Second, 3*time.Second)
	}
	h := promise.Hold{Key: fmt.Sprint("hold-", a.dice.Uint64()), From: among[first].AccountID, To: among[(first+1)%len(among)].AccountID, Amount: a.amount(poorFunds / 2)}
	defer func() { a.history.note(func(history *promise.History) { history.Holds = append(history.Holds, h) }) }()

	wanted := ledgerclient.NewHold{AccountID: h.From, Amount: h.Amount, Currency: "KRW", ExpiresAt: time.Now().Add(lasts), Description: h.Key}
	var placed *ledgerclient.PlaceHoldReply
	h.Placing, placed = timed(func() (*ledgerclient.PlaceHoldReply, error) {
		return a.ledger.PlaceHoldWithResponse(ctx, &ledgerclient.PlaceHoldParams{IdempotencyKey: h.Key}, wanted)
	})
	if placed == nil || placed.JSON201 == nil {
		return
	}
	h.ID, h.Captures = placed.JSON201.HoldID, make([]promise.Capture, 2)
	if brief {
		wait.For(ctx, time.Until(wanted.ExpiresAt)-20*time.Millisecond)
	}

	var racing sync.WaitGroup
	for i := range h.Captures {
		capture := &h.Captures[i]
		capture.Amount = a.amount(h.Amount)
		request, key := drive.CaptureOf(*placed.JSON201, h.To, capture.Amount, a.dice.IntN(2) == 0), fmt.Sprint(h.Key, "-capture-", i)
		racing.Go(func() {
			capture.Call, _ = timed(func() (*ledgerclient.PostTransactionReply, error) {
				return a.ledger.PostTransactionWithResponse(ctx, &ledgerclient.PostTransactionParams{IdempotencyKey: key}, request)
			})
		})
	}
	if a.dice.IntN(2) == 0 {
		h.EndedAs = a.releaseHold(ctx, h.ID)
	}
	racing.Wait()
	if !brief && h.EndedAs == "" {
		h.EndedAs = a.releaseHold(ctx, h.ID)
	}
}

// releaseHold returns the status that the answer gives the hold, if there is one.
func (a *actor) releaseHold(ctx context.Context, hold string) string {
	released := untilFinal(ctx, func() (*ledgerclient.ReleaseHoldReply, error) { return a.ledger.ReleaseHoldWithResponse(ctx, hold) })
	switch {
	case released == nil:
		return ""
	case released.JSON200 != nil:
		return string(released.JSON200.Status)
	case drive.Outcome(released) == "409 hold_captured":
		return string(ledgerclient.HoldStatusCaptured)
	}
	return ""
}

// readHolds has each hold's key from its description, which nothing keeps unique.
func readHolds(ctx context.Context, db postgres.Querier) ([]promise.StoredHold, error) {
	return postgres.All(ctx, db, func(row pgx.CollectableRow) (h promise.StoredHold, err error) {
		var hold id.Hold
		err = row.Scan(&hold, &h.Key, &h.Status, &h.Captured)
		h.ID = hold.String()
		return h, err
	}, `SELECT id, description, status, captured_amount FROM holds`)
}
