package projection_test

import (
	"log/slog"
	"strconv"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/redisconn"
)

func TestMain(m *testing.M) { testbed.Main(m) }

const (
	epoch = 1_790_000_000_000
	born  = 100 // when the first generation starts
)

// at is a database time. Each is a microsecond after the one before, so any rounding shows.
func at(tick int64) time.Time { return time.UnixMicro(1_790_000_000_000_000 + tick) }

func position(offset int64) kafka.Position {
	return kafka.Position{Offset: offset, UUID: "message " + strconv.FormatInt(offset, 10)}
}

// partition is a projection of one partition, and how far its consumer has come.
type partition struct {
	*projection.Store
	t      *testing.T
	redis  *redis.Client
	status readmodel.LedgerStatus
	offset int64
}

func open(t *testing.T, access redisconn.Access) *projection.Store {
	t.Helper()
	client, err := access.Open(slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return projection.New(client)
}

func setup(t *testing.T) *partition {
	t.Helper()
	t.Parallel()
	address := testbed.NewRedis(t).Address
	store := open(t, redisconn.Access{RedisURL: "redis://" + address})
	p := &partition{Store: store, t: t, redis: redis.NewClient(&redis.Options{Addr: address}), status: readmodel.LedgerStatus{Epoch: epoch, Partitions: 1}}
	t.Cleanup(func() { _ = p.redis.Close() })
	p.startGeneration(born)
	return p
}

func (p *partition) startGeneration(tick int64) {
	p.t.Helper()
	p.offset++
	require.NoError(p.t, p.StartGeneration(p.t.Context(), kafka.Delivery{At: position(p.offset)}, readmodel.LedgerStatus{Now: at(tick), Epoch: p.status.Epoch}, events.Message{}))
}

func event(key string, version, tick int64) events.Event {
	return events.Event{AggregateID: key, Version: version, PreviousVersion: version - 1, OccurredAt: at(tick), State: stateOf(version)}
}

func record(key string, version, tick int64) readmodel.Record {
	return readmodel.Record{Key: key, Version: version, AsOf: at(tick), State: string(stateOf(version))}
}

func stateOf(version int64) []byte { return []byte(`{"of": ` + strconv.FormatInt(version, 10) + `}`) }

// try offers the next message.
func (p *partition) try(message events.Message) (gaps int, err error) {
	gaps, err = p.Apply(p.t.Context(), kafka.Delivery{After: position(p.offset), At: position(p.offset + 1)}, message)
	if err == nil {
		p.offset++
	}
	return gaps, err
}

func (p *partition) apply(changes ...events.Event) (gaps int) {
	p.t.Helper()
	gaps, err := p.try(events.Message{Epoch: p.status.Epoch, Events: changes})
	require.NoError(p.t, err)
	return gaps
}

func (p *partition) watermark(tick int64) {
	p.t.Helper()
	_, err := p.try(events.Message{Epoch: p.status.Epoch, Watermark: at(tick)})
	require.NoError(p.t, err)
}

func (p *partition) read(keys ...string) projection.Snapshot {
	p.t.Helper()
	snapshot, err := p.Read(p.t.Context(), p.status, keys)
	require.NoError(p.t, err)
	return snapshot
}

func (p *partition) get(key string) readmodel.Record {
	p.t.Helper()
	return p.read(key).Records[key]
}

func (p *partition) lastApplied() kafka.Position {
	p.t.Helper()
	last, err := p.LastApplied(p.t.Context(), 0)
	require.NoError(p.t, err)
	return last
}
