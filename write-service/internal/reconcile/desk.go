package reconcile

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/statement"
)

// Budget is how long one file may take to arrive, wait its turn and be matched.
const Budget = 15 * time.Minute

// A process reads one file at a time, which bounds its memory. A few more may wait on disk.
var admitted, reading = semaphore.NewWeighted(16), semaphore.NewWeighted(1)

// Desk takes statements in.
type Desk struct {
	Network   *routing.Network
	Bulk      *pgxpool.Pool
	Committer *groupcommit.Committer
	Trail     audit.Trail
	Log       *slog.Logger
}

// File is a statement on its way in.
type File struct {
	Route    string
	Body     io.Reader
	Encoding statement.Encoding // the route's, if empty
	Period   statement.Period   // where the sender knows better than the file
	DryRun   bool               // only read it
}

// Upload takes an operator's file, under the id of the act's object. Seen means
// that the same file was taken before, and the statement is that one.
func (d *Desk) Upload(ctx context.Context, act audit.Act, file File) (s Statement, seen bool, err error) {
	m := &matcher{Desk: d, route: file.Route, origin: act.Origin, uploader: id.Operator(act.Actor), commit: func(ctx context.Context, work func(pgx.Tx) error) error {
		return pgx.BeginFunc(ctx, d.Bulk, work)
	}}
	s, seen, err = m.takeIn(ctx, act, file)
	return s, seen, postgres.Explain(err)
}

func (m *matcher) takeIn(ctx context.Context, act audit.Act, file File) (s Statement, seen bool, err error) {
	if !admitted.TryAcquire(1) {
		return s, false, problem.ErrOverloaded
	}
	defer admitted.Release(1)
	arrived, err := clock.Trusted() // which bounds what the statement covers
	if err != nil {
		return s, false, err
	}
	path, digest, err := spool(file, m.uploader.IsZero())
	defer os.Remove(path)
	if err != nil {
		return s, false, err
	}
	if err := reading.Acquire(ctx, 1); err != nil {
		return s, false, err
	}
	defer reading.Release(1)

	options := statement.Options{Currency: m.Network.Currency, Encoding: file.Encoding, Period: file.Period, Now: arrived}
	if options.Encoding == "" {
		options.Encoding = m.Network.Routes[m.route].Statements.Encoding
	}
	s = Statement{Route: m.route, digest: digest}
	if file.DryRun {
		summary, err := statement.Read(path, options, func(statement.Line) error { return ctx.Err() })
		if err != nil {
			return s, false, err
		}
		return s.with(summary), false, m.record(ctx, act, map[string]any{"route": m.route, "dry_run": true})
	}
	earlier, err := postgres.All(ctx, m.Bulk, scanStatement, selectStatements+`WHERE route = $1 AND digest = $2 AND finished_at IS NOT NULL`, m.route, digest)
	if err != nil {
		return s, false, err
	}
	if len(earlier) > 0 {
		return earlier[0], true, m.record(ctx, act, earlier[0].result(true))
	}
	return m.store(ctx, act, s, path, options)
}

// spool copies a file to disk, so that a slow sender holds nothing that others wait for.
func spool(file File, fetched bool) (path string, digest []byte, err error) {
	disk, err := os.CreateTemp("", "wonjang-statement-")
	if err != nil {
		return "", nil, err
	}
	defer disk.Close()
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(disk, hash), io.LimitReader(file.Body, statement.MaxBytes+1))
	if err == nil && size > statement.MaxBytes {
		err = problem.Field("body", "is over 2 GiB")
	}
	if file.Period != (statement.Period{}) { // with another period, the same lines say something new
		fmt.Fprint(hash, file.Period.From.Unix(), file.Period.To.Unix())
	}
	if fetched { // and so they do from the gateway, even if an operator has uploaded them
		fmt.Fprint(hash, "fetched")
	}
	return disk.Name(), hash.Sum(nil), err
}

func (m *matcher) store(ctx context.Context, act audit.Act, s Statement, path string, options statement.Options) (Statement, bool, error) {
	staged, err := openStage(ctx, m.Bulk, m.route)
	if err != nil {
		return s, false, err
	}
	defer staged.close(ctx)
	summary, err := statement.Read(path, options, func(line statement.Line) error { return staged.add(ctx, line) })
	if err != nil {
		return s, false, err
	}
	s = s.with(summary)
	s.ID, s.UploadedBy = id.Statement(act.Object.ID), m.uploader
	if m.statement, err = m.begin(ctx, s); err != nil {
		return s, false, err
	}
	var matched int
	err = staged.each(ctx, m.statement, m.uploader.IsZero(), func(lines []Line) error {
		references := make([]string, len(lines))
		for i, line := range lines {
			references[i] = line.Reference
		}
		verdicts, err := m.match(ctx, slices.Compact(references), lines)
		for _, line := range lines {
			if verdicts[line.Reference].outcome == agreed {
				matched += line.Times
			}
		}
		return err
	})
	if err != nil {
		return s, false, err
	}
	// Only now is a payment's absence from these times worth anything.
	if err := m.extend(ctx, "covered", s.Periods...); err != nil {
		return s, false, err
	}
	if m.uploader.IsZero() {
		if err := m.vouch(ctx, s.Periods); err != nil {
			return s, false, err
		}
	}
	if err := m.sweep(ctx); err != nil {
		return s, false, err
	}
	return m.finish(ctx, act, matched)
}

func (m *matcher) record(ctx context.Context, act audit.Act, details any) error {
	return m.commit(ctx, func(tx pgx.Tx) error { return m.Trail.Write(ctx, tx, clock.Now(), act.Allowed(details)) })
}
