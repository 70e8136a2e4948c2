package cut

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const progressFormat = "wonjang-unfinished-cut-1"

// progress is a cut so far. It is stored with a signature, so someone who can write to the database
// can make the work start again, and no more.
type progress struct {
	Format string `json:"format"`
	Period int    `json:"period"`

	Copied uuid.UUID     `json:"copied"` // the last account
	New    seal.Openings `json:"new"`
	Old    seal.Openings `json:"old"` // those of the period before, which idle accounts keep
	Read   seal.Link     `json:"read"`

	Found    seal.Fingerprint `json:"found"`    // of New
	Expected seal.Fingerprint `json:"expected"` // of Old, and the sealed entries since
}

// resumed returns the stored progress of the cut after another, or else its start. Fingerprints depend
// on the key, so a rotation starts the work again.
func resumed(key keyfile.Key, before seal.Cut, stored seal.Signed) (p progress) {
	_, err := stored.Open(keyfile.RingOf(key), &p)
	if err != nil || p.Format != progressFormat || p.Period != before.Period+1 {
		p = progress{Format: progressFormat, Period: before.Period + 1, Read: before.After}
	}
	secret := [16]byte(key.Derive(fmt.Sprint("fingerprints of cut ", p.Period)))
	p.Found.Key, p.Expected.Key = secret, secret
	return p
}

// save replaces the progress that has a signature, and returns its own.
func (p progress) save(ctx context.Context, tx pgx.Tx, key keyfile.Key, before []byte) (signature []byte, err error) {
	signed, err := seal.Sign(key.Private, p)
	if err != nil {
		return nil, err
	}
	saved, err := queries.On(tx).SaveUnfinishedCut(ctx, queries.SaveUnfinishedCutParams{Progress: signed.Statement, Signature: signed.Signature, SignatureBefore: before})
	if err == nil && saved == 0 {
		err = errors.New("its stored progress has changed meanwhile")
	}
	return signed.Signature, err
}
