package main

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/loadtest/internal/books"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	sightEvery = 25 * time.Millisecond
	auditEvery = 3 * time.Second
)

// watcher looks at the ledger while the faults strike. It passes over a look that
// fails, since PostgreSQL is among what they strike.
type watcher struct {
	ledger    *pgxpool.Pool
	archiving *atomic.Bool
	// confirms is set on a cluster, where a server can show what a fail-over then rightly loses.
	confirms bool
	stop     func()

	mu       sync.Mutex
	seen     promise.Watch
	versions map[string]int64
}

func startWatching(ctx context.Context, bank *stage, confirms bool) *watcher {
	ctx, cancel := context.WithCancel(ctx)
	var looking sync.WaitGroup
	w := &watcher{
		ledger: bank.ledger, archiving: &bank.archiving, confirms: confirms,
		versions: map[string]int64{}, seen: promise.Watch{Entries: map[promise.Place]promise.Entry{}},
	}
	w.stop = func() {
		cancel()
		looking.Wait()
	}
	looking.Go(func() {
		for wait.For(ctx, sightEvery) {
			w.sight(ctx)
		}
	})
	looking.Go(func() {
		for took := time.Duration(0); wait.For(ctx, max(auditEvery, 20*took)); { // an audit reads everything, and so gets slower
			began := time.Now()
			if took = 0; w.audit(ctx) == nil {
				took = min(time.Since(began), time.Second)
			}
		}
	})
	return w
}

// look reads the ledger. On a cluster it then commits on the same server, and has nothing to show unless a standby confirms that.
func look[T any](ctx context.Context, w *watcher, read func(context.Context, postgres.Querier) ([]T, error)) (found []T, err error) {
	if !w.confirms {
		return read(ctx, w.ledger)
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if err := pgx.BeginFunc(ctx, w.ledger, func(tx pgx.Tx) (err error) {
		if found, err = read(ctx, tx); err == nil {
			_, err = tx.Exec(ctx, `SELECT pg_logical_emit_message(true, 'watcher', '')`)
		}
		return err
	}); err != nil {
		return nil, err
	}
	return found, nil
}

// sight notes by when each version could be read. A commit's own timestamp would
// not do: it is taken before the commit is on disk, or visible.
func (w *watcher) sight(ctx context.Context) {
	sightings, _ := look(ctx, w, readVersions)
	now := time.Now()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range sightings {
		if s.Version > w.versions[s.Account] {
			s.By, w.versions[s.Account] = now, s.Version
			w.seen.Sightings = append(w.seen.Sightings, s)
		}
	}
}

func (w *watcher) audit(ctx context.Context) error {
	if w.archiving.Load() {
		return errNotYet
	}
	faults, err := look(ctx, w, books.Faults)
	if err != nil {
		return err
	}
	entries, err := look(ctx, w, readEntries)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.Audits++
	for _, fault := range faults {
		if !slices.Contains(w.seen.BookFaults, fault) {
			w.seen.BookFaults = append(w.seen.BookFaults, fault)
		}
	}
	for _, entry := range entries {
		if _, known := w.seen.Entries[entry.Place]; !known {
			w.seen.Entries[entry.Place] = entry
		}
	}
	return err
}

func (w *watcher) noteCommitsLost(count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.CommitsLost += count
}

func (w *watcher) noteSilence(s promise.Silence) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.Silences = append(w.seen.Silences, s)
}

func (w *watcher) noteWrite(write promise.Write) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.Writes = append(w.seen.Writes, write)
}

func (w *watcher) copy() promise.Watch {
	w.mu.Lock()
	defer w.mu.Unlock()
	copied := w.seen
	copied.Entries = maps.Clone(w.seen.Entries)
	return copied
}
