package outbox

import (
	"slices"
	"testing"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
)

// tape is a publisher that also keeps whole messages, in the order of one partition.
type tape struct {
	*recorder
	messages []events.Message
}

func (p *tape) Publish(topic string, messages ...*message.Message) error {
	if err := p.recorder.Publish(topic, messages...); err != nil {
		return err
	}
	for _, msg := range messages {
		var read events.Message
		if err := json.Unmarshal(msg.Payload, &read); err != nil {
			return err
		}
		p.messages = append(p.messages, read)
	}
	return nil
}

// consume returns the events that a consumer has once each, and whether it saw a gap.
func consume(messages []events.Message) (ids []string, gap bool) {
	var trail events.Trail
	for _, m := range messages {
		var step events.Step
		trail, step = trail.Follow(m.Link)
		gap = gap || step == events.Gap
		for _, event := range m.Events {
			ids = append(ids, event.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), gap
}

func TestNoMessageCanBeLostUnseenAcrossHandOversAndDuplicates(t *testing.T) {
	t.Parallel()
	relay, sent := setup(t, rowsPerPage+1)
	topic := &tape{recorder: sent}
	relay.Publisher = topic
	exec := func(sql string, args ...any) {
		_, err := relay.Pool.Exec(t.Context(), sql, args...)
		require.NoError(t, err)
	}
	roundBy := func(who uuid.UUID) bool {
		exec(`UPDATE ledger_state SET partitions = 1, heartbeat = 'epoch'`)
		partitions, err := relay.takeTurn(t.Context(), who)
		relayed := partitions > 0
		require.NoError(t, err)
		return relayed
	}
	require.True(t, roundBy(self), "two pages")

	// A relay is paused with its page in hand, and a rival publishes that row and a later one.
	exec(addRows, 100, 100)
	sent.before = func() error {
		sent.before = func() error { return nil }
		exec(addRows, 101, 101)
		require.True(t, roundBy(uuid.New()))
		return nil
	}
	require.False(t, roundBy(self), "only one try at a page counts")

	// A page that needs three messages, and then nothing to say.
	exec(`INSERT INTO outbox_events (aggregate_ids, payloads)
		SELECT ARRAY['big'], ARRAY[format('{"id": "%s", "state": "%s"}', n, repeat('x', 500000))] FROM generate_series(200, 202) n`)
	require.True(t, roundBy(self))
	require.True(t, roundBy(self))

	all, gap := consume(topic.messages)
	require.False(t, gap)
	require.Len(t, all, rowsPerPage+6)
	require.Len(t, topic.messages, 8)
	var seen int
	for lost := range topic.messages {
		ids, gap := consume(slices.Delete(slices.Clone(topic.messages), lost, lost+1))
		assert.Equal(t, len(ids) < len(all), gap, "without message %d", lost)
		if gap {
			seen++
		}
	}
	assert.Equal(t, 6, seen, "all but the duplicate and the idle one")
}
