package reconcile

import (
	"cmp"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// position is what the bank has under a reference. The zero value is nothing at all.
type position struct {
	transfer  id.Transfer
	amount    money.Amount
	currency  money.Currency
	movements []movement // that the network should have booked

	outgoing      bool
	undecided     bool // its payment has no result yet
	unknown       bool // and its sender has stopped waiting for one
	seen          bool // the network has given a sign of having it
	dead          bool // its payment is held to have moved no money
	held          bool // and its transfer still holds the money, for another attempt
	paidElsewhere bool // by the transfer's other attempt
	returned      bool
	forced        bool // operators gave it its result
}

// movement is money that the bank expects on a statement, some time from since to until.
type movement struct {
	amount       money.Amount // negative when it left the bank
	since, until time.Time
}

var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// positionOf returns the position of one attempt to send a transfer.
func positionOf(t transfer.Transfer, number int, route routing.Route) position {
	attempt := t.Network.Attempts[number-1]
	p := position{transfer: t.ID, amount: t.Amount, currency: t.Currency, outgoing: true, forced: attempt.Code == string(transfer.Corrected)}
	paid := movement{amount: -t.Amount, since: attempt.SendBy.Add(-route.Timeout(number)), until: reached(t, transfer.Posted)}
	switch {
	case attempt.Fate.Dead():
		p.dead, p.held, p.paidElsewhere = true, t.Status().Holds(), !paid.until.IsZero()
	case attempt.Fate == transfer.Undecided:
		paid.until = attempt.SendBy.Add(route.FinalityWindow)
		p.undecided, p.unknown, p.seen, p.movements = true, t.Status() == transfer.Unknown, attempt.Seen, []movement{paid}
	case attempt.Fate == transfer.Returned || t.Status() == transfer.Reversed:
		// A dead attempt that comes back is posted neither way, so it has no time by which to be missing.
		back := movement{amount: t.Amount, since: paid.since, until: cmp.Or(reached(t, transfer.Reversed), never)}
		paid.until = cmp.Or(paid.until, never)
		p.returned, p.movements = true, []movement{paid, back}
	default:
		p.movements = []movement{paid}
	}
	for _, part := range t.Network.Parts {
		if part.Attempt == number {
			p.movements = append(p.movements, movement{amount: part.Amount, since: paid.since, until: part.At})
		}
	}
	return p
}

// withCredit returns p with a payment from another bank. Two banks may use one reference, and so may one on two days.
func (p position) withCredit(t transfer.Transfer) position {
	p.transfer, p.amount, p.currency = t.ID, t.Amount, t.Currency
	if at := reached(t, transfer.Posted); !at.IsZero() {
		p.movements = append(p.movements, movement{t.Amount, at, at})
	}
	return p
}

// reached returns when a transfer took a status, or zero if it has not.
func reached(t transfer.Transfer, status transfer.Status) time.Time {
	for _, step := range t.Steps {
		if step.To == status {
			return cmp.Or(step.At, t.CreatedAt)
		}
	}
	return time.Time{}
}
