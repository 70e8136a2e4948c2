// Package access holds the rules for who may read an account.
// The caller must make sure that the records it passes are not stale.
package access

import (
	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/shared/token"
)

// Owner is the access of an account's holder. A delegate's is "view" or "send".
const Owner = "owner"

// CheckSession refuses a caller whose session or device has been revoked. The record is the device's.
func CheckSession(caller token.Session, record readmodel.Record) error {
	// Nearly every device's record is exactly this, and comparing is cheaper than decoding.
	usual, _ := caller.Customer.AppendText(append(make([]byte, 0, 64), `{"customer_id":"`...))
	if record.State == string(append(usual, `","revoked":false}`...)) {
		return nil
	}
	var device events.Device
	if err := record.Decode(&device); err != nil {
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

// Delegated returns the access to an account that has been delegated to a customer, or "" if none
// has. The record is the customer's.
func Delegated(record readmodel.Record, account string) (string, error) {
	var customer events.Customer
	err := record.Decode(&customer)
	return customer.Delegated[account], err
}
