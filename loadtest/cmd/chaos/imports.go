package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/postgres"
)

// importedPrefix starts the external id of each customer who is imported.
const importedPrefix = "imported-"

// importAndKill has a small file approved, kills a run of it, and then runs it until it is done.
func (a *actor) importAndKill(ctx context.Context) {
	told, name := promise.Import{Balances: map[string]int64{}}, fmt.Sprint(a.dice.Uint64())
	accounts := make([]drive.OldAccount, 3)
	for n := range accounts {
		accounts[n] = drive.OldAccount{ExternalID: fmt.Sprint(importedPrefix, name, "-", n), Name: "Imported", Number: fmt.Sprint(name, "-", n), Balance: a.amount(9000)}
		told.Balances[accounts[n].ExternalID] = accounts[n].Balance
	}
	file, err := drive.WriteOldCore(filepath.Join(a.bank.Dir, name+".csv"), accounts)
	soon := between(a.dice, 20*time.Millisecond, 200*time.Millisecond)

	var which string
	for _, step := range []func() error{
		func() (err error) {
			which, err = file.Register(ctx, a.bank.Bank)
			return err
		},
		func() error { return drive.AllowImport(ctx, a.bank.Bank, a.bank.opsAPI(), which, name) },
		func() error {
			doomed, kill := context.WithTimeout(ctx, soon)
			defer kill()
			_ = file.Command(doomed, a.bank.Bank, "--rate=1").Run() // which commits each customer alone
			if printed, err := file.Command(ctx, a.bank.Bank).CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %s", err, printed)
			}
			return nil
		},
	} {
		if err == nil {
			err = eventually(ctx, 500*time.Millisecond, step)
		}
	}
	if err != nil {
		told.Failure = err.Error()
	}
	a.history.note(func(h *promise.History) { h.Imports = append(h.Imports, told) })
}

func readImported(ctx context.Context, db postgres.Querier) (map[string]int64, error) {
	var externalID string
	var balance int64
	imported := map[string]int64{}
	rows, _ := db.Query(ctx, `SELECT external_id, coalesce(sum(ledger_balance), 0) FROM customers c LEFT JOIN accounts ON owner_id = c.id
		WHERE starts_with(external_id, $1) GROUP BY 1`, importedPrefix) // rows reports the error
	_, err := pgx.ForEachRow(rows, []any{&externalID, &balance}, func() error {
		imported[externalID] = balance
		return nil
	})
	return imported, err
}
