// Package projection keeps records in Redis, and knows how fresh each one is.
//
// A partition is one Redis hash: its records, the position of the last message
// applied, its watermark, and its generation. They are read and written
// atomically, and a flush, a restore or an eviction takes them all or none. So
// Redis can be behind, and can never pair an old balance with a fresh watermark.
package projection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/trust"

	"github.com/redis/go-redis/v9"
)

// By default a hung Redis costs each call about 20 s, and the ledger is quicker than that.
const dialTimeout, replyTimeout = time.Second, 2 * time.Second

// Under version 3 the client looks for pushed messages before every reply, and none is wanted.
const protocol = 2

// Store is the projection.
type Store struct{ redis redis.UniversalClient }

// Open returns the projection at a redis:// URL. It connects on first use.
func Open(url string, log *slog.Logger) (*Store, error) {
	quietLibrary.Do(func() { redis.SetLogger(libraryLog{log}) })
	options, err := redis.ParseURL(url)
	if err != nil {
		// The parser's own message can quote the password.
		return nil, errors.New("the Redis URL is not valid: write it as redis://host:port")
	}
	options.ContextTimeoutEnabled, options.Protocol = true, cmp.Or(options.Protocol, protocol)
	options.DialTimeout, options.ReadTimeout, options.WriteTimeout = dialTimeout, replyTimeout, replyTimeout
	options.MaxRetries, options.DialerRetries = -1, 1
	if options.TLSConfig != nil {
		options.Dialer = trust.Dialer(options.TLSConfig, dialTimeout)
	}
	return &Store{redis: redis.NewClient(options)}, nil
}

var quietLibrary sync.Once

// libraryLog takes go-redis's own lines, one for each failed dial, down to debug.
type libraryLog struct{ log *slog.Logger }

func (l libraryLog) Printf(ctx context.Context, format string, args ...any) {
	l.log.DebugContext(ctx, fmt.Sprintf(format, args...))
}

// Close ends the connections.
func (s *Store) Close() error { return s.redis.Close() }

func hashOf(partition int) string { return "wonjang:{" + strconv.Itoa(partition) + "}" }
