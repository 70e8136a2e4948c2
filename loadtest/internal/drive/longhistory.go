package drive

import (
	"context"
	_ "embed"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
)

//go:embed longhistory.sql
var longHistorySQL string

// GrowHistory writes payments from some accounts in turn to a shop, straight into the ledger, which is far quicker
// than sending them. The shop's entry number n has the memo "주문 n번", and the amount 1 + n mod 1000.
// The books still balance, but the audit records are not signed, so the ledger no longer passes verification.
func GrowHistory(ctx context.Context, ledger *pgx.Conn, shop string, payers []string, payments int) error {
	const atOnce = 50_000
	accounts := make([]id.Account, 1+len(payers))
	for i, text := range append([]string{shop}, payers...) {
		if err := accounts[i].UnmarshalText([]byte(text)); err != nil {
			return err
		}
	}
	var auditTable string // the last release's has the name of today's view
	if err := ledger.QueryRow(ctx, `SELECT coalesce(to_regclass('audit_records')::text, 'audit_events')`).Scan(&auditTable); err != nil {
		return err
	}
	statement := strings.Replace(longHistorySQL, "audit_records", auditTable, 1)
	for ; payments > 0; payments -= atOnce {
		if _, err := ledger.Exec(ctx, statement, accounts[0], accounts[1:], min(payments, atOnce)); err != nil {
			return err
		}
	}
	return nil
}
