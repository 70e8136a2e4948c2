// Package ledger reads PostgreSQL, through a role that can only read. The records that it
// returns are the same as those that the write service's events carry.
package ledger

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/read-service/internal/store/queries"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

// Table is one of the tables that records come from.
type Table struct {
	Name      string
	published string // the rows that the write service publishes events of, as a FROM clause that ends in a condition
	columns   string
	scan      func(pgx.CollectableRow, *readmodel.Record) (key fmt.Stringer, state any, err error)
	parse     func(key string) (uuid.UUID, bool)
	key       func(uuid.UUID) string
}

// Tables lists them all.
var Tables = []Table{
	tableOf[id.Account]("accounts", `accounts WHERE owner_id IS NOT NULL`,
		`owner_id, number, currency, status, ledger_balance, ledger_balance - reserved_amount, name, pot`, scanAccount),
	tableOf[id.Customer]("customers", `customers WHERE true`, `account_ids, delegated`, scanCustomer),
	tableOf[id.Device]("devices", `devices WHERE true`, `customer_id, revoked, revoked_sessions`, scanDevice),
}

func tableOf[ID id.Any](name, published, columns string, scan func(pgx.CollectableRow, *readmodel.Record) (fmt.Stringer, any, error)) Table {
	return Table{
		Name: name, published: published, columns: columns, scan: scan,
		key: func(raw uuid.UUID) string { return ID(raw).String() },
		parse: func(key string) (uuid.UUID, bool) {
			parsed, err := id.Parse[ID](key)
			return uuid.UUID(parsed), err == nil
		},
	}
}

func scanAccount(row pgx.CollectableRow, r *readmodel.Record) (fmt.Stringer, any, error) {
	var key id.Account
	var owner id.Customer
	var a events.Account
	err := row.Scan(&key, &r.Version, &r.AsOf, &owner, &a.AccountNumber, &a.Currency, &a.Status, &a.LedgerBalance, &a.AvailableBalance, &a.Name, &a.Pot)
	a.OwnerID = owner.String()
	return key, a, err
}

func scanCustomer(row pgx.CollectableRow, r *readmodel.Record) (fmt.Stringer, any, error) {
	var key id.Customer
	var accounts []id.Account
	var delegated map[string]string
	err := row.Scan(&key, &r.Version, &r.AsOf, &accounts, &delegated)
	return key, events.Customer{AccountIDs: id.Strings(accounts), Delegated: delegated}, err
}

func scanDevice(row pgx.CollectableRow, r *readmodel.Record) (fmt.Stringer, any, error) {
	var key id.Device
	var owner id.Customer
	var d events.Device
	err := row.Scan(&key, &r.Version, &r.AsOf, &owner, &d.Revoked, &d.RevokedSessions)
	d.CustomerID = owner.String()
	return key, d, err
}

// RequirePrimary fails unless the database has every commit that Redis may have heard of.
func RequirePrimary(ctx context.Context, pool *pgxpool.Pool) error {
	onStandby, err := queries.On(pool).IsStandby(ctx)
	if err != nil {
		return fmt.Errorf("reach the ledger: %w", err)
	}
	if onStandby {
		return errors.New("the database is a standby, and Redis may be ahead of it: use the primary")
	}
	return nil
}

// Load returns the records of those keys that exist, in one round trip, once a
// synchronous standby has them.
func Load(ctx context.Context, pool *pgxpool.Pool, keys []string) (map[string]readmodel.Record, error) {
	records := make(map[string]readmodel.Record, len(keys))
	pipeline := &pgx.Batch{}
	for _, table := range Tables {
		var ids [][16]byte
		for _, key := range keys {
			if parsed, ok := table.parse(key); ok {
				ids = append(ids, parsed)
			}
		}
		if len(ids) > 0 {
			pipeline.Queue(`SELECT id, version, ledger_as_of(), `+table.columns+` FROM `+table.published+` AND id = ANY($1)`, ids).
				Query(func(rows pgx.Rows) error { return table.collect(rows, records) })
		}
	}
	queueMark(pipeline, records)
	postgres.QueueConfirmation(pipeline)
	if err := pool.SendBatch(ctx, pipeline).Close(); err != nil {
		return nil, fmt.Errorf("read the ledger: %w", err)
	}
	return records, nil
}

func (t Table) collect(rows pgx.Rows, into map[string]readmodel.Record) error {
	for rows.Next() {
		var record readmodel.Record
		key, state, err := t.scan(rows, &record)
		if err != nil {
			return err
		}
		if err := clock.CheckPast(record.AsOf); err != nil {
			return err
		}
		encoded, err := json.Marshal(state)
		if err != nil {
			return err
		}
		record.Key, record.State = key.String(), string(encoded)
		into[record.Key] = record
	}
	return rows.Err()
}

// Count returns how many records the table has.
func (t Table) Count(ctx context.Context, pool *pgxpool.Pool) (int64, error) {
	return postgres.One(ctx, pool, "count", pgx.RowTo[int64], `SELECT count(*) FROM `+t.published)
}

// EachPage visits all the keys in the table, in order, some at a time.
func (t Table) EachPage(ctx context.Context, pool *pgxpool.Pool, size int, visit func(keys []string) error) error {
	for last := ""; ; {
		keys, err := t.keysAfter(ctx, pool, last, size)
		if err != nil || len(keys) == 0 {
			return err
		}
		if err := visit(keys); err != nil || len(keys) < size {
			return err
		}
		last = keys[size-1]
	}
}

// keysAfter returns the next keys in the table, in order. "" comes before them all.
func (t Table) keysAfter(ctx context.Context, pool *pgxpool.Pool, key string, limit int) ([]string, error) {
	after, _ := t.parse(key)
	return postgres.All(ctx, pool, func(row pgx.CollectableRow) (string, error) {
		raw, err := pgx.RowTo[[16]byte](row)
		return t.key(raw), err
	}, `SELECT id FROM `+t.published+` AND id > $1 ORDER BY id LIMIT $2`, [16]byte(after), limit)
}
