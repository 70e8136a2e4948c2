package reconcile

import (
	"context"
	_ "embed"
	"slices"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/statement"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// maxStuck bounds how many UNKNOWN transfers one sweep looks at.
const maxStuck = 10_000

var (
	//go:embed sql/unswept.sql
	unsweptSQL string
	//go:embed sql/absent.sql
	absentSQL string
	//go:embed sql/vouch.sql
	vouchSQL string
)

// stretch is a time, and the clearing account's entries in it.
type stretch struct {
	statement.Period
	Account     id.Account
	First, Next int64
}

// sweep looks for what the bank has and the statements lack. It follows the clearing
// account, and reads each entry once however many statements cover its time.
func (m *matcher) sweep(ctx context.Context) error {
	route := m.Network.Routes[m.route].Statements
	stretches, err := postgres.All(ctx, m.Bulk, pgx.RowToStructByPos[stretch], unsweptSQL,
		m.route, route.Grace, ledger.ClearingNumber(m.Network.Currency))
	if err != nil {
		return err
	}
	for _, s := range stretches {
		sweeping, untilFailure := errgroup.WithContext(ctx)
		sweeping.SetLimit(lanes)
		for from := s.First; from < s.Next && untilFailure.Err() == nil; from += batchSize {
			sweeping.Go(func() error {
				return m.matchTransfers(ctx, absentSQL, m.route, s.Account, from, min(from+batchSize, s.Next), !route.UploadOnly)
			})
		}
		if err := sweeping.Wait(); err != nil {
			return err
		}
		if err := m.extend(ctx, "swept", s.Period); err != nil {
			return err
		}
	}
	// These have posted nothing, and inquiries have given up on them.
	return m.matchTransfers(ctx, selectTransfers+`WHERE attention IS NOT NULL AND status = 'UNKNOWN' ORDER BY id LIMIT $1`, maxStuck)
}

func (m *matcher) matchTransfers(ctx context.Context, query string, args ...any) error {
	var transfers []transfer.Transfer
	batch := &pgx.Batch{}
	batch.Queue(`SELECT set_config('max_parallel_workers_per_gather', '0', true)`) // starting them costs more than a batch does
	batch.Queue(query, args...).Query(func(rows pgx.Rows) (err error) {
		transfers, err = pgx.CollectRows(rows, scanTransfer)
		return err
	})
	if err := m.Bulk.SendBatch(ctx, batch).Close(); err != nil {
		return err
	}
	return m.matchAll(ctx, referencesOn(transfers, m.route))
}

func referencesOn(transfers []transfer.Transfer, route string) (references []string) {
	for _, t := range transfers {
		for _, attempt := range attemptsOn(t, route) {
			references = append(references, attempt.String())
		}
		if len(t.Network.Attempts) == 0 {
			references = append(references, t.Key.Text) // a credit, which finds nothing if it came by another route
		}
	}
	return references
}

// matchAll compares references again, with no new lines.
func (m *matcher) matchAll(ctx context.Context, references []string) error {
	slices.Sort(references)
	for batch := range slices.Chunk(slices.Compact(references), batchSize) {
		if _, err := m.match(ctx, batch, nil); err != nil {
			return err
		}
	}
	return nil
}

// extend adds periods to the route's fetched, covered or swept times.
func (m *matcher) extend(ctx context.Context, column string, periods ...statement.Period) error {
	return m.changeTimes(ctx, `UPDATE statement_routes SET `+column+` = `+column+` +
		(SELECT coalesce(range_agg(tstzrange(f, t)), '{}') FROM unnest($2::timestamptz[], $3::timestamptz[]) p (f, t)) WHERE route = $1`, periods)
}

// vouch adds periods to the times that the gateway's own statements cover.
func (m *matcher) vouch(ctx context.Context, periods []statement.Period) error {
	return m.changeTimes(ctx, vouchSQL, periods, m.Network.Routes[m.route].Statements.Grace)
}

func (m *matcher) changeTimes(ctx context.Context, update string, periods []statement.Period, more ...any) error {
	return m.commit(ctx, func(tx pgx.Tx) error {
		if _, err := m.takeTurn(ctx, tx, routeLane); err != nil {
			return err
		}
		ends := postgres.Columns(periods, func(p statement.Period) []any { return []any{p.From, p.To} })
		_, err := tx.Exec(ctx, update, slices.Concat([]any{m.route}, ends, more)...)
		return err
	})
}
