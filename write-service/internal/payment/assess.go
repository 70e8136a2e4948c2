package payment

import (
	"net/netip"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// assess grades a transfer.
func (s *Send) assess(b *book.Book, sender customer.Customer, t transfer.Transfer) risk.Assessment {
	facts := SessionFacts(b, s.Caller, s.Address, sender)
	facts.Request, facts.Payer, facts.NewRecipient = t.Request, t.Payer(), recipientOf(b, sender.ID, t).Transfers == 0
	return s.Policy.Assess(facts)
}

// NeedSessionFacts asks for the rows that SessionFacts reads.
func NeedSessionFacts(needs *book.Needs, policy *risk.Policy, caller session.Caller, address netip.Addr) {
	caller.Need(needs)
	if policy.CountsAddresses() {
		needs.Addresses = append(needs.Addresses, risk.Subscriber(address))
	}
}

// SessionFacts gathers what the risk rules know of a caller, whatever they ask for.
func SessionFacts(b *book.Book, caller session.Caller, address netip.Addr, c customer.Customer) risk.Facts {
	device, _ := b.Devices.Get(caller.Device)
	return risk.Facts{
		Now: b.Now, Customer: c.ID, Profile: c.RiskProfile, Counters: c.Velocity,
		Device: device.ID, EnrolledAt: device.EnrolledAt, Signals: caller.RiskSignals, Address: address,
		AddressDrainsAt: func(bucket risk.AddressRule) time.Time {
			counter, _ := b.Addresses.Get(bucket)
			return counter.DrainsAt
		},
	}
}

// keepCounters counts a transfer that will be stored, whatever becomes of it.
func keepCounters(b *book.Book, sender customer.Customer, graded risk.Assessment) {
	sender.Velocity = graded.Counters
	b.Customers.Put(sender)
	for _, counter := range graded.AddressCounters {
		b.Addresses.Put(counter)
	}
}

// openReview queues a transfer that waits for an operator, or one that went ahead
// although a shadow rule would have been stricter with it.
func openReview(b *book.Book, t transfer.Transfer, device id.Device, graded risk.Assessment) {
	review := risk.Review{ID: id.Review(t.ID), Device: device, Status: risk.Pending, CreatedAt: b.Now}
	switch {
	case t.UnderReview():
		review.Finding, review.ExpiresAt = graded.Live, t.NextActionAt
		review.Rules = slices.Concat(graded.Live.Rules, graded.Shadow.Rules)
	case t.Status() != transfer.Failed && graded.Shadow.Grade.Above(graded.Live.Grade):
		review.Finding = graded.Shadow
	default:
		return
	}
	b.Reviews.Put(review)
}
