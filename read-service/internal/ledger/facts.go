// Package ledger reads PostgreSQL, through a role that can do nothing else. It
// gives the same facts as the write service's events do.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

// Fact is the state of one account, customer or device.
type Fact struct {
	Key     string // the aggregate's id
	Version int64
	AsOf    time.Time   // State holds every change that was committed before this time
	State   []byte      // as in the aggregate's events
	Mark    events.Mark // of the ledger, if the fact has just been read from there
}

// Kind is one of the tables that facts come from.
type Kind struct {
	Name      string
	published string // its published rows, as a FROM clause that ends in a condition
	columns   string
	scan      func(pgx.CollectableRow, *Fact) (key fmt.Stringer, state any, err error)
	parse     func(key string) (uuid.UUID, bool)
	key       func(uuid.UUID) string
}

// Kinds lists them all.
var Kinds = []Kind{
	kindOf[id.Account]("accounts", `accounts WHERE owner_id IS NOT NULL`,
		`owner_id, number, currency, status, ledger_balance, ledger_balance - reserved_amount`, scanAccount),
	kindOf[id.Customer]("customers", `customers WHERE true`, `account_ids, delegated`, scanCustomer),
	kindOf[id.Device]("devices", `devices WHERE true`, `customer_id, revoked, revoked_sessions`, scanDevice),
}

func kindOf[ID id.Any](name, published, columns string, scan func(pgx.CollectableRow, *Fact) (fmt.Stringer, any, error)) Kind {
	return Kind{
		Name: name, published: published, columns: columns, scan: scan,
		key: func(raw uuid.UUID) string { return ID(raw).String() },
		parse: func(key string) (uuid.UUID, bool) {
			parsed, err := id.Parse[ID](key)
			return uuid.UUID(parsed), err == nil
		},
	}
}

func scanAccount(row pgx.CollectableRow, f *Fact) (fmt.Stringer, any, error) {
	var key id.Account
	var owner id.Customer
	var a events.Account
	err := row.Scan(&key, &f.Version, &f.AsOf, &owner, &a.AccountNumber, &a.Currency, &a.Status, &a.LedgerBalance, &a.AvailableBalance)
	a.OwnerID = owner.String()
	return key, a, err
}

func scanCustomer(row pgx.CollectableRow, f *Fact) (fmt.Stringer, any, error) {
	var key id.Customer
	var accounts []id.Account
	var delegated map[string]string
	err := row.Scan(&key, &f.Version, &f.AsOf, &accounts, &delegated)
	return key, events.Customer{AccountIDs: id.Strings(accounts), Delegated: delegated}, err
}

func scanDevice(row pgx.CollectableRow, f *Fact) (fmt.Stringer, any, error) {
	var key id.Device
	var owner id.Customer
	var d events.Device
	err := row.Scan(&key, &f.Version, &f.AsOf, &owner, &d.Revoked, &d.RevokedSessions)
	d.CustomerID = owner.String()
	return key, d, err
}

// RequirePrimary fails unless the database has every commit that Redis may have heard of.
func RequirePrimary(ctx context.Context, pool *pgxpool.Pool) error {
	var onStandby bool
	if err := pool.QueryRow(ctx, `SELECT pg_is_in_recovery()`).Scan(&onStandby); err != nil {
		return fmt.Errorf("reach the ledger: %w", err)
	}
	if onStandby {
		return errors.New("the database is a standby, and Redis may be ahead of it: use the primary")
	}
	return nil
}

// Load returns the facts of those keys that exist, in one round trip, once a
// synchronous standby has them.
func Load(ctx context.Context, pool *pgxpool.Pool, keys []string) (map[string]Fact, error) {
	facts := make(map[string]Fact, len(keys))
	pipeline := &pgx.Batch{}
	for _, kind := range Kinds {
		var ids [][16]byte
		for _, key := range keys {
			if parsed, ok := kind.parse(key); ok {
				ids = append(ids, parsed)
			}
		}
		if len(ids) > 0 {
			pipeline.Queue(`SELECT id, version, ledger_as_of(), `+kind.columns+` FROM `+kind.published+` AND id = ANY($1)`, ids).
				Query(func(rows pgx.Rows) error { return kind.collect(rows, facts) })
		}
	}
	queueMark(pipeline, facts)
	postgres.QueueConfirmation(pipeline)
	if err := pool.SendBatch(ctx, pipeline).Close(); err != nil {
		return nil, fmt.Errorf("read the ledger: %w", err)
	}
	return facts, nil
}

func (k Kind) collect(rows pgx.Rows, into map[string]Fact) error {
	for rows.Next() {
		var fact Fact
		key, state, err := k.scan(rows, &fact)
		if err != nil {
			return err
		}
		if err := clock.CheckPast(fact.AsOf); err != nil {
			return err
		}
		if fact.State, err = json.Marshal(state); err != nil {
			return err
		}
		fact.Key = key.String()
		into[fact.Key] = fact
	}
	return rows.Err()
}

// Count returns how many facts of this kind there are.
func (k Kind) Count(ctx context.Context, pool *pgxpool.Pool) (int64, error) {
	return postgres.One(ctx, pool, "count", pgx.RowTo[int64], `SELECT count(*) FROM `+k.published)
}

// EachPage visits all the keys of this kind, in order, some at a time.
func (k Kind) EachPage(ctx context.Context, pool *pgxpool.Pool, size int, visit func(keys []string) error) error {
	for last := ""; ; {
		keys, err := k.KeysAfter(ctx, pool, last, size)
		if err != nil || len(keys) == 0 {
			return err
		}
		if err := visit(keys); err != nil || len(keys) < size {
			return err
		}
		last = keys[size-1]
	}
}

// KeysAfter returns the next keys of this kind, in order. "" comes before them all.
func (k Kind) KeysAfter(ctx context.Context, pool *pgxpool.Pool, key string, limit int) ([]string, error) {
	after, _ := k.parse(key)
	return postgres.All(ctx, pool, func(row pgx.CollectableRow) (string, error) {
		raw, err := pgx.RowTo[[16]byte](row)
		return k.key(raw), err
	}, `SELECT id FROM `+k.published+` AND id > $1 ORDER BY id LIMIT $2`, [16]byte(after), limit)
}
