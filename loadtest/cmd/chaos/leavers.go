package main

import (
	"context"
	"fmt"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

// joinAndBeErased takes a customer through their whole life, repeating each call until it is answered.
// The round's verification finds one who is closed or erased only in part.
func (a *actor) joinAndBeErased(ctx context.Context) {
	ops, key := a.bank.opsAPI(), fmt.Sprintf("leaver-%x", a.dice.Uint64())
	added := untilFinal(ctx, func() (*opsclient.CreateCustomerReply, error) {
		return ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "Leaver", ExternalID: key}, client.IdempotencyKey(key))
	})
	if added == nil || added.JSON201 == nil {
		return
	}
	leaver := added.JSON201.CustomerID
	untilFinal(ctx, func() (*opsclient.OpenAccountReply, error) {
		return ops.OpenAccountWithResponse(ctx, leaver, opsclient.NewAccount{}, client.IdempotencyKey(key+"-account"))
	})
	untilFinal(ctx, func() (*opsclient.CloseCustomerReply, error) { return ops.CloseCustomerWithResponse(ctx, leaver) })
	asked := untilFinal(ctx, func() (*opsclient.RequestErasureReply, error) {
		return ops.RequestErasureWithResponse(ctx, leaver, opsclient.Erasure{}, client.IdempotencyKey(key+"-erasure"))
	})
	if asked == nil || asked.JSON202 == nil {
		return
	}
	approved := untilFinal(ctx, func() (*opsclient.ApproveReply, error) {
		return ops.ApproveWithResponse(ctx, asked.JSON202.ApprovalID, client.Bearer(a.bank.Operators[drive.Checker].Token))
	})
	if approved != nil && approved.JSON200 != nil {
		a.history.note(func(h *promise.History) { h.Erased = append(h.Erased, leaver) })
	}
}

// untilFinal repeats a call until its answer is one that a repeat would not change, and returns the last reply.
func untilFinal[Reply drive.Reply](ctx context.Context, do func() (Reply, error)) (last Reply) {
	_ = eventually(ctx, 200*time.Millisecond, func() error {
		call, reply := timed(do)
		last = reply
		return unless(call.Final())
	})
	return last
}
