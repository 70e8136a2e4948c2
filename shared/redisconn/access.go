// Package redisconn opens Redis, be it one server, a master under Sentinel or a cluster. Its
// clients fail fast and never send a command twice, since the bank can always do without Redis.
package redisconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/wonjang/wonjang/shared/trust"
)

// By default a hung Redis costs each call about 20 s, and the ledger is quicker than that.
const dialTimeout, replyTimeout = time.Second, 2 * time.Second

// Under version 3 the client looks for pushed messages before every reply, and none is wanted.
const protocol = 2

// Access holds the flags by which a service reaches Redis.
type Access struct {
	RedisURL     string `default:"redis://127.0.0.1:6379" help:"Redis, with no eviction. With ?master_name=NAME it names a Sentinel, and more of them as &addr=host:port."`
	RedisCluster bool   `help:"The URL names a node of a Redis Cluster, and more of them as ?addr=host:port&addr=host:port."`
}

// Open returns a client, which connects on first use. Its errors never quote the URL, which may hold a password.
func (a Access) Open(log *slog.Logger) (redis.UniversalClient, error) {
	quietLibrary.Do(func() { redis.SetLogger(libraryLog{log}) })
	parsed, err := url.Parse(a.RedisURL)
	switch sentinel := err == nil && parsed.Query().Has("master_name"); {
	case sentinel && a.RedisCluster:
		return nil, errors.New("--redis-url names a master under Sentinel, so leave out --redis-cluster")
	case sentinel:
		return openSentinel(a.RedisURL)
	case a.RedisCluster:
		return openCluster(a.RedisURL)
	}
	return openSingle(a.RedisURL)
}

func notValid(form string) error {
	return errors.New("--redis-url: the Redis URL is not valid: write it as " + form)
}

func openSingle(url string) (redis.UniversalClient, error) {
	options, err := redis.ParseURL(url)
	if err != nil {
		return nil, notValid("redis://host:port")
	}
	options.ContextTimeoutEnabled, options.Protocol = true, cmp.Or(options.Protocol, protocol)
	options.DialTimeout, options.ReadTimeout, options.WriteTimeout = dialTimeout, replyTimeout, replyTimeout
	options.MaxRetries, options.DialerRetries = -1, 1
	if options.TLSConfig != nil {
		options.Dialer = trust.Dialer(options.TLSConfig, dialTimeout)
	}
	return redis.NewClient(options), nil
}

func openSentinel(url string) (redis.UniversalClient, error) {
	options, err := redis.ParseFailoverURL(url)
	if err != nil || options.MasterName == "" {
		return nil, notValid("redis://host:port?master_name=name&addr=host:port&addr=host:port")
	}
	options.ContextTimeoutEnabled, options.Protocol = true, cmp.Or(options.Protocol, protocol)
	// A dial first asks the Sentinel that answered last. It turns to the others only if that fails while the dial still has time.
	options.DialTimeout, options.ReadTimeout, options.WriteTimeout = 2*dialTimeout+replyTimeout, replyTimeout, replyTimeout
	options.MaxRetries, options.DialerRetries = -1, 1
	options.Dialer = (&net.Dialer{Timeout: dialTimeout}).DialContext
	if options.TLSConfig != nil {
		options.TLSConfig.ServerName = "" // so that each server is held to its own name
		options.Dialer = trust.Dialer(options.TLSConfig, dialTimeout)
	}
	return redis.NewFailoverClient(options), nil
}

var quietLibrary sync.Once

// libraryLog takes go-redis's own lines, one for each failed dial, down to debug.
type libraryLog struct{ log *slog.Logger }

func (l libraryLog) Printf(ctx context.Context, format string, args ...any) {
	l.log.DebugContext(ctx, fmt.Sprintf(format, args...))
}
