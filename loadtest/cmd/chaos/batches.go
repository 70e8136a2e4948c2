package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/wait"
)

// payBatch sends one batch to both instances at once. Now and then it has several chunks, and is cancelled as it runs.
func (a *actor) payBatch(ctx context.Context) {
	from, count, cancelAfter := pick(a, a.rich), pick(a, []int{3, 3, 10, 10, 20, 450}), pick(a, []time.Duration{-1, -1, 0, 100 * time.Millisecond})
	request := writeclient.BatchRequest{SourceAccountID: from.AccountID, Currency: "KRW", MaxFee: 2 * promise.InterbankFee}
	var lines []promise.Payment
	for i := range count {
		o := from.pays(a.amount(1000), pick(a, append(slices.Clip(a.rich), a.merchant))) // now and then to itself, which fails alone
		if i%200 == 1 {
			o = from.paysOut(o.Amount, usualBank, pick(a, []string{"0000", "0001", "0002", "0003"}))
		}
		o.MaxFee = request.MaxFee
		lines, request.Total = append(lines, o.Payment), request.Total+o.Amount
		request.Items = append(request.Items, writeclient.BatchItem{Destination: o.to, Amount: o.Amount})
	}
	batch := promise.Batch{Key: lines[0].Key, Lines: count}

	var copies sync.WaitGroup
	var heard [instances][]promise.BatchReply
	for first := range heard {
		copies.Go(func() {
			heard[first] = insistOnBatch(ctx, first, func(instance int) (promise.Call, *writeclient.Batch) {
				call, reply := timed(func() (*writeclient.CreateBatchReply, error) {
					return a.writeAPI(from, instance).CreateBatchWithResponse(ctx, &writeclient.CreateBatchParams{IdempotencyKey: batch.Text}, request)
				})
				if reply == nil {
					return call, nil
				}
				return call, reply.JSON202
			})
		})
	}
	copies.Wait()
	for _, replies := range heard {
		batch.Sends = append(batch.Sends, replies...)
	}
	taken := batch.ID()
	if taken != "" && cancelAfter >= 0 && wait.For(ctx, cancelAfter) {
		batch.Cancels = insistOnBatch(ctx, a.home, func(instance int) (promise.Call, *writeclient.Batch) {
			call, reply := timed(func() (*writeclient.CancelBatchReply, error) {
				return a.writeAPI(from, instance).CancelBatchWithResponse(ctx, taken)
			})
			if reply == nil {
				return call, nil
			}
			return call, reply.JSON200
		})
	}
	a.history.note(func(h *promise.History) {
		h.Batches = append(h.Batches, batch)
		for i := 0; taken != "" && i < count; i++ { // each is then held to all that a payment is
			lines[i].Text, lines[i].Batch = fmt.Sprint(taken, "\t", i+1), taken
			h.Payments = append(h.Payments, lines[i])
		}
	})
}

func insistOnBatch(ctx context.Context, first int, try func(instance int) (promise.Call, *writeclient.Batch)) (replies []promise.BatchReply) {
	insist(ctx, first, func(instance int) promise.Reply {
		call, told := try(instance)
		reply := promise.BatchReply{Call: call}
		if told != nil {
			reply.Told = promise.BatchState{ID: told.BatchID, Posted: told.Posted, Failed: told.Failed, Open: told.Open}
		}
		replies = append(replies, reply)
		return promise.Reply{Call: call}
	})
	return replies
}

func readBatches(ctx context.Context, db postgres.Querier) ([]promise.StoredBatch, error) {
	return postgres.All(ctx, db, func(row pgx.CollectableRow) (b promise.StoredBatch, err error) {
		var batch id.Batch
		var source id.Account
		err = row.Scan(&batch, &source, &b.Text, &b.Held, &b.StopReason)
		b.ID, b.From = batch.String(), source.String()
		return b, err
	}, `SELECT id, source_account_id, idempotency_key, held_amount, stop_reason FROM batches`)
}
