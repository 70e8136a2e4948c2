package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/wait"
)

// The faults in this file lose data that Redis or Kafka had acknowledged.

// killRedis has it come back from a snapshot that is out of date.
func killRedis(ctx context.Context, r *round, b blow) error {
	if err := r.redis.Save(ctx).Err(); err != nil {
		return err
	}
	wait.For(ctx, b.lasts)
	return kill(redisServer)(ctx, r, b)
}

func flushRedis(ctx context.Context, r *round, _ blow) error {
	if _, err := r.awaitRedisKeys(ctx); err != nil {
		return err
	}
	return r.redis.FlushAll(ctx).Err()
}

// rollRedisBack breaks no connection, as when a proxy fails over to a replica that is behind.
func rollRedisBack(ctx context.Context, r *round, b blow) error {
	keys, err := r.awaitRedisKeys(ctx)
	if err != nil {
		return err
	}
	dumps := map[string]string{}
	for _, key := range keys {
		if dumps[key], err = r.redis.Dump(ctx, key).Result(); err != nil {
			return err
		}
	}
	wait.For(ctx, b.lasts)
	for key, dump := range dumps {
		err = errors.Join(err, r.redis.RestoreReplace(ctx, key, 0, dump).Err())
	}
	return err
}

// awaitRedisKeys waits until there is something to lose. A projection that does not
// come back is for the checker to name, so in the end it goes on with none.
func (r *round) awaitRedisKeys(ctx context.Context) (keys []string, err error) {
	_ = eventually(ctx, 100*time.Millisecond, func() error {
		if keys, err = r.redis.Keys(ctx, "wonjang:{*").Result(); len(keys) == 0 {
			return errNotYet
		}
		return nil
	})
	return keys, err
}

// rollKafkaBack loses the newest messages, as when a replica that is behind becomes the leader.
func rollKafkaBack(ctx context.Context, r *round, b blow) error {
	data, kept := filepath.Join(r.Dir, "kafka"), filepath.Join(r.Dir, "kafka-earlier")
	r.Broker.Pause()
	err := exec.CommandContext(ctx, "cp", "-Rp", data, kept).Run()
	r.Broker.Resume()
	wait.For(ctx, b.lasts)
	if err := errors.Join(err, isUp(r.Broker)); err != nil {
		return err
	}
	r.Broker.Kill()
	return errors.Join(os.RemoveAll(data), os.Rename(kept, data), r.Broker.Start(ctx))
}

// loseTopic tries again while the broker is starting, or the relay has yet to replace the last one.
func loseTopic(ctx context.Context, r *round, _ blow) error {
	return eventually(ctx, 250*time.Millisecond, func() error {
		transport := &kafka.Transport{}
		defer transport.CloseIdleConnections()
		admin := kafka.Client{Addr: kafka.TCP(r.Broker.Address), Transport: transport, Timeout: 10 * time.Second}
		deleted, err := admin.DeleteTopics(ctx, &kafka.DeleteTopicsRequest{Topics: []string{events.DefaultTopic}})
		if err != nil {
			return err
		}
		return deleted.Errors[events.DefaultTopic]
	})
}

// loseRedisAndKafka takes the data of both, and keeps both away until a transfer has been made.
func loseRedisAndKafka(ctx context.Context, r *round, b blow) error {
	if err := loseTopic(ctx, r, b); err != nil {
		return err
	}
	r.Broker.Pause() // which holds a caller up for longer than a closed port does
	r.Redis.Kill()
	if err := os.Remove(filepath.Join(r.Dir, "redis", "dump.rdb")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	wait.For(ctx, b.lasts)
	r.clients.payWithoutCopies(ctx, b.instance)
	return errors.Join(r.Redis.Start(ctx), r.Broker.Start(ctx))
}
