package main

import (
	"context"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

// splitAndPerhapsRefund has two of a back end's workers post one order under one key, among customers who
// often cannot pay. For every other order that is posted, they then race to reverse it under two keys.
func (a *actor) splitAndPerhapsRefund(ctx context.Context) {
	among := pick(a, [][]*customer{a.poor, a.rich})
	first, share, fee := a.dice.IntN(len(among)), a.amount(poorFunds), a.amount(100)
	buyer, seller, agent := among[first].AccountID, among[(first+1)%len(among)].AccountID, among[(first+2)%len(among)].AccountID
	split := promise.Split{Order: fmt.Sprint(a.dice.Uint64()), Changes: map[string]int64{buyer: -share - fee, seller: share, agent: fee}}
	request := drive.Posting("Order", drive.Debit(buyer, share+fee), drive.Credit(seller, share), drive.Credit(agent, fee))
	request.Metadata = map[string]string{"split": split.Order}

	split.Posts = twiceAtOnce(func(int) promise.Posted {
		call, reply := timed(func() (*ledgerclient.PostTransactionReply, error) {
			return a.ledger.PostTransactionWithResponse(ctx, &ledgerclient.PostTransactionParams{IdempotencyKey: "split-" + split.Order}, request)
		})
		if reply == nil || reply.JSON201 == nil {
			return promise.Posted{Call: call}
		}
		return promise.Posted{Call: call, ID: reply.JSON201.TransactionID}
	})
	if original := split.Posts[0].ID; original != "" && a.dice.IntN(2) == 0 {
		split.Reversals = twiceAtOnce(func(worker int) promise.Posted {
			key := &ledgerclient.ReverseTransactionParams{IdempotencyKey: fmt.Sprint("refund-", split.Order, "-", worker)}
			call, reply := timed(func() (*ledgerclient.ReverseTransactionReply, error) {
				return a.ledger.ReverseTransactionWithResponse(ctx, original, key, ledgerclient.Reversal{Description: "Refund"})
			})
			if reply == nil || reply.JSON201 == nil {
				return promise.Posted{Call: call}
			}
			return promise.Posted{Call: call, ID: reply.JSON201.TransactionID}
		})
	}
	a.history.note(func(h *promise.History) { h.Splits = append(h.Splits, split) })
}

func twiceAtOnce(ask func(worker int) promise.Posted) []promise.Posted {
	answers := make([]promise.Posted, 2)
	var racing sync.WaitGroup
	for worker := range answers {
		racing.Go(func() { answers[worker] = ask(worker) })
	}
	racing.Wait()
	return answers
}

// readSplits finds each order's transactions by their metadata, which nothing keeps unique.
func readSplits(ctx context.Context, db postgres.Querier) ([]promise.StoredSplit, error) {
	return postgres.All(ctx, db, func(row pgx.CollectableRow) (s promise.StoredSplit, err error) {
		var transaction id.Transaction
		err = row.Scan(&transaction, &s.Order, &s.Reversal)
		s.ID = transaction.String()
		return s, err
	}, `SELECT x.id, m.value, x.kind = 'reversal' FROM voucher_metadata m JOIN ledger_transactions x ON x.id = m.transaction_id WHERE m.key = 'split'`)
}
