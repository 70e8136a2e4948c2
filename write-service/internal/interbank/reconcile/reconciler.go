package reconcile

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// TimeLimit is how long one file may take to arrive, wait for its turn and be matched.
const TimeLimit = 15 * time.Minute

// A process reads one file at a time, which bounds its memory. A few more may wait on disk.
var (
	filesAdmitted = semaphore.NewWeighted(16)
	filesInUse    = semaphore.NewWeighted(1)
)

// Reconciler takes statements in, by upload or by its jobs, and matches them with the books.
type Reconciler struct {
	Network    *routing.Network
	Connectors connector.ByRoute
	Pool       *pgxpool.Pool // the pool for long work
	Committer  *groupcommit.Committer
	Trail      audittrail.Trail
	Log        *slog.Logger
}

// File is a statement that has yet to be read.
type File struct {
	Route    string
	Name     string
	Body     io.Reader
	Encoding charset.Encoding // the route's, if empty
	Period   statement.Period // either end, if set, overrides what the file says that it covers
	DryRun   bool             // say what taking the file in would do, and store nothing
	// Answers are added to the route's layout to read the file, and are saved in it if the file is taken in.
	Answers []statement.Answer

	openDay *openDay // set if it is fetched for a day that has not ended
}

// savedFile is a file that is on disk, and ready to be read.
type savedFile struct {
	File
	path    string
	digest  []byte
	options statement.Options
}

// Upload takes in an operator's file. The statement gets the id of the act's object. If
// the same file was taken in before, Upload returns that statement, and repeated is true,
// unless the layout has changed in a way that gives the file other lines.
func (r *Reconciler) Upload(ctx context.Context, act audit.Act, file File) (s Statement, repeated bool, err error) {
	m := r.matcherOutsideJob(file.Route, act.Origin)
	m.uploader = id.Operator(act.Actor)
	s, repeated, err = m.takeIn(ctx, act, file)
	return s, repeated, postgres.Explain(err)
}

func (r *Reconciler) matcherOutsideJob(route string, origin audit.Origin) *matcher {
	transact := func(ctx context.Context, work func(pgx.Tx) error) error { return pgx.BeginFunc(ctx, r.Pool, work) }
	return &matcher{Reconciler: r, route: route, origin: origin, transact: transact}
}

// takeIn does the work of an upload or a fetch.
func (m *matcher) takeIn(ctx context.Context, act audit.Act, file File) (s Statement, repeated bool, err error) {
	if !filesAdmitted.TryAcquire(1) {
		return s, false, problem.ErrOverloaded
	}
	defer filesAdmitted.Release(1)
	arrivedAt, err := clock.Trusted() // a statement can cover no time after this
	if err != nil {
		return s, false, err
	}
	path, digest, err := saveToDisk(file, m.isFetching())
	defer os.Remove(path)
	if err != nil {
		return s, false, err
	}
	if file.openDay != nil { // the same bytes are matched again, in full, once the day has ended
		digest = append(digest, "so far"...)
	}
	if err := filesInUse.Acquire(ctx, 1); err != nil {
		return s, false, err
	}
	defer filesInUse.Release(1)

	saved := savedFile{file, path, digest, statement.Options{
		Currency: m.Network.Currency, Encoding: cmp.Or(file.Encoding, m.settings().Statements.Encoding), Period: file.Period, Now: arrivedAt,
	}}
	if saved.options.Layout, err = m.layoutFor(ctx, file); err != nil {
		return s, false, err
	}
	row, err := queries.On(m.Pool).GetStatementByDigest(ctx, m.route, digest)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return s, false, err
	}
	earlier := statementOf(row) // which is unfinished if there is none
	switch {
	case file.DryRun:
		if s, err = m.previewFile(ctx, saved, earlier); err != nil {
			return s, false, err
		}
		return s, false, m.audit(ctx, act, map[string]any{"route": m.route, "dry_run": true})
	case !earlier.Unfinished && len(file.Answers) == 0 && earlier.wasReadWith(saved.options.Layout):
		return m.repeat(ctx, act, earlier.ID)
	}
	return m.matchFile(ctx, act, saved)
}

// repeat answers a file that was taken in before with its first result.
func (m *matcher) repeat(ctx context.Context, act audit.Act, earlier id.Statement) (Statement, bool, error) {
	s, err := FindStatement(ctx, m.Pool, earlier)
	if err != nil {
		return s, true, err
	}
	return s, true, m.audit(ctx, act, s.auditDetails(true))
}

// saveToDisk copies a file to disk, so that a slow sender holds nothing that others wait for.
// The digest recognises the same file again. Digests are stored, so what goes into one never changes.
func saveToDisk(file File, fetched bool) (path string, digest []byte, err error) {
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
	// The same bytes say something new with another period, or when they come from the network itself.
	if file.Period != (statement.Period{}) {
		fmt.Fprint(hash, file.Period.From.Unix(), file.Period.To.Unix())
	}
	if fetched {
		fmt.Fprint(hash, "fetched")
	}
	return disk.Name(), hash.Sum(nil), err
}

// matchFile reads a whole file, matches its lines with the books, and then looks for what
// the books have and the file lacks. If it is cut short, the same file again goes on from there.
func (m *matcher) matchFile(ctx context.Context, act audit.Act, file savedFile) (Statement, bool, error) {
	staged, read, err := m.stageFile(ctx, file)
	if err != nil {
		return Statement{}, false, err
	}
	defer staged.table.Close(ctx)
	if _, err := m.checkRoute(ctx, staged, &read); err != nil {
		return Statement{}, false, err
	}
	read.ID = id.Statement(act.Object.ID)
	begun, err := m.beginStatement(ctx, file, read)
	if err != nil {
		return Statement{}, false, err
	}
	if m.statement = begun.ID; !begun.Unfinished {
		return m.repeat(ctx, act, begun.ID)
	}

	counted, err := m.matchStaged(ctx, staged)
	if err != nil {
		return Statement{}, false, err
	}
	changedByLines := m.breaksChanged.Load()
	// A payment's absence from these periods means something only now that all their lines are stored.
	if err := m.addCoveredPeriods(ctx, read.Periods); err != nil {
		return Statement{}, false, err
	}
	if err := m.findMissingLines(ctx); err != nil {
		return Statement{}, false, err
	}
	// Counting the lines in breaks again takes seconds if there are a million. A fetched statement keeps only its new lines.
	var inBreaks *int
	if !m.isFetching() && m.breaksChanged.Load() == changedByLines {
		inBreaks = new(int(counted.inBreaks.Load()))
	}
	return m.finishStatement(ctx, act, int(counted.agreed.Load()), inBreaks)
}

func (m *matcher) audit(ctx context.Context, act audit.Act, details any) error {
	return m.transact(ctx, func(tx pgx.Tx) error { return m.Trail.Write(ctx, tx, clock.Now(), act.Allowed(details)) })
}
