package client

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

// payment is a transfer or a standing order, as far as sending it safely goes.
type payment struct {
	kind     string // how its text to sign begins
	amount   int64
	currency string
	to       writeclient.Destination

	confirm func() error // nil if nobody can be asked
	post    func(signature *string) (answer, error)
}

// answer is empty if a payment was accepted.
type answer struct {
	refusal   *Problem
	challenge *writeclient.StepUp
}

// pay posts a payment, passes its step-up, and keeps the signature until there is a result.
func (a *App) pay(key string, p payment) error {
	name := signatureName(a.config.Device, key)
	err := a.settle(name, p)
	if !errors.Is(err, ErrUnresolved) {
		_ = a.config.Signatures.Delete(name) // one that is left can only repeat this payment
	}
	return err
}

func (a *App) settle(name string, p payment) error {
	var signature *string
	kept, loadErr := a.config.Signatures.Load(name)
	if kept != "" {
		signature = &kept
	}
	got, err := p.post(signature)
	if got.challenge != nil && got.challenge.ToSign != "" && p.confirm != nil {
		if loadErr != nil { // a signed try may be on its way
			return fmt.Errorf("%w: Config.Signatures cannot be read: %w", ErrUnresolved, loadErr)
		}
		if signature, err = a.stepUp(name, p, got.challenge.ToSign); err != nil {
			return err
		}
		got, err = p.post(signature)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", ErrUnresolved, err)
	case got.refusal == nil:
		return nil
	case !got.refusal.fromBank():
		return fmt.Errorf("%w: %w", ErrUnresolved, got.refusal)
	}
	return got.refusal
}

func (a *App) stepUp(name string, p payment, toSign string) (*string, error) {
	if !strings.HasPrefix(toSign, fmt.Sprintf("%s.%d.%s.%s.%s.", p.kind, p.amount, p.currency, p.to.BankCode, digitsOf(p.to.AccountNumber))) {
		return nil, errors.New("the text to sign is not of this payment")
	}
	if err := p.confirm(); err != nil {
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
