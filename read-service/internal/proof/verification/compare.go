package verification

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	// Up to this many records that lag are set aside, so that a walk does not wait for events at every page.
	maxLagging  = 5 * pageSize
	lookEvery   = 100 * time.Millisecond
	repairTries = 20
)

func (v *Verification) readRedis(ctx context.Context, keys []string) (projection.Snapshot, error) {
	status, err := ledger.NewClock(v.Pool).Read(ctx)
	if err != nil {
		return projection.Snapshot{}, err
	}
	return v.Store.Read(ctx, status, keys)
}

// readBoth reads Redis, then the ledger, and then the time.
func (v *Verification) readBoth(ctx context.Context, keys []string) (seen projection.Snapshot, inLedger []ledgerRecord, err error) {
	if seen, err = v.readRedis(ctx, keys); err != nil {
		return seen, nil, err
	}
	records, err := ledger.Load(ctx, v.Pool, keys)
	if err != nil {
		return seen, nil, err
	}
	after, err := ledger.NewClock(v.Pool).Read(ctx)
	for _, key := range keys {
		if record, exists := records[key]; exists {
			inLedger = append(inLedger, ledgerRecord{record, after.Now})
		}
	}
	return seen, inLedger, err
}

func (v *Verification) compare(ctx context.Context, keys []string) error {
	seen, inLedger, err := v.readBoth(ctx, keys)
	if err != nil {
		return err
	}
	v.Compared += int64(len(inLedger))
	if err := v.applyVerdicts(ctx, inLedger, func(t ledgerRecord) verdict { return t.judge(seen) }); err != nil || len(v.lagging) < maxLagging {
		return err
	}
	return v.awaitLagging(ctx)
}

// applyVerdicts counts and reports each record's verdict, sets aside those that lag, and repairs those that are wrong.
func (v *Verification) applyVerdicts(ctx context.Context, inLedger []ledgerRecord, judge func(ledgerRecord) verdict) error {
	var toRepair []string
	for _, t := range inLedger {
		verdict := judge(t)
		v.count(t.Key, verdict)
		if verdict == lagging {
			v.lagging = append(v.lagging, t)
		} else if verdict != agrees {
			toRepair = append(toRepair, t.Key)
		}
	}
	return v.repair(ctx, toRepair)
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
			return v.repair(ctx, keys)
		}
		if !wait.For(ctx, lookEvery) {
			return ctx.Err()
		}
		seen, err := v.readRedis(ctx, keys)
		if err == nil {
			err = v.applyVerdicts(ctx, waiting, func(t ledgerRecord) verdict { return t.judgeLater(seen) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// repair writes the ledger's records over those in Redis, until it has seen them agree. An
// event that lands in between makes a repair miss, or is itself overwritten.
func (v *Verification) repair(ctx context.Context, keys []string) error {
	for try := 0; v.Repair && len(keys) > 0; try++ {
		if try == repairTries {
			return fmt.Errorf("%s was still wrong after %d repairs", keys[0], try)
		}
		seen, inLedger, err := v.readBoth(ctx, keys)
		if err != nil {
			return err
		}
		keys = nil
		var repairs projection.Repairs
		for _, t := range inLedger {
			if _, generation := seen.GenerationOf(t.Key); generation == "" {
				return errors.New("a partition has no generation to repair: a relay, Kafka and a projector must be running")
			}
			repairs.Replace(seen, t.Record)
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
