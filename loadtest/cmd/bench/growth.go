package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
)

// leastGrown is the target of speed with ten times the history.
const leastGrown = 0.8

//go:embed open_accounts.sql
var openAccountsSQL string

// numberOf returns the number of the nth account of open_accounts.sql.
func numberOf(n int) string { return strconv.Itoa(9_000_000_000_000 + n*2654435761%100_000_000_000) }

// toAnyOf pays the first accounts that open_accounts.sql has opened.
func toAnyOf(accounts int) pairing {
	return func(one, _ *customer) (from, to *customer) {
		return one, &customer{BankCode: one.BankCode, AccountNumber: numberOf(1 + rand.IntN(accounts))} //nolint:gosec // not a secret
	}
}

// growth measures transfers with one period of history, and again with ten, whose indexes are larger than PostgreSQL's memory.
// The history is sent through the API, but for that which has been archived, of which only the keys are left.
func (r rig) growth(ctx context.Context) ([]verdict, error) {
	const periods = 10
	if err := r.openAccounts(ctx, 1, r.Accounts); err != nil {
		return nil, err
	}
	small, err := r.measureWith(ctx, r.Archived/periods)
	if err != nil {
		return nil, err
	}
	for range periods - 2 {
		if err := r.openPeriod(ctx); err != nil {
			return nil, err
		}
		if err := r.sendAtLeast(ctx, r.payments(toAnyOf(r.Accounts)), small.stored); err != nil {
			return nil, err
		}
	}
	if err := r.openPeriod(ctx); err != nil {
		return nil, err
	}
	large, err := r.measureWith(ctx, r.Archived-r.Archived/periods)
	if err != nil {
		return nil, err
	}
	grown := atLeast("Transfers with ten times the history, against before", large.perSecond/small.perSecond, leastGrown, "x")
	switch {
	case r.cgroup == nil:
		grown.name, grown.met = grown.name+", which proves nothing, since the kernel's cache had no limit", false
	case large.indexesMB <= r.PostgresMB:
		grown.name, grown.met = grown.name+", which proves nothing, since the indexes fit in --postgres-mb", false
	}
	return []verdict{grown}, r.reportRedis(ctx)
}

func (r rig) openAccounts(ctx context.Context, first, last int) error {
	_, err := r.ledger.Exec(ctx, openAccountsSQL, first, last)
	if err == nil {
		_, err = r.ledger.Exec(ctx, `VACUUM ANALYZE customers, accounts`) // or it would happen during a measurement
	}
	return err
}

func (r rig) openPeriod(ctx context.Context) (err error) {
	if _, err := r.ledger.Exec(ctx, `SELECT make_next_period()`); err != nil {
		return err
	}
	for range 20 { // it gives up rather than keep a writer waiting
		if _, err = r.ledger.Exec(ctx, `SELECT open_next_period()`); err == nil {
			break
		}
	}
	return err
}

// stage is the speed at one size.
type stage struct {
	stored    int // half way through the measurement
	indexesMB int
	perSecond float64
}

// addKeysSQL adds $1 keys of archived transfers. They lie all over the index, as digests do, but come in its order, which is quicker.
const addKeysSQL = `
	INSERT INTO transfer_keys (digest, transfer_id, period, hash_start)
	SELECT encode(int4send((n * 4294967296 / $1)::bit(32)::integer) || substr(uuid_send(random), 5), 'hex')::uuid, random, 0, '12345'
	FROM (SELECT generate_series(0, $1::bigint - 1) AS n, gen_random_uuid() AS random) keys`

// measureWith adds some archived keys, gives the open period a tenth of the transfers, and measures there.
func (r rig) measureWith(ctx context.Context, moreKeys int) (at stage, err error) {
	payments := r.payments(toAnyOf(r.Accounts))
	if _, err := r.ledger.Exec(ctx, addKeysSQL, moreKeys); err != nil {
		return at, err
	}
	if err := r.sendAtLeast(ctx, payments, r.Stored/10); err != nil {
		return at, err
	}
	if _, err := r.awaitSeals(ctx); err != nil {
		return at, err
	}
	for _, catchUp := range []string{`VACUUM ANALYZE customers, accounts, transfer_keys`, `CHECKPOINT`} { // as a server that had grown slowly would have
		if _, err := r.ledger.Exec(ctx, catchUp); err != nil {
			return at, err
		}
	}
	k := newKind(r, "spread", payments)
	var profiled int
	if err := r.inBoundedMemory(func() (err error) {
		if err = r.measureRounds(ctx, k); err == nil {
			profiled, err = r.profile(ctx, k.load)
		}
		return err
	}); err != nil {
		return at, err
	}
	var keysMB int
	err = r.ledger.QueryRow(ctx, `
		SELECT (SELECT count(*) FROM transfers) - $1, sum(pg_indexes_size(relid))::bigint >> 20, pg_indexes_size('transfer_keys') >> 20
		FROM pg_stat_user_tables`, k.posted/2+int64(profiled)).Scan(&at.stored, &at.indexesMB, &keysMB)
	at.perSecond = median(k.rates)
	k.cpu.report(k.name)
	fmt.Printf("%.0f a second with about %d transfers stored. PostgreSQL has %d MB; its indexes take %d MB, and that of keys %d MB.\n",
		at.perSecond, at.stored, r.PostgresMB, at.indexesMB, keysMB)
	return at, err
}

// measureRounds first lets the cache settle.
func (r rig) measureRounds(ctx context.Context, k *kind) error {
	first, err := r.saturate(ctx, k.load, r.Duration/2)
	fmt.Printf(header, "", "", "a second", "ratio", "p50", "p99", "not served")
	for round := 0; round < r.Rounds && err == nil; round++ {
		_, err = r.measureKind(ctx, k, first.perSecond)
	}
	return err
}

// inBoundedMemory limits PostgreSQL only for some work, so that the ledger can be grown and checked quickly.
func (r rig) inBoundedMemory(work func() error) error {
	if r.cgroup == nil {
		return work()
	}
	if err := r.cgroup.limit(r.PostgresMB); err != nil {
		return fmt.Errorf("limit PostgreSQL to %d MB: %w", r.PostgresMB, err)
	}
	return errors.Join(work(), r.cgroup.lift())
}
