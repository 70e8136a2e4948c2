package api_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/segmentio/kafka-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func get(t *testing.T, address, path string) (status int, body string) {
	t.Helper()
	reply, err := new(http.Transport).RoundTrip(drive.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+address+path, nil))(t))
	require.NoError(t, err)
	defer reply.Body.Close()
	return reply.StatusCode, string(drive.Must(io.ReadAll(reply.Body))(t))
}

func TestEachAPIServesItsDocumentAndKeepsMetricsPrivate(t *testing.T) {
	at := setup(t).Addresses

	for address, document := range map[string][]byte{at.Write: openapi.Write, at.Read: openapi.Read, at.Ops: openapi.Ops} {
		_, served := get(t, address, "/openapi.yaml")
		assert.Equal(t, string(document), served)
		for path, want := range map[string]int{"/healthz": 200, "/readyz": 200, "/metrics": 404, "/sandbox/operators": 404} {
			status, _ := get(t, address, path)
			assert.Equal(t, want, status, path)
		}
	}
	_, served := get(t, at.Ops, "/ledger/v1/openapi.yaml")
	assert.Equal(t, string(openapi.Ledger), served)
	status, _ := get(t, at.Write, "/ops/v1/operators")
	assert.Equal(t, 404, status, "the operator API has a listener of its own")
	for _, address := range []string{at.WriteMetrics, at.ReadMetrics} {
		_, metrics := get(t, address, "/metrics")
		assert.Contains(t, metrics, "wonjang_http_request_seconds")
	}
}

func TestWhatReachesKafkaFitsTheSchema(t *testing.T) {
	bank := setup(t)
	schema := drive.EventSchema(t)
	var partitions int
	require.NoError(t, bank.Ledger().QueryRow(t.Context(), `SELECT partitions FROM ledger_state`).Scan(&partitions))

	sender := bank.NewCustomer(1000)
	posted, declined := sender.Pay(bank.NewCustomer(0), 1), drive.TransferIn(sender.Send("key", sender.Request(sender.Destination(), 1)))
	split := drive.Post(t, bank.Bookkeeper(), drive.Posting("Split", debit(bank.NewCustomer(1).AccountID, 1), credit(bank.NewCustomer(0).AccountID, 1)))
	require.Equal(t, "204", drive.Result(sender.Write().DeleteSessionWithResponse(t.Context())))

	for _, last := range []events.Event{
		{Type: events.CustomerChanged, AggregateID: sender.CustomerID, Version: 2},
		{Type: events.DeviceChanged, AggregateID: sender.DeviceID, Version: 2},
		{Type: events.AccountChanged, AggregateID: sender.AccountID, Version: posted.SourceVersion},
		{Type: events.TransferChanged, AggregateID: posted.TransferID, Version: 3},
		{Type: events.TransferChanged, AggregateID: declined.TransferID, Version: 2},
		{Type: events.TransactionPosted, AggregateID: split.TransactionID, Version: 1},
	} {
		validateUpTo(t, bank, schema, events.Partition(last.AggregateID, partitions), last)
	}
}

// validateUpTo reads a partition with a client that is not the bank's, until it finds an event.
func validateUpTo(t *testing.T, bank drive.Bank, schema *jsonschema.Schema, partition int, last events.Event) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	reader := kafka.NewReader(kafka.ReaderConfig{
		Brokers: []string{bank.Broker.Address}, Topic: events.DefaultTopic, Partition: partition, MaxWait: 100 * time.Millisecond,
	})
	defer reader.Close()
	for {
		record := drive.Must(reader.ReadMessage(ctx))(t)
		require.NoError(t, schema.Validate(drive.Must(jsonschema.UnmarshalJSON(bytes.NewReader(record.Value)))(t)))
		var message events.Message
		require.NoError(t, json.Unmarshal(record.Value, &message))
		for _, event := range message.Events {
			if event.Type == last.Type && event.AggregateID == last.AggregateID && event.Version == last.Version {
				return
			}
		}
	}
}

func TestAServiceWithNoSecretsRefusesToStart(t *testing.T) {
	bank := setup(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()

	for program, flags := range map[string][]string{
		sandbox.WriteProgram: {"--keys-dir", t.TempDir(), "--ops-listen", testbed.FreeAddress(t)},
		sandbox.ReadProgram:  {"--token-public-key", filepath.Join(t.TempDir(), "missing.pem")},
	} {
		args := append([]string{"serve", "--listen", testbed.FreeAddress(t), "--metrics-listen", testbed.FreeAddress(t)}, flags...)
		said, err := bank.Command(ctx, program, args...).CombinedOutput()
		require.Error(t, err)
		assert.Contains(t, string(said), flags[0])
	}
}
