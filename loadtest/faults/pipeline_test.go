package faults

import (
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestPipelineFaults(t *testing.T) {
	t.Parallel()
	play(t, brokerStopped, topicLost, twoRelaysOnePaused, twoProjectorsOnePaused)
}

func brokerStopped(s *scene) {
	s.Broker.Stop()
	stopped := time.Now()
	s.payWitnesses()
	s.awaitReads(fromLedger)
	s.awaitReadsPastTheBound(stopped)
	s.awaitPayments()
	s.awaitTrue(s.Ledger(), `SELECT count(*) >= $1 FROM outbox_events`, len(s.witnesses))

	s.start(s.Broker)
	s.awaitEmptyOutbox()
}

// The witnesses' events go with the topic, after the outbox has let go of them.
func topicLost(s *scene) {
	s.ReadService.Pause()
	s.awaitPayments() // which answer the fetches that it had waiting
	s.awaitEmptyOutbox()
	s.payWitnesses()
	s.awaitEmptyOutbox()

	transport := &kafkago.Transport{}
	defer transport.CloseIdleConnections()
	admin := kafkago.Client{Addr: kafkago.TCP(s.Broker.Address), Transport: transport, Timeout: time.Minute}
	deleted := drive.Must(admin.DeleteTopics(s.t.Context(), &kafkago.DeleteTopicsRequest{Topics: []string{events.DefaultTopic}}))(s.t)
	require.NoError(s.t, deleted.Errors[events.DefaultTopic])
	s.ReadService.Resume()
	s.awaitPayments()
}

func twoRelaysOnePaused(s *scene) {
	ledger := s.Ledger()
	var first string
	require.NoError(s.t, ledger.QueryRow(s.t.Context(), `SELECT relay_id::text FROM ledger_state`).Scan(&first))
	second := s.addService(sandbox.WriteProgram)
	s.startPaying(2, pace, second.Address)
	s.sponsor = s.sponsor.WritingTo(second.Address)

	// With the broker held up, the first relay is paused with rows that it has read and not deleted.
	s.Broker.Pause()
	s.payWitnesses()
	s.WriteService.Pause()
	s.Broker.Resume()
	s.payWitnesses()
	s.awaitTrue(ledger, `SELECT relay_id::text <> $1 FROM ledger_state`, first)
	s.awaitProjection()
	s.awaitEmptyOutbox()

	// It wakes to finish a round that is long out of date.
	s.payWitnesses()
	s.WriteService.Resume()
}

// awaitProjectors waits until the group has settled with a number of members.
func (s *scene) awaitProjectors(count int) {
	s.t.Helper()
	transport := &kafkago.Transport{}
	defer transport.CloseIdleConnections()
	admin := kafkago.Client{Addr: kafkago.TCP(s.Broker.Address), Transport: transport, Timeout: time.Minute}
	drive.Eventually(s.t, func(c *assert.CollectT) {
		described, err := admin.DescribeGroups(s.t.Context(), &kafkago.DescribeGroupsRequest{GroupIDs: []string{"wonjang-projector"}})
		require.NoError(c, err)
		assert.Equal(c, "Stable", described.Groups[0].GroupState)
		assert.Len(c, described.Groups[0].Members, count)
	})
}

func twoProjectorsOnePaused(s *scene) {
	second := s.addService(sandbox.ReadProgram, "--roles", "projector")
	s.awaitProjectors(2)
	s.awaitProjection()

	second.Pause()
	s.payWitnesses()
	s.awaitProjectors(1)
	s.awaitProjection()

	// It wakes believing that it still has its partitions.
	s.payWitnesses()
	second.Resume()
	s.awaitProjectors(2)
}
