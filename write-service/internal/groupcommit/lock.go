package groupcommit

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/mode"
	"github.com/wonjang/wonjang/write-service/internal/openitem"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Every batch, on every instance, locks table by table in the order of
// queueLocks, and row by row in this one. So no two can deadlock.
const (
	waitForLocks = ` ORDER BY id FOR NO KEY UPDATE`
	skipLocked   = waitForLocks + ` SKIP LOCKED`
)

// lock begins a transaction, and returns a book of the rows that a batch needs.
// It is one round trip.
func lock(ctx context.Context, conn *pgxpool.Conn, needs book.Needs) (*book.Book, error) {
	b, asked := book.New(), clock.Ask()
	var began time.Time
	pipeline := &pgx.Batch{}
	pipeline.Queue("BEGIN")
	queueLocks(pipeline, b, needs, waitForLocks)
	queueReads(pipeline, b, needs)
	pipeline.Queue(`SELECT` + mode.Columns + `, now(), clock_timestamp() FROM mode_in_force`).
		QueryRow(func(row pgx.Row) error { return row.Scan(append(b.Terms.Fields(), &began, &b.Now)...) })

	if err := conn.SendBatch(ctx, pipeline).Close(); err != nil {
		return nil, fmt.Errorf("lock and read: %w", err)
	}
	if err := asked.Check(began, b.Now); err != nil {
		return nil, err
	}
	return b, keepInOrder(ctx, conn, b)
}

func queueLocks(pipeline *pgx.Batch, b *book.Book, needs book.Needs, locking string) {
	if len(needs.Customers) > 0 {
		load(pipeline, &b.Customers, customer.Scan, customer.Select+`WHERE id = ANY($1)`+locking, needs.Customers)
	}
	if len(needs.Accounts)+len(needs.AccountNumbers) > 0 {
		load(pipeline, &b.Accounts, ledger.ScanAccount,
			ledger.SelectAccounts+`WHERE id = ANY($1) OR number = ANY($2)`+locking, needs.Accounts, needs.AccountNumbers)
	}
	if len(needs.Transfers) > 0 {
		load(pipeline, &b.Transfers, transfer.Scan, transfer.Select+`WHERE id = ANY($1)`+locking, needs.Transfers)
	}
	if len(needs.Approvals) > 0 {
		load(pipeline, &b.Approvals, approval.Scan, approval.Select+`WHERE id = ANY($1)`+locking, needs.Approvals)
	}
}

// queueReads comes after the locks. A statement sees only what was committed when
// it started, so these see what a rival committed while this batch waited.
func queueReads(pipeline *pgx.Batch, b *book.Book, needs book.Needs) {
	if len(needs.Devices) > 0 {
		load(pipeline, &b.Devices, customer.ScanDevice, customer.SelectDevices+`WHERE id = ANY($1)`, needs.Devices)
	}
	if len(needs.DevicesOf) > 0 { // after Devices, whose rows lack their keys
		load(pipeline, &b.Devices, customer.ScanDeviceWithKey, customer.SelectDevicesWithKeys+`WHERE customer_id = ANY($1)`, needs.DevicesOf)
	}
	if len(needs.EscrowsTo) > 0 { // CASE keeps the planner on the recipient's index
		load(pipeline, &b.Transfers, transfer.Scan, transfer.Select+`
			WHERE recipient_id = ANY (ARRAY(SELECT owner_id FROM accounts WHERE id = ANY($1))) AND CASE WHEN status = 'RESERVED' THEN true END`, needs.EscrowsTo)
	}
	if len(needs.Keys) > 0 {
		keys := postgres.Columns(needs.Keys, func(k transfer.Key) []any { return []any{k.Text, [16]byte(k.Caller)} })
		load(pipeline, &b.Transfers, transfer.Scan,
			transfer.Select+`JOIN unnest($1::text[], $2::uuid[]) AS k (idempotency_key, caller_id) USING (idempotency_key, caller_id)`, keys...)
	}
	if len(needs.UETRs) > 0 {
		load(pipeline, &b.Transfers, transfer.Scan,
			transfer.Select+`WHERE id = ANY (ARRAY(SELECT transfer_id FROM credit_uetrs WHERE uetr = ANY ($1::text[]::uuid[])))`, needs.UETRs)
	}
	if len(needs.Recipients) > 0 {
		pairs := postgres.Columns(needs.Recipients, func(p limit.Pair) []any { return []any{p.Payer, p.Account} })
		load(pipeline, &b.Recipients, limit.ScanRecipient,
			limit.SelectRecipients+`JOIN unnest($1::uuid[], $2::text[]) AS p (customer_id, account) USING (customer_id, account)`, pairs...)
	}
	if len(needs.Delegations) > 0 {
		load(pipeline, &b.Delegations, customer.ScanDelegation, customer.SelectDelegations+`WHERE account_id = ANY($1) AND revoked_at IS NULL`, needs.Delegations)
	}
	if len(needs.Reviews) > 0 {
		load(pipeline, &b.Reviews, risk.ScanReview, risk.SelectReviews+`WHERE id = ANY($1)`, needs.Reviews)
	}
	if len(needs.OpenItems) > 0 {
		load(pipeline, &b.OpenItems, openitem.Scan, openitem.OfOwners, needs.OpenItems)
	}
	if len(needs.Addresses) > 0 {
		load(pipeline, &b.Addresses, risk.ScanAddress, risk.SelectAddresses+`WHERE address = ANY($1)`, needs.Addresses)
	}
}

func load[Key comparable, Row any](pipeline *pgx.Batch, into *book.Table[Key, Row], scan pgx.RowToFunc[Row], query string, args ...any) {
	pipeline.Queue(query, args...).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			row, err := scan(rows)
			if err != nil {
				return err
			}
			into.Load(row)
		}
		return rows.Err()
	})
}

// separate returns the calls whose rows can all be locked now, and the rest.
func (c *Committer) separate(calls []*call) (free, blocked []*call) {
	existing, lockable := book.New(), book.New()
	err := c.inTransaction(func(ctx context.Context, conn *pgxpool.Conn) error {
		needs := needsOf(calls...)
		pipeline := &pgx.Batch{}
		pipeline.Queue("BEGIN")
		queueLocks(pipeline, existing, needs, "")
		queueLocks(pipeline, lockable, needs, skipLocked)
		return conn.SendBatch(ctx, pipeline).Close()
	})
	for _, call := range calls {
		if needs := needsOf(call); err == nil && lockable.CountOf(needs) == existing.CountOf(needs) {
			free = append(free, call)
		} else {
			blocked = append(blocked, call)
		}
	}
	if err == nil && len(blocked) > 0 {
		c.logHottest(existing, blocked)
	}
	return free, blocked
}
