package payment

import (
	"cmp"
	"net/netip"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

// assess has the risk policy grade a payment.
func (s *Send) assess(b *book.Book, sender customer.Customer, instruction Instruction) risk.Assessment {
	return s.Policy.Assess(instruction.AddTo(b, SessionFacts(b, s.Caller, s.Address, sender)))
}

// AddTo returns a session's facts together with what the risk rules know of the instruction.
func (i Instruction) AddTo(b *book.Book, facts risk.Facts) risk.Facts {
	facts.Request, facts.Payer = i.Request, cmp.Or(i.Owner, facts.Customer)
	facts.NewRecipient, facts.OwnMove = !Knows(b, facts.Customer, i.Request.Destination), isOwnMove(b, i.draft())
	return facts
}

// NeedSessionFacts declares the rows that SessionFacts reads.
func NeedSessionFacts(needs *book.Needs, policy *risk.Policy, caller session.Caller, address netip.Addr) {
	caller.Need(needs)
	if policy.CountsAddresses() {
		book.AddressCountersByAddress.Need(needs, risk.Subscriber(address))
	}
}

// SessionFacts gathers what the risk rules know of a caller, whatever they ask for.
func SessionFacts(b *book.Book, caller session.Caller, address netip.Addr, c customer.Customer) risk.Facts {
	device := book.Devices.Get(b, caller.Device)
	return risk.Facts{
		Now: b.Now, Customer: c.ID, Profile: c.RiskProfile, Counters: c.Velocity,
		Device: device.ID, EnrolledAt: device.EnrolledAt, Signals: caller.RiskSignals, Address: address,
		AddressDrainsAt: func(bucket risk.AddressRule) time.Time {
			for _, counter := range book.AddressCountersByAddress.All(b, bucket.Address) {
				if counter.AddressRule == bucket {
					return counter.DrainsAt
				}
			}
			return time.Time{}
		},
	}
}

// KeepRiskCounters counts a transfer towards the velocity rules, whatever becomes of it.
func KeepRiskCounters(b *book.Book, sender customer.Customer, assessment risk.Assessment) {
	sender.Velocity = assessment.Counters
	book.Customers.Put(b, sender)
	for _, counter := range assessment.AddressCounters {
		book.AddressCounters.Put(b, counter)
	}
}
