// Package projector applies the ledger's events to the projection. It never
// skips an event and carries on: when it cannot be sure that it has seen them
// all, it starts an empty generation, and reads fill that from the ledger.
package projector

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/go-json-experiment/json"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/telemetry"
)

var (
	versionGaps = promauto.NewCounter(prometheus.CounterOpts{
		Name: "wonjang_projection_version_gaps_total", Help: "Events that arrived before the one that they follow.",
	})
	generations = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_projection_generations_total", Help: "Times that a partition started again, empty.",
	}, []string{"cause"})
	watermarks = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "wonjang_projection_watermark_timestamp_seconds", Help: "The last watermark that this process applied.",
	}, []string{"partition"})
)

// The causes of a new generation that someone must look into.
const lostMessage, ledgerWentBack = "lost_message", "ledger_went_back"

// Projector applies messages.
type Projector struct {
	Store *projection.Store
	Clock *ledger.Clock
	Log   *slog.Logger
}

// Run applies a topic until ctx ends. The subscriber must resume from the
// store's LastApplied, so that a Nack is the right answer to every failure.
func (p Projector) Run(ctx context.Context, subscriber message.Subscriber, topic string) error {
	messages, err := subscriber.Subscribe(ctx, topic)
	if err != nil {
		return fmt.Errorf("subscribe to %s: %w", topic, err)
	}
	generations.WithLabelValues(lostMessage) // these start at zero, so that their first rise shows
	generations.WithLabelValues(ledgerWentBack)
	outage := telemetry.NewOutage(p.Log, "applying events")
	sized := sizes{}
	for msg := range messages {
		sized.measure(msg.Context(), p.Store, kafka.DeliveryOf(msg).Partition)
		err := p.apply(msg.Context(), kafka.DeliveryOf(msg), msg.Payload)
		outage.Note(msg.Context(), err)
		if err != nil {
			msg.Nack()
		} else {
			msg.Ack()
		}
	}
	return nil
}

func (p Projector) apply(ctx context.Context, delivery kafka.Delivery, payload []byte) error {
	message, readable := decode(payload)
	if delivery.After == (kafka.Position{}) {
		return p.resetPartition(ctx, delivery, message, "no_position")
	}
	if !readable {
		return p.resetPartition(ctx, delivery, message, "unreadable_message")
	}
	endSpans := startSpans(delivery, message)
	gaps, err := p.store(ctx, delivery, message)
	endSpans(err)
	if errors.Is(err, projection.ErrOtherEpoch) {
		return p.resolveEpochMismatch(ctx, delivery, message)
	}
	if cause := p.resetCause(err); cause != "" {
		return p.resetPartition(ctx, delivery, message, cause)
	}
	versionGaps.Add(float64(gaps))
	if err == nil && !message.Watermark.IsZero() {
		watermarks.WithLabelValues(strconv.Itoa(delivery.Partition)).Set(float64(message.Watermark.UnixMilli()) / 1000)
	}
	return err
}

// store applies a message. If PostgreSQL has started since the last, it first checks that the ledger has not gone back.
func (p Projector) store(ctx context.Context, delivery kafka.Delivery, message events.Message) (gaps int, err error) {
	if gaps, err = p.Store.Apply(ctx, delivery, message); !errors.Is(err, projection.ErrOtherServer) {
		return gaps, err
	}
	err = p.Store.ChangeServer(ctx, delivery, message, p.Clock.LacksCommit)
	if errors.Is(err, projection.ErrNoTrail) {
		// A relay that was cut off with an old primary may get a page through long after the new primary's has published it.
		switch now, err := p.Clock.Read(ctx); {
		case err != nil:
			return 0, err
		case now.Server != "" && now.Server != message.Mark.Server:
			return 0, p.Store.Skip(ctx, delivery, message.Epoch)
		}
	}
	if err != nil {
		return 0, err
	}
	return p.Store.Apply(ctx, delivery, message)
}

// resetCause returns why a partition has to be reset after an error, or "" if it need not.
func (p Projector) resetCause(err error) string {
	now, _ := p.Clock.Estimate()
	switch wentBack := errors.Is(err, projection.ErrLedgerWentBack); {
	case errors.Is(err, projection.ErrGap):
		return lostMessage
	case errors.Is(err, projection.ErrFutureTime):
		return "future_time"
	case wentBack && now.Server != "":
		return ledgerWentBack
	case wentBack, errors.Is(err, projection.ErrNoTrail): // a standby may only be behind
		return "no_position"
	}
	return ""
}

// decode returns a message with only the events that are projected.
func decode(payload []byte) (message events.Message, readable bool) {
	if json.Unmarshal(payload, &message) != nil || message.Epoch == 0 {
		return message, false
	}
	message.Events = slices.DeleteFunc(message.Events, func(e events.Event) bool {
		return e.Type != events.AccountChanged && e.Type != events.CustomerChanged && e.Type != events.DeviceChanged
	})
	return message, !slices.ContainsFunc(message.Events, func(e events.Event) bool {
		return e.SchemaVersion != events.SchemaVersion || e.AggregateID == "" || e.Version < 1 || e.OccurredAt.Unix() < 0 || e.State.Kind() != '{'
	})
}

// resolveEpochMismatch asks the ledger which side is out of date. If it is the message,
// that came from an old primary or a paused relay, and is skipped.
func (p Projector) resolveEpochMismatch(ctx context.Context, delivery kafka.Delivery, message events.Message) error {
	now, err := p.Clock.Read(ctx)
	if err != nil {
		return err
	}
	if message.Epoch != now.Epoch {
		if err := p.Store.Skip(ctx, delivery, now.Epoch); !errors.Is(err, projection.ErrOtherEpoch) {
			return err
		}
	}
	return p.resetPartition(ctx, delivery, message, "new_epoch")
}

// resetPartition empties a partition, and starts a new generation just after a message.
func (p Projector) resetPartition(ctx context.Context, delivery kafka.Delivery, first events.Message, cause string) error {
	status, err := p.Clock.Read(ctx)
	if err != nil {
		return err
	}
	if err := p.Store.StartGeneration(ctx, delivery, status, first); err != nil {
		return err
	}
	generations.WithLabelValues(cause).Inc()
	p.Log.InfoContext(ctx, "a partition starts a new, empty generation", "partition", delivery.Partition, "offset", delivery.At.Offset, "cause", cause)
	return nil
}
