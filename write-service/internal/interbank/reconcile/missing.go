package reconcile

import (
	"context"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// maxStuckTransfers bounds how many UNKNOWN transfers are looked for after each statement.
const maxStuckTransfers = 10_000

// findMissingLines looks for what the bank has and the statements lack. It sweeps through the
// clearing account's entries, and reads each entry once however many statements cover its time.
func (m *matcher) findMissingLines(ctx context.Context) error {
	return m.eachPossiblyMissing(ctx, nil, m.matchAgain, func(swept statement.Period) error {
		return m.withRouteLock(ctx, func(tx pgx.Tx) error {
			return queries.On(tx).AddSweptPeriod(ctx, queries.AddSweptPeriodParams{Route: m.route, StartsAt: swept.From, EndsAt: swept.To})
		})
	})
}

// eachPossiblyMissing calls compare, from several goroutines, with the references that may lack
// a line in the periods that are covered and not yet swept. It calls done after each such period.
func (m *matcher) eachPossiblyMissing(ctx context.Context, alsoCovered []statement.Period, compare func(context.Context, []string) error, done func(statement.Period) error) error {
	periods, err := queries.On(m.Pool).ListUnsweptPeriods(ctx, queries.ListUnsweptPeriodsParams{
		Route: m.route, Grace: m.settings().Statements.Grace, ClearingNumber: ledger.ClearingAccount.Number(m.Network.Currency),
		AlsoCovered: multirange(alsoCovered),
	})
	if err != nil {
		return err
	}
	for _, p := range periods {
		if err := m.sweep(ctx, matching.Entries{Account: p.AccountID, From: p.FirstEntry, To: p.NextEntry}, compare); err != nil {
			return err
		}
		if err := done(statement.Period{From: p.StartsAt, To: p.EndsAt}); err != nil {
			return err
		}
	}
	// An UNKNOWN transfer has posted nothing, so the sweep cannot find it.
	stuck, err := matching.StuckTransfers(ctx, m.Pool, maxStuckTransfers)
	if err != nil {
		return err
	}
	return compare(ctx, referencesOn(stuck, m.route))
}

// sweep compares the transfers behind a range of entries that seem to have no line.
func (m *matcher) sweep(ctx context.Context, all matching.Entries, compare func(context.Context, []string) error) error {
	group, untilFailure := errgroup.WithContext(ctx)
	group.SetLimit(lanes)
	for from := all.From; from < all.To && untilFailure.Err() == nil; from += batchSize {
		group.Go(func() error {
			some := matching.Entries{Account: all.Account, From: from, To: min(from+batchSize, all.To)}
			unmatched, err := matching.UnmatchedTransfers(ctx, m.Pool, m.route, some, m.settings().FetchesStatements())
			if err != nil {
				return err
			}
			return compare(ctx, referencesOn(unmatched, m.route))
		})
	}
	return group.Wait()
}

// referencesOn returns the references under which a route's statements may have some transfers.
func referencesOn(transfers []transfer.Transfer, route string) (references []string) {
	for _, t := range transfers {
		for _, attempt := range attemptsOn(t, route) {
			references = append(references, attempt.String())
		}
		if len(t.NetworkState.Attempts) == 0 || t.SendsBackUnclaimed() {
			references = append(references, t.Key.Text) // a credit; if it came by another route, both sides will be empty
		}
	}
	return references
}
