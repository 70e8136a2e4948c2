package projection

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/ledger"
	"github.com/wonjang/wonjang/shared/clock"
)

var (
	//go:embed write_back.lua
	writeBackLua string

	writeBackScript = redis.NewScript(keepLua + writeBackLua)
)

// Repairs gathers facts from the ledger on their way into Redis. Each goes only
// into the generation that was seen before it was read: a later one may have
// begun after a change that the fact lacks. Its zero value is ready to use.
type Repairs struct {
	args map[target][]any
}

type target struct {
	partition  int
	generation string
	mark       events.Mark
}

// Add takes a fact that was read after seen was. The higher version wins.
func (r *Repairs) Add(seen Snapshot, fact ledger.Fact) {
	switch had := seen.Facts[fact.Key]; {
	case had.Version > fact.Version:
		// A database that is behind Redis may have been restored, and must not vouch for what it has lost.
	case had.AsOf.After(clock.Now().Add(clock.Tolerance)):
		r.Replace(seen, fact) // or the record would keep its time from the future
	default:
		r.add(seen, fact, "")
	}
}

// Replace takes a fact that was read from the primary after seen was. If the
// record has not changed since, the fact wins whatever its version, because
// nothing true can be ahead of the primary.
func (r *Repairs) Replace(seen Snapshot, fact ledger.Fact) { r.add(seen, fact, seen.raw[fact.Key]) }

func (r *Repairs) add(seen Snapshot, fact ledger.Fact, replaces string) {
	to := target{mark: fact.Mark}
	if to.partition, to.generation = seen.GenerationOf(fact.Key); to.generation == "" {
		return
	}
	if r.args == nil {
		r.args = map[target][]any{}
	}
	r.args[to] = append(r.args[to], fact.Key, fact.Version, fact.AsOf.UnixMicro(), fact.State, replaces)
}

// WriteBack stores repairs, and reports whether every generation still stood.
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
