package reconcile

import (
	"cmp"
	"context"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

var breaksBooked = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "wonjang_breaks_booked_total", Help: "Breaks that two operators have booked, whole or in part, by the account that took them.",
}, []string{"route", "account"})

// addBookings adds to the bank's side of some references what operators have booked under them.
func addBookings(ctx context.Context, db postgres.DB, route string, references []string, ours map[string]ourSide) error {
	rows, err := queries.On(db).ListBookedBreaksUnder(ctx, route, references)
	for _, b := range breaksOf(rows) {
		ours[b.Reference] = ours[b.Reference].withBooking(b)
	}
	return err
}

func (ours ourSide) withBooking(b Break) ourSide {
	ours.bookedBreaks, ours.currency = append(ours.bookedBreaks, b), cmp.Or(ours.currency, b.Currency)
	return ours
}

// booked returns the sum of the bookings, which is negative if more money left the bank than came in.
func (ours ourSide) booked() (sum money.Amount) {
	for _, b := range ours.bookedBreaks {
		sum += b.Booking.Amount
	}
	return sum
}

func (ours ourSide) hasBooked(which id.Break) bool {
	return slices.ContainsFunc(ours.bookedBreaks, func(b Break) bool { return b.ID == which })
}

// afterBookings turns a verdict on the transfers alone into one on all that the bank has under the reference.
func (v verdict) afterBookings(booked money.Amount) verdict {
	if booked == 0 || v.finding != agreed && v.finding != differs {
		return v
	}
	if v.finding == agreed {
		v.Ours = v.Theirs // which they need not be, if a statement has neither half of a returned payment
	}
	gap := v.Theirs - v.Ours
	v.Ours += booked
	switch {
	case v.mixedCurrencies, v.tooManyLines:
	case gap == booked:
		v.finding, v.Suggested, v.Urgent = agreed, "", false
	case min(booked, 0) <= gap && gap <= max(booked, 0):
		v.finding, v.Suggested, v.Urgent = differs, Overbooked, false
	}
	return v
}

// withoutContradicted returns the side less the uploaded lines that the network's own statements
// should have and do not. No booking may rest on those.
func (c comparer) withoutContradicted(theirs theirSide) theirSide {
	all := theirs.lines
	theirs.lines, theirs.replaced = nil, slices.Clip(theirs.replaced)
	for _, line := range all {
		if line.RestsOnUpload() && c.fetchCovers(line) {
			theirs.replaced = append(theirs.replaced, line)
			line.Times = line.FetchedTimes
		}
		if line.Times > 0 {
			theirs.lines = append(theirs.lines, line)
		}
	}
	return theirs
}

// mayLoseItsLine reports whether a booking, a resolution or a send-back rests on an upload that a fetched statement has yet to bear out.
func (c comparer) mayLoseItsLine(ours ourSide, theirs theirSide) bool {
	unconfirmed := func(l rail.BookedLine) bool {
		return l.RestsOnUpload() && !c.fetchCovers(l) && c.now.Before(l.Day.AddDate(0, 2, 0)) // no older day is still to be fetched
	}
	return (ours.booked() != 0 || ours.setByOperators || len(ours.sendBacks) > 0) && c.route.FetchesStatements() && slices.ContainsFunc(theirs.lines, unconfirmed)
}

// Recheck compares a break's reference now, as the job that rechecks breaks would within a few seconds.
func (r *Reconciler) Recheck(ctx context.Context, origin audit.Origin, which id.Break) error {
	b, err := queries.Expecting("break", r.Pool).GetBreak(ctx, which)
	if err != nil {
		return err
	}
	return postgres.Explain(r.matcherOutsideJob(b.Route, origin).matchAgain(ctx, []string{b.Reference}))
}

// matchBookingsSince compares the references that were booked after a statement came, since it may have been the reason.
func (m *matcher) matchBookingsSince(ctx context.Context, which id.Statement) error {
	references, err := queries.On(m.Pool).ListReferencesBookedSince(ctx, m.route, which)
	if err != nil {
		return err
	}
	return m.matchAgain(ctx, references)
}
