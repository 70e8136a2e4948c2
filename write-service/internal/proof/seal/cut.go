package seal

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	cutFormat = "wonjang-cut-1"
	sealCut   = "cut.seal"
)

// ErrNoCut means that a period's opening balances have not been sealed.
var ErrNoCut = errors.New("has no cut")

// Cut states every account's opening balance in a period. The zero Cut opens the first period.
type Cut struct {
	Format   string    `json:"format"`
	Period   int       `json:"period"`
	After    Link      `json:"after"` // the last checkpoint of the period before
	SealedAt time.Time `json:"sealed_at"`
	Accounts int64     `json:"accounts"`
	SHA256   string    `json:"sha256"` // of their lines

	Signed Signed `json:"-"`
}

// Next signs the cut of the period after c's.
func (c Cut) Next(key ed25519.PrivateKey, after Link, balances Openings, at time.Time) (next Cut, err error) {
	next = Cut{
		Format: cutFormat, Period: c.Period + 1, After: after, SealedAt: at.UTC().Truncate(time.Millisecond),
		Accounts: balances.Accounts, SHA256: balances.sum(),
	}
	next.Signed, err = Sign(key, next)
	return next, err
}

// Check fails unless some balances are those that c seals.
func (c Cut) Check(found Openings) error {
	switch {
	case found.Accounts != c.Accounts:
		return fmt.Errorf("%d opening balances were sealed, and there are now %d", c.Accounts, found.Accounts)
	case c.Period > 0 && found.sum() != c.SHA256:
		return fmt.Errorf("one or more of the %d sealed opening balances has changed", c.Accounts)
	}
	return nil
}

// openCut returns the cut that was signed. An error completes a sentence about the cut.
func openCut(keys keyfile.Ring, signed Signed) (Cut, error) {
	c := Cut{Signed: signed}
	signer, err := signed.Open(keys, &c)
	if err == nil && c.Format != cutFormat {
		err = errors.New("is not in the format " + cutFormat)
	}
	if err == nil {
		err = checkReach(signer, c.After.Number)
	}
	if err != nil {
		return Cut{}, err
	}
	return c, nil
}

// ForgedCutError says why a stored cut is not genuine.
type ForgedCutError struct {
	Period int
	Why    error // which completes a sentence about the cut
}

func (e ForgedCutError) Error() string {
	return fmt.Sprintf("the cut of period %d %v", e.Period, e.Why)
}

// FindCut returns the cut that opens a period, if one of the keys signed it.
func FindCut(ctx context.Context, db postgres.DB, keys keyfile.Ring, period int) (Cut, error) {
	if period == 0 {
		return Cut{}, nil
	}
	row, err := queries.On(db).GetCutOfPeriod(ctx, period)
	if errors.Is(err, pgx.ErrNoRows) {
		return Cut{}, fmt.Errorf("period %d %w", period, ErrNoCut)
	}
	if err != nil {
		return Cut{}, fmt.Errorf("read the cuts: %w", err)
	}
	c, err := openCut(keys, Signed(row))
	if err == nil && c.Period != period {
		err = fmt.Errorf("was signed for period %d", c.Period)
	}
	if err != nil {
		return Cut{}, ForgedCutError{period, err}
	}
	return c, nil
}

// cutRecord is the details of a cut's audit record. A later checkpoint seals that, and so puts the cut in the chain.
type cutRecord struct {
	Period   int    `json:"period"`
	Accounts int64  `json:"accounts"`
	Hash     string `json:"hash"`
}

func (c Cut) record() cutRecord { return cutRecord{c.Period, c.Accounts, c.Signed.hash()} }

// Store adds a cut, with its audit record.
func (c Cut) Store(ctx context.Context, tx pgx.Tx, trail audittrail.Trail) error {
	err := queries.On(tx).AddCut(ctx, queries.AddCutParams{Period: c.Period, Checkpoint: c.After.Number, Statement: c.Signed.Statement, Signature: c.Signed.Signature})
	if err != nil {
		return err
	}
	return trail.Write(ctx, tx, c.SealedAt, audit.BySystem("cut").Does(sealCut, chain).Allowed(c.record()))
}

// OnRecord reports whether the audit trail has c. Without that, whoever had a retired key could sign an old cut anew.
func (c Cut) OnRecord(ctx context.Context, db postgres.Querier) (bool, error) {
	records, err := audittrail.DetailsOf[cutRecord](ctx, db, chain, sealCut)
	return slices.Contains(records, c.record()), err
}
