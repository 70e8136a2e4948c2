package rotation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/platform/keyring"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const askEvery = 250 * time.Millisecond

// Rotation takes the keys of one name a step further, by changing their file.
type Rotation struct {
	Register // whose pool must have one connection, since that holds a lock
	File     *keyfile.File
	Network  *routing.Network
	Wait     time.Duration // for an objection that passes by itself
	Force    bool          // goes on in spite of objections
	Out      io.Writer     // is told what is being waited for, and what was overruled
}

// objection says what a step would lose.
type objection string

func (o objection) Error() string { return string(o) }

func object(format string, args ...any) error { return objection(fmt.Sprintf(format, args...)) }

// Add adds a key that every process accepts, and none uses yet.
func (r Rotation) Add(ctx context.Context, key keyfile.Key) (keyfile.Ring, error) {
	ring := r.File.Ring()
	after, err := ring.Add(key)
	if err == nil {
		err = r.begin(ctx, keyfile.Next)
	}
	if err != nil {
		return ring, err
	}
	return after, r.finish(ctx, ring, after)
}

// Activate puts the next key into use, or the one that has an id.
func (r Rotation) Activate(ctx context.Context, id string) (keyfile.Ring, error) {
	ring := r.File.Ring()
	after, err := ring.Activate(id)
	if err == nil {
		err = r.begin(ctx, keyfile.Active)
	}
	if err == nil {
		err = r.heed(r.checkGatewayAccepts(ctx, after.Active()))
	}
	if err != nil {
		return ring, err
	}
	return after, r.finish(ctx, ring, after)
}

// Retire retires every previous key, or the one that has an id.
func (r Rotation) Retire(ctx context.Context, id string) (keyfile.Ring, error) {
	ring := r.File.Ring()
	going, err := ring.Retirable(id)
	if err == nil {
		err = r.begin(ctx, keyfile.Retired)
	}
	if err == nil {
		err = r.heed(r.checkUnneeded(ctx, ring.Active(), going))
	}
	if err != nil {
		return ring, err
	}
	last, err := r.endOfHistory(ctx, ring)
	if err != nil {
		return ring, err
	}
	after, err := ring.Retire(id, last)
	if err != nil {
		return ring, err
	}
	return after, r.finish(ctx, ring, after)
}

// begin waits until every running service has the step before, and audits the request.
func (r Rotation) begin(ctx context.Context, to keyfile.State) error {
	alone, err := queries.On(r.Pool).TryLockRotation(ctx, r.File.Name)
	if err != nil {
		return err
	}
	if !alone {
		return errors.New("another command is changing these keys")
	}
	known, err := Records(ctx, r.Pool, r.File.Name)
	if err != nil {
		return err
	}
	if record, isKnown := known[r.File.Ring().Active().ID]; isKnown && record.Step > r.File.Ring().Step {
		if err := r.heed(object("%s is an old copy: it is at step %d, and the ledger has seen step %d", r.File.Path, r.File.Ring().Step, record.Step)); err != nil {
			return err
		}
	}
	if err := r.await(ctx, r.checkLoadedEverywhere); err != nil {
		return err
	}
	request := audit.BySystem("keys").Does(actions[to], objectOf(r.File.Name)).Requested()
	request.Details = map[string]any{"name": r.File.Name, "forced": r.Force}
	return pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error { return r.Trail.Write(ctx, tx, clock.Now(), request) })
}

func (r Rotation) finish(ctx context.Context, before, after keyfile.Ring) error {
	if r.File.Ring().Step != before.Step {
		return fmt.Errorf("%s has changed meanwhile", r.File.Path)
	}
	if err := keyring.Save(r.File, after); err != nil {
		return err
	}
	if err := r.record(ctx, audit.BySystem("keys"), r.File.Name, after); err != nil {
		_, _ = fmt.Fprintf(r.Out, "The step is taken, and the first service to load it will record it, since this command could not: %v.\n", err)
	}
	return nil
}

// checkLoadedEverywhere objects unless every running service has loaded just what the file holds.
// That has to stay so for long enough that a service which had lost its connection is seen,
// and that any transaction which began under the keys before has been written.
func (r Rotation) checkLoadedEverywhere(ctx context.Context) error {
	for began := time.Now(); time.Since(began) < keyfile.ReconnectsWithin; wait.For(ctx, askEvery) {
		holders, err := r.File.Holders(ctx, r.Pool)
		if err != nil {
			return err
		}
		if behind := Behind(holders); len(behind) > 0 {
			return object("these processes have not loaded what %s holds now: %s", r.File.Path, strings.Join(behind, ", "))
		}
	}
	return nil
}

// Behind names the processes that have loaded something else than a file holds.
func Behind(holders []keyfile.Holding) (names []string) {
	for _, holder := range holders {
		if !holder.Same {
			names = append(names, holder.Process)
		}
	}
	return names
}

// await repeats a check for as long as it objects, up to Wait.
func (r Rotation) await(ctx context.Context, check func(context.Context) error) error {
	for began, said := time.Now(), false; ; wait.For(ctx, askEvery) {
		err := check(ctx)
		if _, objects := errors.AsType[objection](err); !objects || time.Since(began) >= r.Wait {
			return r.heed(err)
		}
		if !said {
			_, _ = fmt.Fprintf(r.Out, "Waiting up to %s, because %v.\n", r.Wait, err)
			said = true
		}
	}
}

// heed turns an objection into a refusal, unless the step is forced. Any other error stands.
func (r Rotation) heed(err error) error {
	if _, objects := errors.AsType[objection](err); !objects {
		return err
	}
	if !r.Force {
		return fmt.Errorf("nothing has changed, because %w", err)
	}
	_, _ = fmt.Fprintf(r.Out, "Going on, although %v.\n", err)
	return nil
}
