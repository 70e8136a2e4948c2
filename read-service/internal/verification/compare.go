package verification

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wonjang/wonjang/read-service/internal/ledger"
	"github.com/wonjang/wonjang/read-service/internal/projection"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	// Records that lag are put by, so that a walk does not wait for events at every page.
	mostLagging = 5 * pageSize
	lookEvery   = 100 * time.Millisecond
	repairTries = 20
)

func (v *Verification) read(ctx context.Context, keys []string) (projection.Snapshot, error) {
	layout, err := ledger.NewClock(v.Pool).Read(ctx)
	if err != nil {
		return projection.Snapshot{}, err
	}
	return v.Store.Read(ctx, layout, keys)
}

// look reads Redis, then the ledger, and then the time.
func (v *Verification) look(ctx context.Context, keys []string) (seen projection.Snapshot, truths []truth, err error) {
	if seen, err = v.read(ctx, keys); err != nil {
		return seen, nil, err
	}
	facts, err := ledger.Load(ctx, v.Pool, keys)
	if err != nil {
		return seen, nil, err
	}
	after, err := ledger.NewClock(v.Pool).Read(ctx)
	for _, key := range keys {
		if fact, exists := facts[key]; exists {
			truths = append(truths, truth{fact, after.Now})
		}
	}
	return seen, truths, err
}

func (v *Verification) compare(ctx context.Context, keys []string) error {
	seen, truths, err := v.look(ctx, keys)
	if err != nil {
		return err
	}
	v.Compared += int64(len(truths))
	if err := v.settle(ctx, truths, func(t truth) verdict { return t.judge(seen) }); err != nil || len(v.lagging) < mostLagging {
		return err
	}
	return v.awaitLagging(ctx)
}

// settle acts on the verdicts of some records.
func (v *Verification) settle(ctx context.Context, truths []truth, judge func(truth) verdict) error {
	var toMend []string
	for _, t := range truths {
		verdict := judge(t)
		v.note(t.Key, verdict)
		if verdict == lagging {
			v.lagging = append(v.lagging, t)
		} else if verdict != agrees {
			toMend = append(toMend, t.Key)
		}
	}
	return v.mend(ctx, toMend)
}

// awaitLagging judges each record that lags, once it or its watermark has caught up.
func (v *Verification) awaitLagging(ctx context.Context) error {
	for deadline := time.Now().Add(v.Patience); len(v.lagging) > 0; {
		waiting, keys := v.lagging, make([]string, len(v.lagging))
		for i, t := range waiting {
			keys[i] = t.Key
		}
		v.lagging = nil
		if time.Now().After(deadline) {
			v.Unjudged += int64(len(keys))
			v.Patience = 0 // events have stopped, so waiting again would only slow the walk
			return v.mend(ctx, keys)
		}
		if !wait.For(ctx, lookEvery) {
			return ctx.Err()
		}
		seen, err := v.read(ctx, keys)
		if err == nil {
			err = v.settle(ctx, waiting, func(t truth) verdict { return t.judgeLater(seen) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mend writes the ledger's facts over records, until it has seen them sound. An
// event that lands in between makes a repair miss, or is itself overwritten.
func (v *Verification) mend(ctx context.Context, keys []string) error {
	for try := 0; v.Repair && len(keys) > 0; try++ {
		if try == repairTries {
			return fmt.Errorf("%s was still wrong after %d repairs", keys[0], try)
		}
		seen, truths, err := v.look(ctx, keys)
		if err != nil {
			return err
		}
		keys = nil
		var repairs projection.Repairs
		for _, t := range truths {
			if _, generation := seen.GenerationOf(t.Key); generation == "" {
				return errors.New("a partition has no generation to repair: a relay, Kafka and a projector must be running")
			}
			repairs.Replace(seen, t.Fact)
			if t.judge(seen).isFault() {
				keys = append(keys, t.Key)
			}
		}
		if _, err := v.Store.WriteBack(ctx, repairs); err != nil { // a partition that was emptied meanwhile holds nothing wrong
			return err
		}
	}
	return nil
}
