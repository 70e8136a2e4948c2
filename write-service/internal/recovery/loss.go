package recovery

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/seal"
)

// testimony is a mark, and who saw it.
type testimony struct {
	witness string
	Mark
}

// evidence is all that the witnesses said.
type evidence struct {
	marks      []testimony
	checkpoint seal.Checkpoint // one that the database lacks, or zero
}

// loss returns what the ledger has lost and the bank has not been closed for, or "".
func (e evidence) loss(ctx context.Context, db postgres.Querier) (string, error) {
	type ledger struct {
		Epoch, KnownBefore int64
		KnownCheckpoint    string
	}
	now, err := postgres.One(ctx, db, "ledger", pgx.RowToStructByPos[ledger],
		`SELECT epoch, before_epoch, checkpoint FROM ledger_state JOIN known_losses USING (only_row) WHERE only_row`)
	if err != nil {
		return "", err
	}
	for _, seen := range e.marks {
		if seen.Epoch > now.Epoch {
			return seen.witness + " has seen a later epoch", nil
		}
		if seen.Epoch < now.KnownBefore {
			continue
		}
		if lacks, err := postgres.LacksCommit(ctx, db, seen.Commit, seen.Record); err != nil || lacks {
			return seen.witness + " has seen a commit that it lacks", err
		}
	}
	if e.checkpoint.Number > 0 && e.checkpoint.Link().Hash != now.KnownCheckpoint {
		return fmt.Sprint("it lacks checkpoint ", e.checkpoint.Number), nil
	}
	return "", nil
}

// wentBack is stored as the timeline of a ledger that has lost commits. No server is on it, so the bank is closed.
const wentBack = "went back"

// judge closes the bank if the evidence shows a loss. It leaves the new epoch and its audit record
// to a watch, because they need a time that is trusted, and that needs a connection.
func (w *Witnesses) judge(ctx context.Context, conn *pgx.Conn, heard evidence) error {
	if loss, err := heard.loss(ctx, conn); err != nil || loss == "" {
		return err
	}
	return locked(ctx, conn, func(tx pgx.Tx, before Standing) error {
		loss, err := heard.loss(ctx, tx)
		if err != nil || loss == "" {
			return err
		}
		var seenEpoch int64
		for _, seen := range heard.marks {
			seenEpoch = max(seenEpoch, seen.Epoch)
		}
		// The new epoch must come after every one that was seen, whatever the clock says.
		if _, err := tx.Exec(ctx, `
			WITH known AS (UPDATE known_losses SET checkpoint = $2 WHERE only_row AND $2 <> '')
			UPDATE ledger_state SET epoch = greatest(epoch, $1) WHERE only_row`, seenEpoch, heard.checkpoint.Link().Hash); err != nil {
			return err
		}
		closed, err := tx.Exec(ctx, `UPDATE operating_mode SET timeline = $1, reason = $2 WHERE only_row AND timeline <> $1`,
			wentBack, before.cause()+" It has gone back: "+loss+".")
		if closed.RowsAffected() > 0 {
			w.Log.ErrorContext(ctx, "the ledger has gone back, so the bank closes", "evidence", loss)
		}
		return err
	})
}
