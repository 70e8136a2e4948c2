// Package banksettings keeps in the ledger what every process has to agree on: the bank's code and its time zone.
package banksettings

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// errOtherZone is for good: limits were counted, and days were closed, by the zone that the ledger has.
var errOtherZone = errors.New("--time-zone cannot change once money has moved")

// Settings are those of this process.
type Settings struct{ BankCode, TimeZone string }

// Admit refuses a connection to a ledger that keeps its days in another zone.
func (s Settings) Admit(ctx context.Context, conn *pgx.Conn) error {
	if err := s.record(ctx, conn); errors.Is(err, errOtherZone) {
		return err
	}
	return nil // the schema may be old, or the server a standby; Record tries again
}

// Record returns the loop that stores the settings as soon as it can. It stops the process if the ledger has another zone.
func (s Settings) Record(pool *pgxpool.Pool) func(context.Context) error {
	return func(ctx context.Context) error {
		for {
			if err := s.record(ctx, pool); err == nil || errors.Is(err, errOtherZone) {
				return err
			}
			if !wait.For(ctx, 250*time.Millisecond) {
				return nil
			}
		}
	}
}

func (s Settings) record(ctx context.Context, db postgres.DB) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	stored, err := queries.On(db).GetBankSettings(ctx)
	switch {
	case err != nil || stored.BankCode == s.BankCode && stored.TimeZone == s.TimeZone:
		return err
	case stored.TimeZone != s.TimeZone && stored.HasPostings:
		return fmt.Errorf("%w: this ledger keeps its days in %s", errOtherZone, stored.TimeZone)
	}
	return queries.On(db).SetBankSettings(ctx, s.BankCode, s.TimeZone)
}
