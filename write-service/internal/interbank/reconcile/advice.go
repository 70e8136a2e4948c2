package reconcile

import (
	"context"
	"slices"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/booking"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Advice is a break with its way out. For a break that is cleared, the rest is zero.
type Advice struct {
	Break
	Step    Step
	BookTo  []ledger.BankAccount // that it may be booked to, the likeliest first
	Attempt int                  // that a resolution has to name, if it has to
	Uploads []id.Statement       // that have lines under its reference

	Payment         transfer.Transfer // as it was judged; zero unless the reference is an attempt's
	EarlierBookings []id.Transfer     // under the same reference

	Unclaimed rail.BookedLine     // a booking of money that no customer has, and that can be sent back; zero if there is none
	SendBacks []transfer.Transfer // of such money under the same reference, with only the fields that matching reads
}

// Advise returns the advice for each of some breaks, by the books and the statements as they stand.
func Advise(ctx context.Context, db postgres.DB, network *routing.Network, breaks []Break) ([]Advice, error) {
	all, byRoute := make([]Advice, len(breaks)), map[string][]*Advice{}
	for i, b := range breaks {
		if all[i].Break = b; b.Status != Cleared {
			byRoute[b.Route] = append(byRoute[b.Route], &all[i])
		}
	}
	for route, some := range byRoute {
		m := &matcher{Reconciler: &Reconciler{Network: network}, route: route}
		if err := m.advise(ctx, db, some); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// AdviseOn is Advise for one break.
func AdviseOn(ctx context.Context, db postgres.DB, network *routing.Network, wanted id.Break) (Advice, error) {
	row, err := queries.Expecting("break", db).GetBreak(ctx, wanted)
	if err != nil {
		return Advice{}, err
	}
	all, err := Advise(ctx, db, network, []Break{breakOf(row)})
	if err != nil {
		return Advice{}, err
	}
	return all[0], nil
}

func (m *matcher) advise(ctx context.Context, db postgres.DB, wanted []*Advice) error {
	references := make([]string, len(wanted))
	var sent []*Advice
	for i, a := range wanted {
		if references[i] = a.Reference; !a.Transfer.IsZero() && transferNamed(a.Reference) == a.Transfer {
			sent = append(sent, a)
		}
	}
	// The transfers are read first. If one changes after that, a booking finds it changed under its lock.
	_, err := tables.WithTransfers(ctx, db, sent, func(a *Advice) id.Transfer { return a.Transfer }, func(a *Advice, t transfer.Transfer) *Advice {
		a.Payment = t
		return a
	})
	if err != nil {
		return err
	}
	c, err := m.loadComparer(ctx, db, clock.Now(), nil)
	if err != nil {
		return err
	}
	in, err := m.loadBatch(ctx, db, c, references, nil)
	if err != nil {
		return err
	}
	for _, a := range wanted {
		ours := in.ours[a.Reference]
		theirs := c.theirSideOf(ours, in.stored[a.Reference])
		a.Uploads = uploadsBehind(theirs, in.stored[a.Reference])
		a.fill(c, situation{a.Break, ours, theirs, a.Payment})
	}
	return nil
}

func (a *Advice) fill(c comparer, s situation) {
	if s.ours.outgoing && s.transfer.ID.IsZero() { // the break is older than the attempt
		a.Step = AwaitRecheck
		return
	}
	if a.Step, a.BookTo = c.nextStep(s); a.Step == ResolveAsPosted {
		attempt := transfer.ParseReference(a.Reference).Attempt
		if assumed, err := clearing.AttemptToResolve(a.Payment, 0); err != nil || assumed != attempt {
			a.Attempt = attempt
		}
	}
	if a.SendBacks = s.ours.sendBacks; len(a.BookTo) > 0 && a.Step != BookBack {
		a.Unclaimed = s.unclaimedLine()
	}
	for _, b := range s.ours.bookedBreaks {
		a.EarlierBookings = append(a.EarlierBookings, b.Booking.Transfer)
	}
}

// CheckBookable accepts an account that the break may be booked to. A refusal says what to do instead.
func (a Advice) CheckBookable(to ledger.BankAccount) error {
	switch {
	case a.Status == Cleared, a.Step == AwaitRecheck:
		return booking.ErrChanged
	case len(a.BookTo) == 0:
		return problem.New(problem.Conflict, "not_bookable", "This break cannot be booked. "+Steps[a.Step])
	case !slices.Contains(a.BookTo, to):
		return problem.New(problem.Conflict, "not_bookable", "This break cannot be booked to "+to.Name+". "+Steps[a.Step])
	}
	return nil
}

// Statements returns those whose withdrawal would bear on the break.
func (a Advice) Statements() []id.Statement { return append(slices.Clip(a.Uploads), a.Statement) }

// Awaits reports whether a pending request bears on the break: it is about the break itself,
// or about its transfer, or would withdraw one of its statements.
func (a Advice) Awaits(request approval.Approval) bool {
	switch {
	case a.Status == Cleared:
		return false
	case request.Kind == approval.Withdrawal:
		return slices.Contains(a.Statements(), request.Statement)
	}
	return request.Break == a.ID || !a.Transfer.IsZero() && request.Transfer == a.Transfer
}
