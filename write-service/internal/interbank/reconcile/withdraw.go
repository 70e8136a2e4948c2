package reconcile

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

var (
	errFetched   = problem.New(problem.Conflict, "not_withdrawable", "Only an uploaded statement can be withdrawn. The network corrects its own with a reversal.")
	errWithdrawn = problem.New(problem.Conflict, "already_withdrawn", "The statement has been withdrawn.")
)

// CheckWithdrawable accepts a statement that two operators may ask to withdraw.
func (s Statement) CheckWithdrawable() error {
	switch {
	case s.UploadedBy.IsZero():
		return errFetched
	case !s.WithdrawnAt.IsZero():
		return errWithdrawn
	}
	return nil
}

// Withdraw carries out a withdrawal that two operators have agreed on. If it is cut short, the job that rechecks breaks goes on with it.
func (r *Reconciler) Withdraw(ctx context.Context, origin audit.Origin, approved id.Statement) error {
	s, err := queries.Expecting("statement", r.Pool).GetStatement(ctx, approved)
	if err != nil {
		return err
	}
	return postgres.Explain(r.matcherOutsideJob(s.Route, origin).carryOutWithdrawals(ctx))
}

// DiscountWithdrawn makes sure that no statement counts whose withdrawal has been approved, however far the rest
// of that work has come. Call it before acting on a statement's word.
func (r *Reconciler) DiscountWithdrawn(ctx context.Context, origin audit.Origin) error {
	for route := range r.Network.Routes {
		if _, err := r.matcherOutsideJob(route, origin).discountWithdrawn(ctx); err != nil {
			return postgres.Explain(err)
		}
	}
	return nil
}

func (m *matcher) carryOutWithdrawals(ctx context.Context) error {
	approved, err := m.discountWithdrawn(ctx)
	if err != nil {
		return err
	}
	for _, each := range approved {
		if err := m.rejudge(ctx, each); err != nil {
			return err
		}
	}
	return nil
}

// discountWithdrawn takes the quick first step for each withdrawal that is not finished, and returns their statements.
func (m *matcher) discountWithdrawn(ctx context.Context) ([]id.Statement, error) {
	approved, err := queries.On(m.Pool).ListWithdrawalsToCarryOut(ctx, m.route)
	for _, each := range approved {
		err = errors.Join(err, m.withRouteLock(ctx, func(tx pgx.Tx) error { return m.discount(ctx, tx, each) }))
	}
	return approved, err
}

// discount has a statement's lines and periods no longer count, and ends its pending requests. The lines
// are kept, both to show what happened and to know what may have been booked on their word.
func (m *matcher) discount(ctx context.Context, tx pgx.Tx, which id.Statement) error {
	q := queries.On(tx)
	if err := q.LockResolutions(ctx); err != nil { // before the statement's row, as a lane does
		return err
	}
	if first, err := q.WithdrawStatement(ctx, which); err != nil || first == 0 {
		return err
	}
	pending, err := q.ListPendingResolutionsOfStatement(ctx, which)
	if err != nil {
		return err
	}
	for _, request := range pending { // one that another file proves too is asked for again
		if err := m.withdrawResolution(ctx, tx, clock.Now(), request.TransferID, request.ID); err != nil {
			return err
		}
	}
	return q.RemoveWithdrawnPeriods(ctx, queries.RemoveWithdrawnPeriodsParams{Route: m.route, StatementID: which, Grace: m.settings().Statements.Grace})
}

// rejudge compares again all that a withdrawn statement had a say in.
func (m *matcher) rejudge(ctx context.Context, which id.Statement) error {
	if err := m.matchLinesOf(ctx, which); err != nil {
		return err
	}
	if err := m.matchBreaksOf(ctx, which); err != nil {
		return err
	}
	if err := m.matchBookingsSince(ctx, which); err != nil {
		return err
	}
	if err := m.findMissingLines(ctx); err != nil {
		return err
	}
	return m.withRouteLock(ctx, func(tx pgx.Tx) error {
		if first, err := queries.On(tx).FinishWithdrawal(ctx, which); err != nil || first == 0 {
			return err
		}
		statementsWithdrawn.WithLabelValues(m.route).Inc()
		return m.Trail.Write(ctx, tx, clock.Now(), m.origin.Does("statement.rejudge", audit.On(which)).Allowed(nil))
	})
}

var statementsWithdrawn = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "wonjang_statements_withdrawn_total", Help: "Uploaded statements that two operators have withdrawn.",
}, []string{"route"})

// matchLinesOf compares every reference that a statement has a line under.
func (m *matcher) matchLinesOf(ctx context.Context, which id.Statement) error {
	var last rail.BookedLine
	for {
		lines, err := matching.LinesOfStatement(ctx, m.Pool, which, last, batchSize)
		if err != nil || len(lines) == 0 {
			return err
		}
		if err := m.matchAgain(ctx, referencesOf(lines)); err != nil {
			return err
		}
		last = lines[len(lines)-1]
	}
}

// matchBreaksOf compares the references of the breaks that a statement opened, such as for the lines that it lacked.
func (m *matcher) matchBreaksOf(ctx context.Context, which id.Statement) error {
	wanted := queries.ListUnclearedBreaksOfStatementParams{Route: m.route, StatementID: which, MaxRows: batchSize}
	for {
		references, err := queries.On(m.Pool).ListUnclearedBreaksOfStatement(ctx, wanted)
		if err != nil || len(references) == 0 {
			return err
		}
		wanted.After = references[len(references)-1]
		if err := m.matchAgain(ctx, references); err != nil {
			return err
		}
	}
}
