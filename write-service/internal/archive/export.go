// Package archive writes sealed rows to a file, and checks such a file with the
// public key alone. docs/verification.md describes the format.
package archive

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/seal"
)

const format = "wonjang-archive-1"

// header is signed too, so that an archive cannot be cut short between two checkpoints.
type header struct {
	Format     string    `json:"format"`
	First      int64     `json:"first"`
	Last       int64     `json:"last"`
	ExportedAt time.Time `json:"exported_at"`
}

// Contents says what one archive holds, or several in a row.
type Contents struct {
	First, Last seal.Checkpoint
	Rows        int64
}

// add takes the next checkpoint. The chain may be entered anywhere.
func (c *Contents) add(next seal.Checkpoint) error {
	if c.First.Number == 0 {
		c.First = next
	} else if !next.Follows(c.Last.Link()) {
		return fmt.Errorf("checkpoint %d does not follow checkpoint %d", next.Number, c.Last.Number)
	}
	c.Last = next
	for _, table := range next.Tables {
		c.Rows += table.Rows
	}
	return nil
}

func (c Contents) String() string {
	return fmt.Sprintf("%d rows under checkpoints %d to %d, sealed from %s to %s",
		c.Rows, c.First.Number, c.Last.Number, c.First.SealedAt.Format(time.RFC3339), c.Last.SealedAt.Format(time.RFC3339))
}

// Export writes the checkpoints from first to last, each with its rows. A last of
// zero means the newest. It fails at rows that are not those which were sealed.
func Export(ctx context.Context, pool *pgxpool.Pool, key ed25519.PrivateKey, first, last int64, out io.Writer) (contents Contents, err error) {
	newest, err := seal.Newest(ctx, pool)
	switch {
	case err != nil:
		return contents, err
	case newest == 0:
		return contents, errors.New("nothing has been sealed yet: a worker must be running")
	case max(first, last) > newest:
		return contents, fmt.Errorf("there is no checkpoint %d: the newest is %d", max(first, last), newest)
	case last == 0:
		last = newest
	}
	signed, err := seal.Sign(key, header{Format: format, First: first, Last: last, ExportedAt: clock.Now().UTC().Truncate(time.Second)})
	if err != nil {
		return contents, err
	}
	if _, err := out.Write(signed.Lines()); err != nil {
		return contents, err
	}
	public, _ := key.Public().(ed25519.PublicKey)
	for number := first; number <= last; number++ {
		c, err := seal.Find(ctx, pool, public, number)
		if err != nil {
			return contents, err
		}
		if err := errors.Join(contents.add(c), write(ctx, pool, c, out)); err != nil {
			return contents, err
		}
	}
	return contents, postgres.Confirm(ctx, pool)
}

func write(ctx context.Context, pool *pgxpool.Pool, c seal.Checkpoint, out io.Writer) error {
	if _, err := out.Write(c.Signed.Lines()); err != nil {
		return err
	}
	found, err := seal.Read(ctx, pool, c.Range, out)
	if err != nil {
		return err
	}
	if differences := c.Differences(found); len(differences) > 0 {
		return fmt.Errorf("checkpoint %d does not hold: %s", c.Number, strings.Join(differences, "; "))
	}
	return nil
}
