// Package testrig gives the read service's tests a ledger and a projection of their
// own, on real servers, with no write service.
package testrig

import (
	"crypto/rand"
	"log/slog"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/testbed" //nolint:depguard // only tests import this package
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/redisconn"
	"github.com/wonjang/wonjang/shared/token"
)

// Rig is an empty ledger, and a projection that has no generation yet.
type Rig struct {
	Owner, Reader *pgxpool.Pool
	Clock         *ledger.Clock
	Store         *projection.Store
	Redis         *redis.Client
	Log           *slog.Logger

	t *testing.T
}

// New returns a rig that lasts as long as the test.
func New(t *testing.T) *Rig {
	t.Helper()
	database, address := testbed.NewDatabase(t), testbed.NewRedis(t).Address
	r := &Rig{t: t, Log: slog.New(slog.DiscardHandler), Redis: redis.NewClient(&redis.Options{Addr: address})}
	var pools postgres.Pools
	r.Owner, r.Reader = pools.Open(t.Context(), "owner", database.OwnerURL, "test", 1), pools.Open(t.Context(), "reader", database.ReaderURL, "test", 1)
	require.NoError(t, pools.Err())
	client, err := redisconn.Access{RedisURL: "redis://" + address}.Open(r.Log)
	require.NoError(t, err)
	r.Store = projection.New(client)
	t.Cleanup(func() {
		pools.Close()
		_ = client.Close()
		_ = r.Redis.Close()
	})
	r.Clock = ledger.NewClock(r.Reader)
	return r
}

// Exec runs SQL as the ledger's owner.
func (r *Rig) Exec(sql string, args ...any) {
	r.t.Helper()
	_, err := r.Owner.Exec(r.t.Context(), sql, args...)
	require.NoError(r.t, err)
}

// Now reads the ledger's clock.
func (r *Rig) Now() readmodel.LedgerStatus {
	r.t.Helper()
	now, err := r.Clock.Read(r.t.Context())
	require.NoError(r.t, err)
	return now
}

// StartGenerations empties every partition, as a projector would.
func (r *Rig) StartGenerations() {
	r.t.Helper()
	now := r.Now()
	for partition := range now.Partitions {
		require.NoError(r.t, r.Store.StartGeneration(r.t.Context(), kafka.Delivery{Partition: partition, At: kafka.Position{UUID: "first"}}, now, events.Message{}))
	}
}

// Seen returns what Redis has for keys.
func (r *Rig) Seen(keys ...string) projection.Snapshot {
	r.t.Helper()
	seen, err := r.Store.Read(r.t.Context(), r.Now(), keys)
	require.NoError(r.t, err)
	return seen
}

// Plant puts a record into Redis, in place of any that is there.
func (r *Rig) Plant(record readmodel.Record) {
	r.t.Helper()
	var repairs projection.Repairs
	repairs.Replace(r.Seen(record.Key), record)
	_, err := r.Store.WriteBack(r.t.Context(), repairs)
	require.NoError(r.t, err)
}

// Load returns what the ledger has for a key.
func (r *Rig) Load(key string) readmodel.Record {
	r.t.Helper()
	records, err := ledger.Load(r.t.Context(), r.Reader, []string{key})
	require.NoError(r.t, err)
	require.Contains(r.t, records, key)
	return records[key]
}

// AddCustomer puts a customer, a device and an empty account into the ledger, all at version 1.
func (r *Rig) AddCustomer() (token.Session, id.Account) {
	r.t.Helper()
	caller := token.Session{ID: id.New[id.Session](), Customer: id.New[id.Customer](), Device: id.New[id.Device]()}
	account := id.New[id.Account]()
	r.Exec(`INSERT INTO customers (id, per_transfer_limit, daily_limit, used_amount, version, created_at, usage_day, name, account_ids)
		VALUES ($1, 0, 0, 0, 1, now(), current_date, 'Kim', ARRAY[$2::uuid])`, caller.Customer, account)
	r.Exec(`INSERT INTO devices (id, customer_id, version, created_at, revoked, public_key) VALUES ($1, $2, 1, now(), false, '')`, caller.Device, caller.Customer)
	r.Exec(`INSERT INTO accounts (id, owner_id, number) VALUES ($1, $2, $3)`, account, caller.Customer, rand.Text())
	return caller, account
}
