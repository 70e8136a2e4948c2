package outbox

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/telemetry"
)

const (
	roundEvery     = 50 * time.Millisecond
	idleRoundEvery = 200 * time.Millisecond // a watermark is due even when no event is
	roundBudget    = 30 * time.Second

	// A relay that has started no round for this long loses its turn. Turns only
	// save work: two relays at once publish duplicates, and nothing wrong.
	turnLasts = time.Second
	// Longer than a turn, so that a relay that cannot reach Kafka makes way.
	restAfterFailure = turnLasts + 2*roundEvery

	rowsPerRound = 4096
	rowsPerPage  = 32 // a row is at most about 600 KB
)

//go:embed begin_round.sql
var beginRound string

var published = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wonjang_outbox_published_events_total", Help: "Events that Kafka has acknowledged.",
})

// Relay publishes the outbox. Any number may run at once.
type Relay struct {
	Pool      *pgxpool.Pool
	Publisher message.Publisher
	Topic     string
	Log       *slog.Logger
	// EnsureTopic creates the topic if it is missing or was lost. It is called every round.
	EnsureTopic func(ctx context.Context, partitions int) error
}

// round is one snapshot of the outbox.
type round struct {
	startedAt  time.Time
	epoch      int64
	partitions int
	pending    []int64
}

// Run relays until ctx ends.
func (r Relay) Run(ctx context.Context) {
	self := uuid.New()
	outage := telemetry.NewOutage(r.Log, "relaying the outbox")
	for {
		pause := time.After(roundEvery)
		relayed, err := r.takeTurn(ctx, self)
		if relayed || err != nil {
			outage.Note(ctx, err)
		}
		if err != nil {
			pause = time.After(restAfterFailure)
		}
		select {
		case <-ctx.Done():
			return
		case <-pause:
		}
	}
}

func (r Relay) takeTurn(ctx context.Context, self uuid.UUID) (relayed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, roundBudget)
	defer cancel()

	if _, err := clock.Trusted(); err != nil {
		return false, err
	}
	asked := clock.Ask()
	var now round
	err = r.Pool.QueryRow(ctx, beginRound, self, idleRoundEvery, turnLasts, rowsPerRound).
		Scan(&now.startedAt, &now.epoch, &now.partitions, &now.pending)
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	}
	if err = errors.Join(err, ctx.Err()); err != nil { // a cancelled commit may not have waited for the standby
		return false, fmt.Errorf("begin a round: %w", err)
	}
	if err := asked.Check(now.startedAt); err != nil { // which becomes a watermark
		return false, err
	}
	if err := r.EnsureTopic(ctx, now.partitions); err != nil {
		return false, err
	}
	if err = r.relay(ctx, now); errors.Is(err, errOvertaken) {
		return false, nil // what is left of the round is still in the outbox
	}
	return err == nil, err
}

// relay publishes a round's rows, page by page. If they were all that was
// pending, the last messages carry the round's start as their watermark.
func (r Relay) relay(ctx context.Context, now round) error {
	for rest := now.pending; ; rest = rest[rowsPerPage:] {
		if len(rest) <= rowsPerPage {
			var watermark time.Time
			if len(now.pending) < rowsPerRound {
				watermark = now.startedAt
			}
			return r.relayPage(ctx, now, rest, watermark)
		}
		if err := r.relayPage(ctx, now, rest[:rowsPerPage], time.Time{}); err != nil {
			return err
		}
	}
}

// relayPage publishes rows, and deletes exactly those once Kafka has them. A row
// that is already gone was published by another relay, which also waited for Kafka.
func (r Relay) relayPage(ctx context.Context, now round, ids []int64, watermark time.Time) error {
	parcel, err := r.readPage(ctx, now, ids)
	if err != nil {
		return err
	}
	endSpans := parcel.startSpans(r.Topic)
	err = r.publish(ctx, parcel, watermark)
	endSpans(err)
	if err != nil {
		return err
	}
	published.Add(float64(parcel.events))
	if len(ids) == 0 {
		return nil
	}
	return r.deletePage(ctx, parcel, ids)
}

// publish sends a watermark in a later Publish than any full message that it
// vouches for, because the messages of one can overtake each other.
func (r Relay) publish(ctx context.Context, parcel *parcel, watermark time.Time) error {
	full, last := parcel.seal(watermark)
	for _, messages := range [][]*message.Message{full, last} {
		for _, msg := range messages {
			msg.SetContext(ctx)
		}
		if err := r.Publisher.Publish(r.Topic, messages...); err != nil {
			return err
		}
	}
	return nil
}
