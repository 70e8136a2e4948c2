package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/read-service/internal/proof/verification"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
)

const findingsShown = 100

type verifyCommand struct {
	stores
	Sample   int           `placeholder:"N" help:"Compare this many records, chosen at random, up to 100,000. By default, all are compared."`
	Repair   bool          `help:"Mend the records that are wrong, and fill in those that are absent."`
	Patience time.Duration `default:"15s" help:"How long to wait for the events of a record that lags."`
}

func (c verifyCommand) Run(ctx context.Context, log *slog.Logger) error {
	if c.Sample < 0 || c.Sample > 100_000 {
		return errors.New("--sample must be a number of records, from 1 to 100000")
	}
	return c.with(ctx, log, "verify", func(pool *pgxpool.Pool, store *projection.Store) error {
		v := &verification.Verification{Pool: pool, Store: store, Sample: c.Sample, Repair: c.Repair, Patience: c.Patience}
		v.Report = func(f verification.Finding) {
			if v.Wrong <= findingsShown { // a stray's key can be anything
				fmt.Printf("%.64s %s\n", strings.Trim(strconv.Quote(f.Key), `"`), f.Fault)
			}
		}
		if err := v.Run(ctx); err != nil {
			return fmt.Errorf("stopped before the end: %w", err)
		}
		return c.conclude(v.Tally)
	})
}

func (c verifyCommand) conclude(t verification.Tally) error {
	fmt.Printf("Compared %d records: %d wrong, %d absent from Redis.\n", t.Compared, t.Wrong, t.Absent)
	if c.Repair {
		fmt.Printf("Repaired %d.\n", t.Wrong+t.Absent+t.Unjudged)
	}
	switch {
	case t.Unjudged > 0:
		return fmt.Errorf("%d records were behind the ledger, and no watermark came to judge them by: check the relay, Kafka and the projector", t.Unjudged)
	case t.Wrong > 0 && !c.Repair:
		return errors.New("the projection does not agree with the ledger: --repair mends it")
	case t.Wrong == 0:
		fmt.Println("OK: no findings.")
	}
	return nil
}
