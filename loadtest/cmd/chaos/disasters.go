package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/cluster"
)

// disaster is a blow to a cluster. The bank must be taking transfers again before it is mended.
type disaster struct {
	name, description string
	strike            func(ctx context.Context, c *cluster.Cluster, primary *cluster.Site) error

	lasts       time.Duration // at least
	promotes    bool          // so it must have been proven
	planned     bool          // so no request may be refused
	losesCopies bool          // so Redis need not be kept
	// stopsAll is mended at once, since nothing is left to take a transfer.
	stopsAll bool
	// sparesLedger leaves both sites up, so both must be serving balances from Redis again before it is mended.
	sparesLedger bool
}

// outlastsLease is longer than Patroni's, so a site that could wrongly promote itself has had the time to.
const outlastsLease = 24 * time.Second

// restoreName is that of the last exercise, which loses commits on purpose and so comes after the checker.
const restoreName = "restore"

var disasters = []disaster{
	{
		name: "kill", description: "kill -9 of the primary and its Patroni", promotes: true,
		strike: func(_ context.Context, _ *cluster.Cluster, primary *cluster.Site) error {
			primary.Patroni.Kill()
			return nil
		},
	},
	{
		name: "switchover", description: "a switchover", promotes: true, planned: true,
		strike: func(ctx context.Context, c *cluster.Cluster, _ *cluster.Site) error { return c.SwitchOver(ctx) },
	},
	{
		name: "cut", description: "a cut between the sites", lasts: outlastsLease,
		strike: func(ctx context.Context, c *cluster.Cluster, primary *cluster.Site) error {
			return primary.Cut(ctx, c.Other(primary))
		},
	},
	{
		name: "cut-one-way", description: "a cut between the sites, one way", lasts: outlastsLease,
		strike: func(ctx context.Context, c *cluster.Cluster, primary *cluster.Site) error {
			return c.Other(primary).CutOneWay(ctx, primary)
		},
	},
	{
		name: "isolate", description: "the primary's site cut off, but for its customers", promotes: true,
		strike: func(ctx context.Context, _ *cluster.Cluster, primary *cluster.Site) error {
			return primary.Isolate(ctx)
		},
	},
	{
		name: "site", description: "the primary's whole site lost", promotes: true,
		strike: func(ctx context.Context, _ *cluster.Cluster, primary *cluster.Site) error {
			return cluster.CutPower(ctx, primary)
		},
	},
	{
		name: "kafka", description: "kill -9 of a Kafka leader", sparesLedger: true,
		strike: func(ctx context.Context, c *cluster.Cluster, _ *cluster.Site) error {
			leader, err := c.KafkaLeader(ctx, events.DefaultTopic)
			if err == nil {
				leader.Kafka.Kill()
			}
			return err
		},
	},
	{
		name: "redis", description: "kill -9 of the Redis master", sparesLedger: true,
		strike: func(ctx context.Context, c *cluster.Cluster, _ *cluster.Site) error {
			master, err := c.RedisMaster(ctx)
			if err == nil {
				master.Redis.Kill()
			}
			return err
		},
	},
	{
		name: "power", description: "a power cut at all three sites", stopsAll: true, losesCopies: true,
		strike: func(ctx context.Context, c *cluster.Cluster, _ *cluster.Site) error {
			return cluster.CutPower(ctx, c.Sites()...)
		},
	},
}

// disastersNamed returns them all if there are no names.
func disastersNamed(names []string) (chosen []disaster, restore bool, err error) {
	if len(names) == 0 {
		return disasters, true, nil
	}
	for i, name := range names {
		switch at := slices.IndexFunc(disasters, func(d disaster) bool { return d.name == name }); {
		case at >= 0:
			chosen = append(chosen, disasters[at])
		case name == restoreName && i == len(names)-1:
			restore = true
		default:
			return nil, false, fmt.Errorf("--disaster: %q is none that --help lists, or is a restore that does not come last", name)
		}
	}
	return chosen, restore, nil
}
