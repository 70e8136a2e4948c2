package projection_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/store/projection"
	"github.com/wonjang/wonjang/shared/kafka"
)

func TestTheHigherVersionWins(t *testing.T) {
	p := setup(t)
	p.apply(event("a", 9, 109))
	p.apply(event("a", 10, 110)) // lower than 9, as text
	p.apply(event("a", 9, 109), event("b", 1, 101))
	assert.Equal(t, record("a", 10, 110), p.get("a"))
	assert.Equal(t, record("b", 1, 101), p.get("b"))
}

func TestDuplicatesAndDisorderEndTheSame(t *testing.T) {
	p := setup(t)
	for seed := range uint64(20) {
		random, key := rand.New(rand.NewPCG(seed, 0)), fmt.Sprint("seed ", seed)
		var stream []events.Event
		for version := range int64(12) {
			for range 1 + random.IntN(3) {
				stream = append(stream, event(key, version+1, 201+version))
			}
		}
		random.Shuffle(len(stream), func(i, j int) { stream[i], stream[j] = stream[j], stream[i] })

		var highest int64
		for len(stream) > 0 {
			size := 1 + random.IntN(min(4, len(stream)))
			p.apply(stream[:size]...)
			for _, e := range stream[:size] {
				highest = max(highest, e.Version)
			}
			stream = stream[size:]
			require.Equal(t, record(key, highest, 200+highest), p.get(key))
		}
	}
}

func TestAmountsAndVersionsNear2To53AreExact(t *testing.T) {
	p := setup(t)
	const most = 1<<53 - 1
	newer := event("a", most, 102)
	newer.State = []byte("{\"ledger_balance\":9007199254740991,\n\"available_balance\":9007199254740990, \"name\":\"원장 %1\"}")
	p.apply(newer)
	p.apply(event("a", most-1, 101)) // which makes Lua write the newer one out again
	assert.Equal(t, string(newer.State), p.get("a").State)
	assert.EqualValues(t, most, p.get("a").Version)
}

// Lua's unpack fails at about 8,000 values, and a message can hold more.
func TestAFullMessageIsApplied(t *testing.T) {
	p := setup(t)
	changes := make([]events.Event, 4000)
	for i := range changes {
		changes[i] = event(fmt.Sprint(i), 1, 101)
	}
	p.apply(changes...)
	assert.Len(t, p.read("0", "2000", "3999").Records, 3)
}

func TestGapsAreCounted(t *testing.T) {
	p := setup(t)
	leap := event("a", 8, 108)
	leap.PreviousVersion = 6
	assert.Zero(t, p.apply(event("a", 5, 105), event("a", 6, 106), leap), "a first sight, a next version, and a commit of two")
	assert.Zero(t, p.apply(event("a", 6, 106)), "a duplicate")
	assert.Equal(t, 1, p.apply(event("a", 10, 110)))
}

func TestOnlyTheNextMessageIsApplied(t *testing.T) {
	p := setup(t)
	p.apply(event("a", 1, 101))
	for name, after := range map[string]kafka.Position{
		"a repeat":         position(p.offset - 1),
		"a skip":           position(p.offset + 1),
		"of another topic": {Offset: p.offset, UUID: "another"},
		"after nothing":    {},
	} {
		_, err := p.Apply(t.Context(), kafka.Delivery{After: after, At: position(99)},
			events.Message{Epoch: epoch, Watermark: at(500), Events: []events.Event{event("a", 2, 102)}})
		require.ErrorIs(t, err, projection.ErrWrongPosition, name)
	}
	assert.Equal(t, record("a", 1, 101), p.get("a"))
	assert.Equal(t, position(p.offset), p.lastApplied())
}

func TestOneOfManyProjectorsAppliesAMessage(t *testing.T) {
	p := setup(t)
	var applied atomic.Int32
	var projectors sync.WaitGroup
	for range 8 {
		projectors.Go(func() {
			_, err := p.Apply(t.Context(), kafka.Delivery{After: position(p.offset), At: position(p.offset + 1)}, events.Message{Epoch: epoch})
			if err == nil {
				applied.Add(1)
			} else {
				assert.ErrorIs(t, err, projection.ErrWrongPosition)
			}
		})
	}
	projectors.Wait()
	assert.EqualValues(t, 1, applied.Load())
}

func TestAFlushedPartitionTakesNoMessage(t *testing.T) {
	p := setup(t)
	require.NoError(t, p.redis.FlushAll(t.Context()).Err())
	_, err := p.try(events.Message{Epoch: epoch, Watermark: at(200), Events: []events.Event{event("a", 1, 101)}})
	require.ErrorIs(t, err, projection.ErrWrongPosition)
	assert.Zero(t, p.lastApplied())
	assert.Zero(t, p.redis.DBSize(t.Context()).Val())
}

func TestARestoredPartitionTakesNoWatermarkUntilItHasCaughtUp(t *testing.T) {
	p := setup(t)
	p.apply(event("a", 1, 101))
	p.watermark(110)
	dump, dumpedAt := p.redis.Dump(t.Context(), "wonjang:{0}").Val(), position(p.offset)
	p.apply(event("a", 2, 120))
	require.NoError(t, p.redis.RestoreReplace(t.Context(), "wonjang:{0}", 0, dump).Err())

	_, err := p.try(events.Message{Epoch: epoch, Watermark: at(130)})
	require.ErrorIs(t, err, projection.ErrWrongPosition)
	assert.Equal(t, record("a", 1, 110), p.get("a"))
	assert.Equal(t, dumpedAt, p.lastApplied())
}

func TestAWatermarkOnlyRises(t *testing.T) {
	p := setup(t)
	p.apply(event("a", 1, 101))
	p.watermark(201)
	p.watermark(200)
	p.apply() // with no watermark at all
	assert.Equal(t, at(201), p.get("a").AsOf)
	p.watermark(202)
	assert.Equal(t, at(202), p.get("a").AsOf)
	p.apply(event("a", 2, 300))
	assert.Equal(t, at(300), p.get("a").AsOf, "an event is true as of its own time")
}

// A paused relay can publish it after its successor went by, before the generation began.
func TestNoWatermarkSpeaksForAnEventFromBeforeTheGeneration(t *testing.T) {
	p := setup(t)
	p.apply(event("late", 1, born), event("new", 1, born+1))
	p.watermark(200)
	assert.Equal(t, at(born), p.get("late").AsOf)
	assert.Equal(t, at(200), p.get("new").AsOf)
}

func TestANewGenerationKeepsNothing(t *testing.T) {
	p := setup(t)
	p.apply(event("a", 1, 101))
	p.watermark(500)
	p.startGeneration(200)
	assert.Empty(t, p.read("a").Records)
	assert.Equal(t, position(p.offset), p.lastApplied())
	p.apply(event("a", 2, 201))
	assert.Equal(t, at(201), p.get("a").AsOf, "the old watermark is gone too")
}

func TestEpochsNeverMix(t *testing.T) {
	p := setup(t)
	p.apply(event("a", 9, 101))
	p.status.Epoch++
	assert.Empty(t, p.read("a").Records, "the ledger may have lost version 9")
	_, err := p.try(events.Message{Epoch: p.status.Epoch, Events: []events.Event{event("a", 3, 201)}})
	require.ErrorIs(t, err, projection.ErrOtherEpoch)

	p.startGeneration(200)
	p.apply(event("a", 3, 201))
	_, err = p.try(events.Message{Epoch: epoch, Watermark: at(300), Events: []events.Event{event("a", 9, 101)}})
	require.ErrorIs(t, err, projection.ErrOtherEpoch)
	assert.Equal(t, record("a", 3, 201), p.get("a"))
}

func TestEachKeyIsAsFreshAsItsOwnPartition(t *testing.T) {
	p := setup(t)
	p.status.Partitions, p.status.Now = 2, at(born)
	require.Equal(t, []int{0, 1}, []int{events.Partition("d", 2), events.Partition("a", 2)})
	require.NoError(t, p.StartGeneration(t.Context(), kafka.Delivery{Partition: 1, At: position(7)}, p.status, events.Message{}))
	_, err := p.Apply(t.Context(), kafka.Delivery{Partition: 1, After: position(7), At: position(8)},
		events.Message{Epoch: epoch, Watermark: at(150), Events: []events.Event{event("a", 1, 101)}})
	require.NoError(t, err)
	p.apply(event("d", 1, 101))
	p.watermark(900)

	records := p.read("a", "d", "absent", "a").Records
	assert.Len(t, records, 2)
	assert.Equal(t, at(150), records["a"].AsOf)
	assert.Equal(t, at(900), records["d"].AsOf)
}

func TestScriptsAreLoadedAgain(t *testing.T) {
	p := setup(t)
	p.apply(event("a", 1, 101))
	require.NoError(t, p.redis.ScriptFlush(t.Context()).Err())
	p.apply(event("a", 2, 102))
	assert.Equal(t, record("a", 2, 102), p.get("a"))
}
