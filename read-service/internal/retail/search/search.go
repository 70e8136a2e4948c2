// Package search finds entries in an account's history.
//
// No index serves it, so it costs a transfer nothing. It reads the history backwards, a block at a time.
// For a very long history it keeps a summary of each block in Redis, and reads only the blocks that may match.
package search

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
)

const (
	// A request reads at least sureEntries, however slow that is, and then more until its budget is spent.
	sureEntries = 20_000
	budget      = time.Second
	// Without text, PostgreSQL does the filtering and needs only the entries, so a step can be longer.
	stepWithoutText = 64 * history.BlockSize
	// A text that fills its page within these first steps needs no summaries.
	stepsBeforeSummaries = 2
)

var (
	searches = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_searches_total", Help: "Searches of history, by whether the page was complete or time ran out.",
	}, []string{"result"})
	complete, cutShort = searches.WithLabelValues("complete"), searches.WithLabelValues("cut_short")
)

// Searcher searches.
type Searcher struct {
	ledger    ledger.History
	summaries *projection.Store
	life      time.Duration // of a summary
	log       *slog.Logger

	wanted chan []history.Block // of one account each
	queued sync.Map             // the accounts that are in wanted, or are being summarised
}

// NewSearcher returns a searcher whose summaries last for life, or that makes none if that is zero.
func NewSearcher(entries ledger.History, summaries *projection.Store, life time.Duration, log *slog.Logger) *Searcher {
	return &Searcher{ledger: entries, summaries: summaries, life: life, log: log, wanted: make(chan []history.Block, maxQueued)}
}

// Find returns a page of the entries that pass a query and match a text. If time runs out
// the page is short, and the next one starts where it stopped. The caller has checked access.
func (s *Searcher) Find(ctx context.Context, query history.Query, text history.Text) (history.Page, error) {
	period, err := s.ledger.Period(ctx, query.Account, query.From, query.To)
	if err != nil {
		return history.Page{}, err
	}
	left, page := period.Span, history.Page{AsOf: period.AsOf}
	if query.Before != nil {
		left.End = min(left.End, max(*query.Before, 1))
	}
	reachesArchive := left.Len() > 0 && left.First <= period.Archived
	left.First = max(left.First, period.Archived+1)
	step, size := query, int64(stepWithoutText)
	step.From, step.To, step.Limit = nil, nil, query.Limit+1
	if !text.IsEmpty() {
		size, step.Limit = history.BlockSize, history.BlockSize
	}

	var ruledOut map[int64]bool
	var examined int64
	for steps, started := 0, time.Now(); left.Len() > 0 && len(page.Entries) <= query.Limit; {
		start := history.BlockStart(left.End-1, size)
		if ruledOut[start] {
			left.End = start
			continue
		}
		if examined >= sureEntries && time.Since(started) > budget {
			cutShort.Inc()
			page.Next = &left.End
			return page, nil
		}
		step.Since, step.Before = max(start, left.First), new(left.End)
		if page.Entries, err = s.appendMatches(ctx, page.Entries, step, text); err != nil {
			return history.Page{}, err
		}
		examined, left.End = examined+left.End-step.Since, start
		if steps++; steps == stepsBeforeSummaries && !text.IsEmpty() && len(page.Entries) <= query.Limit && examined+left.Len() > sureEntries {
			ruledOut = s.ruleOut(ctx, query.Account, left, text)
		}
	}
	if len(page.Entries) > query.Limit { // the next page starts at its first match, and so reads nothing twice
		page.Entries, page.Next = page.Entries[:query.Limit], new(page.Entries[query.Limit].SequenceNo+1)
	}
	complete.Inc()
	if reachesArchive {
		return page.EndingAtArchive(period.Archived)
	}
	return page, nil
}

func (s *Searcher) appendMatches(ctx context.Context, matches []history.Entry, step history.Query, text history.Text) ([]history.Entry, error) {
	read, err := s.ledger.Read(ctx, step)
	for _, e := range read.Entries {
		if text.Matches(e) {
			matches = append(matches, e)
		}
	}
	return matches, err
}
