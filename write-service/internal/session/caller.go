// Package session signs customers in and out. A session belongs to one device,
// which proves itself by signing a challenge.
package session

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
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
	needs.Customers = append(needs.Customers, c.Customer)
	needs.Devices = append(needs.Devices, c.Device)
}

// Admit returns the customer, or the reason why the token no longer counts.
func (c Caller) Admit(b *book.Book) (customer.Customer, error) {
	owner, ownerKnown := b.Customers.Get(c.Customer)
	device, deviceKnown := b.Devices.Get(c.Device)
	if !ownerKnown || !deviceKnown {
		return customer.Customer{}, token.ErrInvalid
	}
	return owner, device.Admits(c.Session)
}

// Check is the command that admits a caller and changes nothing. Locking the
// customer is a write all the same, so its commit waits for a synchronous
// standby. Once it returns, whatever was read before it is safe to confirm.
type Check struct {
	Caller

	Owner customer.Customer
	At    time.Time
}

// Decide implements book.Command.
func (c *Check) Decide(b *book.Book) (err error) {
	c.At = b.Now
	c.Owner, err = c.Admit(b)
	return err
}

// SignOut is the command that revokes the caller's own session.
type SignOut struct{ Caller }

// Decide implements book.Command.
func (s SignOut) Decide(b *book.Book) error {
	if _, err := s.Admit(b); err != nil {
		return err
	}
	device, _ := b.Devices.Get(s.Device)
	b.Devices.Put(device.RevokeSession(s.Session, b.Now))
	b.Record(s.Origin().Does("session.revoke", audit.On(s.ID)).Allowed(nil))
	return nil
}
