package main

import (
	"context"
	_ "embed"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	leastDrain = 0.5 // times the spread figure
	// leastOnStale is the share of their rate after ANALYZE that held transfers are to have before it.
	leastOnStale = 0.8
)

// dueOrder looks from the far end of the index, where no worker has left dead entries.
const dueOrder = `SELECT FROM standing_orders WHERE next_run_at <= now() ORDER BY next_run_at DESC, id DESC LIMIT 1`

//go:embed place_orders.sql
var placeOrdersSQL string

// withStaleStatistics has PostgreSQL believe that some tables stay as small as they are now.
func (r rig) withStaleStatistics(ctx context.Context, tables ...string) (restore func(), err error) {
	err = r.ledger.QueryRow(ctx, `SELECT array_agg(coalesce(relid, name::regclass)::text)
		FROM unnest($1::text[]) name LEFT JOIN pg_partition_tree(name::regclass) ON isleaf`, tables).Scan(&tables)
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		if _, err := r.ledger.Exec(ctx, `ALTER TABLE `+table+` SET (autovacuum_enabled = false); ANALYZE `+table); err != nil {
			return nil, err
		}
	}
	return func() {
		for _, table := range tables {
			_, _ = r.ledger.Exec(ctx, `ALTER TABLE `+table+` RESET (autovacuum_enabled)`) // the bank is thrown away in any case
		}
	}, nil
}

// readyCrowd gives each of the crowd money, limits and a device, whose id is its customer's.
func (r rig) readyCrowd(ctx context.Context) (crowd []string, err error) {
	if crowd, err = r.gatherCrowd(ctx); err != nil {
		return nil, err
	}
	for some := range slices.Chunk(crowd, batchLines) {
		if err := r.payBatch(ctx, some); err != nil {
			return nil, err
		}
	}
	_, err = r.ledger.Exec(ctx, `WITH allowed AS (
			UPDATE customers SET per_transfer_limit = 1000, daily_limit = 1000 WHERE id IN (SELECT owner_id FROM accounts WHERE number = ANY ($1)) RETURNING id
		) INSERT INTO devices (id, customer_id, version, created_at, revoked, public_key) SELECT id, id, 1, now(), false, '' FROM allowed`, crowd)
	if err == nil {
		_, err = r.ledger.Exec(ctx, `VACUUM ANALYZE customers, accounts, devices`) // or it would happen during the measurement
	}
	return crowd, err
}

// standing measures how fast standing orders that fall due together are paid, beside other customers' steady traffic.
func (r rig) standing(ctx context.Context) ([]verdict, error) {
	load, cpu := r.payments(spread), newMeter(r.bank)
	crowd, err := r.readyCrowd(ctx)
	if err != nil {
		return nil, err
	}
	restore, err := r.withStaleStatistics(ctx, "standing_orders", "standing_runs")
	if err != nil {
		return nil, err
	}
	defer restore()
	const few = 10 // which come first, so that the worker makes its plans for a small table
	if _, err := r.ledger.Exec(ctx, placeOrdersSQL, crowd[:few], 0); err != nil {
		return nil, err
	}
	if err := r.awaitNone(ctx, dueOrder); err != nil {
		return nil, err
	}
	if _, err := r.saturate(ctx, load, r.Duration/3); err != nil { // so that the service has seen the tokens
		return nil, err
	}
	singly, err := r.saturate(ctx, load, r.Duration)
	if err != nil {
		return nil, err
	}
	before, err := r.usualP99(ctx, load)
	if err != nil {
		return nil, err
	}

	// They are due already when they commit, so the clock starts then.
	if _, err := r.ledger.Exec(ctx, placeOrdersSQL, crowd, few); err != nil {
		return nil, err
	}
	var beside *answers
	var traffic sync.WaitGroup
	draining, drained := context.WithCancel(ctx)
	started, stopMeter := time.Now(), cpu.start()
	traffic.Go(func() { beside = load.arrive(draining, sameBankRate, time.Hour) })
	err = r.awaitNone(ctx, dueOrder)
	drained()
	if traffic.Wait(); err == nil {
		err = r.awaitQuiet(ctx)
	}
	perSecond := float64(r.Crowd) / time.Since(started).Seconds()
	stopMeter(r.Crowd)
	var paid int
	if err == nil {
		err = r.ledger.QueryRow(ctx, `SELECT count(*) FROM transfers WHERE standing_order_id IS NOT NULL AND status = 'POSTED'`).Scan(&paid)
	}
	if err != nil {
		return nil, err
	}
	if paid != r.Crowd+few || beside.unserved() > 0 {
		return nil, fmt.Errorf("%d orders were paid, and %d transfers beside them were not answered 201", paid, beside.unserved())
	}
	during := beside.served.percentile(99)
	fmt.Printf("\nSpread: %.0f a second. %d standing orders: %.0f a second. Usual p99 %s, and %s beside them.\n",
		singly.perSecond, r.Crowd, perSecond, before.Round(100*time.Microsecond), during.Round(100*time.Microsecond))
	cpu.report("an order")
	return []verdict{
		atLeast("Standing orders beside traffic, against spread", perSecond/singly.perSecond, leastDrain, "x"),
		atMost("Same-bank p99 beside standing orders, against its usual value", during.Seconds()/before.Seconds(), mostSlowdown, "x"),
	}, nil
}

// held measures how fast transfers with one execute_at are paid, before and after PostgreSQL knows how many there are.
func (r rig) held(ctx context.Context) ([]verdict, error) {
	restore, err := r.withStaleStatistics(ctx, "agenda")
	if err != nil {
		return nil, err
	}
	defer restore()
	var rates [2]float64
	for i, analyse := range []bool{false, true} {
		due := time.Now().Add(r.Duration/3 + 3*time.Second)
		holding := r.paymentsWith(spread, `,"execute_at":"`+due.Format(time.RFC3339Nano)+`"`)
		holding.success = http.StatusAccepted
		count := len(holding.saturate(ctx, r.Duration/3).served)
		if analyse {
			if _, err := r.ledger.Exec(ctx, `ANALYZE agenda`); err != nil {
				return nil, err
			}
		}
		time.Sleep(time.Until(due))
		if err := r.awaitNone(ctx, `SELECT FROM agenda`); err != nil {
			return nil, err
		}
		rates[i] = float64(count) / time.Since(due).Seconds()
		fmt.Printf("%d held transfers, with statistics %t: %.0f a second\n", count, analyse, rates[i])
	}
	return []verdict{atLeast("Held transfers on stale statistics, against fresh ones", rates[0]/rates[1], leastOnStale, "x")}, nil
}

// awaitNone waits until a query finds no row, for ten minutes at most.
func (r rig) awaitNone(ctx context.Context, query string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	for ; ; time.Sleep(50 * time.Millisecond) {
		var some bool
		// It is planned afresh each time. A plan that was kept from when the table was small would read all of it.
		if err := r.ledger.QueryRow(ctx, `SELECT (SELECT true FROM (`+query+`) found LIMIT 1) IS NOT NULL`, pgx.QueryExecModeExec).Scan(&some); err != nil || !some {
			return err
		}
	}
}
