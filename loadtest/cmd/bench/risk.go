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
func (r rig) risk(ctx context.Context) (verdict, error) {
	noRules := filepath.Join(r.bank.Dir, "no-rules.yaml")
	if err := os.WriteFile(noRules, []byte("profiles: {standard: {rules: []}, trusted: {rules: []}}"), 0o600); err != nil {
		return verdict{}, err
	}
	var loads [2]load
	for i, policy := range []string{r.bank.PolicyPath(), noRules} {
		instance, err := r.bank.AddService(ctx, sandbox.WriteProgram, "--roles=api", "--policy-file", policy)
		if err != nil {
			return verdict{}, err
		}
		defer instance.Stop()
		loads[i] = newLoad(instance.Address, r.load.customers, r.Connections)
		if _, err := loads[i].measure(ctx, r.ledger, r.Duration/3); err != nil { // so that it has seen the tokens
			return verdict{}, err
		}
	}

	var shares []float64
	for turn := range r.Rounds * turnsInARound {
		var cost [2]time.Duration
		for _, i := range []int{turn % 2, 1 - turn%2} {
			cpu := newCPUMeter(r.bank)
			stopMeter := cpu.start()
			result, err := loads[i].measure(ctx, r.ledger, r.Duration/turnsInARound)
			if err != nil {
				return verdict{}, err
			}
			stopMeter(result.posted)
			cost[i] = cpu.ofTheBank()
		}
		shares = append(shares, 1-cost[1].Seconds()/cost[0].Seconds())
	}
	share := median(shares)
	return verdict{
		fmt.Sprintf("Risk check: %.1f%% of a transfer's processor time (target under %.0f%%); half of the turns gave %.1f%% to %.1f%%",
			100*share, 100*mostRiskShare, 100*quartile(shares, 1), 100*quartile(shares, 3)),
		share < mostRiskShare,
	}, nil
}
