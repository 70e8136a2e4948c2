package payment

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// assess gathers a transfer's facts from the book, and grades it.
func (s *Send) assess(b *book.Book, sender customer.Customer, t transfer.Transfer) risk.Assessment {
	device, _ := b.Devices.Get(s.Caller.Device)
	return s.Policy.Assess(risk.Facts{
		Request: t.Request, Now: b.Now,
		Customer: sender.ID, Payer: t.Payer(), Profile: sender.RiskProfile, NewRecipient: recipientOf(b, sender.ID, t).Transfers == 0,
		Device: device.ID, EnrolledAt: device.EnrolledAt, Signals: s.Caller.RiskSignals, Address: s.Address,
		Counters: sender.Velocity,
		AddressDrainsAt: func(bucket risk.AddressRule) time.Time {
			counter, _ := b.Addresses.Get(bucket)
			return counter.DrainsAt
		},
	})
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
