package postgres

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/wonjang/wonjang/shared/wait"
)

const (
	lookEvery  = 250 * time.Millisecond
	lookBudget = 2 * time.Second
)

// host is one of the servers that a URL names.
type host struct {
	name string
	port uint16
}

// LookOut returns a loop that watches each of a URL's servers for a promotion, if it names several. Without it,
// a process would stay with an old primary for as long as that answered, and wait long for one that does not.
// It looks once before it returns, so that the first connection does not go to an old primary either.
func (p *Pools) LookOut(ctx context.Context, url, name string) func(context.Context) error {
	var lookouts []*lookout
	if config, err := parse(url, name); err == nil { // a pool reports a URL that is not valid
		for _, way := range waysIn(config.ConnConfig) {
			if at := (host{way.Host, way.Port}); !slices.ContainsFunc(lookouts, func(l *lookout) bool { return l.at == at }) {
				lookouts = append(lookouts, &lookout{pools: p, url: url, config: config.ConnConfig, at: at})
			}
		}
	}
	if len(lookouts) < 2 {
		lookouts = nil
	}
	each := func(work func(*lookout)) {
		var all sync.WaitGroup
		for _, l := range lookouts {
			all.Go(func() { work(l) })
		}
		all.Wait()
	}
	each(func(l *lookout) { l.look(ctx) })
	return func(ctx context.Context) error {
		each(func(l *lookout) {
			for wait.For(ctx, lookEvery) {
				l.look(ctx)
			}
			l.disconnect(ctx)
		})
		return nil
	}
}

// lookout keeps a connection to one server.
type lookout struct {
	pools  *Pools
	url    string
	config *pgx.ConnConfig
	at     host
	conn   *pgconn.PgConn
}

// look reports no failure, since a server that is down is for the pools to report, if they need it.
func (l *lookout) look(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lookBudget)
	defer cancel()
	if l.conn == nil && l.connect(ctx) != nil {
		return
	}
	switch replaced, err := l.pools.primaries.check(ctx, l.conn); {
	case replaced != nil, errors.Is(err, errNoStandby):
		l.pools.primaryAt.Store(l.url, l.at)
	case err != nil && !errors.Is(err, errReplaced):
		l.disconnect(ctx)
	}
}

func (l *lookout) connect(ctx context.Context) error {
	config := l.config.Copy()
	renewCertificates(l.url, config)
	config.ValidateConnect = nil // a standby is wanted too
	setWays(config, slices.DeleteFunc(waysIn(config), func(way *pgconn.FallbackConfig) bool { return host{way.Host, way.Port} != l.at }))
	conn, err := pgconn.ConnectConfig(ctx, &config.Config)
	if err == nil {
		l.conn = conn
	}
	return err
}

func (l *lookout) disconnect(ctx context.Context) {
	if l.conn != nil {
		_ = l.conn.Close(ctx)
		l.conn = nil
	}
}

// tryPrimaryFirst spares a new connection the wait for a server that is gone, and comes earlier in the URL.
func (p *Pools) tryPrimaryFirst(url string, config *pgx.ConnConfig) {
	at, known := p.primaryAt.Load(url)
	if !known {
		return
	}
	var first, rest []*pgconn.FallbackConfig
	for _, way := range waysIn(config) {
		if at == (host{way.Host, way.Port}) {
			first = append(first, way)
		} else {
			rest = append(rest, way)
		}
	}
	setWays(config, append(first, rest...))
}

// waysIn returns the ways to connect, in the order that pgx tries them. A host has two if TLS is optional.
func waysIn(config *pgx.ConnConfig) []*pgconn.FallbackConfig {
	return append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}}, config.Fallbacks...)
}

func setWays(config *pgx.ConnConfig, ways []*pgconn.FallbackConfig) {
	config.Host, config.Port, config.TLSConfig, config.Fallbacks = ways[0].Host, ways[0].Port, ways[0].TLSConfig, ways[1:]
}
