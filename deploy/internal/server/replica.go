package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
)

// StandbyName is what a standby calls itself to its primary.
const StandbyName = "standby"

// The archive lies beside the data folder, in which PostgreSQL runs these commands.
const (
	archiveFolder  = "wal"
	archiveCommand = "cp %p ../wal/%f.part && mv ../wal/%f.part ../wal/%f"
	restoreCommand = "cp ../wal/%f %p"
)

// BackUp takes a base backup of a running server, and describes a server that
// would run on it. It does not start that.
func (p *Postgres) BackUp(ctx context.Context, name, dir, logPath string) (*Postgres, error) {
	backup := &Postgres{Programs: p.Programs, secret: p.secret}
	err := errors.Join(mkdirForPostgres(dir), backup.describe(ctx, name, dir, logPath, nil))
	if err != nil {
		return nil, err
	}
	if backup.dir, err = os.Open(dir); err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(p.Address)
	cmd := backup.command(ctx, "pg_basebackup", "--pgdata", backup.path("data"), "--host", host, "--port", port, "--username", Owner, "--checkpoint", "fast")
	cmd.Env = append(cmd.Env, "PGPASSWORD="+p.secret)
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("pg_basebackup: %w\n%s", err, output)
	}
	return backup, nil
}

// Follow makes a backup start as a standby.
func (p *Postgres) Follow(primary *Postgres) error {
	return p.recover("standby.signal", fmt.Sprintf("primary_conninfo = '%s&application_name=%s'\n", primary.URL(Owner, "postgres"), StandbyName))
}

// ArchiveWAL makes a server keep every finished WAL segment, from its next start.
func (p *Postgres) ArchiveWAL() error {
	return errors.Join(mkdirForPostgres(p.archive()), p.configure(fmt.Sprintf("archive_mode = on\narchive_command = '%s'\n", archiveCommand)))
}

// RestoreTo takes a lost server's archive, and makes a backup start by replaying
// it up to a restore point, and then become a primary.
func (p *Postgres) RestoreTo(lost *Postgres, point string) error {
	return errors.Join(os.Rename(lost.archive(), p.archive()), p.recover("recovery.signal",
		fmt.Sprintf("restore_command = '%s'\nrecovery_target_name = '%s'\nrecovery_target_action = promote\n", restoreCommand, point)))
}

func (p *Postgres) archive() string { return filepath.Join(p.dir.Name(), archiveFolder) }

func (p *Postgres) recover(signal, settings string) error {
	path := filepath.Join(p.dir.Name(), "data", signal)
	return errors.Join(os.WriteFile(path, nil, 0o600), giveToPostgres(path), p.configure(settings))
}

// configure adds settings where ALTER SYSTEM keeps them. The last of a name counts.
func (p *Postgres) configure(settings string) error {
	path := filepath.Join(p.dir.Name(), "data", "postgresql.auto.conf")
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(before, settings...), 0o600)
}

func mkdirForPostgres(dir string) error {
	return errors.Join(os.Mkdir(dir, 0o700), giveToPostgres(dir))
}
