package notification

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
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

// queued adds "sent" and "received" for each of a number of new transfers, and returns them newest first.
func (s store) queued(transfers int) []ID {
	s.t.Helper()
	ids, notifications := make([]ID, 2*transfers), []Notification{}
	for i := len(ids) - 2; i >= 0; i -= 2 {
		transfer := id.New[id.Transfer]()
		ids[i], ids[i+1] = ID{transfer, Sent}, ID{transfer, Received}
		notifications = append(notifications, Notification{ID: ids[i]}, Notification{ID: ids[i+1]})
	}
	require.NoError(s.t, s.add(s.t.Context(), notifications))
	return ids
}

// end records an answer to a try, with no try to follow.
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
