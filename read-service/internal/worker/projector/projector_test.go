package projector

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/read-service/internal/testrig"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/kafka"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// feed hands a projector the messages of a ledger with one partition.
type feed struct {
	*testrig.Rig
	t       *testing.T
	account string
	last    kafka.Position
}

// setup returns a feed whose account is projected at version 5.
func setup(t *testing.T) *feed {
	t.Helper()
	t.Parallel()
	f := &feed{Rig: testrig.New(t), t: t, account: id.New[id.Account]().String()}
	f.Exec(`UPDATE ledger_state SET partitions = 1`)
	f.deliver(f.message(4))
	require.Zero(t, f.version(), "the first message only starts a generation")
	f.deliver(f.message(5))
	require.EqualValues(t, 5, f.version())
	return f
}

func (f *feed) message(version int) string {
	now := f.Now()
	return fmt.Sprintf(`{"epoch":%d,"watermark":%q,"events":[{"id":"evt_1","schema_version":1,"type":"account.changed",`+
		`"aggregate_id":%q,"version":%d,"previous_version":0,"occurred_at":%[2]q,"state":{}}]}`, now.Epoch, now.Now.Format(time.RFC3339Nano), f.account, version)
}

func (f *feed) try(payload string) error {
	delivery := kafka.Delivery{After: f.last, At: kafka.Position{Offset: f.last.Offset + 1, UUID: "message"}}
	err := Projector{Store: f.Store, Clock: f.Clock, Log: f.Log}.apply(f.t.Context(), delivery, []byte(payload))
	if err == nil {
		f.last = delivery.At
	}
	return err
}

func (f *feed) deliver(payload string) {
	f.t.Helper()
	require.NoError(f.t, f.try(payload))
	stored, err := f.Store.LastApplied(f.t.Context(), 0)
	require.NoError(f.t, err)
	require.Equal(f.t, f.last, stored)
}

func (f *feed) version() int64 { return f.Seen(f.account).Records[f.account].Version }

func TestABreakInTheMessagesEmptiesThePartition(t *testing.T) {
	f := setup(t)
	f.last = kafka.Position{}
	f.deliver(f.message(6))
	assert.Zero(t, f.version())
}

func TestAMessageIsRefusedAfterAFlush(t *testing.T) {
	f := setup(t)
	require.NoError(t, f.Redis.FlushAll(t.Context()).Err())
	assert.ErrorIs(t, f.try(f.message(6)), projection.ErrWrongPosition)
}

// To pass over it would leave the old balance under the next watermark.
func TestAnUnreadableMessageEmptiesThePartition(t *testing.T) {
	f := setup(t)
	for name, change := range map[string][2]string{
		"not JSON":       {`}]}`, `}]`},
		"no epoch":       {`"epoch"`, `"other"`},
		"a later schema": {`"schema_version":1`, `"schema_version":2`},
		"no aggregate":   {`"aggregate_id"`, `"other"`},
		"no version":     {`"version"`, `"other"`},
		"no time":        {`"occurred_at"`, `"other"`},
		"no state":       {`"state"`, `"other"`},
	} {
		f.deliver(strings.Replace(f.message(6), change[0], change[1], 1))
		assert.Empty(t, f.Seen(f.account).Records, name)
		f.deliver(f.message(5))
		assert.EqualValues(t, 5, f.version(), name)
	}
}

func TestOtherEventsAndNewMembersAreIgnored(t *testing.T) {
	f := setup(t)
	f.deliver(strings.NewReplacer("account.changed", "transfer.changed", `"schema_version":1`, `"schema_version":2`).Replace(f.message(6)))
	f.deliver(strings.Replace(f.message(6), "account.changed", "loan.changed", 1))
	assert.EqualValues(t, 5, f.version())
	f.deliver(strings.Replace(f.message(6), `"state"`, `"new_member":1,"state"`, 1))
	assert.EqualValues(t, 6, f.version())
}

func TestANewEpochStartsAgainAndOutlivesOldMessages(t *testing.T) {
	f := setup(t)
	late := f.message(9)
	f.Exec(`UPDATE ledger_state SET epoch = epoch + 1`)
	f.deliver(f.message(2))
	f.deliver(f.message(3))
	assert.EqualValues(t, 3, f.version(), "the ledger lost version 5")
	f.deliver(late)
	assert.EqualValues(t, 3, f.version())
}

func TestAPartitionTwoEpochsBehindStartsInTheLedgers(t *testing.T) {
	f := setup(t)
	f.Exec(`UPDATE ledger_state SET epoch = epoch + 1`)
	between := f.message(9)
	f.Exec(`UPDATE ledger_state SET epoch = epoch + 1`)
	f.deliver(between)
	f.deliver(f.message(3))
	assert.EqualValues(t, 3, f.version())
}
