package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/redis/go-redis/v9"
)

// reportRedis prints what a record of the projection takes, for the capacity plan.
func (r rig) reportRedis(ctx context.Context) error {
	client := redis.NewClient(&redis.Options{Addr: r.bank.Redis.Address})
	defer client.Close()
	partitions, err := client.Keys(ctx, "*").Result()
	if err != nil {
		return err
	}
	var records int64
	for _, partition := range partitions {
		fields, err := client.HLen(ctx, partition).Result()
		if err != nil {
			return err
		}
		records += fields
	}
	resident, err := strconv.ParseInt(client.InfoMap(ctx, "memory").Item("Memory", "used_memory_rss"), 10, 64)
	if err != nil {
		return fmt.Errorf("ask Redis for its memory: %w", err)
	}
	fmt.Printf("Redis holds %d records, in %d bytes each\n", records, resident/max(records, 1))
	return nil
}
