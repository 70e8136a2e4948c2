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
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
)

// Snapshot is what Redis held for some keys. Its zero value holds nothing.
type Snapshot struct {
	Records map[string]readmodel.Record

	status      readmodel.LedgerStatus
	generations map[int]string // of the partitions that have one in the ledger's epoch
	watermarks  map[int]time.Time
	raw         map[string]string
}

// GenerationOf returns a key's partition, and its generation, or "" if it had none.
func (s Snapshot) GenerationOf(key string) (partition int, generation string) {
	if len(s.generations) == 0 {
		return 0, ""
	}
	partition = events.Partition(key, s.status.Partitions)
	return partition, s.generations[partition]
}

// Holds reports whether Redis had anything for a key, readable or not.
func (s Snapshot) Holds(key string) bool { return s.raw[key] != "" }

// WatermarkOf returns the watermark of a key's partition.
func (s Snapshot) WatermarkOf(key string) time.Time {
	partition, _ := s.GenerationOf(key)
	return s.watermarks[partition]
}

// Merge adds a snapshot of other partitions to this one, and may keep its maps.
func (s *Snapshot) Merge(other Snapshot) {
	if s.Records == nil {
		*s = other
		return
	}
	maps.Copy(s.Records, other.Records)
	maps.Copy(s.raw, other.raw)
	maps.Copy(s.generations, other.generations)
	maps.Copy(s.watermarks, other.watermarks)
}

// headFields describe a partition as a whole. "born" is when its generation started.
var headFields = []string{"generation", "epoch", "born", "watermark", "server"}

// Read returns the records that Redis has for keys, in one round trip.
func (s *Store) Read(ctx context.Context, status readmodel.LedgerStatus, keys []string) (Snapshot, error) {
	fields := map[int][]string{}
	for _, key := range keys {
		partition := events.Partition(key, status.Partitions)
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
		Records: make(map[string]readmodel.Record, len(keys)), raw: make(map[string]string, len(keys)),
		status: status, generations: map[int]string{}, watermarks: map[int]time.Time{},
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
	generation, epoch, started, watermark := text(0), text(1), parseTime(text(2)), parseTime(text(3))
	if epoch != strconv.FormatInt(s.status.Epoch, 10) {
		return // it is empty, or mirrors a history that the ledger may have lost
	}
	if server := text(4); server != "" && s.status.Server != "" && server != s.status.Server {
		return // PostgreSQL has started again, and the projector has not yet checked that it lost nothing
	}
	s.generations[partition], s.watermarks[partition] = generation, watermark
	for i := len(headFields); i < len(names); i++ {
		s.raw[names[i]] = text(i)
		if record, ok := parseRecord(names[i], text(i)); ok {
			record.AsOf = readmodel.AsOf(record.AsOf, started, watermark)
			s.Records[record.Key] = record
		}
	}
}

// parseRecord reads the text "version known-at state". Times are microseconds since 1970.
func parseRecord(key, record string) (readmodel.Record, bool) {
	versionText, rest, _ := strings.Cut(record, " ")
	knownAt, state, complete := strings.Cut(rest, " ")
	version, err := strconv.ParseInt(versionText, 10, 64)
	return readmodel.Record{Key: key, Version: version, AsOf: parseTime(knownAt), State: []byte(state)}, complete && err == nil
}

func parseTime(text string) time.Time {
	micros, _ := strconv.ParseInt(text, 10, 64) // anything else is 1970, and so is too old to use
	return time.UnixMicro(micros)
}
