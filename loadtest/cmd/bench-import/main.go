// Command bench-import imports a large file into a bank of its own, and fails if
// that is not ten times as fast as the API's calls, or takes too much memory.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/memory"
	"github.com/wonjang/wonjang/shared/service"
	"github.com/wonjang/wonjang/shared/wait"
)

// The targets.
const (
	leastRatio = 10
	mostMemory = 256_000_000
)

type bench struct {
	Accounts    int           `default:"1000000" help:"Accounts in the file. Each has a customer of its own, and a balance."`
	APIDuration time.Duration `default:"20s" help:"How long the API's calls are measured for."`
	Connections int           `default:"64" help:"How many of those calls are made at once."`
	ToolsDir    string        `default:".tools" type:"path" help:"Where missing servers are installed."`
	ScratchDir  string        `default:".build" type:"path" help:"Where the bank's data goes meanwhile. It should be on a real disk."`
}

func main() {
	service.Main("bench-import", "Measures the time and memory that an import takes, against the API's calls.", &bench{})
}

func (b *bench) Validate() error {
	if b.Accounts < 1 || b.Connections < 1 || b.APIDuration < time.Second {
		return errors.New("needs an account, a connection and a second at least")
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
	bank, err := sandbox.Start(ctx, sandbox.Config{Dir: dir, ToolsDir: b.ToolsDir, ProgramsDir: filepath.Dir(self), Progress: os.Stdout})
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
	ops := &opsclient.ClientWithResponses{ClientInterface: &opsclient.Client{
		Server: "http://" + bank.Addresses.Ops, Client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: b.Connections}},
		RequestEditors: []opsclient.RequestEditorFn{client.Bearer(bank.Operators[drive.Maker].Token)},
	}}

	apiRate, err := b.measureAPI(ctx, bank, ops) // first, so that it has the smaller tables
	if err != nil {
		return err
	}
	fmt.Printf("The API: %.0f accounts a second, on %d connections\n", apiRate, b.Connections)
	took, peak, err := b.measureImport(ctx, bank, ops, ledger)
	if err != nil {
		return err
	}
	rate := float64(b.Accounts) / took.Seconds()
	fmt.Printf("The import: %d accounts in %.1f s, %.0f a second, %.1f times the API, in %d MB (targets: %d times, and under %d MB)\n",
		b.Accounts, took.Seconds(), rate, rate/apiRate, peak/1e6, leastRatio, mostMemory/1_000_000)
	if printed, err := bank.Command(ctx, sandbox.WriteProgram, "verify").CombinedOutput(); err != nil {
		return fmt.Errorf("verify: %w: %s", err, printed)
	}
	fmt.Println("The ledger verifies.")
	if rate < leastRatio*apiRate || peak >= mostMemory {
		return errors.New("a target is missed")
	}
	return nil
}

// account returns the nth of a series, whose ids and numbers are in no order, and whose names differ.
func account(series string, n int) drive.OldAccount {
	const surnames, syllables = "김이박최정강조윤장임", "민서지현준우예도하수영은진성재윤"
	last, given, scattered := []rune(surnames), []rune(syllables), int64(n)*7_368_787%10_000_019
	name := string([]rune{last[n%len(last)], given[n/10%len(given)], given[n/160%len(given)]})
	return drive.OldAccount{
		ExternalID: fmt.Sprintf("%s-%010d", series, scattered), Name: name, Number: fmt.Sprintf("3333-%02d-%08d", n%100, scattered), Balance: 1 + scattered,
	}
}

// measureAPI creates customers, opens an account for each, and has two operators fund it.
func (b *bench) measureAPI(ctx context.Context, bank *sandbox.Bank, ops *opsclient.ClientWithResponses) (perSecond float64, err error) {
	var made atomic.Int64
	var callers errgroup.Group
	started := time.Now()
	for range b.Connections {
		callers.Go(func() (err error) {
			for err == nil && time.Since(started) < b.APIDuration {
				err = addByAPI(ctx, bank, ops, account("api", int(made.Add(1))))
			}
			return err
		})
	}
	err = callers.Wait()
	return float64(made.Load()) / time.Since(started).Seconds(), err
}

func addByAPI(ctx context.Context, bank *sandbox.Bank, ops *opsclient.ClientWithResponses, a drive.OldAccount) error {
	created, err := ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: a.Name, ExternalID: a.ExternalID})
	if err != nil || created.JSON201 == nil {
		return fmt.Errorf("create a customer: %s", drive.Result(created, err))
	}
	opened, err := ops.OpenAccountWithResponse(ctx, created.JSON201.CustomerID, opsclient.NewAccount{})
	if err != nil || opened.JSON201 == nil {
		return fmt.Errorf("open an account: %s", drive.Result(opened, err))
	}
	asked, err := ops.RequestAdjustmentWithResponse(ctx, opened.JSON201.AccountID,
		&opsclient.RequestAdjustmentParams{IdempotencyKey: a.ExternalID}, opsclient.Adjustment{Amount: a.Balance, Reason: "Opening balance"})
	if err != nil || asked.JSON202 == nil {
		return fmt.Errorf("request the balance: %s", drive.Result(asked, err))
	}
	if result := drive.Result(ops.ApproveWithResponse(ctx, asked.JSON202.ApprovalID, client.Bearer(bank.Operators[drive.Checker].Token))); result != "200" {
		return fmt.Errorf("approve the balance: %s", result)
	}
	return nil
}

// measureImport times the run that follows the approval, which reads and checks the whole file again, until its last event is published.
func (b *bench) measureImport(ctx context.Context, bank *sandbox.Bank, ops *opsclient.ClientWithResponses, ledger *pgx.Conn) (took time.Duration, peak int, err error) {
	accounts := make([]drive.OldAccount, b.Accounts)
	for n := range accounts {
		accounts[n] = account("old", n)
	}
	file, err := drive.WriteOldCore(filepath.Join(bank.Dir, "accounts.csv"), accounts)
	if err != nil {
		return 0, 0, err
	}
	started := time.Now()
	registered, err := file.Register(ctx, bank)
	if err != nil {
		return 0, 0, err
	}
	fmt.Printf("Checking the file and putting it on record: %.1f s\n", time.Since(started).Seconds())
	if err := drive.AllowImport(ctx, bank, ops, registered, registered); err != nil {
		return 0, 0, err
	}

	run := file.Command(ctx, bank)
	run.Stdout, run.Stderr = os.Stdout, os.Stderr
	started = time.Now()
	if err := run.Start(); err != nil {
		return 0, 0, err
	}
	watched := make(chan int)
	go func() { watched <- watchMemory(ctx, run.Process.Pid) }()
	err = run.Wait()
	if peak = <-watched; err == nil && peak == 0 {
		err = errors.New("the system does not give a process's peak memory")
	}
	for unpublished := true; err == nil && unpublished && wait.For(ctx, 20*time.Millisecond); {
		err = ledger.QueryRow(ctx, `SELECT EXISTS (SELECT FROM outbox_events)`).Scan(&unpublished)
	}
	return time.Since(started), peak, err
}

// watchMemory returns a process's peak once it has ended. The figure that its parent is given would include the parent's own.
func watchMemory(ctx context.Context, pid int) (peak int) {
	for wait.For(ctx, 50*time.Millisecond) {
		sofar, err := memory.Peak(pid)
		if err != nil {
			break
		}
		peak = sofar
	}
	return peak
}
