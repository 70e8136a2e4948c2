// Package projection keeps facts in Redis, and knows how fresh each one is.
//
// A partition is one Redis hash: its records, the position of the last message
// applied, its watermark, and its generation. They are read and written
// atomically, and a flush, a restore or an eviction takes them all or none. So
// Redis can be behind, and can never pair an old balance with a fresh watermark.
package projection

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/ledger"
)

// By default a hung Redis costs each call about 20 s, and the ledger is quicker than that.
const dialTimeout, replyTimeout = time.Second, 2 * time.Second

// Store is the projection.
type Store struct{ redis redis.UniversalClient }

// Open returns the projection at a redis:// URL. It connects on first use.
func Open(url string, log *slog.Logger) (*Store, error) {
	quietLibrary.Do(func() { redis.SetLogger(libraryLog{log}) })
	options, err := redis.ParseURL(url)
	if err != nil {
		// The parser's own message can quote the password.
		return nil, errors.New("the Redis URL is not valid: write it as redis://host:port")
	}
	options.ContextTimeoutEnabled = true
	options.DialTimeout, options.ReadTimeout, options.WriteTimeout = dialTimeout, replyTimeout, replyTimeout
	options.MaxRetries, options.DialerRetries = -1, 1
	return &Store{redis: redis.NewClient(options)}, nil
}

var quietLibrary sync.Once

// libraryLog takes go-redis's own lines, one for each failed dial, down to debug.
type libraryLog struct{ log *slog.Logger }

func (l libraryLog) Printf(ctx context.Context, format string, args ...any) {
	l.log.DebugContext(ctx, fmt.Sprintf(format, args...))
}

// Close ends the connections.
func (s *Store) Close() error { return s.redis.Close() }

func hashOf(partition int) string { return "wonjang:{" + strconv.Itoa(partition) + "}" }

// Snapshot is what Redis held for some keys. Its zero value holds nothing.
type Snapshot struct {
	Facts map[string]ledger.Fact

	layout      ledger.Moment
	generations map[int]string // of the partitions that have one in the ledger's epoch
	watermarks  map[int]time.Time
	raw         map[string]string
}

// GenerationOf returns a key's partition, and its generation, or "" if it had none.
func (s Snapshot) GenerationOf(key string) (partition int, generation string) {
	if len(s.generations) == 0 {
		return 0, ""
	}
	partition = events.Partition(key, s.layout.Partitions)
	return partition, s.generations[partition]
}

var headFields = []string{"generation", "epoch", "born", "watermark"}

// Read returns the facts that Redis has for keys, in one round trip.
func (s *Store) Read(ctx context.Context, layout ledger.Moment, keys []string) (Snapshot, error) {
	fields := map[int][]string{}
	for _, key := range keys {
		partition := events.Partition(key, layout.Partitions)
		if fields[partition] == nil {
			fields[partition] = append(fields[partition], headFields...)
		}
		fields[partition] = append(fields[partition], key)
	}
	pipeline, replies := s.redis.Pipeline(), map[int]*redis.SliceCmd{}
	for partition, names := range fields {
		replies[partition] = pipeline.HMGet(ctx, hashOf(partition), names...)
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		return Snapshot{}, fmt.Errorf("read Redis: %w", err)
	}

	snapshot := Snapshot{
		Facts: make(map[string]ledger.Fact, len(keys)), raw: make(map[string]string, len(keys)),
		layout: layout, generations: map[int]string{}, watermarks: map[int]time.Time{},
	}
	for partition, reply := range replies {
		snapshot.add(partition, fields[partition], reply.Val())
	}
	return snapshot, nil
}

func (s Snapshot) add(partition int, names []string, values []any) {
	text := func(i int) string {
		value, _ := values[i].(string)
		return value
	}
	generation, epoch, born, watermark := text(0), text(1), parseTime(text(2)), parseTime(text(3))
	if epoch != strconv.FormatInt(s.layout.Epoch, 10) {
		return // it is empty, or mirrors a history that the ledger may have lost
	}
	s.generations[partition], s.watermarks[partition] = generation, watermark
	for i := len(headFields); i < len(names); i++ {
		s.raw[names[i]] = text(i)
		if fact, ok := parseRecord(names[i], text(i)); ok {
			fact.AsOf = asOf(fact.AsOf, born, watermark)
			s.Facts[fact.Key] = fact
		}
	}
}

// asOf returns the latest time for which a record can be vouched for.
//
// A generation starts in the middle of the topic. If a record was known to be
// current after that, every later change to it comes through this generation,
// and the watermark speaks for it. If not, it may be a late duplicate from a
// paused relay, whose successor went by before the generation began.
func asOf(knownAt, born, watermark time.Time) time.Time {
	if knownAt.After(born) && watermark.After(knownAt) {
		return watermark
	}
	return knownAt
}

// A record is "version known-at state". Times are microseconds since 1970.
func parseRecord(key, record string) (ledger.Fact, bool) {
	versionText, rest, _ := strings.Cut(record, " ")
	knownAt, state, complete := strings.Cut(rest, " ")
	version, err := strconv.ParseInt(versionText, 10, 64)
	return ledger.Fact{Key: key, Version: version, AsOf: parseTime(knownAt), State: []byte(state)}, complete && err == nil
}

func parseTime(text string) time.Time {
	micros, _ := strconv.ParseInt(text, 10, 64) // anything else is 1970, and so is too old to use
	return time.UnixMicro(micros)
}
