// Package recovery keeps the operating mode. It closes a ledger that has been promoted, restored or copied,
// and lets an admin open it again, step by step. After a promotion that has lost nothing, it takes those steps itself.
package recovery

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/outbox"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Object is the mode, in the audit trail.
var Object = audit.Named("mode", "")

// ModeInForce is the mode in force, and how it came to be.
type ModeInForce struct {
	mode.Terms
	Reason string
	SetBy  id.Operator // zero if the bank set it itself

	needsNewEpoch bool // the ledger was promoted, restored or copied, and its epoch is still the old one
	copied        bool // of those three, it was copied
}

// cause is the reason that is given when the bank starts again by itself.
func (m ModeInForce) cause() string {
	if m.copied {
		return "The database was copied, as by a dump or an upgrade."
	}
	return "The database was promoted or restored."
}

// ModeStore reads and changes the mode.
type ModeStore struct {
	Pool  *pgxpool.Pool
	Trail audittrail.Trail
}

// Read returns the mode in force.
func (m ModeStore) Read(ctx context.Context) (ModeInForce, error) { return read(ctx, m.Pool) }

func read(ctx context.Context, db postgres.DB) (ModeInForce, error) {
	row, err := queries.Expecting("mode", db).GetModeInForce(ctx)
	if row.Recovered { // the mode that was set is no longer in force
		row.SetBy = id.Operator{}
	}
	return ModeInForce{
		Terms:  mode.Terms{Mode: row.Mode, TransfersPerSecond: row.TransfersPerSecond, Inquiring: row.Inquiring, Open: row.Open, Since: row.Since},
		Reason: row.Reason, SetBy: row.SetBy, needsNewEpoch: row.Recovered, copied: row.Moved,
	}, err
}

// Facts returns what the ledger shows of a recovery's progress in a mode.
func (m ModeStore) Facts(ctx context.Context, in ModeInForce) (mode.Facts, error) {
	facts, err := queries.On(m.Pool).GetRecoveryFacts(ctx, in.Since)
	return mode.Facts(facts), err
}

// Change sets new terms. With override, a step that is not yet due is taken all
// the same, and the audit record says which rules were passed over.
func (m ModeStore) Change(ctx context.Context, act audit.Act, next mode.Terms, reason string, override bool) (after ModeInForce, err error) {
	next = next.Trimmed()
	err = withModeLocked(ctx, m.Pool, func(tx pgx.Tx, before ModeInForce) error {
		if before.needsNewEpoch {
			return problem.ErrUnavailable // until a watch has begun the new epoch, or a worker has reopened the bank
		}
		facts, err := queries.On(tx).GetRecoveryFacts(ctx, before.Since)
		if err != nil {
			return err
		}
		// Going back to verify begins a new epoch, because an admin may know of a restore that no witness saw.
		change := auditedChange{From: before.Mode, Terms: next, NewEpoch: next.Mode == mode.Verify}
		for _, objection := range before.Objections(next, mode.Facts(facts)) {
			if !override {
				return objection
			}
			change.Overrode = append(change.Overrode, objection.Code)
		}
		if err := m.store(ctx, tx, act, change, reason); err != nil {
			return err
		}
		after, err = read(ctx, tx)
		return err
	})
	return after, postgres.Explain(err)
}

// transactor can begin a transaction. It is a pool or a connection.
type transactor interface {
	Begin(context.Context) (pgx.Tx, error)
}

// withModeLocked does work in a transaction that holds the lock on the mode's row.
func withModeLocked(ctx context.Context, db transactor, work func(pgx.Tx, ModeInForce) error) error {
	return pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		if err := queries.On(tx).LockMode(ctx); err != nil {
			return err
		}
		before, err := read(ctx, tx)
		if err != nil {
			return err
		}
		return work(tx, before)
	})
}

// auditedChange is a change of mode, as its audit record has it.
type auditedChange struct {
	From mode.Mode `json:"from"`
	mode.Terms
	Overrode []string `json:"overrode,omitzero"`
	NewEpoch bool     `json:"new_epoch,omitzero"`
	Proof    *proof   `json:"proof,omitzero"`
}

func (m ModeStore) store(ctx context.Context, tx pgx.Tx, act audit.Act, change auditedChange, reason string) error {
	if change.NewEpoch {
		if _, err := outbox.NewEpoch(ctx, tx, 0); err != nil {
			return err
		}
	}
	if change.NewEpoch && change.Mode == mode.Verify {
		if err := queries.On(tx).DoubtStandingOrders(ctx, clock.Now()); err != nil {
			return err
		}
	}
	err := queries.On(tx).SetMode(ctx, queries.SetModeParams{
		Mode: change.Mode, TransfersPerSecond: change.TransfersPerSecond, Inquiring: change.Inquiring, Open: change.Open,
		Reason: reason, SetBy: id.Operator(act.Actor), NewEpoch: change.NewEpoch,
	})
	if err != nil {
		return err
	}
	return m.Trail.Write(ctx, tx, clock.Now(), act.Allowed(change))
}
