// Command bench measures same-bank transfers over HTTP against pgbench's TPC-B,
// turn about, on the same PostgreSQL. It starts a bank of its own on loopback,
// with everything on, and fails if the ratio misses its target.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/books"
	"github.com/wonjang/wonjang/shared/service"
)

// target is the least that transfers a second may be, as a multiple of TPC-B.
const target = 1.5

type bench struct {
	Customers   int           `default:"10000" help:"Customers, each with their own token."`
	Connections int           `default:"256" help:"Requests in flight."`
	Rounds      int           `default:"3" help:"Times that each side is measured."`
	Duration    time.Duration `default:"15s" help:"The length of one measurement, 1s to 10m."`
	Kafka       string        `default:"kfake" enum:"kfake,apache" env:"KAFKA" help:"The broker."`
	ToolsDir    string        `default:".tools" type:"path" help:"Where missing servers are installed."`
	ScratchDir  string        `default:".build" type:"path" help:"Where the bank's data goes meanwhile. It should be on a real disk."`
}

func main() {
	service.Main("bench", "Measures transfers against pgbench.", &bench{})
}

func (b *bench) Validate() error {
	if b.Customers < 2 || b.Connections < 1 || b.Rounds < 1 || b.Duration < time.Second || b.Duration > 10*time.Minute {
		return fmt.Errorf("needs 2 or more customers, a connection, a round, and a duration from 1s to %s", 10*time.Minute)
	}
	return nil
}

func (b *bench) Run(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(b.ScratchDir, "bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	bank, err := sandbox.Start(ctx, sandbox.Config{Dir: dir, ToolsDir: b.ToolsDir, ProgramsDir: filepath.Dir(self), Kafka: b.Kafka, Progress: os.Stdout})
	if err != nil {
		return err
	}
	defer bank.Stop()
	ledger, err := pgx.Connect(ctx, bank.OwnerURL())
	if err != nil {
		return err
	}
	defer ledger.Close(ctx)
	fmt.Printf("%d cores, PostgreSQL %s, %s\n", runtime.NumCPU(), ledger.PgConn().ParameterStatus("server_version"), bank.BrokerName())

	started := time.Now()
	customers, err := bank.AddCustomers(ctx, sandboxclient.NewCustomers{Balance: 100_000_000, Count: &b.Customers, TokenTTLSeconds: new(24 * 60 * 60)})
	if err != nil {
		return err
	}
	fmt.Printf("Signed up %d customers in %s\n", len(customers), time.Since(started).Round(time.Second))

	ratio, err := b.compare(ctx, bank, ledger, customers)
	if err != nil {
		return err
	}
	if err := books.Check(ctx, bank.OwnerURL()); err != nil {
		return err
	}
	fmt.Printf("\nThe books balance. Median: %.2f x TPC-B (target %.1f)\n", ratio, target)
	if ratio < target {
		return fmt.Errorf("missed the target of %.1f x TPC-B", target)
	}
	return nil
}

// compare returns the median of the rounds' ratios.
func (b *bench) compare(ctx context.Context, bank *sandbox.Bank, ledger *pgx.Conn, customers []sandboxclient.Customer) (float64, error) {
	baseline, err := newPgbench(ctx, bank)
	if err != nil {
		return 0, err
	}
	load := newLoad(bank.Addresses.Write, customers, b.Connections)
	fmt.Printf("\n%5s %9s %12s %6s %8s %8s %10s\n", "round", "TPC-B/s", "transfers/s", "ratio", "p50", "p99", "not 201")
	cpu := newCPUMeter(bank)
	ratios := make([]float64, b.Rounds)
	for round := range ratios {
		tpcb, err := baseline.tpcb(ctx, b.Duration)
		if err != nil {
			return 0, err
		}
		stopMeter := cpu.start()
		result, err := load.measure(ctx, ledger, b.Duration)
		if err != nil {
			return 0, err
		}
		stopMeter(result.posted)
		ratios[round] = result.perSecond / tpcb
		fmt.Printf("%5d %9.0f %12.0f %6.2f %8s %8s %10d\n", round+1, tpcb, result.perSecond, ratios[round],
			result.p50.Round(time.Millisecond), result.p99.Round(time.Millisecond), result.refused)
	}
	fmt.Printf("\nCPU for each transfer: %s\n", cpu)
	slices.Sort(ratios)
	return ratios[(len(ratios)-1)/2], nil
}
