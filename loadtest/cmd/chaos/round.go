package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

const (
	// patience is how long anything that has to happen is waited for. It is far beyond
	// any promise, so that a slow machine fails nothing.
	patience = 90 * time.Second
	// overtime is how much longer than its duration a round may take, with its waits.
	overtime = 10 * time.Minute
)

// round is one bank under one seed's faults.
type round struct {
	*stage
	seed     uint64
	duration time.Duration
	planted  bool
	drill    *drill // nil unless the bank is on a cluster
	clients  *clients
	watcher  *watcher

	mu     sync.Mutex
	struck []landed
}

// play runs a round, and prints its result. It leaves nothing behind, but for the
// logs of a round that did not go as expected.
func (c *chaos) play(ctx context.Context, name string, seed uint64, programs string, expected func(result) bool) result {
	testbed.AwaitNewDay(c.Duration + overtime) // a statement is of one day
	began := time.Now()
	dir, err := os.MkdirTemp(c.ScratchDir, "chaos-")
	if err != nil {
		fmt.Println(err)
		return result{err: err}
	}
	defer os.RemoveAll(dir)
	kept := filepath.Join(c.ScratchDir, "chaos", name)
	keepLogs := func() error {
		return errors.Join(os.RemoveAll(kept), os.CopyFS(kept, os.DirFS(filepath.Join(dir, "logs"))))
	}

	ctx, cancel := context.WithTimeout(ctx, c.Duration+overtime)
	defer cancel()
	watchdog := time.AfterFunc(c.Duration+overtime+time.Minute, func() {
		fmt.Println(name, "is stuck; its logs are in", kept, errors.Join(keepLogs(), os.RemoveAll(dir)))
		os.Exit(1) // the bank's processes die with this one
	})
	defer watchdog.Stop()

	r := &round{seed: seed, duration: c.Duration, planted: len(c.Plant) > 0}
	run := r.run
	if c.Cluster {
		r.drill = newDrill(r, c.Disaster)
		run = r.drill.run
	}
	evidence, err := run(ctx, sandbox.Config{Dir: dir, ToolsDir: c.ToolsDir, ProgramsDir: programs, Kafka: c.Kafka, Progress: os.Stdout})
	res := judge(evidence, r.struck, r.lacks, err)
	res.print(os.Stdout, fmt.Sprintf("%s, on %s, in %s", name, c.Kafka, time.Since(began).Round(time.Second)))
	if !expected(res) {
		fmt.Println("Its logs, faults and evidence are in", kept)
		if err := errors.Join(keepLogs(), res.save(kept, evidence)); err != nil {
			fmt.Println(err)
		}
	}
	return res
}

// run returns no evidence unless it has all of it.
func (r *round) run(ctx context.Context, config sandbox.Config) (evidence *promise.Evidence, err error) {
	if r.stage, err = setStage(ctx, config); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.clear()) }()
	if r.clients, err = signUp(ctx, r.stage); err != nil {
		return nil, err
	}
	if err := r.endFirstPeriod(ctx); err != nil {
		return nil, err
	}
	r.archiving.Store(true)

	r.watcher = startWatching(ctx, r.stage, false)
	defer r.watcher.stop()
	defer r.hastenProof(ctx)()
	stopTraffic := r.clients.start(ctx, r.seed, r.duration)
	stopEnding := r.endPeriods(ctx)
	archived := make(chan error, 1)
	go func() { archived <- r.archiveAndBringBack(ctx) }()
	err = r.strike(ctx, schedule(r.seed, r.duration))
	stopEnding()
	if archiveErr := <-archived; !r.planted { // a bug's findings keep a period from being archived
		err = errors.Join(err, archiveErr)
	}
	if err == nil && !r.planted { // a bug may well keep something from ever happening
		r.awaitEnough(ctx)
	}
	stopTraffic()
	if err != nil {
		return nil, err
	}
	return r.gather(ctx)
}

// awaitEnough lets the traffic go on until a slow machine has done as much as a round needs.
func (r *round) awaitEnough(ctx context.Context) {
	_ = eventually(ctx, time.Second, func() (err error) { // the result says what is still lacking
		e := promise.Evidence{History: r.clients.history.copy(), Watch: r.watcher.copy()}
		if e.Network, err = r.NetworkPayments(ctx); err == nil && len(r.lacks(promise.Count(e))) > 0 {
			return errNotYet
		}
		return err
	})
}

// lacks returns what has happened too seldom for the round to count.
func (r *round) lacks(tally promise.Tally) []string {
	if r.drill != nil {
		return tally.LacksInADrill()
	}
	return tally.Lacks()
}
