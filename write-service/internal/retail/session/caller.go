// Package session signs customers in and out. A session belongs to one device,
// which proves itself by signing a challenge.
package session

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

// Caller is a request whose token has a good signature. Whether that token was
// revoked is judged under the customer's lock, so a revocation that has
// committed stops every later command, on every instance.
type Caller struct {
	token.Session
	CorrelationID string
}

// Origin names the caller in the audit trail.
func (c Caller) Origin() audit.Origin { return audit.ByCustomer(c.Customer, c.CorrelationID) }

// Details names the session in an audit record.
func (c Caller) Details() map[string]id.Session { return map[string]id.Session{"session_id": c.ID} }

// Need adds the rows that Admit looks at.
func (c Caller) Need(needs *book.Needs) {
	book.Customers.Need(needs, c.Customer)
	book.Devices.Need(needs, c.Device)
}

// Admit returns the customer, or the reason why the token no longer counts.
func (c Caller) Admit(b *book.Book) (customer.Customer, error) {
	owner, ownerKnown := book.Customers.Find(b, c.Customer)
	device, deviceKnown := book.Devices.Find(b, c.Device)
	if !ownerKnown || !deviceKnown {
		return customer.Customer{}, token.ErrInvalid
	}
	return owner, device.Admits(c.Session)
}

// Check is the command that admits a caller and changes nothing. A query that needs no more than that uses a Checker.
// Locking the customer counts
// as a write, so its commit waits for a synchronous standby. Once it returns, whatever was
// read before it is on the standby too, and may be passed on.
type Check struct{ Caller }

// Admitted is a caller's customer record, as it stood at a time.
type Admitted struct {
	Customer customer.Customer
	At       time.Time
}

// Decide implements book.Command.
func (c Check) Decide(b *book.Book) (Admitted, error) {
	owner, err := c.Admit(b)
	return Admitted{owner, b.Now}, err
}

// SignOut is the command that revokes the caller's own session.
type SignOut struct{ Caller }

// Decide implements book.Command.
func (s SignOut) Decide(b *book.Book) (customer.Device, error) {
	if _, err := s.Admit(b); err != nil {
		return customer.Device{}, err
	}
	device := book.Devices.Get(b, s.Device).RevokeSession(s.Session, b.Now)
	book.Devices.Put(b, device)
	b.Record(s.Origin().Does("session.revoke", audit.On(s.ID)).Allowed(nil))
	return device, nil
}
