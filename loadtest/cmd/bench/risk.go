package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// mostRiskShare is the target of the risk check's part in a transfer's cost.
const mostRiskShare = 0.05

// The difference is smaller than the machine's drift, so it takes many short turns to show.
const turnsInARound = 8

// risk measures processor time for each transfer at two instances of the write
// service, turn about: one with the sandbox's rules, and one with none.
func (r rig) risk(ctx context.Context) ([]verdict, error) {
	noRules := filepath.Join(r.bank.Dir, "no-rules.yaml")
	if err := os.WriteFile(noRules, []byte("profiles: {standard: {rules: []}, trusted: {rules: []}}"), 0o600); err != nil {
		return nil, err
	}
	var loads [2]load
	for i, policy := range []string{r.bank.PolicyPath(), noRules} {
		instance, err := r.bank.AddService(ctx, sandbox.WriteProgram, "--roles=api", "--policy-file", policy)
		if err != nil {
			return nil, err
		}
		defer instance.Stop()
		loads[i] = r.payments(spread)
		loads[i].address = instance.Address
		if _, err := r.saturate(ctx, loads[i], r.Duration/3); err != nil { // so that it has seen the tokens
			return nil, err
		}
	}

	var shares []float64
	for turn := range r.Rounds * turnsInARound {
		var cost [2]time.Duration
		for _, i := range []int{turn % 2, 1 - turn%2} {
			cpu := newMeter(r.bank)
			stopMeter := cpu.start()
			result, err := r.saturate(ctx, loads[i], r.Duration/turnsInARound)
			if err != nil {
				return nil, err
			}
			stopMeter(result.posted)
			cost[i] = cpu.ofTheBank()
		}
		shares = append(shares, 1-cost[1].Seconds()/cost[0].Seconds())
	}
	fmt.Printf("\nIn half of the turns, the risk rules took %.1f%% to %.1f%%\n", 100*quartile(shares, 1), 100*quartile(shares, 3))
	return []verdict{atMost("The risk rules' share of a transfer's processor time", 100*median(shares), 100*mostRiskShare, "%")}, nil
}
