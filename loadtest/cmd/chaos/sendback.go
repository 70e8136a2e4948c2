package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

// sendCreditBack takes a credit, has two requests made to send it back, and has both approved at once.
func (a *actor) sendCreditBack(ctx context.Context) {
	to, amount, date := pick(a, a.rich), a.amount(500), time.Now().Format(time.DateOnly)
	reference := fmt.Sprintf("back-%x-%s", a.dice.Uint64(), pick(a, []string{"0000", "0001", "0002", "0003", "0005", "0007"}))
	_ = eventually(ctx, retryPause, func() error { // the checker finds one that never got through
		_, err := a.bank.SendCredit(ctx, sandboxclient.NetworkCredit{AccountNumber: to.AccountNumber, Amount: amount, Reference: reference, SettlementDate: date})
		return err
	})
	a.history.note(func(h *promise.History) {
		h.Credits = append(h.Credits, promise.Credit{Reference: reference + " on " + date, To: to.AccountID, Amount: amount})
	})

	// A call that meets a fault is not repeated. Whatever it did, the ledger and the network have to agree on.
	ops := a.bank.opsAPI()
	found, err := ops.SearchTransfersWithResponse(ctx, &opsclient.SearchTransfersParams{Q: &reference})
	if err != nil || found.JSON200 == nil || len(found.JSON200.Items) == 0 {
		return
	}
	var racing sync.WaitGroup
	for i := range 2 {
		racing.Go(func() {
			asked, err := ops.RequestSendBackWithResponse(ctx, found.JSON200.Items[0].TransferID,
				&opsclient.RequestSendBackParams{IdempotencyKey: fmt.Sprint(reference, i)}, opsclient.Reversal{Reason: "Not theirs"})
			if err == nil && asked.JSON202 != nil {
				_, _ = ops.ApproveWithResponse(ctx, asked.JSON202.ApprovalID, client.Bearer(a.bank.Operators[drive.Checker].Token))
			}
		})
	}
	racing.Wait()
}
