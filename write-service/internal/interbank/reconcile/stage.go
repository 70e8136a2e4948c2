package reconcile

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
)

// stage keeps a file's rows in a temporary table until the whole file has been read,
// so that a fault in its last row leaves nothing stored.
type stage struct {
	table    matching.Staging
	resolver referenceResolver
	checksum lineChecksum
	archived archiveEnd
	pending  []statement.Line // read, and not yet in the table
	spare    []statement.Line // the batch before, whose room is used again
	first    []string         // the references of the first batch
	rows     int              // added so far
	storing  errgroup.Group   // the batch that goes into the table while the next is read
}

// stageFile reads a whole file into a temporary table, which the caller closes, and returns what the file itself has shown.
// Of a day that has not ended, it leaves out the lines that earlier fetches have matched.
func (m *matcher) stageFile(ctx context.Context, file savedFile) (*stage, Statement, error) {
	isNew, err := file.openDay.findNewLines(file.path, file.options)
	if err != nil {
		return nil, Statement{}, err
	}
	archived, err := loadArchiveEnd(ctx, m.Pool)
	if err != nil {
		return nil, Statement{}, err
	}
	table, err := matching.OpenStaging(ctx, m.Pool)
	if err != nil {
		return nil, Statement{}, err
	}
	staged := &stage{table: table, archived: archived, resolver: referenceResolver{db: table.DB(), route: m.route, connector: m.Connectors[m.route]}}
	var known int
	summary, err := statement.Read(file.path, file.options, func(row statement.Line) error {
		if !isNew(row) {
			known++
			return nil
		}
		return staged.add(ctx, row)
	})
	if err = cmp.Or(staged.storing.Wait(), err); err != nil {
		table.Close(ctx)
		return nil, Statement{}, err
	}
	linesRead.WithLabelValues(m.route, "known").Add(float64(known))
	linesRead.WithLabelValues(m.route, "staged").Add(float64(staged.rows))
	if known > 0 {
		summary.Entries = staged.rows
	}
	return staged, Statement{
		Route: m.route, Format: summary.Format, Entries: summary.Entries, Warnings: summary.Warnings, Periods: summary.Periods,
		Reading: &Reading{
			FileName: file.Name, Layout: file.options.Layout, Accounts: summary.Accounts,
			Currency: file.options.Currency, MoneyIn: summary.MoneyIn, MoneyOut: summary.MoneyOut,
			Skipped: summary.Skipped, SkippedCount: summary.SkippedCount, Warnings: summary.Warnings, Checksum: staged.checksum.sum,
		},
	}, nil
}

func (s *stage) add(ctx context.Context, row statement.Line) error {
	if err := s.archived.refuse(rail.BookedLine{Day: row.Day, At: row.At}); err != nil {
		return err
	}
	s.rows++
	s.checksum.add(row)
	if s.pending = append(s.pending, row); len(s.pending) < batchSize {
		return nil
	}
	if err := s.storing.Wait(); err != nil {
		return err
	}
	rows := s.pending
	s.pending, s.spare = s.spare[:0], rows
	s.storing.Go(func() error { return s.store(ctx, rows) })
	return nil
}

// flush stores the rows that did not fill a batch, once the file has been read.
func (s *stage) flush(ctx context.Context) error {
	rows := s.pending
	s.pending = nil
	return s.store(ctx, rows)
}

// store puts rows in the table, each under the reference by which the bank knows it.
func (s *stage) store(ctx context.Context, rows []statement.Line) error {
	references, err := s.resolver.resolve(ctx, rows)
	if err != nil {
		return err
	}
	if s.first == nil {
		s.first = references
	}
	lines := make([]rail.BookedLine, len(rows))
	for i, row := range rows {
		lines[i] = rail.BookedLine{
			Reference: references[i], Day: row.Day, Amount: row.Amount, Currency: row.Currency, Times: 1,
			Doubtful: row.Status != statement.Booked, At: row.At, EntryID: row.EntryID, Note: row.Note, Row: row.Row,
		}
		if row.Status == statement.Cancelled {
			lines[i].Times = 0
		}
		if row.Amount < 0 && strings.HasPrefix(references[i], transfer.ReferencePrefix) {
			lines[i].Note = "" // the transfer has the same memo, and lines are kept for ever
		}
	}
	return s.table.Add(ctx, lines)
}

// firstReferences returns those of the file's first batch of rows, each once.
func (s *stage) firstReferences(ctx context.Context) ([]string, error) {
	err := s.flush(ctx)
	return slices.Compact(slices.Sorted(slices.Values(s.first))), err
}

// eachBatch calls match with all of the file's lines, in batches. The lines of one reference
// are in the same batch, unless they alone fill it.
func (s *stage) eachBatch(ctx context.Context, match func([]rail.BookedLine) error) error {
	if err := s.flush(ctx); err != nil {
		return err
	}
	if err := s.table.Sort(ctx); err != nil {
		return err
	}
	var lines []rail.BookedLine
	for {
		next, err := s.table.Next(ctx, batchSize)
		if err != nil {
			return err
		}
		if lines = append(lines, next...); len(next) < batchSize {
			return match(lines)
		}
		// The last reference may have more lines to come, so it waits for the next batch.
		last := lines[len(lines)-1].Reference
		end := slices.IndexFunc(lines, func(l rail.BookedLine) bool { return l.Reference == last })
		if end == 0 {
			end = len(lines)
		}
		if err := match(lines[:end]); err != nil {
			return err
		}
		lines = lines[end:]
	}
}
