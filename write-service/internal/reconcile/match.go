package reconcile

import (
	"context"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/statement"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

const (
	batchSize = 2000
	// A route's references fall into lanes, which are matched side by side, each under a
	// lock of its own. One more lock guards the route's own row, and its statements.
	lanes, routeLane = 2, -1
	// settlingAtOnce fills a commit well, and leaves the committer's queue to customers.
	settlingAtOnce = 32
)

var breaksOpened = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "wonjang_breaks_opened_total", Help: "Differences from the network's statements, by suggested cause.",
}, []string{"route", "cause"})

// commit does work in a transaction. A job's is fenced.
type commit func(context.Context, func(pgx.Tx) error) error

// matcher compares references on one route. Any of its work may be done again, or by two at once.
type matcher struct {
	*Desk
	route     string
	commit    commit
	origin    audit.Origin
	statement id.Statement // that is being matched, if one is
	uploader  id.Operator  // of that statement, unless it was fetched
}

// laneOf must be the same on every instance.
func laneOf(reference string) int { return int(crc32.ChecksumIEEE([]byte(reference)) % lanes) }

// match stores the lines that have arrived under some references, compares the two
// sides of each, and acts on what it finds.
func (m *matcher) match(ctx context.Context, references []string, arrived []Line) (map[string]verdict, error) {
	var found [lanes]map[string]verdict
	var matching errgroup.Group
	for lane := range lanes {
		matching.Go(func() (err error) {
			found[lane], err = m.matchLane(ctx,
				slices.DeleteFunc(slices.Clone(references), func(reference string) bool { return laneOf(reference) != lane }),
				slices.DeleteFunc(slices.Clone(arrived), func(line Line) bool { return laneOf(line.Reference) != lane }))
			return err
		})
	}
	err := matching.Wait()
	verdicts := make(map[string]verdict, len(references))
	for _, ofLane := range found {
		maps.Copy(verdicts, ofLane)
	}
	return verdicts, err
}

func (m *matcher) matchLane(ctx context.Context, references []string, arrived []Line) (map[string]verdict, error) {
	found, err := m.compare(ctx, references, arrived)
	if err != nil {
		return nil, err
	}
	verdicts := found.verdicts
	err = m.command(ctx, found.sighted, func(_ transfer.Transfer, reference string) book.Command {
		return interbank.MarkSeen(transfer.ParseReference(reference))
	})
	if err != nil {
		return nil, err
	}
	var proven []string
	for reference, v := range verdicts {
		if v.outcome == settles {
			proven = append(proven, reference)
		}
	}
	if len(proven) == 0 {
		return verdicts, nil
	}
	err = m.command(ctx, proven, func(t transfer.Transfer, reference string) book.Command {
		proof := verdicts[reference].proof
		return &interbank.SettleByStatement{
			Network: m.Network, Origin: m.origin, About: t,
			Booking: interbank.Booking{Route: m.route, Reference: reference, Statement: proof.Statement, Row: proof.Row},
		}
	})
	if err != nil {
		return nil, err
	}
	again, err := m.compare(ctx, proven, nil) // it may have been paid twice, or have failed meanwhile
	maps.Copy(verdicts, again.verdicts)
	return verdicts, err
}

// command commits one command about each of some attempts.
func (m *matcher) command(ctx context.Context, references []string, about func(transfer.Transfer, string) book.Command) error {
	if len(references) == 0 {
		return nil
	}
	var committing errgroup.Group
	committing.SetLimit(settlingAtOnce)
	commands, err := transfer.Beside(ctx, m.Bulk, references, transferNamed, func(reference string, t transfer.Transfer) book.Command { return about(t, reference) })
	if err != nil {
		return err
	}
	for _, command := range commands {
		committing.Go(func() error { return m.Committer.Do(ctx, command) })
	}
	return committing.Wait()
}

func (m *matcher) compare(ctx context.Context, references []string, arrived []Line) (found changes, err error) {
	if len(references) == 0 {
		return found, nil
	}
	err = m.commit(ctx, func(tx pgx.Tx) error {
		c, err := m.takeTurn(ctx, tx, laneOf(references[0]))
		if err != nil {
			return err
		}
		ours, err := positionsOf(ctx, tx, m.Network, m.route, references)
		if err != nil {
			return err
		}
		theirs, err := linesOf(ctx, tx, m.route, references, ours)
		if err != nil {
			return err
		}
		standing, err := postgres.All(ctx, tx, scanBreak, `SELECT b.* FROM unnest($2::text[]) wanted,
			LATERAL (`+selectBreaks+`WHERE route = $1 AND reference = wanted AND status <> 'cleared' LIMIT 1) b`, m.route, references)
		if err != nil {
			return err
		}
		found = c.decide(references, arrived, ours, theirs, standing)
		if err := m.write(ctx, tx, references, found); err != nil {
			return err
		}
		return m.keepRequests(ctx, tx, c.now, ours, found.verdicts, len(arrived) > 0)
	})
	if err != nil {
		return changes{}, err
	}
	m.announce(ctx, found.opened)
	return found, nil
}

// takeTurn waits for one of the route's locks, which is only ever held for one batch.
func (m *matcher) takeTurn(ctx context.Context, tx pgx.Tx, lane int) (comparison, error) {
	c := comparison{route: m.Network.Routes[m.route]}
	batch := &pgx.Batch{}
	asked := clock.Ask()
	batch.Queue(`SET LOCAL lock_timeout = '30s'`)
	batch.Queue(`SELECT clock_timestamp() FROM pg_advisory_xact_lock(hashtext('statements of ' || $1), $2)`, m.route, lane).
		QueryRow(func(row pgx.Row) error { return row.Scan(&c.now) })
	for column, periods := range map[string]*[]statement.Period{"covered": &c.covered, "vouched": &c.vouched} {
		batch.Queue(`SELECT lower(c), upper(c) FROM statement_routes, unnest(`+column+`) c WHERE route = $1 ORDER BY 1`, m.route).
			Query(func(rows pgx.Rows) (err error) {
				*periods, err = pgx.CollectRows(rows, pgx.RowToStructByPos[statement.Period])
				return err
			})
	}
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return c, err
	}
	return c, asked.Check(c.now)
}

func (m *matcher) announce(ctx context.Context, opened []Break) {
	for _, b := range opened {
		breaksOpened.WithLabelValues(m.route, string(b.Suggested)).Inc()
		if b.Urgent {
			m.Log.ErrorContext(ctx, "the network paid what the bank holds to be dead", "transfer_id", b.Transfer, "break_id", b.ID)
		}
	}
}
