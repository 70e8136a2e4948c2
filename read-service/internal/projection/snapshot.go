package projection

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/ledger"
)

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

// Holds reports whether Redis had anything for a key, readable or not.
func (s Snapshot) Holds(key string) bool { return s.raw[key] != "" }

// WatermarkOf returns the watermark of a key's partition.
func (s Snapshot) WatermarkOf(key string) time.Time {
	partition, _ := s.GenerationOf(key)
	return s.watermarks[partition]
}

// Absorb adds a snapshot of other partitions to this one, and may keep its maps.
func (s *Snapshot) Absorb(other Snapshot) {
	if s.Facts == nil {
		*s = other
		return
	}
	maps.Copy(s.Facts, other.Facts)
	maps.Copy(s.raw, other.raw)
	maps.Copy(s.generations, other.generations)
	maps.Copy(s.watermarks, other.watermarks)
}

var headFields = []string{"generation", "epoch", "born", "watermark", "server"}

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
	if server := text(4); server != "" && s.layout.Server != "" && server != s.layout.Server {
		return // PostgreSQL has started again, and the projector has yet to find that it lost nothing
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
