package balance

import (
	"cmp"

	"github.com/wonjang/wonjang/read-service/internal/domain/access"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

var errUnconfirmed = problem.New(problem.Unavailable, "unavailable", "The bank cannot confirm your access now. Ask again shortly.")

// requester is a caller, with the keys of their two records.
type requester struct {
	token.Session
	deviceKey, customerKey string
}

func requesterOf(caller token.Session) requester {
	return requester{caller, caller.Device.String(), caller.Customer.String()}
}

// checkSession refuses a caller whose session or device has been revoked.
func (r *Reader) checkSession(found lookup, caller requester) error {
	device, err := r.currentRecord(found, caller.deviceKey)
	if err != nil {
		return err
	}
	return access.CheckSession(caller.Session, device)
}

// accessTo returns the caller's right to an account. One that they may not see is reported as missing.
func (r *Reader) accessTo(found lookup, caller requester, b Balance) (string, error) {
	// An account never changes owner, so even a stale record is right about that.
	if b.OwnerID == caller.customerKey {
		return access.Owner, nil
	}
	customer, err := r.currentRecord(found, caller.customerKey)
	if err != nil {
		return "", err
	}
	if delegated, err := access.Delegated(customer, b.AccountID); err != nil || delegated != "" {
		return delegated, err
	}
	return "", cmp.Or(found.ledgerErr, error(problem.Missing("account")))
}

// currentRecord returns the record of the caller or their device. Access depends on it, so it must exist and not be stale.
func (r *Reader) currentRecord(found lookup, key string) (readmodel.Record, error) {
	record, exists := found.records[key]
	switch {
	case !exists && found.ledgerErr == nil:
		return record, token.ErrInvalid
	case !exists || r.stale(record):
		return record, cmp.Or(found.ledgerErr, error(errUnconfirmed))
	}
	return record, nil
}
