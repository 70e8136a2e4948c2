package outbox

import (
	"context"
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
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	roundEvery     = 50 * time.Millisecond
	idleRoundEvery = 200 * time.Millisecond // a watermark is due even when no event is
	roundTimeout   = 30 * time.Second

	// Each round sends every partition a message, so a wide topic has fewer rounds, and about a thousand messages a second.
	roundPerPartition = time.Millisecond
	slowestRoundEvery = 400 * time.Millisecond

	// A relay that has started no round for this long loses its turn. Turns only
	// save work: two relays at once publish duplicates, and nothing wrong.
	turnLasts = time.Second
	// Longer than a turn, so that a relay that cannot reach Kafka makes way.
	pauseAfterFailure = turnLasts + 2*roundEvery

	rowsPerRound = 4096
	rowsPerPage  = 32 // a row is at most about 600 KB
)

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

// snapshot is the outbox as it was when a round began.
type snapshot = queries.BeginRelayRoundRow

// Run relays until ctx ends.
func (r Relay) Run(ctx context.Context) {
	self := uuid.New()
	outage := telemetry.NewOutage(r.Log, "relaying the outbox")
	for {
		began := time.Now()
		partitions, err := r.takeTurn(ctx, self)
		if partitions > 0 || err != nil {
			outage.Note(ctx, err)
		}
		pause := time.After(min(max(roundEvery, time.Duration(partitions)*roundPerPartition), slowestRoundEvery) - time.Since(began))
		if err != nil {
			pause = time.After(pauseAfterFailure)
		}
		select {
		case <-ctx.Done():
			return
		case <-pause:
		}
	}
}

// takeTurn relays one round, unless it is another relay's turn or there is nothing to publish.
// It returns how many partitions it has published to.
func (r Relay) takeTurn(ctx context.Context, self uuid.UUID) (partitions int, err error) {
	ctx, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()

	if _, err := clock.Trusted(); err != nil {
		return 0, err
	}
	asked := clock.Ask()
	round, err := queries.On(r.Pool).BeginRelayRound(ctx, queries.BeginRelayRoundParams{
		Relay: self, IdlePeriod: idleRoundEvery, TurnLength: turnLasts, MaxRows: rowsPerRound,
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, nil
	}
	if err = errors.Join(err, ctx.Err()); err != nil { // a cancelled commit may not have waited for the standby
		return 0, fmt.Errorf("begin a round: %w", err)
	}
	if err := asked.Check(round.StartedAt); err != nil { // the time becomes a watermark, so it has to be right
		return 0, err
	}
	if err := r.EnsureTopic(ctx, round.Partitions); err != nil {
		return 0, err
	}
	if err = r.relay(ctx, round); errors.Is(err, errOvertaken) {
		return 0, nil // what is left of the round is still in the outbox
	}
	return round.Partitions, err
}

// relay publishes a round's rows, page by page. If they were all that was
// pending, the last messages carry the round's start as their watermark.
func (r Relay) relay(ctx context.Context, round snapshot) error {
	for rest := round.Pending; ; rest = rest[rowsPerPage:] {
		if len(rest) <= rowsPerPage {
			var watermark time.Time
			if len(round.Pending) < rowsPerRound {
				watermark = round.StartedAt
			}
			return r.relayPage(ctx, round, rest, watermark)
		}
		if err := r.relayPage(ctx, round, rest[:rowsPerPage], time.Time{}); err != nil {
			return err
		}
	}
}

// relayPage publishes rows, and deletes exactly those once Kafka has them. A row
// that is already gone was published by another relay, which also waited for Kafka.
func (r Relay) relayPage(ctx context.Context, round snapshot, ids []int64, watermark time.Time) error {
	p, err := r.readPage(ctx, round, ids)
	if err != nil {
		return err
	}
	endSpans := p.startSpans(r.Topic)
	err = r.publish(ctx, p, watermark)
	endSpans(err)
	if err != nil {
		return err
	}
	published.Add(float64(p.events))
	if len(ids) == 0 {
		return nil
	}
	return r.deletePage(ctx, p, ids)
}

// publish sends a watermark in a later Publish than any full message that it
// vouches for, because the messages of one can overtake each other.
func (r Relay) publish(ctx context.Context, p *page, watermark time.Time) error {
	full, last := p.messages(watermark)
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
