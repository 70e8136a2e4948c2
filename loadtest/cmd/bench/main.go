// Command bench measures a bank of its own, on loopback and with everything on,
// and fails if a figure misses its target.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/books"
	"github.com/wonjang/wonjang/shared/service"
)

type bench struct {
	Measure     []string      `default:"storage,transfers,latency,reads,peak,real-peak,saturation,risk,isolation,batches,standing,held,recovery" enum:"storage,transfers,latency,reads,peak,real-peak,saturation,risk,isolation,batches,standing,held,recovery,notifications,seals,verification,past,streams,history,memory,snapshot,growth" help:"What to measure."`
	Customers   int           `default:"10000" help:"Customers, each with their own token."`
	Connections int           `default:"128" help:"Requests in flight, when each waits for the answer to the one before."`
	Rounds      int           `default:"3" help:"Times that each side is measured."`
	Duration    time.Duration `default:"15s" help:"The length of one measurement, 1s to 10m."`
	Soak        time.Duration `default:"10m" help:"How long memory is watched, 5s to 1h."`
	Accounts    int           `default:"1000000" help:"Further accounts, which growth pays."`
	Stored      int           `default:"5000000" help:"Transfers on its large ledger, besides those that measuring adds."`
	Archived    int           `default:"20000000" help:"Further transfers on it, of which only the keys are left."`
	PostgresMB  int           `default:"1024" help:"Megabytes that PostgreSQL and the cache of its files may use while growth measures, 256 or more."`
	Held        int           `default:"100000" help:"Transfers for which a snapshot is held open."`
	Entries     int           `default:"1000000" help:"Entries on the account that history searches, 100,000 or more."`
	Crowd       int           `default:"200000" help:"Further customers, whom batches pay, and who each have a standing order."`
	FirstShare  int           `default:"100" enum:"10,20,30,40,50,60,70,80,90,100" help:"The share of a peak, in percent, that is tried first."`
	Periods     int           `default:"0" help:"Periods of history that have ended before anything is measured, each with a few transfers."`
	LogFiles    int           `default:"256" help:"Files of write-ahead log, of 16 MB each, that PostgreSQL has ready to reuse."`
	Chart       string        `default:".build/bench.svg" type:"path" help:"Where the chart goes."`
	Kafka       string        `default:"kfake" enum:"kfake,apache" env:"KAFKA" help:"The broker."`
	ToolsDir    string        `default:".tools" type:"path" help:"Where missing servers are installed."`
	ScratchDir  string        `default:".build" type:"path" help:"Where the bank's data goes meanwhile. It should be on a real disk."`
}

func main() {
	service.Main("bench", "Measures a bank against pgbench, and against its targets.", &bench{})
}

func (b *bench) Validate() error {
	if b.Crowd < batchLines || b.Crowd > 1_000_000 {
		return errors.New("needs a crowd of 10,000 to 1,000,000")
	}
	if b.Customers < 2 || b.Connections < 1 || b.Connections > maxConnections || b.Rounds < 1 || b.Duration < time.Second || b.Duration > 10*time.Minute {
		return fmt.Errorf("needs 2 or more customers, 1 to %d connections, a round, and a duration from 1s to 10m", maxConnections)
	}
	if b.Soak < 5*time.Second || b.Soak > time.Hour || b.Accounts < 10 || b.Accounts > 50_000_000 || b.Stored < 10 || b.Stored > 100_000_000 {
		return errors.New("needs a soak from 5s to 1h, 10 to 50,000,000 accounts, and 10 to 100,000,000 transfers stored")
	}
	if b.Archived < 0 || b.Archived > 1_000_000_000 || b.PostgresMB < 256 || b.Held < 1 {
		return errors.New("needs 0 to 1,000,000,000 transfers archived, 256 MB or more for PostgreSQL, and a snapshot held for a transfer or more")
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
	memory, err := mem.VirtualMemoryWithContext(ctx)
	if err != nil {
		return err
	}
	megabytes, growing := int(memory.Total>>20), slices.Contains(b.Measure, "growth")
	if growing {
		megabytes = b.PostgresMB
	}
	bank, err := sandbox.Start(ctx, sandbox.Config{
		// As on a server. The sandbox's own settings would write a large ledger's pages to the log over and over.
		PostgresSettings: []string{fmt.Sprintf("shared_buffers=%dMB", megabytes/4), "max_wal_size=16GB", "min_wal_size=16GB"},
		Dir:              dir, ToolsDir: b.ToolsDir, ProgramsDir: filepath.Dir(self), Kafka: b.Kafka, Progress: os.Stdout,
		// A statement that came on the hour would settle the backlog that inquiries are to drain.
		EditNetwork: func(file *sandbox.NetworkFile) { file.Routes["primary"].Statements.UploadOnly = true },
	})
	if err != nil {
		return err
	}
	defer bank.Stop()
	ledger, err := pgx.Connect(ctx, bank.OwnerURL())
	if err != nil {
		return err
	}
	defer ledger.Close(ctx)
	fmt.Printf("%d cores, %d GB, PostgreSQL %s, %s\n", runtime.NumCPU(), memory.Total>>30, ledger.PgConn().ParameterStatus("server_version"), bank.BrokerName())

	r := rig{bench: b, bank: bank, ledger: ledger}
	if _, postmaster := bank.Postgres.Status(); growing {
		if r.cgroup, err = newCgroup(postmaster); err != nil {
			fmt.Println("PostgreSQL's shared buffers are small, but the kernel's cache of its files cannot be limited:", err)
		} else {
			defer r.cgroup.remove() //nolint:errcheck // an empty group does no harm
		}
	}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	flushing, stopFlushing := context.WithCancel(ctx)
	defer stopFlushing()
	go keepFlushing(flushing)
	measures := map[string]func(context.Context) ([]verdict, error){
		"storage": r.storage, "transfers": r.transfers, "latency": r.latency, "reads": r.reads, "peak": r.peak, "real-peak": r.realPeak, "saturation": r.saturation,
		"risk": r.risk, "isolation": r.isolation, "batches": r.batches, "recovery": r.recovery, "seals": r.seals, "past": r.past,
		"standing": r.standing, "held": r.held, "streams": r.streams, "history": r.history, "memory": r.memory, "growth": r.growth,
		"verification": r.verification, "notifications": r.notifications, "snapshot": r.snapshot,
	}
	var verdicts []verdict
	for _, name := range b.Measure {
		found, err := measures[name](ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		verdicts = append(verdicts, found...)
	}
	if err := books.Check(ctx, bank.OwnerURL()); err != nil {
		return err
	}
	err = writeChart(b.Chart, verdicts)
	fmt.Printf("\nThe books balance. The chart is %s\n", b.Chart)
	for _, verdict := range verdicts {
		fmt.Println(verdict)
		if !verdict.met {
			err = errors.Join(err, errors.New("missed: "+verdict.name))
		}
	}
	return err
}

// rig is a bank that is ready to be measured.
type rig struct {
	*bench
	bank   *sandbox.Bank
	ledger *pgx.Conn
	cgroup *cgroup // nil unless growth is measured, and the machine allows it

	baseline  pgbench
	customers []customer
	hot       customer // a merchant or an employer, who is not among the others
}

func (r *rig) prepare(ctx context.Context) error {
	const funds int64 = 1_000_000_000_000
	started := time.Now()
	added, err := r.bank.AddCustomers(ctx, sandboxclient.NewCustomers{
		Balance: funds, DailyLimit: new(funds), Count: new(r.Customers + 1), TokenTTLSeconds: new(24 * 60 * 60),
	})
	if err != nil {
		return err
	}
	r.hot, r.customers = added[0], added[1:]
	fmt.Printf("Signed up %d customers in %s\n", r.Customers, time.Since(started).Round(time.Second))
	if r.baseline, err = newPgbench(ctx, r.bank); err != nil {
		return err
	}
	if err := r.endPeriods(ctx); err != nil {
		return err
	}
	return r.ageTheLog(ctx)
}
