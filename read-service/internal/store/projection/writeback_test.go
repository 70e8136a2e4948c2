package projection_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
)

type repair = func(*projection.Repairs, projection.Snapshot, readmodel.Record)

var add, replace repair = (*projection.Repairs).Add, (*projection.Repairs).Replace

func (p *partition) writeBack(how repair, seen projection.Snapshot, read readmodel.Record) (complete bool) {
	p.t.Helper()
	var repairs projection.Repairs
	how(&repairs, seen, read)
	complete, err := p.WriteBack(p.t.Context(), repairs)
	require.NoError(p.t, err)
	return complete
}

func TestAWrittenBackFactFollowsTheWatermark(t *testing.T) {
	p := setup(t)
	p.watermark(110)
	assert.True(t, p.writeBack(add, p.read("a"), record("a", 4, 150)))
	assert.Equal(t, record("a", 4, 150), p.get("a"), "it has its own time while the watermark is behind")
	p.watermark(160)
	assert.Equal(t, record("a", 4, 160), p.get("a"))
}

func TestAWriteBackVouchesForALateEvent(t *testing.T) {
	p := setup(t)
	p.apply(event("a", 4, born-1))
	p.writeBack(add, p.read("a"), record("a", 4, 150))
	p.apply(event("a", 4, born-1))
	p.watermark(160)
	assert.Equal(t, record("a", 4, 160), p.get("a"))
}

func TestALedgerThatIsBehindARecordDoesNotVouchForIt(t *testing.T) {
	p := setup(t)
	p.apply(event("a", 5, 110))
	p.writeBack(add, p.read("a"), record("a", 4, 150))
	assert.Equal(t, record("a", 5, 110), p.get("a"))
}

func TestASlowWriteBackLosesToALaterEvent(t *testing.T) {
	p := setup(t)
	for key, how := range map[string]repair{"added": add, "replaced": replace} {
		p.apply(event(key, 3, 101))
		seen := p.read(key)
		p.apply(event(key, 5, 160))
		p.writeBack(how, seen, record(key, 4, 150))
		assert.Equal(t, record(key, 5, 160), p.get(key))
	}
}

func TestAWriteBackIsRefusedOnceItsGenerationHasGone(t *testing.T) {
	p := setup(t)
	for _, how := range []repair{add, replace} {
		seen := p.read("a")
		p.startGeneration(born)
		assert.False(t, p.writeBack(how, seen, record("a", 4, 150)))
		assert.Empty(t, p.read("a").Records)
	}

	seen := p.read("a")
	require.NoError(t, p.redis.FlushAll(t.Context()).Err())
	assert.False(t, p.writeBack(add, seen, record("a", 4, 150)))
	assert.Zero(t, p.redis.DBSize(t.Context()).Val())
}

func TestNothingIsWrittenBackUnlessAGenerationWasSeen(t *testing.T) {
	p := setup(t)
	p.status.Epoch++
	ofAnotherEpoch := p.read("a")
	p.status.Epoch--
	for _, seen := range []projection.Snapshot{{}, ofAnotherEpoch} {
		p.writeBack(add, seen, record("a", 4, 150))
		assert.Empty(t, p.read("a").Records)
	}
}

func TestOnlyAReplacementLowersAVersion(t *testing.T) {
	p := setup(t)
	p.apply(event("a", 999, 101))
	p.writeBack(add, p.read("a"), record("a", 4, 150))
	assert.EqualValues(t, 999, p.get("a").Version)
	p.writeBack(replace, p.read("a"), record("a", 4, 150))
	assert.Equal(t, record("a", 4, 150), p.get("a"))
}

func TestAnUnreadableRecordIsMissingUntilWrittenBack(t *testing.T) {
	p := setup(t)
	require.NoError(t, p.redis.HSet(t.Context(), "wonjang:{0}", "a", "not a record").Err())
	seen := p.read("a")
	assert.Empty(t, seen.Records)
	p.writeBack(add, seen, record("a", 4, 150))
	assert.Equal(t, record("a", 4, 150), p.get("a"))
}
