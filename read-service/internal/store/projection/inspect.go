package projection

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
)

// ownFields are the fields of a partition that describe it, and are not records. Nothing
// writes trail_at, but a partition that was filled before an upgrade may have it.
var ownFields = slices.Concat(headFields, []string{"position", "mark", "trail", "trail_at"})

// Scan returns some of a partition's keys, and the cursor of the next ones. A walk
// starts and ends at zero, and may give a key twice.
func (s *Store) Scan(ctx context.Context, status readmodel.LedgerStatus, partition int, cursor uint64, count int) (keys []string, next uint64, err error) {
	fields, next, err := s.redis.HScan(ctx, hashOf(partition), cursor, "", int64(count)).Result()
	if err != nil {
		return nil, 0, fmt.Errorf("read Redis: %w", err)
	}
	for field := range slices.Chunk(fields, 2) { // a name and its value
		keys = append(keys, field[0])
	}
	keys, err = s.recordKeys(ctx, status, partition, keys)
	return keys, next, err
}

// Sample returns up to count of a partition's keys, chosen at random.
func (s *Store) Sample(ctx context.Context, status readmodel.LedgerStatus, partition, count int) ([]string, error) {
	fields, err := s.redis.HRandField(ctx, hashOf(partition), count+len(ownFields)).Result()
	if err != nil {
		return nil, fmt.Errorf("read Redis: %w", err)
	}
	keys, err := s.recordKeys(ctx, status, partition, fields)
	return keys[:min(len(keys), count)], err
}

// recordKeys picks the records' keys out of a partition's fields. A partition from another
// epoch has none, since no reader would use them.
func (s *Store) recordKeys(ctx context.Context, status readmodel.LedgerStatus, partition int, fields []string) ([]string, error) {
	epoch, err := s.redis.HGet(ctx, hashOf(partition), "epoch").Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, fmt.Errorf("read Redis: %w", err)
	}
	if epoch != strconv.FormatInt(status.Epoch, 10) {
		return nil, nil
	}
	return slices.DeleteFunc(fields, func(field string) bool { return slices.Contains(ownFields, field) }), nil
}

// Remove deletes records of things that the ledger does not have. Any other must be replaced instead:
// with it gone, a late duplicate of an old event would pass for current.
func (s *Store) Remove(ctx context.Context, partition int, keys []string) error {
	if err := s.redis.HDel(ctx, hashOf(partition), keys...).Err(); err != nil {
		return fmt.Errorf("write to Redis: %w", err)
	}
	return nil
}
