// Package seal makes changes to the past evident. Ledger transactions, entries and
// audit records are hashed, a range of commits at a time, into a chain of signed
// checkpoints. The keys never reach the database, and the chain goes on from one to the next.
// Checkpoints are copied to a folder, and can be exported with their rows as an archive.
package seal

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"time"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

const checkpointFormat = "wonjang-checkpoint-1"

// Checkpoint states which rows a range of commits wrote. The zero Checkpoint comes
// before the first.
type Checkpoint struct {
	Format   string    `json:"format"`
	Number   int64     `json:"number"`
	Previous string    `json:"previous"` // the hash of the statement before this one
	SealedAt time.Time `json:"sealed_at"`
	sealedrows.Range
	Tables []sealedrows.Digest `json:"tables"`

	Signed Signed `json:"-"`
	Signer string `json:"-"` // the id of the key that Open found it signed with
}

// Next signs the checkpoint that follows c, and ends at to.
func (c Checkpoint) Next(key ed25519.PrivateKey, to uint64, tables []sealedrows.Digest, at time.Time) (next Checkpoint, err error) {
	next = Checkpoint{
		Format: checkpointFormat, Number: c.Number + 1, Previous: c.Link().Hash,
		SealedAt: at.UTC().Truncate(time.Millisecond), Range: sealedrows.Range{From: c.To, To: to}, Tables: tables,
	}
	next.Signed, err = Sign(key, next)
	return next, err
}

// Open returns the checkpoint that was signed, if it is the one with that number.
// An error completes a sentence about the checkpoint.
func Open(keys keyfile.Ring, signed Signed, number int64) (Checkpoint, error) {
	c := Checkpoint{Signed: signed}
	signer, err := signed.Open(keys, &c)
	switch {
	case err != nil:
		return Checkpoint{}, err
	case c.Format != checkpointFormat || len(c.Tables) != sealedrows.TableCount:
		return Checkpoint{}, errors.New("is not in the format " + checkpointFormat)
	case c.Number != number:
		return Checkpoint{}, fmt.Errorf("was signed as number %d", c.Number)
	}
	if err := checkReach(signer, number); err != nil {
		return Checkpoint{}, err
	}
	c.Signer = signer.ID
	return c, nil
}

// Rows returns how many rows c seals, in all tables.
func (c Checkpoint) Rows() (rows int64) {
	for _, table := range c.Tables {
		rows += table.Rows
	}
	return rows
}

// Link identifies a checkpoint. The next checkpoint must agree with it.
type Link struct {
	Number int64  `json:"number"`
	To     uint64 `json:"to"`
	Hash   string `json:"hash"`
}

// Known reports whether l is complete. The link of a checkpoint that could not be read has only its number.
func (l Link) Known() bool { return l.Number == 0 || l.Hash != "" }

// Link returns what the checkpoint after c must agree with.
func (c Checkpoint) Link() Link {
	if c.Number == 0 {
		return Link{}
	}
	return Link{Number: c.Number, To: c.To, Hash: c.Signed.hash()}
}

// Follows reports whether c comes straight after a link.
func (c Checkpoint) Follows(before Link) bool {
	return before == Link{Number: c.Number - 1, To: c.From, Hash: c.Previous}
}

// Differences says, for each table whose rows are not those that c sealed, what
// has happened to them and where they lie.
func (c Checkpoint) Differences(found []sealedrows.Digest) (differences []string) {
	for i, sealed := range c.Tables {
		if found[i].SHA256 == sealed.SHA256 {
			continue
		}
		what := fmt.Sprintf("%d rows were sealed, and there are now %d", sealed.Rows, found[i].Rows)
		if found[i].Rows == sealed.Rows {
			what = fmt.Sprintf("one or more of the %d sealed rows has changed", sealed.Rows)
		}
		where := fmt.Sprintf("written_by %d to %d", c.From, c.To-1)
		if sealed.Rows > 0 {
			where += ", dated " + sealed.Earliest + " to " + sealed.Latest
		}
		differences = append(differences, fmt.Sprintf("%s: %s (%s)", sealed.Table, what, where))
	}
	return differences
}
