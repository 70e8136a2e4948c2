//go:build long

package faults

import (
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestLongProjectorsRebalance(t *testing.T) {
	t.Parallel()
	bank, c := onCluster(t, testbed.NewRedisCluster(t))
	drive.On(t, bank).RestartWith(bank.ReadService, "WONJANG_ROLES=api")
	playOn(t, bank, group{c, c.addProjector(t, bank)}.projectorsComeAndGo)
}

// group is projectors that write to a cluster. It starts with one.
type group struct {
	cluster
	first projector
}

type projector struct {
	*sandbox.Part
	metrics string
}

func (c cluster) addProjector(t *testing.T, bank *sandbox.Bank) projector {
	t.Helper()
	added := drive.Must(bank.AddService(t.Context(), sandbox.ReadProgram, append(c.flags(), "--roles", "projector")...))(t)
	args := added.Command().Args
	return projector{added, args[slices.Index(args, "--metrics-listen")+1]}
}

var watermarkMetric = regexp.MustCompile(`wonjang_projection_watermark_timestamp_seconds\{partition="(\d+)"\} (\S+)`)

// partitionsSince returns those to which the projector has applied a watermark later than a time.
func (p projector) partitionsSince(c *assert.CollectT, since time.Time) (partitions []string) {
	for _, found := range watermarkMetric.FindAllStringSubmatch(drive.Metrics(c, p.metrics), -1) {
		if seconds, _ := strconv.ParseFloat(found[2], 64); seconds > float64(since.UnixMilli())/1000 {
			partitions = append(partitions, found[1])
		}
	}
	return partitions
}

// settleOn waits until exactly these share the partitions: each has some, and none has two writers.
func (s *scene) settleOn(members ...projector) {
	s.t.Helper()
	s.payWitnesses() // while the partitions change hands
	s.awaitProjectors(len(members))
	drive.Eventually(s.t, func(c *assert.CollectT) {
		var all []string
		for _, member := range members {
			own := member.partitionsSince(c, time.Now().Add(-bound))
			assert.NotEmpty(c, own, member.Name)
			all = append(all, own...)
		}
		assert.Len(c, all, s.partitions)
	})
	s.awaitProjection()
}

func (g group) projectorsComeAndGo(s *scene) {
	before, first := g.generations(s), g.first
	second, third := g.addProjector(s.t, s.Bank.Bank), g.addProjector(s.t, s.Bank.Bank)
	s.settleOn(first, second, third)

	first.Kill()
	s.settleOn(second, third)

	// One joins while another is silent, and so the rebalance goes on without that one.
	second.Pause()
	s.start(first.Part)
	s.settleOn(first, third)

	// It wakes believing that it still has its partitions, with messages that others have since applied.
	second.Resume()
	s.settleOn(first, second, third)

	third.Stop()
	s.settleOn(first, second)

	// With nobody at work, Redis grows too old to be served.
	first.Pause()
	second.Kill()
	stopped := time.Now()
	s.payWitnesses()
	s.awaitReadsPastTheBound(stopped)
	s.awaitReads(fromLedger)
	first.Resume()
	s.settleOn(first)

	assert.Equal(s.t, before, g.generations(s), "each takes over where the last left off, and none has to start again")
}
