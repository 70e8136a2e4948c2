package reconcile

import (
	"context"
	"hash/crc32"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/matching"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const (
	batchSize = 2000
	// A route's references are divided into lanes. The lanes are matched side by side,
	// each under a lock with its own number.
	lanes = 2
	// routeLock is the number of the lock that guards the route's statements and the periods that they cover.
	routeLock = -1
	// maxCommandsAtOnce is enough to share a commit well, and leaves the committer's queue to customers.
	maxCommandsAtOnce = 32
)

var breaksOpened = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "wonjang_breaks_opened_total", Help: "Differences from the network's statements, by suggested cause.",
}, []string{"route", "cause"})

// matcher does one upload's or one job's work on one route. Any of that work may be
// repeated, or done by two processes at once, with no harm.
type matcher struct {
	*Reconciler
	route  string
	origin audit.Origin
	// transact runs work in a transaction. A job's commits only if the job is still this worker's.
	transact func(context.Context, func(pgx.Tx) error) error

	statement id.Statement // the one being matched, if any
	uploader  id.Operator  // zero in a job

	breaksChanged atomic.Int64 // how many it has opened or cleared
}

func (m *matcher) settings() routing.Route { return m.Network.Routes[m.route] }

// isFetching reports whether the file being taken in comes from the network itself.
func (m *matcher) isFetching() bool { return m.uploader.IsZero() }

func (m *matcher) withRouteLock(ctx context.Context, work func(pgx.Tx) error) error {
	return m.transact(ctx, func(tx pgx.Tx) error {
		if _, err := matching.Lock(ctx, tx, m.route, routeLock); err != nil {
			return err
		}
		return work(tx)
	})
}

// laneOf must give the same lane in every process, or two could match one reference at once.
func laneOf(reference string) int { return int(crc32.ChecksumIEEE([]byte(reference)) % lanes) }

// matchAgain compares any number of references again, with no new lines.
func (m *matcher) matchAgain(ctx context.Context, references []string) error {
	slices.Sort(references)
	for some := range slices.Chunk(slices.Compact(references), batchSize) {
		var group errgroup.Group
		for lane := range lanes {
			group.Go(func() error {
				_, err := m.matchLane(ctx, slices.DeleteFunc(slices.Clone(some), func(reference string) bool { return laneOf(reference) != lane }), nil)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// matchLane stores the lines that have arrived under some references of one lane,
// compares the two sides of each reference, and acts on what it finds.
func (m *matcher) matchLane(ctx context.Context, references []string, arrived []rail.BookedLine) (map[string]verdict, error) {
	out, err := m.compareAndStore(ctx, references, arrived)
	if err != nil {
		return nil, err
	}
	var notes []clearing.NoteUnprovenDebit
	for _, reference := range out.unprovenDebits {
		notes = append(notes, clearing.NoteUnprovenDebit(transfer.ParseReference(reference)))
	}
	if err := commitAll(ctx, m.Committer, notes); err != nil {
		return nil, err
	}

	var proven []string
	for reference, v := range out.verdicts {
		if v.finding == provenPaid {
			proven = append(proven, reference)
		}
	}
	if len(proven) == 0 {
		return out.verdicts, nil
	}
	if err := m.settle(ctx, proven, out.verdicts); err != nil {
		return nil, err
	}
	// A payment that has just been settled may have been paid twice, or may have failed before the command ran.
	again, err := m.compareAndStore(ctx, proven, nil)
	maps.Copy(out.verdicts, again.verdicts)
	return out.verdicts, err
}

// settle posts the attempts that fetched statements prove to have paid.
func (m *matcher) settle(ctx context.Context, references []string, verdicts map[string]verdict) error {
	commands, err := tables.WithTransfers(ctx, m.Pool, references, transferNamed, func(reference string, t transfer.Transfer) *clearing.SettleByStatement {
		proof := verdicts[reference].proof
		return &clearing.SettleByStatement{
			Network: m.Network, Origin: m.origin, About: t,
			Evidence: clearing.Evidence{Route: m.route, Reference: reference, Statement: proof.Statement, Row: proof.Row},
		}
	})
	if err != nil {
		return err
	}
	return commitAll(ctx, m.Committer, commands)
}

// commitAll runs commands side by side, so that they share commits.
func commitAll[C book.Command[transfer.Transfer]](ctx context.Context, committer *groupcommit.Committer, commands []C) error {
	var group errgroup.Group
	group.SetLimit(maxCommandsAtOnce)
	for _, command := range commands {
		group.Go(func() error {
			_, err := groupcommit.Do(ctx, committer, command)
			return err
		})
	}
	return group.Wait()
}

// compareAndStore decides about some references of one lane, and stores the result, in one transaction. It moves no money.
func (m *matcher) compareAndStore(ctx context.Context, references []string, arrived []rail.BookedLine) (out changes, err error) {
	if len(references) == 0 {
		return out, nil
	}
	err = m.transact(ctx, func(tx pgx.Tx) error {
		c, err := m.lockLane(ctx, tx, laneOf(references[0]))
		if err != nil {
			return err
		}
		in, err := m.loadBatch(ctx, tx, c, references, arrived)
		if err != nil {
			return err
		}
		out = c.decide(in)
		resolutions, err := planResolutions(ctx, tx, in, out.verdicts)
		if err != nil {
			return err
		}
		err = matching.Write(ctx, tx, matching.Result{
			Route: m.route, Statement: m.statement, References: references, AddedLines: out.addedLines, RevisedLines: out.revisedLines,
			NewUploadedLines: out.newUploadedLines, OtherUploadedLines: out.otherUploadedLines,
			OpenedBreaks: rowsOf(out.openedBreaks), ClearedBreaks: rowsOf(out.clearedBreaks), Watches: out.watches,
		})
		if err != nil {
			return err
		}
		return m.updateResolutions(ctx, tx, c.now, in, resolutions)
	})
	if err != nil {
		return changes{}, err
	}
	m.reportBreaks(ctx, out.openedBreaks, out.clearedBreaks)
	return out, nil
}

// rowsOf returns as much of some breaks as opening or clearing them stores.
func rowsOf(breaks []Break) []queries.Break {
	rows := make([]queries.Break, len(breaks))
	for i, b := range breaks {
		rows[i] = queries.Break{
			ID: b.ID, Reference: b.Reference, TransferID: b.Transfer, OpenedAt: b.OpenedAt, Ours: b.Ours, Theirs: b.Theirs,
			Currency: b.Currency, SuggestedCause: string(b.Suggested), Urgent: b.Urgent, ClearedBecause: new(string(b.ClearedBecause)),
		}
	}
	return rows
}

func (m *matcher) reportBreaks(ctx context.Context, opened, cleared []Break) {
	m.breaksChanged.Add(int64(len(opened) + len(cleared)))
	for _, b := range cleared {
		if b.Booking.Amount != 0 {
			breaksBooked.WithLabelValues(m.route, b.Booking.Account).Inc()
		}
	}
	for _, b := range opened {
		breaksOpened.WithLabelValues(m.route, string(b.Suggested)).Inc()
		if b.Urgent {
			m.Log.ErrorContext(ctx, "the network paid what the bank holds to be dead", "transfer_id", b.Transfer, "break_id", b.ID)
		}
	}
}
