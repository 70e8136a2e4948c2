package reconcile

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// lockLane waits for a lane's lock, which is only ever held for one batch, and returns the route's comparer as of then.
func (m *matcher) lockLane(ctx context.Context, tx pgx.Tx, lane int) (comparer, error) {
	now, err := matching.Lock(ctx, tx, m.route, lane)
	if err != nil {
		return comparer{}, err
	}
	return m.loadComparer(ctx, tx, now, nil)
}

// loadComparer returns the route's comparer, as it would be if some more periods were covered.
func (m *matcher) loadComparer(ctx context.Context, db postgres.DB, now time.Time, alsoCovered []statement.Period) (comparer, error) {
	c := comparer{route: m.settings(), now: now}
	periods, err := queries.On(db).ListCoveredPeriods(ctx, m.route, multirange(alsoCovered))
	if err != nil {
		return c, err
	}
	for _, p := range periods {
		if period := (statement.Period{From: p.StartsAt, To: p.EndsAt}); p.Fetched {
			c.coveredByFetch = append(c.coveredByFetch, period)
		} else {
			c.covered = append(c.covered, period)
		}
	}
	if c.archived, err = loadArchiveEnd(ctx, db); err != nil {
		return c, err
	}
	c.withdrawn, err = queries.On(db).ListWithdrawnStatements(ctx, m.route)
	return c, err
}

// multirange writes periods as PostgreSQL reads them.
func multirange(periods []statement.Period) string {
	ranges := make([]string, len(periods))
	for i, p := range periods {
		ranges[i] = "[" + p.From.Format(time.RFC3339Nano) + "," + p.To.Format(time.RFC3339Nano) + ")"
	}
	return "{" + strings.Join(ranges, ",") + "}"
}

// loadBatch reads both sides of some references, and their breaks.
func (m *matcher) loadBatch(ctx context.Context, db postgres.DB, c comparer, references []string, arrived []rail.BookedLine) (in batch, err error) {
	in = batch{references: references, arrived: arrived, isUpload: !m.isFetching()}
	if in.ours, err = m.loadOurSides(ctx, db, references); err != nil {
		return in, err
	}
	if err := m.countSendBacks(ctx, db, c, in.ours); err != nil {
		return in, err
	}
	if in.stored, err = loadLines(ctx, db, m.route, c.withdrawn, references, in.ours); err != nil {
		return in, err
	}
	if !c.archived.IsZero() {
		for reference, stored := range in.stored {
			in.stored[reference] = c.archived.withoutArchived(in.ours[reference], stored)
		}
	}
	uncleared, err := queries.On(db).ListUnclearedBreaksUnder(ctx, references, m.route)
	in.breaks = byReference(breaksOf(uncleared))
	return in, err
}

// loadLines reads one line more than each reference may have, to tell whether it has too many.
func loadLines(ctx context.Context, db postgres.DB, route string, withdrawn []id.Statement, references []string, ours map[string]ourSide) (map[string]storedLines, error) {
	limits, uploadLimits := make([]int, len(references)), make([]int, len(references))
	for i, reference := range references {
		limit := ours[reference].lineLimit()
		limits[i], uploadLimits[i] = limit+1, maxOverlaps*limit+1
	}
	merged, err := matching.MergedLines(ctx, db, route, references, limits)
	if err != nil {
		return nil, err
	}
	uploaded, err := matching.UploadedLines(ctx, db, route, references, uploadLimits, withdrawn)
	stored := make(map[string]storedLines, len(references))
	for _, reference := range references {
		stored[reference] = storedLines{merged[reference], uploaded[reference]}
	}
	return stored, err
}

func byReference(breaks []Break) map[string]Break {
	indexed := make(map[string]Break, len(breaks))
	for _, b := range breaks {
		indexed[b.Reference] = b
	}
	return indexed
}

// loadOurSides returns what the bank has on the route under each of some references.
func (m *matcher) loadOurSides(ctx context.Context, db postgres.DB, references []string) (map[string]ourSide, error) {
	var wanted []id.Transfer
	for _, reference := range references {
		if named := transfer.ParseReference(reference).Transfer; !named.IsZero() {
			wanted = append(wanted, named)
		}
	}
	sent, err := matching.Transfers(ctx, db, wanted)
	if err != nil {
		return nil, err
	}
	ours, route := make(map[string]ourSide, len(references)), m.settings()
	for _, t := range sent {
		for _, attempt := range attemptsOn(t, m.route) {
			ours[attempt.String()] = sideOfAttempt(t, attempt.Attempt, route)
		}
	}

	// Any other reference may be a credit's, even one that looks like this bank's own: another bank may run this software.
	var others []string
	for _, reference := range references {
		if _, isAttempt := ours[reference]; !isAttempt {
			others = append(others, reference)
		}
	}
	credits, err := matching.Credits(ctx, db, m.route, others)
	if err != nil {
		return nil, err
	}
	for _, t := range credits {
		ours[t.Key.Text] = ours[t.Key.Text].withCredit(t)
	}
	return ours, addBookings(ctx, db, m.route, references, ours)
}
