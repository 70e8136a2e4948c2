package projection

import (
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
)

// A summary is a Redis string: the time when it was made, in seconds, and then its bits.
const madeAtBits = 32

func summaryKey(b history.Block) string {
	return fmt.Sprintf("wonjang:summary:%d:%s:%d:%s", history.SummaryVersion, b.Account, b.First, b.Last)
}

// SaveSummary keeps a block's summary for a while.
func (s *Store) SaveSummary(ctx context.Context, block history.Block, summary history.Summary, madeAt time.Time, life time.Duration) error {
	value := binary.BigEndian.AppendUint32(nil, uint32(madeAt.Unix())) //nolint:gosec // it fits until 2106
	if err := s.redis.Set(ctx, summaryKey(block), append(value, summary...), life).Err(); err != nil {
		return fmt.Errorf("write to Redis: %w", err)
	}
	return nil
}

// Sample is some of the bits of a block's summary.
type Sample struct {
	MadeAt time.Time // zero if the block has no summary
	Bits   []bool
}

// SampleSummaries reads the same bits of each block's summary, in one round trip.
func (s *Store) SampleSummaries(ctx context.Context, blocks []history.Block, bits []int) ([]Sample, error) {
	fields := []any{fmt.Sprint("u", madeAtBits), 0}
	for _, bit := range bits {
		fields = append(fields, "u1", madeAtBits+bit)
	}
	pipeline, replies := s.redis.Pipeline(), make([]*redis.IntSliceCmd, len(blocks))
	for i, block := range blocks {
		replies[i] = pipeline.BitFieldRO(ctx, summaryKey(block), fields...)
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		return nil, fmt.Errorf("read Redis: %w", err)
	}
	samples := make([]Sample, len(blocks))
	for i, reply := range replies {
		values := reply.Val()
		if values[0] == 0 { // a key that is missing reads as zeros
			continue
		}
		samples[i].MadeAt = time.Unix(values[0], 0)
		for _, bit := range values[1:] {
			samples[i].Bits = append(samples[i].Bits, bit == 1)
		}
	}
	return samples, nil
}
