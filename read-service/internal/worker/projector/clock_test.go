package projector

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMessageFromTheFutureIsAppliedWithoutItsTimes(t *testing.T) {
	f := setup(t)
	before := f.Seen(f.account)

	f.deliver(regexp.MustCompile(`"2\d{3}-`).ReplaceAllString(f.message(8), `"2996-`))

	after := f.Seen(f.account)
	assert.EqualValues(t, 8, f.version())
	assert.Equal(t, before.WatermarkOf(f.account), after.WatermarkOf(f.account))
	assert.Equal(t, before.Records[f.account].AsOf, after.Records[f.account].AsOf)
}

func TestAPartitionWithATimeFromTheFutureStartsAgain(t *testing.T) {
	f := setup(t)
	for _, field := range []string{"watermark", "born"} {
		require.NoError(t, f.Redis.HSet(t.Context(), "wonjang:{0}", field, time.Now().Add(9*time.Hour).UnixMicro()).Err())
		f.deliver(f.message(6))
		assert.Zero(t, f.version(), field)
		f.deliver(f.message(7))
		assert.EqualValues(t, 7, f.version(), field)
		assert.WithinDuration(t, time.Now(), f.Seen(f.account).WatermarkOf(f.account), time.Hour)
	}
}
