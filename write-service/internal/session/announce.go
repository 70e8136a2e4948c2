package session

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	announceEvery  = time.Second
	announceBudget = 5 * time.Second
	// A key that no instance has announced for this long is out of use.
	keyLapses = 5 * time.Second
	// Another key that outlasts so many announcements is not merely the one before a restart.
	complainAfter = int(keyLapses/announceEvery) + 2
)

var (
	//go:embed announce.sql
	announceSQL string

	otherKeys = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "wonjang_other_token_keys", Help: "Keys, besides this process's, with which write services are signing tokens.",
	})
)

// Announcer keeps the ledger told of the key that this process signs tokens with. Read
// services compare theirs with it.
//
// An instance whose key is not its siblings' complains, and goes on. If it did not, the
// key could not be replaced one instance at a time.
type Announcer struct {
	Pool        *pgxpool.Pool
	Fingerprint string
	Log         *slog.Logger

	announced atomic.Bool
}

// Announced returns an error until the ledger has been told once.
func (a *Announcer) Announced(context.Context) error {
	if !a.announced.Load() {
		return errors.New("the token key has not been recorded in the ledger yet")
	}
	return nil
}

// Run announces the key until ctx ends.
func (a *Announcer) Run(ctx context.Context) error {
	outage := telemetry.NewOutage(a.Log, "recording the token key")
	for withOthers := 0; ctx.Err() == nil; wait.For(ctx, announceEvery) {
		others, err := a.announce(ctx)
		if outage.Note(ctx, err); err != nil {
			continue
		}
		a.announced.Store(true)
		otherKeys.Set(float64(len(others)))
		if withOthers++; len(others) == 0 {
			withOthers = 0
		}
		if withOthers == complainAfter {
			a.Log.ErrorContext(ctx, "another write service signs tokens with a different key, so each refuses the other's: give them all the same --keys-dir",
				"fingerprint", a.Fingerprint, "others", others)
		}
	}
	return nil
}

func (a *Announcer) announce(ctx context.Context) (others []string, err error) {
	if err := clock.Ready(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, announceBudget)
	defer cancel()
	err = a.Pool.QueryRow(ctx, announceSQL, a.Fingerprint, keyLapses, clock.Now()).Scan(&others)
	return others, err
}
