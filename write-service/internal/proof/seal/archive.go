package seal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
)

// An archive is a file of checkpoints, each followed by the rows that it sealed. The public key
// alone is enough to check one. docs/operate/verification.md describes the format.
const (
	archiveFormat         = "wonjang-archive-1"
	archiveFormatWithCuts = "wonjang-archive-2"
)

// archiveHeader is signed too, so that an archive cannot be cut short between two checkpoints.
type archiveHeader struct {
	Format     string    `json:"format"`
	First      int64     `json:"first"`
	Last       int64     `json:"last"`
	ExportedAt time.Time `json:"exported_at"`
	CutsAfter  []int64   `json:"cuts_after,omitzero"` // the checkpoints that a cut follows; one may be that before First
}

// ArchiveContents says what one archive holds, or several in a row.
type ArchiveContents struct {
	First, Last Checkpoint
	Rows        int64
	Cuts        int

	// balances is where the entries so far lead. It is known from the first checkpoint on, and from any cut on.
	balances Fingerprint
	known    bool

	lastCut int // its period, since a cut ends one period's archive and starts the next
}

// add counts the next checkpoint. The first one may be from anywhere in the chain.
func (c *ArchiveContents) add(next Checkpoint) error {
	if c.First.Number == 0 {
		c.First = next
	} else if !next.Follows(c.Last.Link()) {
		return fmt.Errorf("checkpoint %d does not follow checkpoint %d", next.Number, c.Last.Number)
	}
	c.Last = next
	c.Rows += next.Rows()
	return nil
}

func (c ArchiveContents) String() string {
	text := fmt.Sprintf("%d rows under checkpoints %d to %d, sealed from %s to %s",
		c.Rows, c.First.Number, c.Last.Number, c.First.SealedAt.Format(time.RFC3339), c.Last.SealedAt.Format(time.RFC3339))
	if c.Cuts > 0 {
		text += fmt.Sprintf(", and cuts: %d", c.Cuts)
	}
	return text
}

// Export writes the checkpoints from first to last, each with its rows, and the cuts among them. A first of zero means
// the oldest whose rows the database has, and a last of zero the newest.
// It fails at rows that are not those which were sealed.
func Export(ctx context.Context, pool *pgxpool.Pool, keys *keyfile.File, first, last int64, out io.Writer) (contents ArchiveContents, err error) {
	oldest, err := oldestWithRows(ctx, pool, keys.Ring())
	if err != nil {
		return contents, err
	}
	first = cmp.Or(first, oldest)
	newest, err := Newest(ctx, pool)
	switch {
	case err != nil:
		return contents, err
	case first < oldest || last > 0 && last < oldest:
		return contents, fmt.Errorf("the rows of the checkpoints before %d are in detached periods, and so in their archives", oldest)
	case newest == 0:
		return contents, errors.New("nothing has been sealed yet: a worker must be running")
	case max(first, last) > newest:
		return contents, fmt.Errorf("there is no checkpoint %d: the newest is %d", max(first, last), newest)
	case last == 0:
		last = newest
	}
	cuts, err := cutsAmong(ctx, pool, keys.Ring(), first, last)
	if err != nil {
		return contents, err
	}
	header := archiveHeader{Format: archiveFormat, First: first, Last: last, ExportedAt: clock.Now().UTC().Truncate(time.Second)}
	if contents.Cuts = len(cuts); len(cuts) > 0 {
		header.Format, header.CutsAfter = archiveFormatWithCuts, slices.Sorted(maps.Keys(cuts))
	}
	signed, err := Sign(keys.Ring().Active().Private, header)
	if err != nil {
		return contents, err
	}
	if _, err := out.Write(signed.Lines()); err != nil {
		return contents, err
	}
	if err := exportCut(ctx, pool, cuts[first-1], out); err != nil {
		return contents, err
	}
	for number := first; number <= last; number++ {
		c, err := Find(ctx, pool, keys.Ring(), number)
		if err != nil {
			return contents, err
		}
		if err := errors.Join(contents.add(c), exportCheckpoint(ctx, pool, c, out), exportCut(ctx, pool, cuts[number], out)); err != nil {
			return contents, err
		}
	}
	return contents, postgres.Confirm(ctx, pool)
}

func exportCheckpoint(ctx context.Context, pool *pgxpool.Pool, c Checkpoint, out io.Writer) error {
	if _, err := out.Write(c.Signed.Lines()); err != nil {
		return err
	}
	found, err := sealedrows.Read(ctx, pool, c.Range, out)
	if err != nil {
		return err
	}
	if differences := c.Differences(found); len(differences) > 0 {
		return fmt.Errorf("checkpoint %d does not hold: %s", c.Number, strings.Join(differences, "; "))
	}
	return nil
}
