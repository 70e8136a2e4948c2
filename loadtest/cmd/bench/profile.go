package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/wait"
)

const (
	sampleEvery = 10 * time.Millisecond
	linesShown  = 10
)

// activitySQL names each running statement of the write service by what it does to which table, and by what it waits for.
const activitySQL = `
	SELECT coalesce(substring(query FROM '(?:INSERT INTO|UPDATE|DELETE FROM) [a-z_]+'), 'SELECT FROM ' || substring(query FROM '(?:FROM|JOIN) (?!unnest)([a-z_]+)'), left(query, 30))
		|| ': ' || coalesce(wait_event, 'the processor'), 1::bigint
	FROM pg_stat_activity WHERE state = 'active' AND application_name LIKE 'write-service%'`

// pagesReadSQL counts the pages that were not in PostgreSQL's own buffers. The kernel's cache may have had them.
const pagesReadSQL = `
	SELECT relname::text, heap_blks_read FROM pg_statio_user_tables UNION ALL SELECT indexrelname, idx_blks_read FROM pg_statio_user_indexes`

// profile saturates the bank once more, and prints where PostgreSQL's time went and which pages it had to read.
// That round counts towards no figure, since looking takes time too.
func (r rig) profile(ctx context.Context, l load) (posted int, err error) {
	looking, err := pgx.Connect(ctx, r.bank.OwnerURL())
	if err != nil {
		return 0, err
	}
	defer looking.Close(ctx)
	activity, pages := counts{}, counts{}
	if err := pages.add(ctx, looking, pagesReadSQL, -1); err != nil {
		return 0, err
	}

	var sampler errgroup.Group
	sampling, stop := context.WithTimeout(ctx, 2*r.Duration)
	defer stop()
	sampler.Go(func() (err error) {
		for err == nil && wait.For(sampling, sampleEvery) {
			err = activity.add(ctx, looking, activitySQL, 1)
		}
		return err
	})
	sent, err := r.saturate(ctx, l, 2*r.Duration)
	if err := cmp.Or(sampler.Wait(), err); err != nil {
		return 0, err
	}
	if err := pages.add(ctx, looking, pagesReadSQL, 1); err != nil {
		return 0, err
	}
	activity.print(fmt.Sprintf("Of %d statements seen running, in percent", activity.total()), float64(activity.total())/100)
	pages.print("Pages read for each transfer", float64(sent.posted))
	return sent.posted, nil
}

type counts map[string]int64

// add runs a query of names and numbers.
func (c counts) add(ctx context.Context, conn *pgx.Conn, query string, sign int64) error {
	var name string
	var count int64
	rows, _ := conn.Query(ctx, query) // rows reports the error
	_, err := pgx.ForEachRow(rows, []any{&name, &count}, func() error {
		c[name] += sign * count
		return nil
	})
	return err
}

func (c counts) total() (sum int64) {
	for _, count := range c {
		sum += count
	}
	return sum
}

// print shows the largest counts.
func (c counts) print(title string, unit float64) {
	fmt.Printf("\n%s\n", title)
	names := slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Compare(c[b], c[a]) })
	for _, name := range names[:min(len(names), linesShown)] {
		fmt.Printf("%8.2f  %s\n", float64(c[name])/unit, name)
	}
}
