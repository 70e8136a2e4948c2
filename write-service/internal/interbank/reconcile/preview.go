package reconcile

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

// A preview counts everything, and lists only so much.
const (
	maxPreviewed = 100  // lines, and breaks
	maxEffects   = 1000 // transfers
)

// Preview is what taking a file in would do, beyond the counts that a Statement has.
type Preview struct {
	Lines          []Line  // the first in the file
	NewBreaks      []Break // the urgent and the largest of those that would open
	ClearedBreaks  int
	BreaksToClear  []Break // some of those
	ReplacedLines  int     // of earlier files
	LinesToReplace []Line  // the first of those
	OtherRoutes    []OtherRoute
	Repeats        id.Statement // that was made from the same file, if any
}

// previewer compares a file with the books as matchFile does, and stores nothing.
type previewer struct {
	*matcher
	staged *stage

	mutex  sync.Mutex // the sweep compares from several goroutines
	result Statement
	// counted has a hash of each reference whose break or request has been counted, since the sweep can meet it again.
	counted map[uint64]bool
	seed    maphash.Seed
}

// previewFile is given the statement that was made from the same file, or the zero one.
func (m *matcher) previewFile(ctx context.Context, file savedFile, earlier Statement) (Statement, error) {
	staged, read, err := m.stageFile(ctx, file)
	if err != nil {
		return Statement{}, err
	}
	defer staged.table.Close(ctx)
	read.Preview = &Preview{}
	if !earlier.ID.IsZero() {
		if err := earlier.checkSameLines(read); err != nil {
			return Statement{}, err
		}
	}
	if !earlier.Unfinished {
		read.Preview.Repeats = earlier.ID
	}
	if read.Preview.OtherRoutes, err = m.checkRoute(ctx, staged, &read); err != nil {
		return Statement{}, err
	}
	m.statement = id.New[id.Statement]() // which puts its lines after those of every stored file
	p := &previewer{matcher: m, staged: staged, result: read, counted: map[uint64]bool{}, seed: maphash.MakeSeed()}
	if err := staged.eachBatch(ctx, func(lines []rail.BookedLine) error { return p.previewLines(ctx, lines) }); err != nil {
		return Statement{}, err
	}
	err = m.eachPossiblyMissing(ctx, read.Periods, p.previewMissing, func(statement.Period) error { return nil })
	return p.result, err
}

// previewLines notes what a batch of the file's lines would do.
func (p *previewer) previewLines(ctx context.Context, lines []rail.BookedLine) error {
	in, out, err := p.compare(ctx, p.claim(lines), lines, nil)
	if err != nil {
		return err
	}
	preview := p.result.Preview
	p.result.Matched += countAgreed(lines, out.verdicts)
	for _, line := range lines {
		if len(preview.Lines) < maxPreviewed || line.Row < preview.Lines[maxPreviewed-1].Row {
			line.Statement = id.Statement{}
			found := out.verdicts[line.Reference].finding
			shown := Line{BookedLine: line, Transfer: in.ours[line.Reference].transfer, Matches: found == agreed, Differs: found == differs}
			preview.Lines = insertSorted(preview.Lines, shown, inRowOrder)
		}
	}
	for reference, v := range out.verdicts {
		for _, line := range v.replacedByArrival {
			preview.ReplacedLines++
			preview.LinesToReplace = insertSorted(preview.LinesToReplace, Line{BookedLine: line, Transfer: in.ours[reference].transfer}, inRowOrder)
		}
	}
	for _, cleared := range out.clearedBreaks {
		if cleared.ClearedBecause != Superseded {
			preview.ClearedBreaks++
			preview.BreaksToClear = insertSorted(preview.BreaksToClear, in.breaks[cleared.Reference], inQueueOrder)
		}
	}
	return nil
}

// previewMissing notes the breaks that some of the bank's references would get, once the file's periods were covered.
func (p *previewer) previewMissing(ctx context.Context, references []string) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	slices.Sort(references)
	for some := range slices.Chunk(slices.Compact(references), batchSize) {
		lines, err := p.staged.table.Under(ctx, some)
		if err != nil {
			return err
		}
		p.claim(lines)
		if _, _, err := p.compare(ctx, some, lines, p.result.Periods); err != nil {
			return err
		}
	}
	return nil
}

// compare decides about some references, and counts the breaks and the requests that would follow.
func (p *previewer) compare(ctx context.Context, references []string, lines []rail.BookedLine, alsoCovered []statement.Period) (in batch, out changes, err error) {
	db := p.staged.table.DB()
	c, err := p.loadComparer(ctx, db, clock.Now(), alsoCovered)
	if err != nil {
		return in, out, err
	}
	if in, err = p.loadBatch(ctx, db, c, references, lines); err != nil {
		return in, out, err
	}
	out = c.decide(in)
	for _, opened := range out.openedBreaks {
		if p.isFirst("break " + opened.Reference) {
			p.result.Breaks++
			opened.ID, opened.Status, opened.Route, opened.Amount = id.Break{}, Open, p.route, max(opened.Theirs-opened.Ours, opened.Ours-opened.Theirs)
			p.result.Preview.NewBreaks = insertSorted(p.result.Preview.NewBreaks, opened, inQueueOrder)
		}
	}
	requests, err := latestRequests(ctx, db, in)
	for _, reference := range references {
		ours := in.ours[reference]
		if callsForRequest(out.verdicts[reference], ours, approval.Status(requests[reference].Status)) && p.isFirst("request "+reference) {
			if p.result.Requests++; len(p.result.Effects) < maxEffects {
				p.result.Effects = append(p.result.Effects, Effect{Transfer: ours.transfer, Becomes: transfer.Posted})
			}
		}
	}
	return in, out, err
}

func (p *previewer) isFirst(what string) bool {
	hash := maphash.String(p.seed, what)
	first := !p.counted[hash]
	p.counted[hash] = true
	return first
}

func inRowOrder(a, b Line) int { return cmp.Compare(a.Row, b.Row) }

func inQueueOrder(a, b Break) int {
	switch {
	case a.Urgent == b.Urgent:
		return cmp.Compare(b.Amount, a.Amount)
	case a.Urgent:
		return -1
	}
	return 1
}

// insertSorted adds an item to a sorted list, and keeps the first maxPreviewed.
func insertSorted[Item any](list []Item, item Item, order func(a, b Item) int) []Item {
	at, _ := slices.BinarySearchFunc(list, item, order)
	list = slices.Insert(list, at, item)
	return list[:min(len(list), maxPreviewed)]
}
