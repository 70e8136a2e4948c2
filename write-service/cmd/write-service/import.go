package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/importer"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/importfile"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
	"github.com/wonjang/wonjang/write-service/internal/retail/policyfile"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

type importCommand struct {
	keyFlags
	File string `arg:"" help:"CSV with a row for each account, and the columns external_id, name, account_number and balance. It may also have currency, status, tier and risk_profile."`

	ControlCount int      `required:"" placeholder:"N" help:"How many accounts the other core says that the file has."`
	ControlTotal []string `required:"" sep:"none" placeholder:"KRW=AMOUNT" help:"What it says that the balances come to, as in KRW=1,500,000 or USD=12.50. Give one for each currency."`

	DryRun        bool             `help:"Check the file, and compare it with what the bank has, but change nothing."`
	Encoding      charset.Encoding `default:"utf-8" help:"utf-8 or cp949."`
	NumberLengths []int            `placeholder:"DIGITS" help:"The lengths that the other core's account numbers have, so that one which has lost a leading zero is refused."`
	MaxFaults     int              `default:"100" help:"How many faults to list. 0 lists all."`
	Rate          int              `placeholder:"N" help:"The most accounts to import in a second, to leave room for customers. Without it, there is no limit."`
	PolicyFile    string           `type:"path" placeholder:"FILE" help:"The services' policy, which has the tiers and the risk profiles."`
	DefaultPolicy bool             `help:"Say that the services have no --policy-file."`
}

// awaitsApproval ends the command with a status of its own, so that a script can tell it from a fault.
type awaitsApproval struct{ error }

func (awaitsApproval) ExitCode() int { return 3 }

func (c importCommand) Run(ctx context.Context, log *slog.Logger) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50) // most of the heap is the file, which costs the collector nothing
	}
	pool, keys, err := c.openPool(ctx, "import", groupcommit.Connections)
	if err != nil {
		return err
	}
	defer pool.Close()
	trail := audittrail.Under(keys.Audit)
	// Another bank's keys would fill this one's audit trail with records that look forged.
	if err := pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error { return (&audittrail.KeyCheck{Trail: trail}).Admit(ctx, conn.Conn()) }); err != nil {
		return err
	}
	bank := importer.Importer{Pool: pool, Committer: groupcommit.Start(pool, trail, log)}
	defer bank.Committer.Close()
	if options.Currencies, err = bank.Currencies(ctx); err != nil {
		return err
	}

	file, err := c.read(ctx, options)
	if err != nil {
		return err
	}
	describeFile(file)
	if err := c.compareWithBank(ctx, bank, file); err != nil {
		return err
	}
	if c.DryRun {
		return describeDryRun(ctx, bank, file)
	}
	return c.importFile(ctx, bank, file)
}

func (c importCommand) options() (options importfile.Options, err error) {
	if min(c.ControlCount, c.MaxFaults, c.Rate) < 0 {
		return options, errors.New("--control-count, --max-faults and --rate must not be negative")
	}
	// Each customer is given their tier's limits, so a policy that was forgotten could not be made up for afterwards.
	if (c.PolicyFile == "") != c.DefaultPolicy {
		return options, errors.New("give the services' --policy-file, or else --default-policy if they have none")
	}
	control := importfile.Control{Accounts: c.ControlCount, Balances: map[money.Currency]money.Amount{}}
	for _, given := range c.ControlTotal {
		code, figure, _ := strings.Cut(given, "=")
		currency, err := money.ParseCurrency(code)
		if _, twice := control.Balances[currency]; err != nil || twice {
			return options, fmt.Errorf("--control-total %s must be a currency and an amount, such as KRW=1500000, and be given once for each currency", given)
		}
		if control.Balances[currency], err = importfile.ParseBalance(figure, currency); err != nil {
			return options, fmt.Errorf("--control-total %s: the amount %w", given, err)
		}
	}
	policy, err := policyfile.Load(c.PolicyFile)
	if err != nil {
		return options, fmt.Errorf("--policy-file: %w", err)
	}
	return importfile.Options{Encoding: c.Encoding, Policy: policy, NumberLengths: c.NumberLengths, Control: control}, nil
}

func (c importCommand) read(ctx context.Context, options importfile.Options) (*importfile.File, error) {
	source, err := os.Open(c.File)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	defer context.AfterFunc(ctx, func() { _ = source.Close() })() // so that an interrupt ends the reading
	about, err := source.Stat()
	if err != nil {
		return nil, err
	}
	faults, bar := &faultList{most: c.MaxFaults}, startProgress("Checking the file", "bytes", 0, int(about.Size()))
	file, err := importfile.Read(bar.following(source), options, faults.add)
	bar.end()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return file, faults.print("the file is refused, and nothing has been changed")
}

func (c importCommand) compareWithBank(ctx context.Context, bank importer.Importer, file *importfile.File) error {
	faults, bar := &faultList{most: c.MaxFaults}, startProgress("Comparing with the bank", "accounts", 0, file.Total.Accounts)
	err := bank.FindClashes(ctx, file, faults.add, bar.set)
	bar.end()
	if err != nil {
		return fmt.Errorf("compare the file with the bank: %w", err)
	}
	return faults.print("the file clashes with what the bank has")
}

func (c importCommand) importFile(ctx context.Context, bank importer.Importer, file *importfile.File) error {
	current, err := bank.Register(ctx, file)
	switch {
	case err != nil:
		return fmt.Errorf("put the file on record: %w", err)
	case current.Status() == imports.Finished:
		fmt.Printf("Nothing to do: %s has imported this file already.\n", current.ID)
		return nil
	case !current.MayRun():
		fmt.Printf("The file is on record as %s, with %s. One operator has to request it, in the console or with\n"+
			"POST /ops/v1/imports/%[1]s/requests, and another to approve. Then run this command again.\n", current.ID, howFar(current))
		return awaitsApproval{errors.New("the import waits for two operators")}
	case current.Status() == imports.Partial:
		fmt.Printf("Going on with %s, which has %s.\n", current.ID, howFar(current))
	}
	bar := startProgress("Importing", "accounts", current.Imported.Accounts, current.Total.Accounts)
	current, err = bank.Run(ctx, current, file, c.Rate, bar.set)
	bar.end()
	if err == nil {
		fmt.Printf("OK: %s has imported %s.\n", current.ID, describeTally(current.Imported))
		return nil
	}
	fmt.Printf("%s has stopped, last seen with %s. The same command goes on from there.\n", current.ID, howFar(current))
	switch {
	case errors.Is(err, importer.ErrClash):
		return cmp.Or(c.compareWithBank(ctx, bank, file), err)
	case errors.Is(err, imports.ErrNotApproved):
		return awaitsApproval{errors.New("an operator has stopped the import, and it waits for two to approve it again")}
	case ctx.Err() != nil:
		return errors.New("interrupted")
	}
	return err
}

func describeDryRun(ctx context.Context, bank importer.Importer, file *importfile.File) error {
	current, err := bank.Find(ctx, file)
	if err != nil {
		return err
	}
	if !current.ID.IsZero() {
		fmt.Printf("The file is on record as %s, which is %s, with %s.\n", current.ID, current.Status(), howFar(current))
	}
	fmt.Println("OK: no faults and no clashes. This was a dry run, so nothing has been changed.")
	return nil
}

func describeFile(file *importfile.File) {
	var lengths []string
	for _, length := range slices.Sorted(maps.Keys(file.NumberLengths)) {
		lengths = append(lengths, fmt.Sprintf("%d of %d digits", file.NumberLengths[length], length))
	}
	if file.TitleRows > 0 {
		fmt.Printf("Note: rows above the headings are taken for a title: %d.\n", file.TitleRows)
	}
	fmt.Printf("The file agrees with the control total: %s.\nAccount numbers: %s.\nSHA-256: %s\n", describeTally(file.Total), strings.Join(lengths, ", "), file.SHA256)
}

func describeTally(t imports.Tally) string {
	parts := []string{fmt.Sprintf("%d customers, %d accounts", t.Customers, t.Accounts)}
	for _, currency := range slices.Sorted(maps.Keys(t.Balances)) {
		parts = append(parts, importfile.Figure(t.Balances[currency], currency))
	}
	return strings.Join(parts, ", ")
}

func howFar(i imports.Import) string {
	return fmt.Sprintf("%d of %d accounts imported", i.Imported.Accounts, i.Total.Accounts)
}

// faultList keeps the first faults that are found, and counts all.
type faultList struct {
	most, count int
	kept        []importfile.Fault
}

func (l *faultList) add(fault importfile.Fault) {
	if l.count++; l.most == 0 || l.count <= l.most {
		l.kept = append(l.kept, fault)
	}
}

// print lists the faults by row, and returns the verdict as an error if there are any.
func (l *faultList) print(verdict string) error {
	slices.SortStableFunc(l.kept, func(a, b importfile.Fault) int { return a.Row - b.Row })
	for _, fault := range l.kept {
		fmt.Println(fault)
	}
	switch {
	case l.count > len(l.kept):
		return fmt.Errorf("%s: faults: %d, shown: %d; --max-faults 0 lists all", verdict, l.count, len(l.kept))
	case l.count > 0:
		return fmt.Errorf("%s: faults: %d", verdict, l.count)
	}
	return nil
}
