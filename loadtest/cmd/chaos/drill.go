package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/deploy/cluster"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/wait"
)

const (
	// drillLasts is about how long all the disasters take. A drill that takes much longer is stuck.
	drillLasts = 10 * time.Minute
	calm       = 3 * time.Second // before each disaster
)

// drill is a round on a cluster. It has the same clients and the same checker, and its disasters come one at a time.
type drill struct {
	*round
	disasters []disaster
	restores  bool
}

func (c *chaos) drill(ctx context.Context, programs string) error {
	c.Duration, c.Kafka = drillLasts, "apache"
	return cluster.Enter(ctx, cluster.Config{ToolsDir: c.ToolsDir, Progress: os.Stdout}, func() error {
		if !c.play(ctx, "cluster", c.Seed, programs, result.sound).sound() {
			return errors.New("the drill failed")
		}
		return nil
	})
}

func newDrill(r *round, names []string) *drill {
	d := &drill{round: r}
	d.disasters, d.restores, _ = disastersNamed(names)
	return d
}

func (d *drill) run(ctx context.Context, config sandbox.Config) (evidence *promise.Evidence, err error) {
	config.EditNetwork = shortenTimeLimits
	bank, err := sandbox.StartOnCluster(ctx, config)
	if err != nil {
		return nil, err
	}
	d.stage = &stage{Bank: bank}
	defer func() { err = errors.Join(err, d.clear()) }()
	if err := d.prepare(ctx); err != nil {
		return nil, err
	}

	d.watcher = startWatching(ctx, d.stage, true)
	defer d.watcher.stop()
	defer d.hastenProof(ctx)()
	stopWriting, stopEnding := d.writeToEachServer(ctx), d.endPeriods(ctx)
	stopTraffic := d.clients.start(ctx, d.seed, time.Duration(1+len(d.disasters))*10*time.Second)
	missed, err := d.strikeInTurn(ctx)
	stopEnding()
	if err == nil {
		d.awaitEnough(ctx)
	}
	stopTraffic()
	stopWriting()
	if err != nil {
		return nil, errors.Join(missed, err)
	}
	if evidence, err = d.gather(ctx); err != nil {
		return nil, errors.Join(missed, err)
	}
	if evidence.KeptWrites, err = d.keptWrites(ctx); err == nil && d.restores {
		err = d.restore(ctx)
	}
	return evidence, errors.Join(missed, err)
}

func (d *drill) prepare(ctx context.Context) (err error) {
	if err := d.prepareLedger(ctx); err != nil {
		return err
	}
	for i, site := range d.Cluster.Serving() {
		write, read := site.Services[0], site.Services[1]
		d.writers[i], d.readers[i] = instance{Part: write, url: "http://" + write.Address}, instance{Part: read, url: "http://" + read.Address}
		write.Stop()
		if err := write.Start(ctx); err != nil {
			return err
		}
	}
	d.clients, err = signUp(ctx, d.stage)
	return err
}

// strikeInTurn goes on after a disaster that the bank survived, though not as it should have.
func (d *drill) strikeInTurn(ctx context.Context) (missed, err error) {
	fmt.Printf("%-50s %11s %10s %9s  %s\n", "Disaster", "No transfer", "Promotions", "Refused", "Redis")
	for _, next := range d.disasters {
		wait.For(ctx, calm)
		seen, err := d.survive(ctx, next)
		if err != nil {
			return missed, fmt.Errorf("%s: %w", next.description, err)
		}
		fmt.Printf("%-50s %9.1f s %10d %9d  %s\n", next.description, seen.pause.Seconds(), seen.promotions, seen.refused, seen.redis())
		missed = errors.Join(missed, seen.judge(next))
	}
	return missed, nil
}

// survive strikes, waits for the bank to take transfers again by itself, and only then mends the cluster.
func (d *drill) survive(ctx context.Context, blow disaster) (seen survival, err error) {
	before, err := d.awaitFullService(ctx)
	if err != nil {
		return seen, fmt.Errorf("before it: %w", err)
	}
	primary, err := d.Cluster.Primary(ctx)
	if err != nil {
		return seen, err
	}
	d.clients.sendersWait.Store(blow.planned)
	defer d.clients.sendersWait.Store(false)
	from := time.Now()
	defer func() { d.noteDisaster(blow, from) }()
	if err := blow.strike(ctx, d.Cluster, primary); err != nil {
		return seen, err
	}
	if !blow.stopsAll {
		if err := d.awaitTransfer(ctx); err != nil {
			return seen, err
		}
	}
	if blow.sparesLedger {
		if err := d.awaitBothSites(ctx); err != nil {
			return seen, err
		}
	}
	wait.For(ctx, time.Until(from.Add(blow.lasts)))
	if err := d.Cluster.Mend(ctx); err != nil {
		return seen, fmt.Errorf("mend it: %w", err)
	}
	after, err := d.awaitFullService(ctx)
	if err != nil {
		return seen, fmt.Errorf("after it: %w", err)
	}
	return compare(before, after, d.clients.history.copy(), from, time.Now()), nil
}

func (d *drill) noteDisaster(what disaster, from time.Time) {
	d.struck = append(d.struck, landed{blow{fault: &fault{name: what.description}, lasts: time.Since(from)}, from, time.Now()})
}

func (d *drill) awaitTransfer(ctx context.Context) error {
	c := d.clients
	if told := c.notePayment(c.send(ctx, c.rich[0].pays(1, c.merchant), 0)).Result(); told == nil || told.Status != "POSTED" {
		return errors.New("the bank has not taken a transfer again by itself")
	}
	return nil
}

// awaitBothSites waits until each site serves history, and serves balances that have come the whole way from the relay.
func (d *drill) awaitBothSites(ctx context.Context) error {
	for _, reading := range d.clients.readAtRest(ctx) {
		if !reading.Rebuilt() {
			return fmt.Errorf("a site does not serve %s from Redis again", reading.Account)
		}
	}
	return eventually(ctx, retryPause, func() error {
		for site := range instances {
			reply, err := d.clients.readAPI(d.clients.merchant, site).ListTransactionsWithResponse(ctx, d.clients.merchant.AccountID, nil)
			if err != nil || reply.JSON200 == nil || len(reply.JSON200.Items) == 0 {
				return errors.Join(errors.New("a site does not serve history"), err)
			}
		}
		return nil
	})
}

func (d *drill) awaitFullService(ctx context.Context) (s condition, err error) {
	if err := errors.Join(d.awaitTransfer(ctx), d.awaitBothSites(ctx)); err != nil {
		return s, err
	}
	err = eventually(ctx, retryPause, func() (err error) {
		s, err = d.readCondition(ctx)
		return err
	})
	return s, err
}

// onLedger uses a connection of its own, since those of the pool may lead to a site that has gone.
func (d *drill) onLedger(ctx context.Context, work func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, d.OwnerURL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return work(conn)
}

func (d *drill) keptWrites(ctx context.Context) (map[int64]bool, error) {
	numbers, err := postgres.All(ctx, d.ledger, pgx.RowTo[int64], `SELECT number FROM witness.writes`)
	kept := map[int64]bool{}
	for _, number := range numbers {
		kept[number] = true
	}
	return kept, err
}
