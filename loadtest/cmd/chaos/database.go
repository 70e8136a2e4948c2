package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/wait"
)

// The faults in this file keep PostgreSQL from making a commit safe.

const cancelEvery = 50 * time.Millisecond

// cancelCommits has PostgreSQL wait for a standby that never answers, and cancels each wait.
func cancelCommits(ctx context.Context, r *round, b blow) error {
	// The services pass by a primary that nobody is connected to as a standby.
	silent, err := pgconn.Connect(ctx, r.OwnerURL()+"&replication=true")
	if err != nil {
		return err
	}
	defer silent.Close(ctx)
	conn, err := pgx.Connect(ctx, r.OwnerURL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)

	if err := needStandby(ctx, conn, "nobody"); err != nil {
		return err
	}
	silence, err := r.keepSilence(ctx, conn, promise.Bound+b.lasts) // so that reads fall back to the ledger
	r.watcher.noteSilence(silence)
	return errors.Join(err, needStandby(ctx, conn, ""))
}

func needStandby(ctx context.Context, conn *pgx.Conn, name string) error {
	if _, err := conn.Exec(ctx, `ALTER SYSTEM SET synchronous_standby_names = '`+name+`'`); err != nil {
		return err
	}
	_, err := conn.Exec(ctx, `SELECT pg_reload_conf()`)
	return err
}

// keepSilence cancels waits until an account has changed, and for a time after that.
func (r *round) keepSilence(ctx context.Context, conn *pgx.Conn, lasts time.Duration) (s promise.Silence, err error) {
	cancel := func() error {
		cancelled, err := conn.Exec(ctx, `SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'`)
		if err == nil && cancelled.RowsAffected() == 0 {
			return errNotYet
		}
		return err
	}
	// Once one commit has waited, so does every transaction that begins later.
	if err := eventually(ctx, cancelEvery, cancel); err != nil {
		return s, err
	}
	var start uint32
	if err := conn.QueryRow(ctx, `SELECT pg_current_xact_id()::xid`).Scan(&start); err != nil {
		return s, err
	}
	s.From = time.Now()
	unchangedAt := s.From
	err = eventually(ctx, cancelEvery, func() (err error) {
		_ = cancel() // there is not always one
		if s.Unconfirmed, err = changedSince(ctx, conn, start); len(s.Unconfirmed) == 0 {
			unchangedAt = time.Now()
		}
		if err == nil && time.Since(unchangedAt) < lasts {
			return errNotYet
		}
		return err
	})
	s.Sent, s.To = r.sentSoFar(ctx), time.Now()
	return s, err
}

// changedSince returns each account's first version from a transaction later than start.
func changedSince(ctx context.Context, conn *pgx.Conn, start uint32) (map[string]int64, error) {
	var account id.Account
	var version int64
	first := map[string]int64{}
	rows, _ := conn.Query(ctx, `SELECT account_id, min(version) FROM witness.states WHERE age(xmin) < age($1::xid) GROUP BY 1`, start)
	_, err := pgx.ForEachRow(rows, []any{&account, &version}, func() error {
		first[account.String()] = version
		return nil
	})
	return first, err
}

// sentSoFar returns nothing while the network is down itself.
func (r *round) sentSoFar(ctx context.Context) (transfers []string) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	payments, _ := r.NetworkPayments(ctx)
	for _, p := range payments {
		transfers = append(transfers, p.TransferID)
	}
	return transfers
}

// allowFullDisk restarts PostgreSQL with the means to fill its disk, where there are any.
func (s *stage) allowFullDisk(ctx context.Context) error {
	if s.noFullDisk = s.Postgres.AllowFullDisk(ctx); errors.Is(s.noFullDisk, errors.ErrUnsupported) {
		return nil
	} else if s.noFullDisk != nil {
		return s.noFullDisk
	}
	s.Postgres.Stop()
	return s.Postgres.Start(ctx)
}

// fillDisk keeps the tables from growing for a time, and then until a write has been refused.
func fillDisk(ctx context.Context, r *round, b blow) error {
	return r.withoutRoom(ctx, r.Postgres.FillDisk, b.lasts, `could not extend file`)
}

// fillWALDisk makes PostgreSQL panic.
func fillWALDisk(ctx context.Context, r *round, b blow) error {
	if err := r.withoutRoom(ctx, r.Postgres.FillWALDisk, b.lasts, `PANIC: `); err != nil {
		return err
	}
	// It recovers by itself, unless it has given up or is about to.
	return eventually(ctx, 100*time.Millisecond, func() error { return r.Postgres.Start(ctx) })
}

func (r *round) withoutRoom(ctx context.Context, fill func() (func() error, error), lasts time.Duration, complaint string) error {
	if r.noFullDisk != nil {
		return r.noFullDisk
	}
	complaints := func() int {
		log, _ := os.ReadFile(r.Postgres.LogPath)
		return bytes.Count(log, []byte(complaint))
	}
	before := complaints()
	free, err := fill()
	if err != nil {
		return err
	}
	wait.For(ctx, lasts)
	err = eventually(ctx, 100*time.Millisecond, func() error {
		if complaints() == before {
			return errNotYet
		}
		return nil
	})
	return errors.Join(err, free())
}
