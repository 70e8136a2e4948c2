package client

import (
	"cmp"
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
// A step-up's signature is saved in Config.Signatures before it is sent, so the customer
// is asked once for a transfer, even across a restart.
func (a *App) Send(ctx context.Context, key string, request writeclient.TransferRequest) (writeclient.Transfer, error) {
	name := signatureName(a.config.Device, key)
	sent, err := a.send(ctx, name, &writeclient.CreateTransferParams{IdempotencyKey: key}, request)
	if !errors.Is(err, ErrUnresolved) {
		_ = a.config.Signatures.Delete(name) // one that is left can only repeat this transfer
	}
	return sent, err
}

func (a *App) send(ctx context.Context, name string, params *writeclient.CreateTransferParams, request writeclient.TransferRequest) (writeclient.Transfer, error) {
	kept, loadErr := a.config.Signatures.Load(name)
	if kept != "" {
		params.TransferSignature = &kept
	}
	reply, err := a.Write.CreateTransferWithResponse(ctx, params, request)
	if err == nil && reply.ApplicationProblemJSON403 != nil && reply.ApplicationProblemJSON403.ToSign != "" && a.config.Confirm != nil {
		if loadErr != nil { // a signed try may be on its way
			return writeclient.Transfer{}, fmt.Errorf("%w: Config.Signatures cannot be read: %w", ErrUnresolved, loadErr)
		}
		if params.TransferSignature, err = a.stepUp(ctx, name, request, reply.ApplicationProblemJSON403.ToSign); err != nil {
			return writeclient.Transfer{}, err
		}
		reply, err = a.Write.CreateTransferWithResponse(ctx, params, request)
	}
	if err != nil {
		return writeclient.Transfer{}, fmt.Errorf("%w: %w", ErrUnresolved, err)
	}
	refusal := problemOf(reply.HTTPResponse, reply.Body)
	switch accepted := cmp.Or(reply.JSON201, reply.JSON202); {
	case accepted != nil && accepted.TransferID != "":
		return *accepted, nil
	case !refusal.fromBank():
		return writeclient.Transfer{}, fmt.Errorf("%w: %w", ErrUnresolved, refusal)
	case reply.ApplicationProblemJSON422 != nil:
		return reply.ApplicationProblemJSON422.Transfer, refusal
	}
	return writeclient.Transfer{}, refusal
}

func (a *App) stepUp(ctx context.Context, name string, request writeclient.TransferRequest, toSign string) (*string, error) {
	to := request.Destination
	if !strings.HasPrefix(toSign, fmt.Sprintf("transfer.%d.%s.%s.%s.", request.Amount, request.Currency, to.BankCode, digitsOf(to.AccountNumber))) {
		return nil, errors.New("the text to sign is not of this transfer")
	}
	if err := a.config.Confirm(ctx, request); err != nil {
		return nil, err
	}
	signature, err := a.config.Device.SignStepUp(toSign)
	if err != nil {
		return nil, err
	}
	if err := a.config.Signatures.Save(name, signature); err != nil {
		return nil, fmt.Errorf("the signature was not sent, since Config.Signatures cannot keep it: %w", err)
	}
	return &signature, nil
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
		case reply.JSON200 == nil || reply.JSON200.TransferID != t.TransferID:
			return t, problemOf(reply.HTTPResponse, reply.Body)
		}
		t, pause = *reply.JSON200, max(time.Second, retryAfter(reply.HTTPResponse))
	}
	return t, nil
}
