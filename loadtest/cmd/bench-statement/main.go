// Command bench-statement uploads a very large statement, in each format, to a bank
// of its own that has every payment in it, and fails if time or memory misses its target.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/memory"
	"github.com/wonjang/wonjang/shared/service"
)

// The targets.
const (
	longest    = 60 * time.Second
	mostMemory = 300_000_000
)

type bench struct {
	Measure    []string `default:"csv,xlsx,camt,breaks" enum:"csv,xlsx,camt,breaks" help:"The files to upload. In the last, every line is a break."`
	Lines      int      `default:"1000000" help:"Lines in each file, up to 1,000,000."`
	ToolsDir   string   `default:".tools" type:"path" help:"Where missing servers are installed."`
	ScratchDir string   `default:".build" type:"path" help:"Where the bank's data goes meanwhile. It should be on a real disk."`
}

func main() {
	service.Main("bench-statement", "Measures the time and memory that a very large statement takes.", &bench{})
}

func (b *bench) Validate() error {
	if b.Lines < 1 || b.Lines > 1_000_000 {
		return errors.New("needs 1 to 1,000,000 lines")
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
	bank, err := sandbox.Start(ctx, sandbox.Config{
		Dir: dir, ToolsDir: b.ToolsDir, ProgramsDir: filepath.Dir(self), Progress: os.Stdout,
		EditNetwork: func(file *sandbox.NetworkFile) { file.Routes["primary"].Statements.UploadOnly = true }, // the simulator has none of the payments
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
	fmt.Printf("%d cores, PostgreSQL %s\nBooking %d payments\n", runtime.NumCPU(), ledger.PgConn().ParameterStatus("server_version"), b.Lines)

	yesterday := time.Now().In(seoul).AddDate(0, 0, -1)
	payments := day{time.Date(yesterday.Year(), yesterday.Month(), yesterday.Day(), 6, 0, 0, 0, seoul), b.Lines}
	if err := prepare(ctx, bank, ledger, payments); err != nil {
		return err
	}
	var missed error
	for _, name := range b.Measure {
		took, peak, err := measure(ctx, bank, ledger, payments, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Printf("%6.1f s %4d MB (targets: under %s and %d MB)\n", took.Seconds(), peak/1e6, longest, mostMemory/1_000_000)
		if took >= longest || peak >= mostMemory {
			missed = errors.Join(missed, errors.New("missed: "+name))
		}
	}
	return missed
}

func prepare(ctx context.Context, bank *sandbox.Bank, ledger *pgx.Conn, payments day) error {
	payer, err := bank.AddCustomers(ctx, sandboxclient.NewCustomers{Balance: 10_000 * int64(payments.count)})
	if err != nil {
		return err
	}
	// Every other job would find a day's work that nobody has done, and do it during the measurement.
	if _, err := ledger.Exec(ctx, `UPDATE jobs SET enabled = false WHERE name <> 'recheck_breaks'`); err != nil {
		return err
	}
	if err := payments.book(ctx, ledger, payer[0].AccountNumber); err != nil {
		return err
	}
	_, err = ledger.Exec(ctx, `VACUUM ANALYZE transfers, ledger_transactions, ledger_entries`)
	return err
}

// measure uploads one file to a write service that has just started, and has seen no statement.
func measure(ctx context.Context, bank *sandbox.Bank, ledger *pgx.Conn, payments day, name string) (took time.Duration, peak int, err error) {
	file, err := os.Create(filepath.Join(bank.Dir, "statement"))
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	if err := writers[name](file, payments); err != nil {
		return 0, 0, err
	}
	size, _ := file.Seek(0, 1)
	bank.WriteService.Stop()
	_, seekErr := file.Seek(0, 0)
	_, emptyErr := ledger.Exec(ctx, `TRUNCATE statement_routes, statements, statement_lines, uploaded_lines, statement_watches, breaks`)
	_, checkpointErr := ledger.Exec(ctx, `CHECKPOINT`)
	if err := errors.Join(seekErr, emptyErr, checkpointErr, bank.WriteService.Start(ctx)); err != nil {
		return 0, 0, err
	}
	fmt.Printf("%-6s %4d MB file: ", name, size/1e6)

	// The period has the bank look for each of its own payments too.
	params := opsclient.UploadStatementParams{Route: "primary", From: new(payments.start.Add(-time.Hour)), To: new(payments.start.Add(15 * time.Hour))}
	want := opsclient.Statement{Entries: payments.count, Matched: payments.count}
	if name == "breaks" {
		params.To, want.Matched, want.Breaks = new(payments.start.Add(-time.Minute)), 0, payments.count
	}
	ops := opsclient.ClientWithResponses{ClientInterface: &opsclient.Client{Server: "http://" + bank.Addresses.Ops, Client: &http.Client{Transport: &http.Transport{}}}}
	started := time.Now()
	reply, err := ops.UploadStatementWithBodyWithResponse(ctx, &params, "application/octet-stream", file, client.Bearer(bank.Operators[0].Token))
	took = time.Since(started)
	if err != nil {
		return 0, 0, err
	}
	if got := reply.JSON201; got == nil || got.Entries != want.Entries || got.Matched != want.Matched || got.Breaks != want.Breaks {
		return 0, 0, fmt.Errorf("the bank answered %s", reply.Body)
	}
	_, pid := bank.WriteService.Status()
	peak, err = memory.Peak(pid)
	return took, peak, err
}
