//go:build long

package traces_test

import (
	"bytes"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// tracesInKafka holds every message up to now to the schema, and returns the
// trace ids that each aggregate's events carry.
func tracesInKafka(t *testing.T, bank drive.Bank) map[string][]string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	schema := drive.EventSchema(t)
	var now time.Time
	var partitions int
	require.NoError(t, bank.Ledger().QueryRow(ctx, `SELECT now(), partitions FROM ledger_state`).Scan(&now, &partitions))

	carried, seen := map[string][]string{}, map[string]bool{}
	for partition := range partitions {
		reader := kafka.NewReader(kafka.ReaderConfig{
			Brokers: []string{bank.Broker.Address}, Topic: events.DefaultTopic, Partition: partition, MaxWait: 100 * time.Millisecond,
		})
		t.Cleanup(func() { _ = reader.Close() })
		for watermark := (time.Time{}); watermark.Before(now); {
			record := drive.Must(reader.ReadMessage(ctx))(t)
			require.NoError(t, schema.Validate(drive.Must(jsonschema.UnmarshalJSON(bytes.NewReader(record.Value)))(t)))
			var message events.Message
			require.NoError(t, json.Unmarshal(record.Value, &message))
			for _, event := range message.Events {
				for _, traceparent := range event.Traceparents {
					if !seen[event.ID] { // delivery is at least once
						carried[event.AggregateID] = append(carried[event.AggregateID], strings.Split(traceparent, "-")[1])
					}
				}
				seen[event.ID] = true
			}
			watermark = message.Watermark
		}
	}
	return carried
}
