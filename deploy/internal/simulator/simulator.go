// Package simulator plays the interbank network, faults included. It follows
// docs/integrate/gateway.md and shares no rules or message code with the write service, so
// that a mistake in one is not hidden by the same mistake in the other.
package simulator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/keyfile"
)

// The routes.
const (
	Primary   = "primary"
	Alternate = "alternate"
)

const (
	ourBank  = "097"
	currency = "KRW"
)

// Korea has no summer time, so the time zone database is not needed.
var seoul = time.FixedZone("KST", 9*60*60)

// MemberCodes are the banks that have a listener and a mode of their own.
var MemberCodes = []string{
	"002", "003", "004", "007", "011", "020", "023", "027", "031", "032", "034",
	"035", "037", "039", "045", "048", "071", "081", "088", "089", "090", "092",
}

// Config says where a simulator listens and keeps its books.
type Config struct {
	Journal      string            // the file of its books
	BankURL      string            // where credits and returns go
	Control      string            // the address of /sandbox/network and /readyz
	ControlToken string            // keeps web pages from using Control
	Routes       map[string]Route  // Primary and Alternate
	SecretFiles  map[string]string // by route; a file replaces the route's Secret, and is followed through rotations
	Members      map[string]string // addresses on the primary route, by bank code
	Delays       Delays
}

// Route is a route's general listener, which is always normal, and its secret.
type Route struct{ Address, Secret string }

// Delays are how long the network takes over things.
type Delays struct {
	Slow    time.Duration // before a slow bank answers
	Pending time.Duration // before a pending payment settles
	Return  time.Duration // before a payment comes back
}

// UsualDelays are the sandbox's.
var UsualDelays = Delays{Slow: 1500 * time.Millisecond, Pending: 5 * time.Second, Return: 3 * time.Second}

type network struct {
	Config
	log     *slog.Logger
	books   *books
	toBank  *http.Client
	secrets map[string]*keyfile.File // by route

	refusals atomic.Uint32 // of inquiries, so far

	switching sync.Mutex // keeps the listeners in step with the modes
	general   []*listener
	members   map[string]*listener
}

// Run serves until the context ends. Control answers once all else is ready.
func Run(ctx context.Context, config Config, log *slog.Logger) (err error) {
	n := &network{
		Config: config, log: log, members: map[string]*listener{},
		toBank: &http.Client{Timeout: bankTimeout, Transport: &http.Transport{
			MaxConnsPerHost: bankConnections, MaxIdleConnsPerHost: bankConnections, IdleConnTimeout: time.Second,
		}},
	}
	if err := n.openSecrets(ctx); err != nil {
		return err
	}
	if n.books, err = openBooks(config.Journal); err != nil {
		return fmt.Errorf("open the books: %w", err)
	}
	defer func() { err = errors.Join(err, n.books.journal.close()) }()

	defer n.closeListeners()
	if err := n.openListeners(ctx); err != nil {
		return err
	}
	control, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Control)
	if err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() { n.runTasks(ctx) })
	defer working.Wait()
	defer cancel()
	return httpapi.Serve(ctx, n.controlAPI(), control)
}

func (n *network) openSecrets(ctx context.Context) (err error) {
	n.secrets = map[string]*keyfile.File{}
	for name, route := range n.Routes {
		n.secrets[name] = keyfile.Fixed(keyfile.OfSecret([]byte(route.Secret)))
	}
	for name, path := range n.SecretFiles {
		if n.secrets[name], err = keyfile.Open(name, path, keyfile.Line("is empty", func(secret string) bool { return secret != "" })); err != nil {
			return err
		}
		go n.secrets[name].Watch(ctx, n.log)
	}
	return nil
}
