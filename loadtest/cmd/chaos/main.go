// Command chaos breaks a bank on this machine at random while clients use it, and
// then holds what they saw to the promises P1 to P8.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/service"
)

type chaos struct {
	Seed     uint64        `env:"SEED" default:"1" help:"The first round's seed, which decides its faults and what its clients ask for."`
	Seeds    uint64        `env:"SEEDS" default:"1" help:"How many rounds, each on a new bank and with the next seed."`
	AtOnce   int           `env:"AT_ONCE" default:"1" help:"How many rounds run at the same time, 1 to 16. Each needs about 2 GB of memory."`
	Duration time.Duration `env:"DURATION" default:"30s" help:"The time over which a round's faults are spread, 10s to 10m."`
	Kafka    string        `env:"KAFKA" default:"apache" enum:"apache,kfake" help:"The broker."`
	Plant    []string      `placeholder:"BUG" help:"Build the services with a bug, or with each of 'all' in turn, and succeed only if it is caught."`

	Cluster  bool     `help:"In place of those rounds, run the drill on a cluster of two sites and a witness. It needs root."`
	Disaster []string `placeholder:"NAME" help:"With --cluster, strike only these, in this order: kill, switchover, cut, cut-one-way, isolate, site, kafka, redis, power and restore."`

	ToolsDir   string `default:".tools" type:"path" help:"Where missing servers are installed."`
	ScratchDir string `default:".build" type:"path" help:"Where a failed round's logs go, and meanwhile the bank's data."`
}

func main() {
	service.Main("chaos", "Strikes a bank with faults, and checks its promises. Run it from the top of the repository.", &chaos{})
}

func (c *chaos) Validate() error {
	if c.Seeds < 1 || c.Duration < 10*time.Second || c.Duration > 10*time.Minute {
		return errors.New("needs at least one seed, and a duration from 10s to 10m")
	}
	if c.AtOnce < 1 || c.AtOnce > 16 || c.AtOnce > 1 && (c.Cluster || len(c.Plant) > 0) {
		return errors.New("--at-once must be from 1 to 16, and 1 with --cluster or --plant")
	}
	if len(c.Disaster) > 0 && !c.Cluster || c.Cluster && (len(c.Plant) > 0 || c.Seeds > 1) {
		return errors.New("--disaster needs --cluster, which takes one seed and no --plant")
	}
	_, bugErr := bugsNamed(c.Plant)
	_, _, disasterErr := disastersNamed(c.Disaster)
	return errors.Join(bugErr, disasterErr)
}

func (c *chaos) Run(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// Kafka never lives long enough here to repay its optimising compiler.
	if err := os.Setenv("JAVA_TOOL_OPTIONS", os.Getenv("JAVA_TOOL_OPTIONS")+" -XX:TieredStopAtLevel=1"); err != nil {
		return err
	}
	if c.Cluster {
		return c.drill(ctx, filepath.Dir(self))
	}
	if len(c.Plant) > 0 {
		return c.catchBugs(ctx, filepath.Dir(self))
	}
	return c.playSeeds(ctx, filepath.Dir(self))
}

func (c *chaos) playSeeds(ctx context.Context, programs string) error {
	var (
		mu      sync.Mutex
		results []result
		failed  []uint64
		rounds  errgroup.Group
	)
	rounds.SetLimit(c.AtOnce)
	for seed := c.Seed; seed-c.Seed < c.Seeds && ctx.Err() == nil; seed++ {
		rounds.Go(func() error {
			if ctx.Err() != nil {
				return nil // stopped while it waited for its turn
			}
			r := c.play(ctx, fmt.Sprint("seed-", seed), seed, programs, result.sound)
			mu.Lock()
			defer mu.Unlock()
			if results = append(results, r); !r.sound() {
				failed = append(failed, seed)
			}
			return nil
		})
	}
	_ = rounds.Wait() // a round's error is in its result
	slices.Sort(failed)
	printTotals(os.Stdout, results)
	if len(failed) > 0 {
		return fmt.Errorf("these seeds failed: %v", failed)
	}
	return ctx.Err()
}

// catchBugs plays the usual round against each planted bug.
func (c *chaos) catchBugs(ctx context.Context, programs string) (missed error) {
	bugs, _ := bugsNamed(c.Plant)
	for _, b := range bugs {
		for i := uint64(0); i < c.Seeds && ctx.Err() == nil; i++ {
			missed = errors.Join(missed, c.catch(ctx, b, c.Seed+i, programs))
		}
	}
	return errors.Join(missed, ctx.Err())
}

func (c *chaos) catch(ctx context.Context, b bug, seed uint64, programs string) error {
	faulty, err := os.MkdirTemp(c.ScratchDir, "planted-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(faulty)
	if err := b.build(ctx, programs, faulty); err != nil {
		return fmt.Errorf("plant %s: %w", b.name, err)
	}
	caught := func(r result) bool { return len(r.violations[b.breaks]) > 0 }
	if !caught(c.play(ctx, fmt.Sprint(b.name, "-seed-", seed), seed, faulty, caught)) {
		return fmt.Errorf("%s was not caught breaking %s, with seed %d", b.name, b.breaks, seed)
	}
	fmt.Printf("Caught: %s breaks %s.\n\n", b.name, b.breaks)
	return nil
}
