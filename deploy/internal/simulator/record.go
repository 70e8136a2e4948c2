package simulator

import (
	"cmp"
	"time"
)

type recordKind string

const (
	received      recordKind = "received"
	recalled      recordKind = "recalled"
	creditOrdered recordKind = "credit_ordered"
	taskDone      recordKind = "task_done"
	modeSet       recordKind = "mode_set"
)

// record is a line of the journal. Its number is its line's.
type record struct {
	Kind recordKind `json:"kind"`
	At   time.Time  `json:"at"`

	Transfer *transfer     `json:"transfer,omitempty"`
	Fate     fate          `json:"fate,omitempty"`
	Wait     time.Duration `json:"wait,omitempty"` // until a later settlement or a return

	Task   int    `json:"task,omitempty"`
	Status string `json:"status,omitempty"` // the bank's answer to a delivery

	Bank string `json:"bank,omitempty"`
	Mode mode   `json:"mode,omitempty"`
}

func (b *books) apply(r record) {
	b.records++
	switch r.Kind {
	case received:
		b.applyArrival(r)
	case recalled:
		b.beginReturn(r)
	case creditOrdered:
		b.beginCredit(r)
	case taskDone:
		b.applyTaskDone(r)
	case modeSet:
		b.modes[r.Bank] = r.Mode
	}
}

// applyArrival does not look for duplicates: a resend is paid again, so that it shows.
func (b *books) applyArrival(r record) {
	p := b.byReference[r.Transfer.Reference]
	if p == nil {
		p = &payment{transfer: r.Transfer, verdict: r.Fate.verdict()}
		b.byReference[p.Reference] = p
		b.payments = append(b.payments, p)
	}
	p.timesReceived++
	if r.Fate.settlesAtOnce() {
		b.settle(r.Transfer, r.At, r.Fate.verdict())
	}
	switch r.Fate {
	case settleLater:
		b.begin(bookSettlement, r.Transfer, r.At.Add(r.Wait))
	case settleAndReturn:
		b.beginReturn(r)
	default:
	}
}

// The ways in which a credit can leave money on the statement that no customer has.
const (
	extraBooking = "extra_booking"
	undelivered  = "undelivered"
)

// beginCredit takes a credit with no date for a repeat of the first under its reference, even on a later day.
func (b *books) beginCredit(r record) {
	credit, key := *r.Transfer, creditKey{bank: r.Transfer.Bank, reference: r.Transfer.Reference}
	credit.Date = cmp.Or(credit.Date, b.firstDates[key], date(r.At))
	b.firstDates[key] = cmp.Or(b.firstDates[key], credit.Date)
	if credit.Fault != "" {
		b.book(creditEntry, &credit, r.At) // beside the booking that follows if the bank accepts it
	}
	if credit.Fault != undelivered {
		b.begin(deliverCredit, &credit, r.At)
	}
}

func (b *books) beginReturn(r record) {
	b.byReference[r.Transfer.Reference].returning = true
	b.begin(bookReturn, r.Transfer, r.At.Add(r.Wait))
}

func (b *books) applyTaskDone(r record) {
	t := b.tasks[r.Task]
	if t == nil {
		return
	}
	delete(b.tasks, r.Task)
	switch t.kind {
	case bookSettlement:
		b.settle(t.transfer, r.At, accepted)
	case bookReturn:
		b.byReference[t.Reference].returned = true
		b.book(returnEntry, t.transfer, r.At)
		b.begin(deliverReturn, t.transfer, r.At)
	case deliverCredit:
		// The bank accepts a repeated credit again, but applies it once.
		if key := (creditKey{t.Bank, t.Reference, t.Date}); r.Status == accepted.Status && !b.credited[key] {
			b.credited[key] = true
			b.book(creditEntry, t.transfer, r.At)
		}
	case deliverReturn:
	}
}

func (b *books) settle(t *transfer, at time.Time, v verdict) {
	p := b.byReference[t.Reference]
	p.timesSettled++
	p.verdict = v
	b.book(paymentEntry, t, at)
}

func (b *books) book(kind entryKind, t *transfer, at time.Time) {
	b.entries = append(b.entries, entry{transfer: t, kind: kind, number: b.records, at: at})
}

func (b *books) begin(kind taskKind, about *transfer, due time.Time) {
	t := &task{transfer: about, kind: kind, number: b.records, due: due, firstAnswer: make(chan verdict, 1)}
	b.tasks[t.number] = t
	b.fresh = append(b.fresh, t)
	select {
	case b.wake <- struct{}{}:
	default:
	}
}
