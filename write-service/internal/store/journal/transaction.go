// Package journal reads ledger transactions with their entries: those of a period, in order of time, or
// all of them as a feed, in order of commit. Either is read a page at a time, and holds nothing in between.
package journal

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Transaction is a ledger transaction of any kind. Only one that a back end posted has words.
type Transaction struct {
	ledger.Transaction
	Description string
	Metadata    map[string]string
	Legs        []Leg // as its back end listed them, or else with the debits first

	commit uint64
}

// Leg is one entry of a transaction.
type Leg struct {
	Account      id.Account
	Code         string // of one of the bank's own accounts
	Direction    ledger.Direction
	Amount       money.Amount
	Sequence     int64
	BalanceAfter money.Amount
	Description  string // if it has one of its own

	position int
}

// header is a transaction's own row.
type header = queries.ListTransactionsInFeedRow

func transactionOf(h header) Transaction {
	return Transaction{commit: h.WrittenBy, Transaction: ledger.Transaction{
		ID: h.ID, Transfer: h.TransferID, Kind: ledger.Kind(h.Kind), Currency: h.Currency, At: h.EffectiveAt, Reverses: h.Reverses,
	}}
}

// complete returns transactions with their legs and words. No index leads from a transaction to its
// entries, but its commit wrote them.
func complete(ctx context.Context, db postgres.DB, headers []header) ([]Transaction, error) {
	if len(headers) == 0 {
		return nil, nil
	}
	transactions, byID := make([]Transaction, len(headers)), make(map[id.Transaction]*Transaction, len(headers))
	var ids, worded [][16]byte
	var commits []string
	var lastCommit uint64
	for i, h := range headers {
		transactions[i] = transactionOf(h)
		byID[h.ID], ids, commits = &transactions[i], append(ids, h.ID), append(commits, strconv.FormatUint(h.WrittenBy, 10))
		lastCommit = max(lastCommit, h.WrittenBy)
		if h.TransferID.IsZero() {
			worded = append(worded, h.ID)
		}
	}
	order := func(a, b [16]byte) int { return bytes.Compare(a[:], b[:]) }
	entries, err := queries.On(db).ListEntriesOfCommits(ctx, queries.ListEntriesOfCommitsParams{
		Commits: slices.Compact(commits), FirstID: slices.MinFunc(ids, order), LastID: slices.MaxFunc(ids, order), LastCommit: lastCommit,
	})
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if t := byID[e.TransactionID]; t != nil {
			t.Legs = append(t.Legs, Leg{
				Account: e.AccountID, Code: ledger.CodeOf(e.OwnNumber), Direction: ledger.Direction(e.Direction),
				Amount: e.Amount, Sequence: e.SequenceNo, BalanceAfter: e.BalanceAfter,
			})
		}
	}
	if len(worded) == 0 {
		return transactions, nil
	}
	return transactions, addWords(ctx, db, worded, byID)
}

// addWords gives transactions what their back ends said of them.
func addWords(ctx context.Context, db postgres.DB, ids [][16]byte, byID map[id.Transaction]*Transaction) error {
	vouchers, err := queries.On(db).ListWordsOfTransactions(ctx, ids)
	if err != nil {
		return err
	}
	legs, err := queries.On(db).ListWordsOfLegs(ctx, ids)
	if err != nil {
		return err
	}
	type entry struct {
		account  id.Account
		sequence int64
	}
	ofEntry := make(map[entry]queries.ListWordsOfLegsRow, len(legs))
	for _, leg := range legs {
		ofEntry[entry{leg.AccountID, leg.SequenceNo}] = leg
	}
	for _, v := range vouchers {
		t := byID[v.ID]
		t.Description = v.Description
		if err := json.Unmarshal(v.Metadata, &t.Metadata); err != nil {
			return err
		}
		for i, leg := range t.Legs {
			said := ofEntry[entry{leg.Account, leg.Sequence}]
			t.Legs[i].Description, t.Legs[i].position = said.Description, said.Position
		}
		slices.SortFunc(t.Legs, func(a, b Leg) int { return cmp.Compare(a.position, b.position) })
	}
	return nil
}
