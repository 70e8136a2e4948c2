// Package recovery keeps the operating mode: it closes a ledger that has been
// promoted, restored or copied, and lets an admin open it again, step by step.
package recovery

import (
	"context"
	_ "embed"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/mode"
	"github.com/wonjang/wonjang/write-service/internal/outbox"
)

//go:embed facts.sql
var factsSQL string

// Object is the mode, in the audit trail.
var Object = audit.Named("mode", "")

// Standing is the mode in force, and how it came to be.
type Standing struct {
	mode.Terms
	Reason string    `json:"reason,omitzero"`
	Since  time.Time `json:"since"`

	recovered bool // the ledger was promoted, restored or copied, and its epoch is still the old one
	moved     bool // it was copied
}

// cause is the reason that is given when the bank starts again by itself.
func (s Standing) cause() string {
	if s.moved {
		return "The database was copied, as by a dump or an upgrade."
	}
	return "The database was promoted or restored."
}

// Desk reads and changes the mode.
type Desk struct {
	Pool  *pgxpool.Pool
	Trail audit.Trail
}

// Read returns the mode in force.
func (d Desk) Read(ctx context.Context) (Standing, error) { return read(ctx, d.Pool) }

func read(ctx context.Context, db postgres.Querier) (Standing, error) {
	return postgres.One(ctx, db, "mode", func(row pgx.CollectableRow) (s Standing, err error) {
		err = row.Scan(append(s.Fields(), &s.Reason, &s.Since, &s.recovered, &s.moved)...)
		s.Since = s.Since.UTC()
		return s, err
	}, `SELECT`+mode.Columns+`, reason, since, recovered, moved FROM mode_in_force`)
}

// Change sets new terms. With override, a step that is not yet due is taken all
// the same, and the audit record says which rules were passed over.
func (d Desk) Change(ctx context.Context, act audit.Act, next mode.Terms, reason string, override bool) (after Standing, err error) {
	next = next.Trimmed()
	err = locked(ctx, d.Pool, func(tx pgx.Tx, before Standing) error {
		if before.recovered {
			return problem.ErrUnavailable // until a watch has begun the new epoch
		}
		var facts mode.Facts
		if err := tx.QueryRow(ctx, factsSQL, before.Since).Scan(&facts.Verified, &facts.Unsettled); err != nil {
			return err
		}
		// An admin may know of a restore that no witness saw.
		change := record{From: before.Mode, Terms: next, NewEpoch: next.Mode == mode.Verify}
		for _, objection := range before.Objections(next, facts) {
			if !override {
				return objection
			}
			change.Overrode = append(change.Overrode, objection.Code)
		}
		if err := d.store(ctx, tx, act, change, reason); err != nil {
			return err
		}
		after, err = read(ctx, tx)
		return err
	})
	return after, postgres.Explain(err)
}

// takeOver begins a new epoch on a ledger that has been promoted, restored or copied.
// Of all the processes that notice, one does it. A copy, or a ledger that has lost commits, never keeps its mode.
func (d Desk) takeOver(ctx context.Context, keepMode bool) error {
	return locked(ctx, d.Pool, func(tx pgx.Tx, before Standing) error {
		if !before.recovered {
			return nil
		}
		var stored mode.Terms
		var timeline string
		if err := tx.QueryRow(ctx, `SELECT`+mode.Columns+`, timeline FROM operating_mode WHERE only_row`).Scan(append(stored.Fields(), &timeline)...); err != nil {
			return err
		}
		change, reason := record{From: stored.Mode, Terms: mode.Terms{Mode: mode.Verify}.Trimmed(), NewEpoch: true}, before.cause()
		switch {
		case timeline == wentBack:
			reason = before.Reason
		case keepMode && !before.moved:
			change.Terms = stored
		}
		return d.store(ctx, tx, audit.BySystem("recovery").Does("mode.set", Object), change, reason)
	})
}

// beginner is a pool or a connection.
type beginner interface {
	Begin(context.Context) (pgx.Tx, error)
}

func locked(ctx context.Context, db beginner, work func(pgx.Tx, Standing) error) error {
	return pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT settle_in()`); err != nil { // which locks the mode's row
			return err
		}
		before, err := read(ctx, tx)
		if err != nil {
			return err
		}
		return work(tx, before)
	})
}

// record is a change, as it is audited.
type record struct {
	From mode.Mode `json:"from"`
	mode.Terms
	Overrode []string `json:"overrode,omitzero"`
	NewEpoch bool     `json:"new_epoch,omitzero"`
}

func (d Desk) store(ctx context.Context, tx pgx.Tx, act audit.Act, change record, reason string) error {
	if change.NewEpoch {
		if _, err := outbox.NewEpoch(ctx, tx, 0); err != nil {
			return err
		}
	}
	if _, err := tx.Exec(ctx, `
		WITH known AS (UPDATE known_losses SET before_epoch = (SELECT epoch FROM ledger_state WHERE only_row) WHERE only_row AND $1 = 'verify')
		UPDATE operating_mode SET since = CASE WHEN mode = $1 AND NOT $6 THEN since ELSE now() END,
			mode = $1, transfers_per_second = $2, inquiring = $3, open = $4, reason = $5, timeline = server_timeline()
		WHERE only_row`, change.Mode, change.TransfersPerSecond, change.Inquiring, change.Open, reason, change.NewEpoch); err != nil {
		return err
	}
	return d.Trail.Write(ctx, tx, clock.Now(), act.Allowed(change))
}
