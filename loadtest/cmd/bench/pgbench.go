package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// pgbench is the baseline: a database of its own on the bank's server.
type pgbench struct{ program, url string }

func newPgbench(ctx context.Context, bank *sandbox.Bank) (pgbench, error) {
	p := pgbench{filepath.Join(bank.Postgres.Programs, "pgbench"), bank.Postgres.URL("owner", "pgbench")}
	if err := bank.Postgres.EnsureDatabase(ctx, "pgbench"); err != nil {
		return p, err
	}
	_, err := p.run(ctx, "--initialize", "--scale=10", "--quiet")
	return p, err
}

var reportedRate = regexp.MustCompile(`tps = ([0-9.]+)`)

// tpcb returns transactions a second.
func (p pgbench) tpcb(ctx context.Context, duration time.Duration) (float64, error) {
	return p.rate(ctx, "tpcb-like", duration)
}

// selects returns one-row SELECTs a second, as pgbench -S does.
func (p pgbench) selects(ctx context.Context, duration time.Duration) (float64, error) {
	return p.rate(ctx, "select-only", duration)
}

func (p pgbench) rate(ctx context.Context, script string, duration time.Duration) (float64, error) {
	report, err := p.run(ctx, "--builtin="+script, "--client=16", "--jobs=2", "--protocol=prepared", fmt.Sprintf("--time=%.0f", duration.Seconds()))
	if err != nil {
		return 0, err
	}
	rate := reportedRate.FindSubmatch(report)
	if rate == nil {
		return 0, fmt.Errorf("pgbench reported no rate:\n%s", report)
	}
	return strconv.ParseFloat(string(rate[1]), 64)
}

func (p pgbench) run(ctx context.Context, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, p.program, append(args, p.url)...)
	// The baseline does not wait for the disk, or a slow one would flatter the bank, whose commits are shared.
	command.Env = append(os.Environ(), "PGOPTIONS=-c synchronous_commit=off")
	output, err := command.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("pgbench: %w\n%s", err, output)
	}
	return output, nil
}
