package projection

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/kafka"
)

var (
	//go:embed keep.lua
	keepLua string
	//go:embed apply.lua
	applyLua string

	applyScript = redis.NewScript(keepLua + applyLua)
)

// Why a message was not applied.
var (
	// ErrWrongPosition means that Redis was flushed or restored, or that another projector has the partition.
	ErrWrongPosition = errors.New("the partition is not at the message before this one")
	ErrOtherEpoch    = errors.New("the message and the partition are from different epochs")
	ErrFutureTime    = errors.New("the partition has a time from a clock that was ahead")
)

// LastApplied returns a partition's position, which is zero if it has none.
func (s *Store) LastApplied(ctx context.Context, partition int) (kafka.Position, error) {
	text, err := s.redis.HGet(ctx, hashOf(partition), "position").Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		return kafka.Position{}, fmt.Errorf("read Redis: %w", err)
	}
	offsetText, uuid, _ := strings.Cut(text, " ")
	if offset, err := strconv.ParseUint(offsetText, 10, 63); err == nil {
		return kafka.Position{Offset: int64(offset), UUID: uuid}, nil
	}
	return kafka.Position{}, nil
}

func positionText(p kafka.Position) string { return strconv.FormatInt(p.Offset, 10) + " " + p.UUID }

// Apply stores a message's events, its watermark and its position in one step.
// It returns how many events came before the one that they follow.
func (s *Store) Apply(ctx context.Context, delivery kafka.Delivery, message events.Message) (gaps int, err error) {
	found, err := s.lineageAt(ctx, delivery, message.Epoch)
	if err != nil {
		return 0, err
	}
	if found.server != message.Mark.Server {
		return 0, ErrOtherServer
	}
	trail, late, err := found.follow(message.Link)
	if err != nil {
		return 0, err
	}
	// A time in the future is dropped. If it were stored, it would make old records look fresh when that time came.
	latest := clock.Now().Add(clock.Tolerance)
	if late || message.Watermark.After(latest) {
		message.Watermark = time.Time{}
	}
	args := make([]any, 0, 8+3*len(message.Events))
	args = append(args, positionText(delivery.After), positionText(delivery.At), message.Epoch, max(message.Watermark.UnixMicro(), 0))
	args = append(args, found.server, markText(message.Mark), trailText(trail), latest.UnixMicro())
	for _, e := range message.Events {
		if e.OccurredAt.After(latest) {
			e.OccurredAt = time.Unix(0, 0)
		}
		args = append(args, e.AggregateID, recordText(e.Version, e.OccurredAt, e.State), e.PreviousVersion)
	}
	switch gaps, err = applyScript.Run(ctx, s.redis, []string{hashOf(delivery.Partition)}, args...).Int(); {
	case err != nil:
		return 0, fmt.Errorf("write to Redis: %w", err)
	case gaps == -1:
		return 0, ErrWrongPosition
	case gaps == -2:
		return 0, ErrOtherEpoch
	case gaps == -3:
		return 0, ErrFutureTime
	}
	return gaps, nil
}

// StartGeneration empties a partition, and places it just after a message. The
// status must have been read after that message was. It needs no guard against
// another projector, because an empty generation holds nothing that could be wrong.
func (s *Store) StartGeneration(ctx context.Context, delivery kafka.Delivery, status readmodel.LedgerStatus, first events.Message) error {
	var trail events.Trail
	if first.Epoch == status.Epoch { // another epoch's chain may have been lost with its history
		trail = events.TrailFrom(first.Link)
	}
	hash := hashOf(delivery.Partition)
	_, err := s.redis.TxPipelined(ctx, func(tx redis.Pipeliner) error {
		tx.Unlink(ctx, hash)
		tx.HSet(ctx, hash, "generation", rand.Text(), "epoch", status.Epoch, "born", status.Now.UnixMicro(), "position", positionText(delivery.At))
		tx.HSet(ctx, hash, "server", first.Mark.Server, "trail", trailText(trail))
		return nil
	})
	if err != nil {
		return fmt.Errorf("write to Redis: %w", err)
	}
	return nil
}
