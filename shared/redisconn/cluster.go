package redisconn

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/shared/trust"
)

func openCluster(url string) (redis.UniversalClient, error) {
	options, err := redis.ParseClusterURL(url)
	if err != nil {
		return nil, notValid("redis://host:port?addr=host:port&addr=host:port")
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
	return client, nil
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
func CheckMode(ctx context.Context, client redis.UniversalClient) error {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	info, err := client.ClusterInfo(ctx).Result()
	switch _, asCluster := client.(*redis.ClusterClient); {
	case asCluster && err != nil && strings.Contains(err.Error(), "cluster support disabled"):
		return ErrNotCluster
	case !asCluster && err == nil && !strings.Contains(info, "cluster_size:1\r"): // a lone node has every slot
		return ErrIsCluster
	}
	return nil
}
