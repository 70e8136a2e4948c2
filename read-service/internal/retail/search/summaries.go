package search

import (
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/telemetry"
)

const (
	maxQueued    = 64   // accounts; one that finds no room is queued by a later search
	maxBlocks    = 4096 // that one request considers
	blocksAtOnce = 256  // in one round trip, so that Redis is never kept from balances for long
	redisTimeout = time.Second
	// A summary that is used is made again after this share of its life, because a name in it may have changed.
	renewalsInALife = 7
)

var summarised = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wonjang_search_summaries_total", Help: "Blocks of history that were summarised for searching.",
})

// ruleOut returns the blocks of a span, by their first entry, whose summaries show that they have no match.
// It asks for the summaries that are missing or old. If anything fails, the search only has more to read.
func (s *Searcher) ruleOut(ctx context.Context, account id.Account, span history.Span, text history.Text) map[int64]bool {
	if s.life == 0 {
		return nil
	}
	span.First = max(span.First, span.End-maxBlocks*history.BlockSize)
	blocks, err := s.ledger.Blocks(ctx, account, span)
	if err != nil {
		return nil
	}
	ruledOut, probe := map[int64]bool{}, text.Probe()
	var wanted []history.Block
	for some := range slices.Chunk(blocks, blocksAtOnce) {
		asking, cancel := context.WithTimeout(ctx, redisTimeout)
		samples, err := s.summaries.SampleSummaries(asking, some, probe.Bits())
		if cancel(); err != nil {
			return ruledOut
		}
		for i, sample := range samples {
			ruledOut[some[i].First] = !sample.MadeAt.IsZero() && !probe.MayMatch(sample.Bits)
			if clock.Now().Sub(sample.MadeAt) > s.life/renewalsInALife {
				wanted = append(wanted, some[i])
			}
		}
	}
	s.queue(wanted)
	return ruledOut
}

func (s *Searcher) queue(blocks []history.Block) {
	if len(blocks) == 0 {
		return
	}
	if _, already := s.queued.LoadOrStore(blocks[0].Account, true); already {
		return
	}
	select {
	case s.wanted <- blocks:
	default:
		s.queued.Delete(blocks[0].Account)
	}
}

// Summarise makes the summaries that searches have asked for, one at a time, until ctx ends.
// It starts with the oldest, so that it meets a search that is still paging back from the newest.
func (s *Searcher) Summarise(ctx context.Context) error {
	outage := telemetry.NewOutage(s.log, "summarising history")
	for {
		select {
		case <-ctx.Done():
			return nil
		case blocks := <-s.wanted:
			var err error
			for i := 0; i < len(blocks) && err == nil; i++ {
				err = s.summarise(ctx, blocks[i])
			}
			outage.Note(ctx, err)
			s.queued.Delete(blocks[0].Account)
		}
	}
}

func (s *Searcher) summarise(ctx context.Context, block history.Block) error {
	read, err := s.ledger.Read(ctx, history.Query{Account: block.Account, Since: block.First, Before: new(block.First + history.BlockSize), Limit: history.BlockSize})
	if problem.IsArchived(err) { // the block begins in the archive
		return nil
	}
	if err != nil {
		return err
	}
	sameBlock := len(read.Entries) == history.BlockSize && read.Entries[0].TransactionID == block.Last
	if !sameBlock || slices.ContainsFunc(read.Entries, func(e history.Entry) bool { return e.NameAwaited }) {
		return nil // a summary would hide the name when it comes
	}
	ctx, cancel := context.WithTimeout(ctx, redisTimeout)
	defer cancel()
	if err := s.summaries.SaveSummary(ctx, block, history.Summarise(read.Entries), clock.Now(), s.life); err != nil {
		return err
	}
	summarised.Inc()
	return nil
}
