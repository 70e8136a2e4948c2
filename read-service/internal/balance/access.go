package balance

import (
	"cmp"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/ledger"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

var errUnconfirmed = problem.New(problem.Unavailable, "unavailable", "The bank cannot confirm your access now. Ask again shortly.")

// admit refuses a caller whose session or device has been revoked.
func (r *Reader) admit(found findings, caller token.Session) error {
	fact, err := r.current(found, caller.Device.String())
	if err != nil {
		return err
	}
	// Nearly every device's record is exactly this, and comparing is cheaper than decoding.
	if string(fact.State) == `{"customer_id":"`+caller.Customer.String()+`","revoked":false}` {
		return nil
	}
	var device events.Device
	if err := decode(fact, &device); err != nil {
		return err
	}
	switch _, signedOut := device.RevokedSessions[caller.ID.String()]; {
	case device.CustomerID != caller.Customer.String():
		return token.ErrInvalid
	case device.Revoked:
		return token.ErrDeviceRevoked
	case signedOut:
		return token.ErrSessionRevoked
	}
	return nil
}

// access returns the caller's right to an account.
func (r *Reader) access(found findings, caller token.Session, b Balance) (string, error) {
	// An account never changes owner, so this much of a stale fact is not stale.
	if b.OwnerID == caller.Customer.String() {
		return "owner", nil
	}
	var customer events.Customer
	if err := r.confirm(found, caller.Customer.String(), &customer); err != nil {
		return "", err
	}
	if access := customer.Delegated[b.AccountID]; access != "" {
		return access, nil
	}
	return "", cmp.Or(found.ledgerErr, error(problem.Missing("account")))
}

// confirm decodes a current fact.
func (r *Reader) confirm(found findings, key string, state any) error {
	fact, err := r.current(found, key)
	if err != nil {
		return err
	}
	return decode(fact, state)
}

// current returns a fact about the caller that access rests on. It must exist, and be within the bound.
func (r *Reader) current(found findings, key string) (ledger.Fact, error) {
	fact, exists := found.facts[key]
	switch {
	case !exists && found.ledgerErr == nil:
		return fact, token.ErrInvalid
	case !exists || r.stale(fact):
		return fact, cmp.Or(found.ledgerErr, error(errUnconfirmed))
	}
	return fact, nil
}
