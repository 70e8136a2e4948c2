package session

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	announceEvery   = time.Second
	announceTimeout = 5 * time.Second
	// A key that no instance has announced for this long is out of use.
	keyLapses = 5 * time.Second
	// Another key that is still there after this many announcements is in use, and not just
	// left over from before a restart.
	complainAfter = int(keyLapses/announceEvery) + 2
)

var otherKeys = promauto.NewGauge(prometheus.GaugeOpts{
	Name: "wonjang_other_token_keys", Help: "Keys with which write services are signing tokens, and which this process does not accept.",
})

// Announcer keeps recording in the ledger which key this process signs tokens with, so that
// read services can compare their public key with it.
//
// An instance that does not accept another's key logs an error, and goes on. If it
// stopped, a lost key could not be replaced one instance at a time.
type Announcer struct {
	Pool *pgxpool.Pool
	Keys *keyfile.File
	Log  *slog.Logger

	announced atomic.Bool
}

// Announced returns an error until the key has been recorded once.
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
			a.Log.ErrorContext(ctx, "another write service signs tokens with a different key, whose tokens this one refuses: give them all the same --keys-dir",
				"fingerprint", a.Keys.Ring().Active().ID, "others", others)
		}
	}
	return nil
}

// announce returns the keys that other instances use, and this one would refuse.
func (a *Announcer) announce(ctx context.Context) (others []string, err error) {
	if err := clock.Ready(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, announceTimeout)
	defer cancel()
	ring := a.Keys.Ring()
	others, err = queries.On(a.Pool).AnnounceTokenKey(ctx, queries.AnnounceTokenKeyParams{Fingerprint: ring.Active().ID, Now: clock.Now(), LapsesAfter: keyLapses})
	return slices.DeleteFunc(others, ring.Accepts), err
}
