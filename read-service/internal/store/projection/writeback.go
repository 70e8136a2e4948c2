package projection

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/shared/clock"
)

var (
	//go:embed write_back.lua
	writeBackLua string

	writeBackScript = redis.NewScript(keepLua + writeBackLua)
)

// Repairs gathers records from the ledger on their way into Redis. Each goes only
// into the generation that was seen before it was read: a later one may have
// begun after a change that the record lacks. Its zero value is ready to use.
type Repairs struct {
	args map[target][]any
}

type target struct {
	partition  int
	generation string
	mark       events.Mark
}

// Add takes a record that was read after seen was. The higher version wins.
func (r *Repairs) Add(seen Snapshot, record readmodel.Record) {
	switch had := seen.Records[record.Key]; {
	case had.Version > record.Version:
		// A database that is behind Redis may have been restored, and must not make the newer record look fresh.
	case had.AsOf.After(clock.Now().Add(clock.Tolerance)):
		r.Replace(seen, record) // or Redis would keep the time from the future
	default:
		r.add(seen, record, "")
	}
}

// Replace takes a record that was read from the primary after seen was. If the one in
// Redis has not changed since, it is replaced whatever its version, because
// nothing true can be ahead of the primary.
func (r *Repairs) Replace(seen Snapshot, record readmodel.Record) {
	r.add(seen, record, seen.textOf(record.Key))
}

func (r *Repairs) add(seen Snapshot, record readmodel.Record, replaces string) {
	to := target{mark: record.Mark}
	if to.partition, to.generation = seen.GenerationOf(record.Key); to.generation == "" {
		return
	}
	if r.args == nil {
		r.args = map[target][]any{}
	}
	r.args[to] = append(r.args[to], record.Key, recordText(record.Version, record.AsOf, []byte(record.State)), replaces)
}

// WriteBack stores repairs, and reports whether every partition was still in the generation that was seen.
func (s *Store) WriteBack(ctx context.Context, repairs Repairs) (complete bool, err error) {
	complete = true
	for to, args := range repairs.args {
		stored, err := writeBackScript.Run(ctx, s.redis, []string{hashOf(to.partition)}, append([]any{to.generation, to.mark.Server, markText(to.mark)}, args...)...).Bool()
		if err != nil {
			return false, fmt.Errorf("write to Redis: %w", err)
		}
		complete = complete && stored
	}
	return complete, nil
}
