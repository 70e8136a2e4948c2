// Package history reads an account's entries from the ledger.
package history

import (
	"context"
	_ "embed"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
)

const budget = 3 * time.Second

//go:embed entries.sql
var entriesSQL string

// Entry is one line of a customer's history.
type Entry struct {
	SequenceNo   int64        `json:"sequence_no"`
	TransferID   id.Transfer  `json:"transfer_id"`
	Kind         string       `json:"kind"`
	Direction    string       `json:"direction"`
	Amount       money.Amount `json:"amount"`
	BalanceAfter money.Amount `json:"balance_after"`
	Counterparty Counterparty `json:"counterparty"`
	Memo         string       `json:"memo"`
	PostedAt     time.Time    `json:"posted_at"`
}

// Counterparty is the other side of an entry.
type Counterparty struct {
	Name          string `json:"name,omitzero"`
	BankCode      string `json:"bank_code,omitzero"`
	AccountNumber string `json:"account_number,omitzero"`
}

// Query selects entries. Paging goes by sequence number, which later entries cannot shift.
type Query struct {
	Account  id.Account
	From, To *time.Time // From is included, and To is not
	Before   *int64
	Limit    int
}

// Page is some entries, newest first.
type Page struct {
	AsOf    time.Time
	Entries []Entry
	Next    *int64 // the Before of the next page, if there is one
}

// Read returns a page. The caller has checked access.
func Read(ctx context.Context, pool *pgxpool.Pool, q Query) (page Page, err error) {
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	before := int64(money.MaxAmount)
	if q.Before != nil {
		before = *q.Before
	}
	pipeline := &pgx.Batch{}
	pipeline.Queue(`SELECT ledger_as_of()`).QueryRow(func(row pgx.Row) error { return row.Scan(&page.AsOf) })
	pipeline.Queue(entriesSQL, q.Account, before, roundUp(q.From), roundUp(q.To), q.Limit+1).Query(func(rows pgx.Rows) error {
		page.Entries, err = pgx.CollectRows(rows, scanEntry)
		return err
	})
	if err := pool.SendBatch(ctx, pipeline).Close(); err != nil {
		return Page{}, postgres.Explain(err)
	}
	if err := clock.CheckPast(page.AsOf); err != nil {
		return Page{}, err
	}
	if len(page.Entries) > q.Limit {
		page.Entries = page.Entries[:q.Limit]
		page.Next = &page.Entries[q.Limit-1].SequenceNo
	}
	page.AsOf = page.AsOf.UTC()
	return page, nil
}

// roundUp keeps a bound's meaning in PostgreSQL, which would drop its nanoseconds.
func roundUp(at *time.Time) *time.Time {
	if at == nil {
		return nil
	}
	return new(at.Add(time.Microsecond - 1).Truncate(time.Microsecond))
}

func scanEntry(row pgx.CollectableRow) (e Entry, err error) {
	var rail string
	var sentByViewer bool
	other := &e.Counterparty
	err = row.Scan(&e.SequenceNo, &e.TransferID, &e.Kind, &e.Direction, &e.Amount, &e.BalanceAfter, &e.Memo, &e.PostedAt,
		&rail, &sentByViewer, &other.BankCode, &other.AccountNumber, &other.Name)
	e.PostedAt, other.AccountNumber = e.PostedAt.UTC(), mask.AccountNumber(other.AccountNumber)
	switch {
	case rail == "adjustment" || rail == "collection" || rail == "placement": // the other side is the bank itself
		if *other = (Counterparty{}); e.Kind == "adjustment" {
			e.Kind = rail
		}
	case sentByViewer:
		other.Name = mask.Name(other.Name) // or sending one won would buy anyone's name
	}
	return e, err
}
