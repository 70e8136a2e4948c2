package seal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

// chain is the object under which the audit trail records what is done to the checkpoints.
var chain = audit.Named("checkpoints", "")

const acceptLoss = "checkpoints.accept_loss"

// Loss is a run of checkpoints that the database lost. It is the details of an audit
// record, which the next checkpoint seals, so every later archive carries it.
type Loss struct {
	Incident string `json:"incident"`
	First    int64  `json:"first"`
	Last     int64  `json:"last"`
	Hash     string `json:"hash"` // of the last, which depends on all those before it
	Rows     int64  `json:"rows"` // how many they sealed; the database may still have the earliest of them

	LastSealedAt time.Time `json:"last_sealed_at"`
}

func (l Loss) String() string {
	return fmt.Sprintf("checkpoints %d to %d, with %d rows sealed until %s, were lost (incident %s)",
		l.First, l.Last, l.Rows, l.LastSealedAt.Format(time.RFC3339), l.Incident)
}

// OfLoss returns where the copies of lost checkpoints are kept.
func (f Folder) OfLoss(loss Loss) Folder {
	return Folder(filepath.Join(string(f), "lost", fmt.Sprintf("%d-%d-%.16s", loss.First, loss.Last, loss.Hash)))
}

// Next returns the first copy after a number, if one of the keys signed it, or zero if there is none.
func (f Folder) Next(keys keyfile.Ring, after int64) (Checkpoint, error) {
	number, err := f.After(after)
	if err != nil || number == 0 {
		return Checkpoint{}, err
	}
	signed, _, err := f.Read(number)
	if err != nil {
		return Checkpoint{}, err
	}
	c, err := Open(keys, signed, number)
	if err != nil {
		return c, fmt.Errorf("%s %w", f.Path(number), err)
	}
	return c, nil
}

// AcceptLoss lets sealing go on after a restore has lost checkpoints. It puts the loss
// on record and keeps their copies apart. If it is cut short, it can be run again.
func AcceptLoss(ctx context.Context, pool *pgxpool.Pool, keys keyfile.Ring, folder Folder, trail audittrail.Trail, incident string) (Loss, error) {
	lost, err := lostCheckpoints(ctx, pool, keys, folder)
	if err != nil {
		return Loss{}, err
	}
	last := lost[len(lost)-1]
	loss := Loss{Incident: incident, First: lost[0].Number, Last: last.Number, Hash: last.Link().Hash, LastSealedAt: last.SealedAt}
	for _, c := range lost {
		loss.Rows += c.Rows()
		if err := folder.OfLoss(loss).add(c); err != nil {
			return loss, err
		}
	}
	if err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		return trail.Write(ctx, tx, clock.Now(), audit.BySystem("accept-lost-checkpoints").Does(acceptLoss, chain).Allowed(loss))
	}); err != nil {
		return loss, err
	}
	for _, c := range lost { // the sealer waits until the last has gone
		if err := folder.unpack(c.Number); err != nil {
			return loss, err
		}
		if err := os.Remove(folder.Path(c.Number)); err != nil {
			return loss, err
		}
	}
	return loss, nil
}

// lostCheckpoints returns the copies that come after the database's newest checkpoint. There is at least one.
func lostCheckpoints(ctx context.Context, pool *pgxpool.Pool, keys keyfile.Ring, folder Folder) (lost []Checkpoint, err error) {
	newest, err := Newest(ctx, pool)
	for after := newest; err == nil; {
		var c Checkpoint
		if c, err = folder.Next(keys, after); c.Number == 0 {
			break
		}
		lost, after = append(lost, c), c.Number
	}
	if err != nil {
		return nil, err
	}
	// A checkpoint is stored before it is copied, so one that was sealed meanwhile is there by now.
	if newest, err = Newest(ctx, pool); err == nil && (len(lost) == 0 || newest >= lost[0].Number) {
		err = errors.New("the database lacks none of the checkpoints at the folder's end, so there is nothing to accept")
	}
	return lost, err
}

// Losses returns the losses that are on record, oldest first.
func Losses(ctx context.Context, db postgres.Querier) ([]Loss, error) {
	return audittrail.DetailsOf[Loss](ctx, db, chain, acceptLoss)
}
