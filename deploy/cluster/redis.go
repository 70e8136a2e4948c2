package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

const redisPort, sentinelPort, masterName = 6379, 26379, "wonjang"

func (c *Cluster) describeRedis(ctx context.Context, s *Site) error {
	sentinel, err := s.configure("sentinel.conf")
	s.Sentinel = s.describe(ctx, "sentinel", sentinelPort, c.programs.Redis, sentinel, "--sentinel")
	if err != nil || s == c.Witness {
		return err
	}
	server, err := s.configure("redis.conf")
	s.Redis = s.describe(ctx, "redis", redisPort, c.programs.Redis, server)
	return err
}

// RedisURL is the services' --redis-url.
func (c *Cluster) RedisURL() string {
	sentinels := c.addresses(sentinelPort)
	return "redis://" + sentinels[0] + "?master_name=" + masterName + "&addr=" + strings.Join(sentinels[1:], "&addr=")
}

func (s *Site) redisOptions(port int) *redis.Options {
	return &redis.Options{Addr: s.Address(port), MaxRetries: -1, DialerRetries: 1, ContextTimeoutEnabled: true}
}

// RedisMaster returns the site that the witness's Sentinel takes for the master's.
func (c *Cluster) RedisMaster(ctx context.Context) (*Site, error) { return c.Witness.masterSeen(ctx) }

func (s *Site) masterSeen(ctx context.Context) (*Site, error) {
	sentinel := redis.NewSentinelClient(s.redisOptions(sentinelPort))
	defer sentinel.Close()
	master, err := sentinel.Master(ctx, masterName).Result()
	if err != nil {
		return nil, err
	}
	if master["flags"] != "master" || master["num-other-sentinels"] != "2" || master["num-slaves"] != "1" {
		return nil, fmt.Errorf("the Sentinel of %s knows %s others and %s replicas, and flags the master %s", s.Name, master["num-other-sentinels"], master["num-slaves"], master["flags"])
	}
	return s.cluster.Named(master["ip"])
}

// OpenRedis returns a client of the server that is the master now.
func (c *Cluster) OpenRedis(ctx context.Context) (*redis.Client, error) {
	master, err := c.RedisMaster(ctx)
	if err != nil {
		return nil, err
	}
	return redis.NewClient(master.redisOptions(redisPort)), nil
}

func (c *Cluster) checkRedis(ctx context.Context) error {
	master, err := c.RedisMaster(ctx)
	if err != nil {
		return err
	}
	for _, s := range c.Serving() {
		if seen, err := s.masterSeen(ctx); seen != master {
			return errors.Join(errors.New("the Sentinels do not agree on the master"), err)
		}
	}
	replica := redis.NewClient(c.Other(master).redisOptions(redisPort))
	defer replica.Close()
	if info, err := replica.Info(ctx, "replication").Result(); !strings.Contains(info, "master_link_status:up") {
		return errors.Join(errors.New("the replica of Redis does not follow its master"), err)
	}
	return nil
}
