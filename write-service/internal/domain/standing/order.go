// Package standing holds what a standing order is, and when it is paid. An order holds
// no money. Each time that it falls due, it starts an ordinary transfer.
package standing

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

const (
	// MaxLive is how many orders a customer can have that are active or paused.
	MaxLive = 100
	// latest is how long after its time an occurrence may still be paid.
	latest = 24 * time.Hour
)

// Status is where an order stands.
type Status string

// The statuses.
const (
	Active    Status = "active"
	Paused    Status = "paused"
	Cancelled Status = "cancelled"
	Finished  Status = "finished" // its last occurrence has its result
)

// Statuses lists every status.
var Statuses = []Status{Active, Paused, Cancelled, Finished}

// Reason says why an order is paused or cancelled.
type Reason string

// The reasons.
const (
	ByCustomer    Reason = "customer"
	ByOperator    Reason = "operator"
	DeviceRevoked Reason = "device_revoked"
	AccountClosed Reason = "account_closed"
)

// Terms are what a customer asks for.
type Terms struct {
	transfer.Request
	Schedule
}

// Hash covers all that the terms mean. Hashes are stored for ever, so this text never changes.
func (t Terms) Hash() []byte {
	payment := t.Request.Hash()
	digest := sha256.Sum256(fmt.Appendf(payment[:], "\x00%d\x00%s", t.StartsAt.UnixMicro(), t.Rule))
	return digest[:]
}

// MoneyDigest is Hash without the memo. It fixes who gets how much and when, and still holds after an erasure.
func (t Terms) MoneyDigest() string {
	t.Memo = ""
	return hex.EncodeToString(t.Hash())
}

// ToSign returns the text by which a device confirms the terms under a key. It starts with
// what an app should compare with its screen, and its digest binds all the rest.
func (t Terms) ToSign(key transfer.Key) string {
	return fmt.Sprintf("standing_order.%d.%s.%s.%s.%x", t.Amount, t.Currency, t.Destination.BankCode, t.Destination.AccountNumber,
		sha256.Sum256(slices.Concat(key.Caller[:], t.Hash(), []byte(key.Text))))
}

// Order is a customer's instruction to pay later, and how far it has come.
type Order struct {
	ID   id.StandingOrder
	Key  transfer.Key
	Hash []byte // empty once its memo has been erased
	Terms
	Rail   transfer.Rail
	Device id.Device // that signed it, or last resumed it

	Status    Status
	Reason    Reason
	DueAt     *time.Time // the first occurrence that has no result
	NextRunAt *time.Time // when a worker takes it up; nil unless it is active
	Short     bool       // that occurrence has failed once, for want of money
	// DoubtfulUntil is when the bank last closed because the ledger may have lost commits.
	// Those could have paid another bank for any occurrence up to then.
	DoubtfulUntil *time.Time

	Version   int64
	CreatedAt time.Time

	NewRuns []Run // filled only in the commit that stores them
}

// Run is one try at an occurrence.
type Run struct {
	Order    id.StandingOrder
	DueAt    time.Time
	Try      int         // 1, or 2 after a short balance
	Transfer id.Transfer // zero if the occurrence was skipped
}

// Customer returns whose order it is. They own its source account.
func (o Order) Customer() id.Customer { return id.Customer(o.Key.Caller) }

// Ended reports whether o will never pay again.
func (o Order) Ended() bool { return o.Status == Cancelled || o.Status == Finished }

// Uses reports whether o pays from or into an account.
func (o Order) Uses(account ledger.Account) bool {
	return o.Source == account.ID || o.Rail == transfer.Internal && o.Destination.AccountNumber == account.Number
}

// IsDue reports whether a worker has something to do about o.
func (o Order) IsDue(now time.Time) bool { return o.Status == Active && !now.Before(*o.NextRunAt) }

func (o Order) try() int {
	if o.Short {
		return 2
	}
	return 1
}

// NextKey returns the idempotency key of o's next transfer, so that the database too refuses
// a repeat. It has a tab, which no caller's key may. Keys are stored for ever, so this never changes.
func (o Order) NextKey() transfer.Key {
	return transfer.Key{Caller: o.Key.Caller, Text: fmt.Sprintf("%s\t%d\t%d", o.ID, o.DueAt.UnixMicro(), o.try())}
}

// Occurrence is the payment that is due, with the one that follows it.
type Occurrence struct {
	At   time.Time
	Next *time.Time // nil if it is the last
}

// Due returns the first occurrence that has no result.
func (o Order) Due() Occurrence {
	if next, has := o.After(*o.DueAt); has {
		return Occurrence{*o.DueAt, &next}
	}
	return Occurrence{At: *o.DueAt}
}

// Stale reports whether it is too late to pay. Once the next has fallen due only that one is, so an outage ends in no burst.
func (due Occurrence) Stale(now time.Time) bool {
	late := now.Sub(due.At) >= latest && calendar.DayOf(now).After(calendar.DayOf(due.At)) // its own day may have 25 hours
	return late || due.Next != nil && !now.Before(*due.Next)
}

// RetryAt returns when to look at a short balance again, if there is time for that on the occurrence's own day.
func (due Occurrence) RetryAt(now time.Time, every time.Duration) (time.Time, bool) {
	last := calendar.Midnight(calendar.DayOf(due.At).AddDate(0, 0, 1))
	if due.Next != nil && due.Next.Before(last) {
		last = *due.Next
	}
	last = last.Add(-min(every, 5*time.Minute)) // so that a worker who is a little late is still in time
	if now.Add(every).Before(last) {
		return now.Add(every), true
	}
	return last, now.Before(last)
}

// Doubtful reports whether the occurrence that is due may have been paid already, in a commit that was lost.
func (o Order) Doubtful() bool { return o.DoubtfulUntil != nil && !o.DueAt.After(*o.DoubtfulUntil) }

// Ran returns o with a try at the occurrence that is due on record. With the zero id, that is skipped.
func (o Order) Ran(started id.Transfer) Order {
	o.NewRuns = append(slices.Clip(o.NewRuns), Run{o.ID, *o.DueAt, o.try(), started})
	return o
}

// MovedOn returns o active and waiting for an occurrence, or finished if that is nil.
func (o Order) MovedOn(to *time.Time) Order {
	o.Status, o.Reason, o.DueAt, o.NextRunAt, o.Short = Active, "", to, to, false
	if to == nil {
		o.Status = Finished
	}
	return o
}

// Pause returns o paused. An order that has ended stays as it is.
func (o Order) Pause(why Reason) Order {
	if !o.Ended() {
		o.Status, o.Reason, o.NextRunAt = Paused, why, nil
	}
	return o
}

// Resume returns a paused order active again, on a device's word. Nothing is paid for the time that it was paused.
func (o Order) Resume(device id.Device, now time.Time) Order {
	o.Device = device
	if o.DueAt.After(now) {
		return o.MovedOn(o.DueAt)
	}
	o = o.Ran(id.Transfer{})
	if next, has := o.After(now); has {
		return o.MovedOn(&next)
	}
	return o.MovedOn(nil)
}

// Cancel returns o cancelled. An order that has ended stays as it is.
func (o Order) Cancel(why Reason) Order {
	if !o.Ended() {
		o.Status, o.Reason, o.DueAt, o.NextRunAt, o.Short = Cancelled, why, nil, nil, false
	}
	return o
}
