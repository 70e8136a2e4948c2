package outbox

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/postgres"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// addRows adds a row with one event for each number from $1 to $2.
const addRows = `INSERT INTO outbox_events (aggregate_ids, payloads)
	SELECT ARRAY[n::text], ARRAY[format('{"id": "%s"}', n)] FROM generate_series($1::int, $2::int) n`

// recorder is a publisher that keeps what it is given.
type recorder struct {
	message.Publisher
	before     func() error // runs as each Publish starts
	events     []string
	watermarks int
	undated    int // messages that do not say when their round began
}

func (r *recorder) Publish(_ string, messages ...*message.Message) error {
	if err := r.before(); err != nil {
		return err
	}
	for _, msg := range messages {
		var read events.Message
		if err := json.Unmarshal(msg.Payload, &read); err != nil {
			return err
		}
		for _, event := range read.Events {
			r.events = append(r.events, event.ID)
		}
		if !read.Watermark.IsZero() {
			r.watermarks++
		} else if read.Heartbeat.IsZero() {
			r.undated++
		}
	}
	return nil
}

// setup returns a relay whose outbox has rows numbered from 1.
func setup(t *testing.T, rows int) (Relay, *recorder) {
	t.Helper()
	pool, err := postgres.Open(t.Context(), testbed.NewDatabase(t).WriterURL, "test", 2)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	_, err = pool.Exec(t.Context(), addRows, 1, rows)
	require.NoError(t, err)
	sent := &recorder{before: func() error { return nil }}
	return Relay{Pool: pool, Publisher: sent, EnsureTopic: func(context.Context, int) error { return nil }}, sent
}

var self = uuid.New()

// runRound returns how many rows are left after one round.
func runRound(t *testing.T, relay Relay) int {
	t.Helper()
	partitions, err := relay.takeTurn(t.Context(), self)
	relayed := partitions > 0
	require.NoError(t, err)
	require.True(t, relayed)
	left, err := postgres.One(t.Context(), relay.Pool, "count", pgx.RowTo[int], `SELECT count(*) FROM outbox_events`)
	require.NoError(t, err)
	return left
}

func TestNoWatermarkPassesABacklog(t *testing.T) {
	t.Parallel()
	const rows = rowsPerRound + rowsPerPage + 1
	relay, sent := setup(t, rows)

	assert.Equal(t, rowsPerPage+1, runRound(t, relay))
	assert.Zero(t, sent.watermarks)

	sent.before = func() error { assert.Zero(t, sent.watermarks, "a watermark went before the last page"); return nil }
	assert.Zero(t, runRound(t, relay))
	assert.Equal(t, partitions, sent.watermarks)
	assert.Zero(t, sent.undated, "a promotion cannot be proven by a message with neither")

	var want []string
	for n := range rows {
		want = append(want, strconv.Itoa(n+1))
	}
	assert.Equal(t, slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(sent.events)))
}

func TestARowStaysUntilItIsAcknowledged(t *testing.T) {
	t.Parallel()
	relay, sent := setup(t, 1)
	down := errors.New("the broker is down")
	sent.before = func() error { return down }
	_, err := relay.takeTurn(t.Context(), self)
	require.ErrorIs(t, err, down)

	sent.before = func() error { return nil }
	assert.Zero(t, runRound(t, relay))
	assert.Equal(t, []string{"1"}, sent.events)
}

func TestARowThatCommitsLateWithALowerIDIsNotLost(t *testing.T) {
	t.Parallel()
	relay, sent := setup(t, 0)
	slow, err := relay.Pool.Begin(t.Context())
	require.NoError(t, err)
	defer slow.Rollback(t.Context()) //nolint:errcheck // for when the test fails
	_, err = slow.Exec(t.Context(), addRows, 1, 1)
	require.NoError(t, err)
	_, err = relay.Pool.Exec(t.Context(), addRows, 2, 2)
	require.NoError(t, err)

	// It commits after the round has listed its rows, and before it deletes them.
	sent.before = func() error {
		sent.before = func() error { return nil }
		return slow.Commit(t.Context())
	}
	assert.Equal(t, 1, runRound(t, relay))
	assert.Zero(t, runRound(t, relay))
	assert.Equal(t, []string{"2", "1"}, sent.events)
}

func TestARestoredLedgerSaysNothingInItsOldEpoch(t *testing.T) {
	t.Parallel()
	relay, sent := setup(t, 1)
	_, err := relay.Pool.Exec(t.Context(), `UPDATE operating_mode SET timeline = 'an earlier one'`)
	require.NoError(t, err)

	partitions, err := relay.takeTurn(t.Context(), self)
	relayed := partitions > 0

	require.NoError(t, err)
	assert.False(t, relayed)
	assert.Zero(t, sent.watermarks)
}
