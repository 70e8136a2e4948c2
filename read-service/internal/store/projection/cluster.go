package projection

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/read-service/internal/domain/readmodel"
	"github.com/wonjang/wonjang/shared/trust"
)

// OpenCluster returns the projection in a Redis Cluster. The URL names one node, and
// any others as addr parameters. A partition is one key, so it is never split between nodes.
func OpenCluster(url string, log *slog.Logger) (*Store, error) {
	quietLibrary.Do(func() { redis.SetLogger(libraryLog{log}) })
	options, err := redis.ParseClusterURL(url)
	if err != nil {
		return nil, errors.New("the Redis URL is not valid: write it as redis://host:port?addr=host:port&addr=host:port")
	}
	options.ContextTimeoutEnabled, options.Protocol = true, cmp.Or(options.Protocol, protocol)
	options.DialTimeout, options.ReadTimeout, options.WriteTimeout = dialTimeout, replyTimeout, replyTimeout
	options.MaxRetries, options.DialerRetries = -1, 1
	if options.TLSConfig != nil {
		options.Dialer = trust.Dialer(options.TLSConfig, dialTimeout)
	}
	// A dead node sends no redirection to the replica that replaced it, and the default is a minute.
	options.ClusterStateReloadInterval = time.Second
	client := redis.NewClusterClient(options)
	client.AddHook(noRetries{})
	return &Store{redis: client}, nil
}

// noRetries lets a command follow its slot to another node, but not be sent again
// after a failure. The client's one setting, MaxRedirects, allows both or neither.
type noRetries struct{}

type sentOnce struct{ redis.Cmder }

func (sentOnce) NoRetry() bool { return true }

func (noRetries) DialHook(next redis.DialHook) redis.DialHook { return next }

func (noRetries) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error { return next(ctx, sentOnce{command}) }
}

func (noRetries) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		once := make([]redis.Cmder, len(commands))
		for i, command := range commands {
			once[i] = sentOnce{command}
		}
		return next(ctx, once)
	}
}

// Why a URL and the way that it was opened do not go together.
var (
	ErrIsCluster  = errors.New("that Redis is one node of a cluster")
	ErrNotCluster = errors.New("that Redis is not a cluster")
)

// CheckMode returns ErrIsCluster or ErrNotCluster if Redis says so. One that is
// down passes, since the service has to start without it.
func (s *Store) CheckMode(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	info, err := s.redis.ClusterInfo(ctx).Result()
	switch _, asCluster := s.redis.(*redis.ClusterClient); {
	case asCluster && err != nil && strings.Contains(err.Error(), "cluster support disabled"):
		return ErrNotCluster
	case !asCluster && err == nil && !strings.Contains(info, "cluster_size:1\r"): // a lone node has every slot
		return ErrIsCluster
	}
	return nil
}

// ByNode groups keys by the address of the cluster's node that has them. Those of a
// single Redis, and those that no node is known to have, go under "".
func (s *Store) ByNode(ctx context.Context, status readmodel.LedgerStatus, keys []string) map[string][]string {
	cluster, ok := s.redis.(*redis.ClusterClient)
	if !ok {
		return map[string][]string{"": keys}
	}
	byPartition, byNode := map[int][]string{}, map[string][]string{}
	for _, key := range keys {
		partition := events.Partition(key, status.Partitions)
		byPartition[partition] = append(byPartition[partition], key)
	}
	for partition, keys := range byPartition {
		var address string
		if node, err := cluster.MasterForKey(ctx, hashOf(partition)); err == nil {
			address = node.Options().Addr
		}
		byNode[address] = append(byNode[address], keys...)
	}
	return byNode
}
