// Package archive writes a period of history to signed files, takes it out of the database once those
// have been checked, and brings it back from them. Periods leave oldest first, and return newest first.
package archive

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/periods"
)

// Archiver works as the database's owner, on a pool of two connections.
type Archiver struct {
	Pool  *pgxpool.Pool
	Keys  *keyfile.File
	Trail audittrail.Trail
	Dir   string // has a folder for each period
}

// Archive writes a period's files, reads them back, and records them. The database keeps its rows.
func (a Archiver) Archive(ctx context.Context, number int) (Manifest, error) {
	s, err := periods.Begin(ctx, a.Pool, number)
	if err != nil {
		return Manifest{}, err
	}
	defer s.Close(ctx)
	folder := FolderOf(a.Dir, number)
	switch _, err := os.Lstat(string(folder)); {
	case s.State == periods.Detached:
		return Manifest{}, fmt.Errorf("period %d is detached: attach it first", number)
	case s.State != periods.Ended && s.State != periods.Archived:
		return Manifest{}, fmt.Errorf("period %d has not ended: `write-service end-period` ends the open one", number)
	case err == nil:
		return Manifest{}, fmt.Errorf("%s exists, and an archive is never overwritten: move it away, or name another folder", folder)
	}
	m, err := a.checkpointsOf(ctx, number)
	if err != nil {
		return m, err
	}
	began, err := s.Now(ctx)
	if err != nil {
		return m, err
	}

	partial := folder + ".partial" // any that is there was left by a crash, since only one session runs
	defer os.RemoveAll(string(partial))
	if err := errors.Join(os.RemoveAll(string(partial)), os.MkdirAll(string(partial), 0o750)); err != nil {
		return m, err
	}
	if err := a.write(ctx, s, partial, m); err != nil {
		return m, err
	}
	if m, err = partial.Check(ctx, a.Keys.Ring(), new(seal.ArchiveContents)); err != nil {
		return m, err
	}
	if err := partial.moveTo(folder); err != nil {
		return m, err
	}
	return m, s.MarkArchived(ctx, m.hash, began, a.record(ctx, "period.archive", m))
}

// checkpointsOf starts a period's manifest. The cut after it shows that it has been sealed and verified.
func (a Archiver) checkpointsOf(ctx context.Context, number int) (Manifest, error) {
	m := Manifest{Format: manifestFormat, Period: number, WrittenAt: clock.Now().UTC().Truncate(time.Second), FirstCheckpoint: 1}
	closing, err := seal.FindCut(ctx, a.Pool, a.Keys.Ring(), number+1)
	if errors.Is(err, seal.ErrNoCut) {
		return m, fmt.Errorf("period %d has no sealed cut after it yet: the job cut makes one once the period is sealed, and verified with no finding", number)
	}
	if m.LastCheckpoint = closing.After; err != nil || number == 0 {
		return m, err
	}
	opening, err := seal.FindCut(ctx, a.Pool, a.Keys.Ring(), number)
	m.FirstCheckpoint = opening.After.Number + 1
	return m, err
}

func (a Archiver) write(ctx context.Context, s *periods.Session, folder Folder, m Manifest) error {
	for _, table := range s.Tables {
		file, hash := File{Table: table}, sha256.New()
		if err := folder.create(file.name(), func(out io.Writer) (err error) {
			file.Rows, err = s.CopyOut(ctx, table, io.MultiWriter(out, hash))
			return err
		}); err != nil {
			return err
		}
		file.SHA256 = hex.EncodeToString(hash.Sum(nil))
		m.Files = append(m.Files, file)
	}
	// The export holds the rows to their seals, so it comes after the copies that it vouches for.
	var sealed seal.ArchiveContents
	if err := folder.create(sealedName, func(out io.Writer) (err error) {
		sealed, err = seal.Export(ctx, a.Pool, a.Keys, m.FirstCheckpoint, m.LastCheckpoint.Number, out)
		return err
	}); err != nil {
		return err
	}
	if rows, err := s.CountSealedRows(ctx); err != nil {
		return err
	} else if rows != sealed.Rows {
		return fmt.Errorf("period %d has %d rows that should be sealed, and its checkpoints seal %d", m.Period, rows, sealed.Rows)
	}
	signed, err := seal.Sign(a.Keys.Ring().Active().Private, m)
	if err != nil {
		return err
	}
	return folder.create(manifestName, func(out io.Writer) error {
		_, err := out.Write(signed.Lines())
		return err
	})
}

// Detach checks a period's files again, and then drops its rows, if it ended long enough ago and no work needs them.
func (a Archiver) Detach(ctx context.Context, number int, olderThan time.Duration) error {
	s, err := periods.Begin(ctx, a.Pool, number)
	if err != nil {
		return err
	}
	defer s.Close(ctx)
	switch {
	case s.State == periods.Detached:
		return nil
	case s.State != periods.Archived:
		return fmt.Errorf("period %d has no archive: run `write-service archive` first", number)
	case number != s.FirstAttached:
		return fmt.Errorf("periods are detached oldest first, and period %d is still attached", s.FirstAttached)
	case clock.Now().Sub(s.EndedAt) < olderThan:
		return fmt.Errorf("period %d ended at %s, and returns, claims and statements may still come for it: wait, or lower --older-than", number, s.EndedAt.Format(time.RFC3339))
	}
	if err := s.CheckNotNeeded(ctx); err != nil {
		return err
	}
	if _, err := a.checkpointsOf(ctx, number); err != nil { // verification will start from that cut
		return err
	}
	m, err := a.checkFiles(ctx, s)
	if err != nil {
		return err
	}
	return s.Detach(ctx, a.record(ctx, periods.DetachAction, m))
}

// Attach checks a detached period's files, and brings its rows back from them.
func (a Archiver) Attach(ctx context.Context, number int) error {
	s, err := periods.Begin(ctx, a.Pool, number)
	if err != nil {
		return err
	}
	defer s.Close(ctx)
	switch {
	case s.State == periods.Archived:
		return s.FinishErasing(ctx)
	case s.State != periods.Detached:
		return fmt.Errorf("period %d has never been detached", number)
	case number != s.FirstAttached-1:
		return fmt.Errorf("periods are attached newest first, and period %d is still detached", s.FirstAttached-1)
	}
	m, err := a.checkFiles(ctx, s)
	if err != nil {
		return err
	}
	return s.Attach(ctx, func(load periods.Loader) error {
		for _, file := range m.Files {
			if err := FolderOf(a.Dir, number).read(file, func(rows io.Reader) error { return load(file.Table, rows) }); err != nil {
				return err
			}
		}
		return nil
	}, a.record(ctx, periods.AttachAction, m))
}

func (a Archiver) checkFiles(ctx context.Context, s *periods.Session) (Manifest, error) {
	folder := FolderOf(a.Dir, s.Number)
	m, err := folder.Check(ctx, a.Keys.Ring(), new(seal.ArchiveContents))
	if err == nil && !bytes.Equal(m.hash, s.ManifestSha256) {
		err = fmt.Errorf("%s is not the archive that this ledger last wrote of period %d", folder, s.Number)
	}
	return m, err
}

// record returns what writes the audit record of a step.
func (a Archiver) record(ctx context.Context, action string, m Manifest) func(pgx.Tx) error {
	return func(tx pgx.Tx) error {
		details := map[string]any{"period": m.Period, "manifest_sha256": hex.EncodeToString(m.hash)}
		return a.Trail.Write(ctx, tx, clock.Now(), audit.BySystem("archive").Does(action, periods.Object(m.Period)).Allowed(details))
	}
}
