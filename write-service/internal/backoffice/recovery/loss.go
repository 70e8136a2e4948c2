package recovery

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/ledgermark"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// sighting is a mark of how far the ledger had come, and the witness that saw it.
type sighting struct {
	witness string
	ledgermark.Mark
}

// evidence is all that the witnesses said.
type evidence struct {
	marks      []sighting
	checkpoint seal.Checkpoint // one that the database lacks, or zero
}

// loss describes something that the ledger has lost, unless the bank has already been closed for that. It returns "" if there is nothing.
func (e evidence) loss(ctx context.Context, db postgres.DB) (string, error) {
	known, err := queries.Expecting("ledger", db).GetKnownLosses(ctx)
	if err != nil {
		return "", err
	}
	for _, seen := range e.marks {
		if seen.Epoch > known.Epoch {
			return seen.witness + " has seen a later epoch", nil
		}
		if seen.Epoch < known.BeforeEpoch {
			continue
		}
		if lacks, err := postgres.LacksCommit(ctx, db, seen.Commit, seen.Record); err != nil || lacks {
			return seen.witness + " has seen a commit that it lacks", err
		}
	}
	if e.checkpoint.Number > 0 && e.checkpoint.Link().Hash != known.Checkpoint {
		return fmt.Sprint("it lacks checkpoint ", e.checkpoint.Number), nil
	}
	return "", nil
}

// wentBack is stored as the timeline of a ledger that has lost commits. It matches no server, so the mode reads as closed.
const wentBack = "went back"

// closeBankIfCommitsLost closes the bank if the evidence shows a loss. It leaves the new epoch and its audit record
// to a watch, because they need a time that is trusted, and that needs a connection.
func (w *Witnesses) closeBankIfCommitsLost(ctx context.Context, conn *pgx.Conn, gathered evidence) error {
	if loss, err := gathered.loss(ctx, conn); err != nil || loss == "" {
		return err
	}
	return withModeLocked(ctx, conn, func(tx pgx.Tx, before ModeInForce) error {
		loss, err := gathered.loss(ctx, tx)
		if err != nil || loss == "" {
			return err
		}
		var seenEpoch int64
		for _, seen := range gathered.marks {
			seenEpoch = max(seenEpoch, seen.Epoch)
		}
		// The new epoch must come after every one that was seen, whatever the clock says.
		if err := queries.On(tx).RecordLoss(ctx, seenEpoch, gathered.checkpoint.Link().Hash); err != nil {
			return err
		}
		closed, err := queries.On(tx).SetModeTimeline(ctx, wentBack, before.cause()+" It has gone back: "+loss+".")
		if closed > 0 {
			w.Log.ErrorContext(ctx, "the ledger has gone back, so the bank closes", "evidence", loss)
		}
		return err
	})
}
