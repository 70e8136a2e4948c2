package projection

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
)

// Snapshot is what Redis held for some keys. Its zero value holds nothing.
type Snapshot struct {
	Records map[string]readmodel.Record

	partitions int             // how many the ledger has
	excerpts   map[int]excerpt // of those that have a generation in the ledger's epoch
}

// excerpt is what one partition held.
type excerpt struct {
	generation string
	watermark  time.Time
	keys       []string
	values     []any // for each key, its text or nil
}

func (s Snapshot) excerptOf(key string) (partition int, e excerpt) {
	if len(s.excerpts) == 0 {
		return 0, excerpt{}
	}
	partition = events.Partition(key, s.partitions)
	return partition, s.excerpts[partition]
}

// GenerationOf returns a key's partition, and its generation, or "" if it had none.
func (s Snapshot) GenerationOf(key string) (partition int, generation string) {
	partition, e := s.excerptOf(key)
	return partition, e.generation
}

// Holds reports whether Redis had anything for a key, readable or not.
func (s Snapshot) Holds(key string) bool { return s.textOf(key) != "" }

// textOf returns what Redis had for a key. It searches, because only repairs need it and an index would cost every read.
func (s Snapshot) textOf(key string) string {
	_, e := s.excerptOf(key)
	if at := slices.Index(e.keys, key); at >= 0 {
		return stringOf(e.values[at])
	}
	return ""
}

// WatermarkOf returns the watermark of a key's partition.
func (s Snapshot) WatermarkOf(key string) time.Time {
	_, e := s.excerptOf(key)
	return e.watermark
}

// Merge adds a snapshot of other partitions to this one, and may keep its maps.
func (s *Snapshot) Merge(other Snapshot) {
	if s.Records == nil {
		*s = other
		return
	}
	maps.Copy(s.Records, other.Records)
	maps.Copy(s.excerpts, other.excerpts)
}

// headFields describe a partition as a whole. "born" is when its generation started.
var headFields = []string{"generation", "epoch", "born", "watermark", "server"}

// Read returns the records that Redis has for keys, in one round trip.
func (s *Store) Read(ctx context.Context, status readmodel.LedgerStatus, keys []string) (Snapshot, error) {
	fields := make([][]string, status.Partitions)
	for _, key := range keys {
		partition := events.Partition(key, status.Partitions)
		if fields[partition] == nil {
			fields[partition] = append(make([]string, 0, len(headFields)+4+len(keys)/status.Partitions), headFields...)
		}
		fields[partition] = append(fields[partition], key)
	}
	pipeline, replies := s.redis.Pipeline(), make([]*redis.SliceCmd, status.Partitions)
	for partition, names := range fields {
		if names != nil {
			replies[partition] = pipeline.HMGet(ctx, hashOf(partition), names...)
		}
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		return Snapshot{}, fmt.Errorf("read Redis: %w", err)
	}

	snapshot := Snapshot{Records: make(map[string]readmodel.Record, len(keys)), partitions: status.Partitions, excerpts: map[int]excerpt{}}
	for partition, reply := range replies {
		if reply != nil {
			snapshot.add(status, partition, fields[partition], reply.Val())
		}
	}
	return snapshot, nil
}

func (s Snapshot) add(status readmodel.LedgerStatus, partition int, names []string, values []any) {
	generation, epoch, started, watermark := stringOf(values[0]), stringOf(values[1]), parseTime(stringOf(values[2])), parseTime(stringOf(values[3]))
	if epoch != strconv.FormatInt(status.Epoch, 10) {
		return // it is empty, or mirrors a history that the ledger may have lost
	}
	if server := stringOf(values[4]); server != "" && status.Server != "" && server != status.Server {
		return // PostgreSQL has started again, and the projector has not yet checked that it lost nothing
	}
	e := excerpt{generation, watermark, names[len(headFields):], values[len(headFields):]}
	s.excerpts[partition] = e
	for i, key := range e.keys {
		if record, ok := parseRecord(key, stringOf(e.values[i])); ok {
			record.AsOf = readmodel.AsOf(record.AsOf, started, watermark)
			s.Records[key] = record
		}
	}
}

// stringOf returns one of HMGET's values, or "" for a field that is not there.
func stringOf(value any) string {
	s, _ := value.(string)
	return s
}
