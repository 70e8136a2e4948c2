package seal

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// oldestWithRows returns the first checkpoint of the oldest period that is attached.
func oldestWithRows(ctx context.Context, pool *pgxpool.Pool, keys keyfile.Ring) (int64, error) {
	period, err := queries.On(pool).GetOldestAttachedPeriod(ctx)
	if err != nil {
		return 0, err
	}
	c, err := FindCut(ctx, pool, keys, period)
	return c.After.Number + 1, err
}

// cutsAmong returns the cuts that an archive of some checkpoints has, by the checkpoint that each follows. One
// that comes just before them counts if there is another, which can then be checked without the archive before.
func cutsAmong(ctx context.Context, pool *pgxpool.Pool, keys keyfile.Ring, first, last int64) (map[int64]Cut, error) {
	all, err := queries.On(pool).ListCuts(ctx)
	cuts := map[int64]Cut{}
	for _, each := range all {
		if err == nil && each.Checkpoint >= first-1 && each.Checkpoint <= last {
			cuts[each.Checkpoint], err = FindCut(ctx, pool, keys, each.Period)
		}
	}
	if len(cuts) == 1 {
		delete(cuts, first-1)
	}
	return cuts, err
}

// exportCut writes a cut and its balances, or nothing for the zero Cut.
func exportCut(ctx context.Context, pool *pgxpool.Pool, c Cut, out io.Writer) error {
	if c.Period == 0 {
		return nil
	}
	_, err := out.Write(c.Signed.Lines())
	var found Openings
	for from, more := (id.Account{}), true; more && err == nil; more = !from.IsZero() {
		var page []Opening
		if page, from, err = ReadOpenings(ctx, pool, c.Period, from); err == nil {
			_, err = out.Write(found.Add(page))
		}
	}
	if err != nil {
		return err
	}
	if err := c.Check(found); err != nil {
		return fmt.Errorf("the cut of period %d does not hold: %w", c.Period, err)
	}
	return nil
}

// begin readies c for the first of its archives.
func (c *ArchiveContents) begin(h archiveHeader) {
	c.known = h.First == 1
	_, _ = rand.Read(c.balances.Key[:]) // it cannot fail
}

// checkCut reads the cut that follows a checkpoint, and returns that checkpoint's link as the cut has it.
func (c *ArchiveContents) checkCut(keys keyfile.Ring, lines *Reader, after int64) (Link, error) {
	signed, err := lines.Signed()
	if err != nil {
		return Link{}, err
	}
	cut, err := openCut(keys, signed)
	if err != nil {
		return Link{}, fmt.Errorf("line %d should be a cut, and %w", lines.Number-1, err)
	}
	if cut.After.Number != after || c.Last.Number > 0 && cut.After != c.Last.Link() {
		return Link{}, fmt.Errorf("the cut of period %d does not follow checkpoint %d", cut.Period, cmp.Or(c.Last.Number, after))
	}
	hash, first, balances := sha256.New(), lines.Number+1, Fingerprint{Key: c.balances.Key}
	for range cut.Accounts {
		line, err := lines.Line()
		if err != nil {
			return Link{}, err
		}
		hash.Write(line)
		hash.Write([]byte{'\n'})
		var o Opening
		_ = json.Unmarshal(line, &o) // a line that cannot be read does not match the hash either
		balances.Open(o)
	}
	switch {
	case hex.EncodeToString(hash.Sum(nil)) != cut.SHA256:
		return Link{}, fmt.Errorf("lines %d to %d are not the opening balances that the cut of period %d sealed", first, lines.Number, cut.Period)
	case c.known && balances != c.balances:
		return Link{}, fmt.Errorf("the opening balances of period %d do not follow from the entries before them", cut.Period)
	}
	c.balances, c.known = balances, true
	if cut.Period != c.lastCut {
		c.Cuts, c.lastCut = c.Cuts+1, cut.Period
	}
	return cut.After, nil
}
