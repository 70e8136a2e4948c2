package reconcile

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// longestReference is the most characters that a message can name a payment by, unless that is a UETR.
const longestReference = 35

// countSendBacks adds to the bank's side the money that no customer had and that has gone back,
// once a statement shows it going. Until then the difference stays, and the side says what it waits for.
func (m *matcher) countSendBacks(ctx context.Context, db postgres.DB, c comparer, sides map[string]ourSide) error {
	var attempts []string
	for _, ours := range sides {
		for _, t := range ours.sendBacks {
			attempts = append(attempts, t.Reference().String())
		}
	}
	if len(attempts) == 0 {
		return nil
	}
	stored, err := loadLines(ctx, db, m.route, c.withdrawn, attempts, nil)
	for reference, ours := range sides {
		for _, t := range ours.sendBacks {
			attempt := sideOfAttempt(t, 1, c.route)
			switch _, shown := proofOfPayment(attempt, c.theirSideOf(attempt, stored[t.Reference().String()]).lines); {
			case t.Status().Holds():
				ours.awaits = AwaitSendBack
			case t.Status() != transfer.Posted:
			case !shown:
				ours.awaits = AwaitSendBackLine
			default:
				ours.expected = append(ours.expected, movement{amount: t.Amount, earliest: t.NetworkState.Original.BookedAt, latest: t.CreatedAt, sentBack: true})
				ours.currency = t.Currency
			}
			sides[reference] = ours
		}
	}
	return err
}

// doubtingSentBack marks as unfounded the money that went back on the word of a line which has turned out to be wrong.
func (ours ourSide) doubtingSentBack(sound, wrong []rail.BookedLine) ourSide {
	absent, _ := pairOff(ours.expected, sound)
	ours.expected = slices.Clone(ours.expected)
	for i, m := range ours.expected {
		if m.sentBack && slices.Contains(absent, m) && slices.ContainsFunc(wrong, m.hasDirectionOf) {
			ours.expected[i].unfounded = true
		}
	}
	return ours
}

// unclaimedLine returns a booking of money that came to the bank whole, and that nothing on the bank's side accounts for.
func (s situation) unclaimedLine() rail.BookedLine {
	nameable := transfer.ParseUETR(s.Reference) != "" ||
		utf8.RuneCountInString(s.Reference) <= longestReference && !strings.HasPrefix(s.Reference, "(none: ")
	if s.ours.outgoing || !nameable {
		return rail.BookedLine{}
	}
	_, extra := pairOff(s.ours.expected, s.theirs.lines)
	for _, line := range extra {
		if line.Amount > 0 && line.Amount <= s.Theirs-s.Ours && !line.Doubtful {
			// Pairing has lowered its count, which would hide that it rests on an upload.
			return s.theirs.lines[slices.IndexFunc(s.theirs.lines, func(l rail.BookedLine) bool { return isSameLine(l, line) })]
		}
	}
	return rail.BookedLine{}
}

// Returnable returns the break's money as something to send back, with no sender yet, or why none can go.
func (a Advice) Returnable(network *routing.Network) (clearing.Returnable, error) {
	line := a.Unclaimed
	switch {
	case a.Step == AwaitSendBack, a.Step == AwaitSendBackLine:
		return clearing.Returnable{}, clearing.ErrSentBack
	case a.Status == Cleared, a.Step == AwaitRecheck:
		return clearing.Returnable{}, booking.ErrChanged
	case line.Amount == 0 || line.Currency != network.Currency:
		return clearing.Returnable{}, problem.New(problem.Conflict, "not_returnable",
			"This break is not a whole credit, with a reference, that no customer has. "+Steps[a.Step])
	}
	var gone money.Amount
	for _, t := range a.SendBacks {
		if t.Status() == transfer.Posted {
			gone += t.Amount
		}
	}
	return clearing.Returnable{
		Route: a.Route, Reference: a.Reference, Amount: line.Amount, Total: gone + line.Amount, Currency: line.Currency,
		Original: transfer.Original{
			UETR: transfer.ParseUETR(a.Reference), Reason: clearing.NoReasonGiven,
			Unclaimed: true, BookedAt: cmp.Or(line.At, calendar.Midnight(line.Day)),
		},
	}, nil
}

// CheckNoNewSendBack refuses to act on advice that did not know of all the send-backs under its reference.
func (a Advice) CheckNoNewSendBack(now []transfer.Transfer) error {
	for _, t := range now {
		known := slices.ContainsFunc(a.SendBacks, func(judged transfer.Transfer) bool { return judged.ID == t.ID && judged.Status() == t.Status() })
		if !known && t.Attempt(1).Route == a.Route {
			return booking.ErrChanged
		}
	}
	return nil
}
