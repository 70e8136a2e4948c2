package notification

import (
	"context"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// store is a database of one test's own.
type store struct {
	queue
	t     *testing.T
	pool  *pgxpool.Pool // of one connection, and so with one set of plans
	owner *pgx.Conn
}

func setup(t *testing.T) store {
	t.Helper()
	t.Parallel()
	database := testbed.NewDatabase(t)
	pool, err := postgres.Open(t.Context(), database.WriterURL, "test", 1)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	owner, err := pgx.Connect(t.Context(), database.OwnerURL)
	require.NoError(t, err)
	t.Cleanup(func() { _ = owner.Close(context.Background()) })
	return store{queue{pool}, t, pool, owner}
}

func (s store) exec(sql string, args ...any) {
	s.t.Helper()
	_, err := s.owner.Exec(s.t.Context(), sql, args...)
	require.NoError(s.t, err)
}

// owing adds devices that were enrolled and revoked a minute ago, and returns their notifications, newest first.
func (s store) owing(devices int) []Notification {
	return s.owingAt(devices, time.Now().Add(-time.Minute))
}

func (s store) owingAt(count int, at time.Time) []Notification {
	s.t.Helper()
	customer, devices := id.New[id.Customer](), make([]id.Device, count)
	for i := range devices {
		devices[i] = id.New[id.Device]()
	}
	s.exec(`WITH c AS (
			INSERT INTO customers (id, per_transfer_limit, daily_limit, used_amount, version, created_at, usage_day, name, account_ids)
			VALUES ($1, 1, 1, 0, 1, $3, current_date, 'Kim', '{}')
		), d AS (
			INSERT INTO devices (id, customer_id, version, created_at, revoked, public_key) SELECT unnest($2::uuid[]), $1, 2, $3, true, ''
		)
		INSERT INTO device_details (device_id, customer_id, revoked_at, label) SELECT unnest($2::uuid[]), $1, $3, ''`, customer, devices, at)
	owed, err := owedAbout(s.t.Context(), s.pool, subjects{devices: devices})
	require.NoError(s.t, err)
	slices.SortFunc(owed, func(a, b Notification) int { return newestFirst(a.ID, b.ID) })
	return owed
}

func idsOf(notifications []Notification) (ids []ID) {
	for _, n := range notifications {
		ids = append(ids, n.ID)
	}
	return ids
}

func (s store) bundle(notifications ...Notification) (ids [][16]byte) {
	s.t.Helper()
	bundles := bundlesOf(notifications, Pending)
	require.NoError(s.t, s.add(s.t.Context(), bundles, nil))
	for _, b := range bundles {
		ids = append(ids, b.id)
	}
	return ids
}

// firstTry bundles notifications, and records the gateway's answer to each. A retry is due at once.
func (s store) firstTry(status int, notifications ...Notification) {
	s.t.Helper()
	var failures []result
	for _, n := range notifications {
		body, err := n.body()
		require.NoError(s.t, err)
		if got := (answer{status: status}); !got.accepted() {
			failures = append(failures, result{delivery{id: n.ID, body: body, says: &n}, got, Backoff{0}.after(1, got, 0)})
		}
	}
	require.NoError(s.t, s.finish(s.t.Context(), s.bundle(notifications...), failures))
}

// missing returns the notifications about the same devices that nobody has taken up.
func (s store) missing(notifications ...Notification) []ID {
	s.t.Helper()
	var named subjects
	for _, n := range notifications {
		named.devices = append(named.devices, n.ID.Device())
	}
	owed, err := notTakenUp(s.t.Context(), s.pool, named)
	require.NoError(s.t, err)
	return slices.SortedFunc(slices.Values(idsOf(owed)), newestFirst)
}

func (s store) notifier() Notifier {
	return Notifier{
		Pool: s.pool, Trail: audittrail.New([]byte(key)), Log: slog.New(slog.DiscardHandler),
		Rate: 1000, BulkRate: 1000, Batch: 1, KeepDead: time.Hour, MaxDead: 1000,
	}
}

func (s store) rowsIn(table string) (count int) {
	s.t.Helper()
	require.NoError(s.t, s.owner.QueryRow(s.t.Context(), `SELECT count(*) FROM `+table).Scan(&count))
	return count
}

// end records an answer to a retry, with no try to follow.
func (s store) end(try, status int, ids ...ID) {
	s.t.Helper()
	var results []result
	for _, each := range ids {
		results = append(results, result{delivery: delivery{id: each, try: try}, answer: answer{status: status}})
	}
	require.NoError(s.t, s.recordResults(s.t.Context(), results))
}

// find follows a search through its pages.
func (s store) find(search Search, limit int) (found []ID) {
	s.t.Helper()
	for after := (*ID)(nil); ; {
		page, next, err := search.Find(s.t.Context(), s.pool, after, limit)
		require.NoError(s.t, err)
		for _, r := range page {
			found = append(found, r.ID)
		}
		if after = next; next == nil {
			return found
		}
	}
}
