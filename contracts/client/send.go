package client

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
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
// An App remembers the signature of an unresolved transfer, and a new one does not.
// So after a restart, a customer who declines Confirm leaves the transfer unresolved.
func (a *App) Send(ctx context.Context, key string, request writeclient.TransferRequest) (writeclient.Transfer, error) {
	params := &writeclient.CreateTransferParams{IdempotencyKey: key}
	if kept, found := a.signatures.Load(key); found {
		params.TransferSignature, _ = kept.(*string)
	}
	sent, err := a.send(ctx, params, request)
	if errors.Is(err, ErrUnresolved) && params.TransferSignature != nil {
		// The signed try may yet arrive, so the customer must not be asked again, and say no.
		a.signatures.Store(key, params.TransferSignature)
	} else {
		a.signatures.Delete(key)
	}
	return sent, err
}

func (a *App) send(ctx context.Context, params *writeclient.CreateTransferParams, request writeclient.TransferRequest) (writeclient.Transfer, error) {
	reply, err := a.Write.CreateTransferWithResponse(ctx, params, request)
	if err == nil && reply.ApplicationProblemJSON403 != nil && reply.ApplicationProblemJSON403.ToSign != "" && a.config.Confirm != nil {
		if params.TransferSignature, err = a.stepUp(ctx, request, reply.ApplicationProblemJSON403.ToSign); err != nil {
			return writeclient.Transfer{}, err
		}
		reply, err = a.Write.CreateTransferWithResponse(ctx, params, request)
	}
	if err != nil {
		return writeclient.Transfer{}, fmt.Errorf("%w: %w", ErrUnresolved, err)
	}
	refusal := problemOf(reply.HTTPResponse, reply.Body)
	switch {
	case reply.JSON201 != nil:
		return *reply.JSON201, nil
	case reply.JSON202 != nil:
		return *reply.JSON202, nil
	case reply.ApplicationProblemJSON422 != nil:
		return reply.ApplicationProblemJSON422.Transfer, refusal
	case refusal.Code == "": // something on the way answered, and knows nothing of earlier tries
		return writeclient.Transfer{}, fmt.Errorf("%w: %w", ErrUnresolved, refusal)
	}
	return writeclient.Transfer{}, refusal
}

func (a *App) stepUp(ctx context.Context, request writeclient.TransferRequest, toSign string) (*string, error) {
	to := request.Destination
	if !strings.HasPrefix(toSign, fmt.Sprintf("transfer.%d.%s.%s.%s.", request.Amount, request.Currency, to.BankCode, digitsOf(to.AccountNumber))) {
		return nil, errors.New("the text to sign is not of this transfer")
	}
	if err := a.config.Confirm(ctx, request); err != nil {
		return nil, err
	}
	signature, err := a.config.Device.Sign(toSign)
	return &signature, err
}

// digitsOf reads an account number as the bank does: without its hyphens and spaces, and in plain digits.
func digitsOf(typed string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case '0' <= r && r <= '9':
			return r
		case '０' <= r && r <= '９':
			return r - '０' + '0'
		}
		return -1
	}, typed)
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
		case reply.JSON200 == nil:
			return t, problemOf(reply.HTTPResponse, reply.Body)
		}
		t, pause = *reply.JSON200, max(time.Second, retryAfter(reply.HTTPResponse))
	}
	return t, nil
}
