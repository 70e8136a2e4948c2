package main

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/loadtest/internal/books"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	sightEvery = 25 * time.Millisecond
	auditEvery = 3 * time.Second
)

// watcher looks at the ledger while the faults strike. It passes over a look that
// fails, since PostgreSQL is among what they strike.
type watcher struct {
	ledger *pgxpool.Pool
	stop   func()

	mu       sync.Mutex
	seen     promise.Watch
	versions map[string]int64
}

func startWatching(ctx context.Context, ledger *pgxpool.Pool) *watcher {
	ctx, cancel := context.WithCancel(ctx)
	var looking sync.WaitGroup
	w := &watcher{ledger: ledger, versions: map[string]int64{}, seen: promise.Watch{Entries: map[promise.Place]promise.Entry{}}}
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
		for wait.For(ctx, auditEvery) {
			_ = w.audit(ctx)
		}
	})
	return w
}

// sight notes by when each version could be read. A commit's own timestamp would
// not do: it is taken before the commit is on disk, or visible.
func (w *watcher) sight(ctx context.Context) {
	sightings, _ := readVersions(ctx, w.ledger)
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
	faults, err := books.Faults(ctx, w.ledger)
	if err != nil {
		return err
	}
	entries, err := readEntries(ctx, w.ledger)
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

func (w *watcher) copy() promise.Watch {
	w.mu.Lock()
	defer w.mu.Unlock()
	copied := w.seen
	copied.Entries = maps.Clone(w.seen.Entries)
	return copied
}
