package main

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

// askAboutThePast asks about the present moment, at which commits are always under way.
func (a *actor) askAboutThePast(ctx context.Context) {
	said := promise.PastBalance{At: time.Now().Truncate(time.Microsecond)}
	if a.dice.IntN(4) == 0 {
		reply, err := a.bank.opsAPI().GetTrialBalanceWithResponse(ctx, client.At(said.At))
		if err != nil || reply.JSON200 == nil {
			return
		}
		said.Balance = customersWon(*reply.JSON200)
	} else {
		said.Account = a.merchant.AccountID
		reply, err := a.readAPI(a.merchant, a.home).GetBalanceWithResponse(ctx, said.Account, &readclient.GetBalanceParams{At: &said.At})
		if err != nil || reply.JSON200 == nil {
			return
		}
		said.Balance = reply.JSON200.LedgerBalance
	}
	a.history.note(func(h *promise.History) { h.PastBalances = append(h.PastBalances, said) })
}

func customersWon(trial opsclient.TrialBalance) int64 {
	for _, line := range trial.Currencies[0].Lines {
		if line.Name == "customers" {
			return line.Credit - line.Debit
		}
	}
	return 0
}

// warehouse follows the feed. Only one client uses it at a time.
type warehouse struct {
	promise.Feed
	cursor *string
}

func (a *actor) followTheFeed(ctx context.Context) {
	if !a.bank.archiving.Load() {
		_ = a.warehouse.catchUp(ctx, a.bank)
	}
}

// catchUp reads pages, which are small enough to end inside a commit, until there are no more.
func (w *warehouse) catchUp(ctx context.Context, bank *stage) error {
	api := ledgerclient.ClientWithResponses{ClientInterface: &ledgerclient.Client{
		Server: "http://" + bank.Addresses.Ops, Client: patient,
		RequestEditors: []ledgerclient.RequestEditorFn{client.Bearer(bank.Operators[drive.Maker].Token)},
	}}
	for {
		call, reply := timed(func() (*ledgerclient.GetFeedReply, error) {
			return api.GetFeedWithResponse(ctx, &ledgerclient.GetFeedParams{Cursor: w.cursor, Limit: new(25)})
		})
		if reply == nil || reply.JSON200 == nil {
			if call.Final() {
				w.Refusal = call.Code
				return nil
			}
			return errNotYet
		}
		for _, t := range reply.JSON200.Items {
			for _, leg := range t.Legs {
				w.Fed = append(w.Fed, promise.DatedEntry{At: t.PostedAt.UTC(), Customers: leg.AccountCode == "", Entry: promise.Entry{
					Place: promise.Place{Account: leg.AccountID, Sequence: leg.SequenceNo}, Transaction: t.TransactionID, Currency: t.Currency,
					Change: drive.Change(leg.Direction, leg.Amount), BalanceAfter: leg.BalanceAfter,
				}})
			}
		}
		if w.cursor = &reply.JSON200.NextCursor; !reply.JSON200.HasMore {
			return nil
		}
	}
}

// finish reads the tables at a moment before and after which the feed has nothing new.
func (w *warehouse) finish(ctx context.Context, bank *stage) (promise.Feed, error) {
	err := eventually(ctx, retryPause, func() (err error) {
		fed := len(w.Fed)
		w.Stored, err = readDatedEntries(ctx, bank.ledger)
		if err = errors.Join(err, w.catchUp(ctx, bank)); err == nil && len(w.Fed) > fed {
			return errNotYet
		}
		return err
	})
	return w.Feed, err
}

func readDatedEntries(ctx context.Context, db postgres.Querier) ([]promise.DatedEntry, error) {
	return postgres.All(ctx, db, func(row pgx.CollectableRow) (e promise.DatedEntry, err error) {
		var account id.Account
		var transaction id.Transaction
		err = row.Scan(&account, &e.Sequence, &transaction, &e.Currency, &e.Change, &e.BalanceAfter, &e.At, &e.Customers)
		e.Account, e.Transaction, e.At = account.String(), transaction.String(), e.At.UTC()
		return e, err
	}, `SELECT account_id, sequence_no, x.id, x.currency, CASE direction WHEN 'credit' THEN amount ELSE -amount END, balance_after, effective_at, owner_id IS NOT NULL
		FROM ledger_entries JOIN accounts a ON a.id = account_id JOIN ledger_transactions x ON x.id = transaction_id`)
}
