package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

// NewKey returns an idempotency key. Make one when the customer confirms a
// transfer, and save it with the request before the first Send.
func NewKey() string { return rand.Text() }

// Send makes a transfer, once however often it is called with the same key.
//
//	nil            the transfer is stored: POSTED, since REVERSED, or still open, for Await
//	ErrUnresolved  it may have been made; call Send again with the same key
//	any other      no money has moved; a decline is a *Problem, with its FAILED transfer
//
// A step-up's signature is saved in Config.Signatures before it is sent, so the customer
// is asked once for a transfer, even across a restart.
func (a *App) Send(ctx context.Context, key string, request writeclient.TransferRequest) (writeclient.Transfer, error) {
	p := payment{kind: "transfer", amount: request.Amount, currency: request.Currency, to: request.Destination}
	if a.config.Confirm != nil {
		p.confirm = func() error { return a.config.Confirm(ctx, request) }
	}
	var sent writeclient.Transfer
	p.post = func(signature *string) (answer, error) {
		reply, err := a.Write.CreateTransferWithResponse(ctx, &writeclient.CreateTransferParams{IdempotencyKey: key, TransferSignature: signature}, request)
		if err != nil {
			return answer{}, err
		}
		if accepted := cmp.Or(reply.JSON201, reply.JSON202); accepted != nil && accepted.TransferID != "" {
			sent = *accepted
			return answer{}, nil
		}
		if decline := reply.ApplicationProblemJSON422; decline != nil {
			sent = decline.Transfer
		}
		return answer{problemOf(reply.HTTPResponse, reply.Body), reply.ApplicationProblemJSON403}, nil
	}
	err := a.pay(key, p)
	return sent, err
}

// PlaceOrder places a standing order, once however often it is called with the same key.
// Its errors mean what Send's do, and a step-up asks Config.ConfirmOrder.
func (a *App) PlaceOrder(ctx context.Context, key string, request writeclient.StandingOrderRequest) (writeclient.StandingOrder, error) {
	p := payment{kind: "standing_order", amount: request.Amount, currency: request.Currency, to: request.Destination}
	if a.config.ConfirmOrder != nil {
		p.confirm = func() error { return a.config.ConfirmOrder(ctx, request) }
	}
	var placed writeclient.StandingOrder
	p.post = func(signature *string) (answer, error) {
		reply, err := a.Write.CreateStandingOrderWithResponse(ctx, &writeclient.CreateStandingOrderParams{IdempotencyKey: key, TransferSignature: signature}, request)
		if err != nil {
			return answer{}, err
		}
		if reply.JSON201 != nil && reply.JSON201.StandingOrderID != "" {
			placed = *reply.JSON201
			return answer{}, nil
		}
		return answer{problemOf(reply.HTTPResponse, reply.Body), reply.ApplicationProblemJSON403}, nil
	}
	err := a.pay(key, p)
	return placed, err
}

// Await asks after an open transfer until it has a result, which may be FAILED, or
// until ctx ends. Either way it returns the transfer as it was last seen. The bank
// finishes the transfer whether or not anyone waits.
func (a *App) Await(ctx context.Context, t writeclient.Transfer) (writeclient.Transfer, error) {
	for pause := time.Second; t.PendingReason != ""; {
		select {
		case <-ctx.Done():
			return t, ctx.Err()
		case <-time.After(pause):
		}
		reply, err := a.Write.GetTransferWithResponse(ctx, t.TransferID, nil)
		switch {
		case err != nil:
			return t, err
		case reply.JSON200 == nil || reply.JSON200.TransferID != t.TransferID:
			return t, problemOf(reply.HTTPResponse, reply.Body)
		}
		t, pause = *reply.JSON200, max(time.Second, retryAfter(reply.HTTPResponse))
	}
	return t, nil
}
