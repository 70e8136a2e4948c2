package main

import (
	"context"
	_ "embed"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

//go:embed witness.sql
var witnessSQL string

// readLedger reads one snapshot.
func readLedger(ctx context.Context, pool *pgxpool.Pool) (l promise.Ledger, err error) {
	err = pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead}, func(tx pgx.Tx) error {
		var batchesErr, ordersErr, holdsErr, transfersErr, entriesErr, statesErr, accessErr, signUpsErr, splitsErr, importedErr error
		l.Transfers, transfersErr = readTransfers(ctx, tx)
		l.Batches, batchesErr = readBatches(ctx, tx)
		l.Orders, ordersErr = readOrders(ctx, tx)
		feesErr := tx.QueryRow(ctx, `SELECT sum(ledger_balance)::bigint FROM accounts WHERE number LIKE 'fee\_income\_%'`).Scan(&l.FeeIncome)
		l.Entries, entriesErr = readEntries(ctx, tx)
		l.States, statesErr = readStates(ctx, tx)
		l.Access, accessErr = readAccess(ctx, tx)
		l.SignUps, signUpsErr = readSignUps(ctx, tx)
		l.Imported, importedErr = readImported(ctx, tx)
		l.Splits, splitsErr = readSplits(ctx, tx)
		l.Holds, holdsErr = readHolds(ctx, tx)
		return errors.Join(batchesErr, ordersErr, feesErr, holdsErr, splitsErr, transfersErr, entriesErr, statesErr, accessErr, signUpsErr, importedErr)
	})
	return l, err
}

func readTransfers(ctx context.Context, db postgres.Querier) ([]promise.Transfer, error) {
	return postgres.All(ctx, db, func(row pgx.CollectableRow) (t promise.Transfer, err error) {
		var transfer id.Transfer
		var source id.Account
		err = row.Scan(&transfer, &source, &t.Text, &t.Rail, &t.Status, &t.Reason, &t.Amount, &t.CreatedAt, &t.ChangedAt, &t.UsageDay, &t.Attention, &t.SendsBack, &t.Fee, &t.Free)
		t.ID, t.From = transfer.String(), source.String()
		return t, err
	}, `SELECT id, source_account_id, idempotency_key || coalesce(' on ' || (sender ->> 'settlement_date'), CASE rail WHEN 'send_back' THEN ' ' || caller_id END, ''),
			rail, status, CASE status WHEN 'FAILED' THEN steps -> -1 ->> 'reason' ELSE '' END, amount,
			created_at, coalesce((steps -> -1 ->> 'at')::timestamptz, created_at), coalesce(usage_day::text, ''), coalesce(attention, ''),
			CASE rail WHEN 'send_back' THEN idempotency_key ELSE '' END, coalesce(fee, 0), free_month IS NOT NULL
		FROM transfers WHERE rail IN ('internal', 'interbank', 'incoming', 'send_back') ORDER BY id`)
}

func readUploads(ctx context.Context, db postgres.Querier) (u promise.Uploads, err error) {
	if u.AfterUploads, err = readTransfers(ctx, db); err != nil {
		return u, err
	}
	requested, err := postgres.All(ctx, db, pgx.RowTo[id.Transfer], `SELECT transfer_id FROM approvals WHERE kind = 'resolution' AND status = 'pending'`)
	u.Requested = id.Strings(requested)
	return u, err
}

func readEntries(ctx context.Context, db postgres.Querier) ([]promise.Entry, error) {
	return postgres.All(ctx, db, func(row pgx.CollectableRow) (e promise.Entry, err error) {
		var account id.Account
		var transaction id.Transaction
		err = row.Scan(&account, &e.Sequence, &transaction, &e.Currency, &e.Change, &e.BalanceAfter)
		e.Account, e.Transaction = account.String(), transaction.String()
		return e, err
	}, `SELECT account_id, sequence_no, transaction_id, a.currency, CASE direction WHEN 'credit' THEN amount ELSE -amount END, balance_after
		FROM ledger_entries JOIN accounts a ON a.id = account_id`)
}

func readStates(ctx context.Context, db postgres.Querier) ([]promise.State, error) {
	return postgres.All(ctx, db, func(row pgx.CollectableRow) (s promise.State, err error) {
		var account id.Account
		err = row.Scan(&account, &s.Version, &s.Balance, &s.Available)
		s.Account = account.String()
		return s, err
	}, `SELECT account_id, version, balance, available FROM witness.states ORDER BY version`)
}

// readVersions leaves the time of each sighting to the caller.
func readVersions(ctx context.Context, db postgres.Querier) ([]promise.Sighting, error) {
	return postgres.All(ctx, db, func(row pgx.CollectableRow) (s promise.Sighting, err error) {
		var account id.Account
		err = row.Scan(&account, &s.Version)
		s.Account = account.String()
		return s, err
	}, `SELECT id, version FROM accounts WHERE owner_id IS NOT NULL`)
}
