// Package importer brings customers, their accounts and their balances over from another core, while the bank serves.
//
// A file that is sound is put on record, two operators approve it, and then it is imported a few hundred
// accounts at a time. Each commit also counts them on the import's row, and that count is all that a later run needs.
package importer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/time/rate"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/importfile"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const (
	// accountsPerCommit keeps a commit well within the time that a rival waits for a lock.
	accountsPerCommit = 5 * (ledger.MaxLegs - 1)
	accountsPerLookup = 5000
	// longestOutage is how long a run waits for a database that does not answer.
	longestOutage = time.Minute
)

// ErrClash means that the bank has taken one of the file's numbers or external ids since they were checked.
var ErrClash = errors.New("the bank now has a number or an external id that is in the file")

var errGoneBack = problem.New(problem.Conflict, "import_gone_back", "The ledger has lost commits that this run made, as it does in a restore.")

// Importer imports files into one bank.
type Importer struct {
	Pool      *pgxpool.Pool
	Committer *groupcommit.Committer
}

// Currencies returns those that the bank keeps.
func (im Importer) Currencies(ctx context.Context) (kept []money.Currency, err error) {
	own, err := queries.On(im.Pool).ListOwnAccounts(ctx)
	for _, account := range own {
		if currency := money.Currency(account.Number[len(account.Number)-3:]); account.Number == ledger.MigrationAccount.Number(currency) {
			kept = append(kept, currency)
		}
	}
	if err == nil && len(kept) == 0 {
		err = errors.New("the schema is older than this program: run `write-service migrate`")
	}
	return slices.Sorted(slices.Values(kept)), err
}

// Find returns a file's import, which is zero if the file is not on record.
func (im Importer) Find(ctx context.Context, file *importfile.File) (imports.Import, error) {
	return tables.ImportOfFile(ctx, im.Pool, file.File)
}

// Register returns a file's import, after putting the file on record if it is new.
func (im Importer) Register(ctx context.Context, file *importfile.File) (imports.Import, error) {
	if known, err := im.Find(ctx, file); err != nil || !known.ID.IsZero() {
		return known, err
	}
	registered, err := groupcommit.Do(ctx, im.Committer, &Register{File: file.File})
	if postgres.Code(err) == postgres.UniqueViolation {
		return im.Find(ctx, file)
	}
	return registered, err
}

// FindClashes reports each row, of those that are not imported yet, whose number or external id the bank has.
// It tells progress how many of the file's accounts it has passed.
func (im Importer) FindClashes(ctx context.Context, file *importfile.File, report importfile.Report, progress func(accounts int)) error {
	current, err := im.Find(ctx, file)
	for at := current.Imported; err == nil && at.Customers < file.Total.Customers; {
		some := file.Customers(at, accountsPerLookup)
		var clashes [][]importfile.Fault
		if clashes, err = im.clashesOf(ctx, some); err != nil {
			return err
		}
		// Another run may have imported these very rows meanwhile.
		if current, err = im.Find(ctx, file); err != nil {
			return err
		}
		for i, holder := range some {
			if at.Customers >= current.Imported.Customers {
				for _, clash := range clashes[i] {
					report(clash)
				}
			}
			at.Customers, at.Accounts = at.Customers+1, at.Accounts+len(holder.Accounts)
		}
		progress(at.Accounts)
	}
	return err
}

// clashesOf returns the clashes of each customer.
func (im Importer) clashesOf(ctx context.Context, some []importfile.Customer) ([][]importfile.Fault, error) {
	type place struct{ customer, row int }
	var externalIDs, numbers []string
	byExternalID, byNumber := make(map[string]int, len(some)), make(map[string]place, len(some))
	for i, holder := range some {
		externalIDs, byExternalID[holder.ExternalID] = append(externalIDs, holder.ExternalID), i
		for _, account := range holder.Accounts {
			numbers, byNumber[account.Number] = append(numbers, account.Number), place{i, account.Row}
		}
	}
	holders, err := queries.On(im.Pool).ListTakenExternalIDs(ctx, externalIDs)
	if err != nil {
		return nil, err
	}
	clashes := make([][]importfile.Fault, len(some))
	for _, holder := range holders {
		i := byExternalID[holder.ExternalID]
		for _, account := range some[i].Accounts {
			clashes[i] = append(clashes[i], importfile.Fault{Row: account.Row, Text: "the bank has a customer with this external id already, " + holder.ID.String()})
		}
	}
	taken, err := queries.On(im.Pool).ListTakenNumbers(ctx, numbers)
	for _, number := range taken {
		at := byNumber[number]
		clashes[at.customer] = append(clashes[at.customer], importfile.Fault{Row: at.row, Text: "the bank has an account with this number already"})
	}
	return clashes, err
}

// Run imports what is left of a file, at no more than a rate of accounts a second unless that is zero.
// It tells progress how many are in the ledger, and returns the import as it was last seen, even with an error.
func (im Importer) Run(ctx context.Context, current imports.Import, file *importfile.File, perSecond int, progress func(accounts int)) (imports.Import, error) {
	size, pace := accountsPerCommit, rate.NewLimiter(rate.Inf, 0)
	if perSecond > 0 {
		size = min(size, perSecond)
		pace = rate.NewLimiter(rate.Limit(perSecond), size)
	}
	for current.Imported.Customers < file.Total.Customers {
		add := &AddCustomers{Import: current.ID, From: current.Imported.Customers, Customers: file.Customers(current.Imported, size)}
		if err := pace.WaitN(ctx, size); err != nil {
			return current, err
		}
		next, err := im.commit(ctx, add)
		if postgres.Code(err) == postgres.UniqueViolation {
			return current, ErrClash
		} else if err != nil {
			return current, err
		}
		current = next
		progress(current.Imported.Accounts)
	}
	return current, nil
}

// commit outlasts a short outage. It does not matter whether a try with no answer was committed.
func (im Importer) commit(ctx context.Context, add *AddCustomers) (imports.Import, error) {
	return backoff.Retry(ctx, func() (imports.Import, error) {
		after, err := groupcommit.Do(ctx, im.Committer, add)
		if refusal, ok := errors.AsType[*problem.Error](err); ok && refusal.Kind == problem.Unavailable {
			return after, err
		}
		return after, backoff.Permanent(err)
	}, backoff.WithMaxElapsedTime(longestOutage))
}
