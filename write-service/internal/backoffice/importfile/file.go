// Package importfile reads and checks a CSV file of accounts from another core.
//
// The file is read once, and its rows are kept packed in memory. So what is imported is exactly what was
// checked and hashed, the file may be a pipe, and no copy of it is left on a disk.
package importfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

// Fault is one thing that is wrong. It quotes no name or account number, since it may end up in a log.
type Fault struct {
	Row  int // as a spreadsheet numbers them; zero for the whole file
	Text string
}

func (f Fault) String() string {
	if f.Row == 0 {
		return f.Text
	}
	return fmt.Sprintf("row %d: %s", f.Row, f.Text)
}

// Report is told of each fault.
type Report func(Fault)

// Customer is all the rows that have one external id.
type Customer struct {
	ExternalID, Name string
	Limits           limit.Limits
	RiskProfile      string
	Accounts         []Account // in the order of their rows
}

// Account is one row.
type Account struct {
	Row      int
	Number   string
	Currency money.Currency
	Status   ledger.Status
	Balance  money.Amount
}

// File is the rows of a file that had no fault of their own.
type File struct {
	imports.File
	// TitleRows is how many rows that are not blank stand above the headings.
	TitleRows int
	// NumberLengths counts the account numbers by how many digits they have.
	NumberLengths map[int]int

	rows  packedRows
	order []place // by external id, and then by row. A resumed import depends on this order, so it never changes.
}

// Customers returns those who follow a tally's, until they have some number of accounts or the file ends.
func (f *File) Customers(after imports.Tally, accounts int) (customers []Customer) {
	for next := after.Accounts; next < min(after.Accounts+accounts, len(f.order)); {
		places := f.customerAt(next)
		first := f.rows.get(places[0])
		holder := Customer{ExternalID: first.externalID, Name: first.name, Limits: first.limits, RiskProfile: first.riskProfile}
		for _, at := range places {
			r := f.rows.get(at)
			holder.Accounts = append(holder.Accounts, Account{Row: r.line, Number: r.number, Currency: r.currency, Status: r.status, Balance: r.balance})
		}
		customers, next = append(customers, holder), next+len(places)
	}
	return customers
}

// customerAt returns the rows of the customer who starts at an index of the order.
func (f *File) customerAt(start int) []place {
	end, externalID := start+1, f.rows.externalID(f.order[start])
	for end < len(f.order) && f.rows.externalID(f.order[end]) == externalID {
		end++
	}
	return f.order[start:end]
}

func (f *File) sortBy(key func(place) string) {
	slices.SortFunc(f.order, func(a, b place) int { return cmp.Or(strings.Compare(key(a), key(b)), cmp.Compare(a, b)) })
}

// compareRows finds the faults that lie between rows, and puts the rows in order.
func (f *File) compareRows(report Report) {
	f.sortBy(f.rows.number)
	for first, i := 0, 1; i < len(f.order); i++ {
		if f.rows.number(f.order[i]) != f.rows.number(f.order[first]) {
			first = i
			continue
		}
		report(Fault{f.rows.get(f.order[i]).line, fmt.Sprintf("the account number is also in row %d", f.rows.get(f.order[first]).line)})
	}

	f.sortBy(f.rows.externalID)
	for next := 0; next < len(f.order); f.Total.Customers++ {
		places := f.customerAt(next)
		next += len(places)
		first := f.rows.get(places[0])
		for i, at := range places[1:] {
			switch r := f.rows.get(at); {
			case r.name != first.name:
				report(Fault{r.line, fmt.Sprintf("row %d has the same external id, and another name", first.line)})
			case r.limits != first.limits || r.riskProfile != first.riskProfile:
				report(Fault{r.line, fmt.Sprintf("row %d has the same external id, and another tier or risk profile", first.line)})
			case i+1 == customer.MaxAccounts:
				report(Fault{r.line, fmt.Sprintf("the customer of row %d has %d accounts, and can have at most %d", first.line, len(places), customer.MaxAccounts)})
			}
		}
	}
}
