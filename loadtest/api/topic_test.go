package api_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// topicPage is the manual's page about the topic.
type topicPage string

// says returns the first code in the second cell of a table's row.
func (p topicPage) says(t *testing.T, row string) string {
	t.Helper()
	found := regexp.MustCompile(`(?m)^\| ` + row + " \\| `?([^`, ]+)").FindStringSubmatch(string(p))
	require.NotNil(t, found, row)
	return found[1]
}

// members returns the members that the page shows in each type of event's state.
func (p topicPage) members(t *testing.T) map[events.Type][]string {
	members := map[events.Type][]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+\\.\\w+)` \\|.*\\| `(\\{.*\\})` \\|$").FindAllStringSubmatch(string(p), -1) {
		members[events.Type(row[1])] = membersOf(t, []byte(row[2]))
	}
	return members
}

func membersOf(t *testing.T, object []byte) []string {
	var members map[string]any
	require.NoError(t, json.Unmarshal(object, &members))
	return slices.Sorted(maps.Keys(members))
}

// The consumer is franz-go, which shares no code with the bank's client, and is told only what the page says.
func TestTheTopicIsAsItsPageSays(t *testing.T) {
	bank, schema := setup(t), drive.EventSchema(t)
	page := topicPage(drive.Must(os.ReadFile(filepath.Join(testbed.Root(), "docs", "integrate", "events.md")))(t))
	example := regexp.MustCompile("(?s)```json\n(.*?)```").FindStringSubmatch(string(page))[1]
	require.NoError(t, schema.Validate(drive.Must(jsonschema.UnmarshalJSON(strings.NewReader(example)))(t)))
	shown, topic, began := page.members(t), page.says(t, "Topic"), time.Now()
	for _, listed := range regexp.MustCompile(`"const": "(\w+\.\w+)"`).FindAllSubmatch(events.Schema, -1) {
		assert.Contains(t, shown, events.Type(listed[1]))
	}

	const private = "a private word"
	payer, payee, api := bank.NewCustomer(1000), bank.NewCustomer(0), bank.Bookkeeper()
	require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).AmendCustomerWithResponse(t.Context(), payer.CustomerID, opsclient.CustomerChange{Name: private})))
	request := payer.Request(payee.Destination(), 1)
	request.Memo = private
	paid := drive.TransferIn(payer.Send("key", request))
	posted := drive.Must(postFor(t, api, ledgerclient.NewTransaction{
		Description: private, Metadata: map[string]string{"note": private}, Legs: split(payer.AccountID, payee.AccountID, 1),
	}))(t)
	awaited := map[string]bool{payer.CustomerID: true, payer.DeviceID: true, payer.AccountID: true, paid.TransferID: true, posted.TransactionID: true}

	consumer := drive.Must(kgo.NewClient(kgo.SeedBrokers(bank.Broker.Address), kgo.ConsumeTopics(topic), kgo.ConsumerGroup("outside"), kgo.FetchMaxWait(100*time.Millisecond)))(t)
	defer consumer.Close()
	partitions := drive.Column[int](bank, `SELECT partitions FROM ledger_state`)[0]
	assert.Equal(t, page.says(t, "Partitions"), fmt.Sprint(partitions))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for len(awaited) > 0 {
		fetches := consumer.PollFetches(ctx)
		require.NoError(t, fetches.Err(), "still awaited: %v", awaited)
		for record := range fetches.RecordsAll() {
			if record.Timestamp.Before(began.Add(-time.Second)) {
				continue
			}
			require.Equal(t, page.says(t, "Compression"), []string{"none", "gzip", "snappy", "lz4", "zstd"}[record.Attrs.CompressionType()])
			require.NoError(t, uuid.Validate(string(record.Key)))
			require.Equal(t, []kgo.RecordHeader{{Key: page.says(t, "Headers"), Value: record.Key}}, record.Headers)
			require.False(t, bytes.Contains(record.Value, []byte(private)), "%s", record.Value)
			require.Subset(t, membersOf(t, []byte(example)), membersOf(t, record.Value))
			var message events.Message
			require.NoError(t, json.Unmarshal(record.Value, &message))
			for _, event := range message.Events {
				require.Subset(t, shown[event.Type], membersOf(t, event.State), event.Type)
				require.EqualValues(t, crc32.ChecksumIEEE([]byte(event.AggregateID))%uint32(partitions), record.Partition)
				delete(awaited, event.AggregateID)
			}
		}
	}

	asked := kmsg.DescribeConfigsRequest{Resources: []kmsg.DescribeConfigsRequestResource{
		{ResourceType: kmsg.ConfigResourceTypeTopic, ResourceName: topic, ConfigNames: []string{"retention.ms"}},
	}}
	retention := drive.Must(asked.RequestWith(ctx, consumer))(t).Resources[0].Configs[0].Value
	assert.Contains(t, page, fmt.Sprintf("`%.0fh` in the sandbox", drive.Must(time.ParseDuration(*retention+"ms"))(t).Hours()))
}
