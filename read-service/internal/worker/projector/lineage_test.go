package projector

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// linked is a message of a page, from a run of the server.
func (f *feed) linked(version, page int, server string) string {
	after := fmt.Sprint("try ", page-1)
	if page == 1 {
		after = ""
	}
	return strings.Replace(f.message(version), `{`,
		fmt.Sprintf(`{"link":{"page":%d,"after":%q,"id":"try %[1]d"},"mark":{"server":%[3]q},`, page, after, server), 1)
}

func TestALostMessageEmptiesThePartitionAndALateOneVouchesForNothing(t *testing.T) {
	f := setup(t)
	server := f.Now().Server
	f.deliver(f.linked(6, 1, server))
	f.deliver(f.linked(7, 2, server))
	watermark := f.Seen(f.account).WatermarkOf(f.account)
	f.deliver(f.linked(6, 1, server))
	assert.EqualValues(t, 7, f.version())
	assert.Equal(t, watermark, f.Seen(f.account).WatermarkOf(f.account))

	f.deliver(f.linked(9, 4, server))
	assert.Zero(t, f.version())
	f.deliver(f.linked(10, 5, server))
	assert.EqualValues(t, 10, f.version())
}

func TestAMessageWithNoLinkLeavesTheTrailAsItIs(t *testing.T) {
	f := setup(t)
	server := f.Now().Server
	f.deliver(f.linked(6, 1, server))
	f.deliver(f.message(7))
	f.deliver(f.linked(8, 2, server))
	assert.EqualValues(t, 8, f.version())
}

func TestAPartitionWithNoTrailStartsAgain(t *testing.T) {
	f := setup(t)
	server := f.Now().Server
	f.deliver(f.linked(6, 1, server))
	f.Redis.HDel(t.Context(), "wonjang:{0}", "trail")
	f.deliver(f.linked(7, 2, server))
	assert.Zero(t, f.version(), "it cannot tell whether a message was lost")
	f.deliver(f.linked(8, 3, server))
	assert.EqualValues(t, 8, f.version())
}

func TestWhatAnEarlierRunOfTheServerSaidIsServedOnlyOnceItIsChecked(t *testing.T) {
	f := setup(t)
	server := f.Now().Server
	f.deliver(f.linked(6, 1, "an earlier run"))
	assert.Zero(t, f.version())
	f.deliver(f.linked(1, 2, server))
	assert.EqualValues(t, 6, f.version(), "the ledger lost nothing")

	f.deliver(strings.Replace(f.linked(7, 3, "an earlier run"), `"mark":{`, `"mark":{"commit":900,"record":"0198c0de-0000-7000-8000-000000000000",`, 1))
	f.deliver(f.linked(1, 4, server))
	f.deliver(f.linked(2, 5, server))
	assert.EqualValues(t, 2, f.version(), "the ledger lacks that commit")
}

func TestAChainThatHasGoneBackIsFollowedAfresh(t *testing.T) {
	f := setup(t)
	server := f.Now().Server
	for page := 1; page <= 3; page++ {
		f.deliver(f.linked(6, page, "an earlier run"))
	}
	f.deliver(f.linked(6, 1, server))
	f.deliver(f.linked(6, 2, server))
	seen := f.Seen(f.account)
	assert.Equal(t, seen.Records[f.account].AsOf, seen.WatermarkOf(f.account), "its watermarks count")
}
