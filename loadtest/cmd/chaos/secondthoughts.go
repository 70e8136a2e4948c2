package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

// withdrawAsItIsApproved has a maker take back a request for a credit while a checker approves it. Each repeats their call until it is answered.
func (a *actor) withdrawAsItIsApproved(ctx context.Context) {
	ops, to, amount := a.bank.opsAPI(), pick(a, a.rich), a.amount(100)
	asked, err := ops.RequestAdjustmentWithResponse(ctx, to.AccountID,
		&opsclient.RequestAdjustmentParams{IdempotencyKey: fmt.Sprint(a.dice.Uint64())}, opsclient.Adjustment{Amount: amount, Reason: "Second thoughts"})
	if err != nil || asked.JSON202 == nil {
		return
	}
	race := promise.RacedRequest{ID: asked.JSON202.ApprovalID, To: to.AccountID, Amount: amount}
	var racing sync.WaitGroup
	untilAnswered := func(call *promise.Call, after time.Duration, do func() (drive.Reply, error)) {
		racing.Go(func() {
			time.Sleep(after)
			_ = eventually(ctx, 200*time.Millisecond, func() error { // the checker finds one that was never answered
				*call, _ = timed(do)
				return unless(call.Final())
			})
		})
	}
	untilAnswered(&race.Approval, 0, func() (drive.Reply, error) {
		return ops.ApproveWithResponse(ctx, race.ID, client.Bearer(a.bank.Operators[drive.Checker].Token))
	})
	// An approval takes longer, and would otherwise always lose.
	untilAnswered(&race.Withdrawal, between(a.dice, 0, 40*time.Millisecond), func() (drive.Reply, error) { return ops.WithdrawApprovalWithResponse(ctx, race.ID) })
	racing.Wait()
	a.history.note(func(h *promise.History) { h.RacedRequests = append(h.RacedRequests, race) })
}
