// Package service runs the listeners and loops of one process together: when
// one fails or the process is told to stop, they all wind down.
package service

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/trust"
)

// Process collects what to run.
type Process struct {
	Certificate Certificate
	Drain       Drain
	// Barrier, if set, holds the APIs' replies until the standby has what they show. See confirmReplies.
	Barrier *postgres.Barrier
	// Handover, if set, holds the APIs' requests while the primary changes. The process stays ready meanwhile,
	// or a load balancer would be left with no instance to send them to.
	Handover *postgres.Handover

	log   *slog.Logger
	ready func(context.Context) error

	stopping atomic.Bool

	servers []server
	loops   []func(context.Context) error
}

type server struct {
	setting, address string
	private          bool
	serve            func(ctx context.Context, listener net.Listener, ready func(context.Context) error) error
}

// New returns a process whose /readyz asks ready.
func New(log *slog.Logger, ready func(context.Context) error) *Process {
	return &Process{log: log, ready: ready}
}

// API adds an HTTP API, whose routes come from the register functions, in order.
// The setting is the flag to name if its address cannot be bound.
func (p *Process) API(setting, address string, openAPI []byte, register ...func(*fiber.App)) {
	p.AppAPI(setting, address, Browsers{}, openAPI, register...)
}

// Browsers is the setting of an API that apps call.
type Browsers struct {
	AllowedOrigins []httpapi.Origin `placeholder:"ORIGIN" help:"Sites whose pages may call the customer API from a browser, such as https://app.bank.example."`
}

// AppAPI is API for one that the pages of other sites may call too.
func (p *Process) AppAPI(setting, address string, browsers Browsers, openAPI []byte, register ...func(*fiber.App)) {
	p.servers = append(p.servers, server{setting: setting, address: address, serve: func(ctx context.Context, listener net.Listener, ready func(context.Context) error) error {
		config := httpapi.Config{Log: p.log, OpenAPI: openAPI, Ready: ready, Origins: browsers.AllowedOrigins, IdleTimeout: p.Drain.IdleTimeout}
		if p.Handover != nil {
			config.Hold = p.Handover.Wait
		}
		app := httpapi.New(config)
		app.Use(p.askClientsToDisconnect)
		if p.Barrier != nil {
			app.Use(confirmReplies(p.Barrier))
		}
		for _, step := range register {
			step(app)
		}
		return httpapi.Serve(ctx, app, listener)
	}})
}

// Metrics adds the private listener, which serves /metrics and the health checks.
func (p *Process) Metrics(setting, address string) {
	p.servers = append(p.servers, server{setting: setting, address: address, private: true, serve: telemetry.ServeMetrics})
}

// Go adds a loop that returns when its context ends.
func (p *Process) Go(loop func(context.Context) error) { p.loops = append(p.loops, loop) }

// Run runs everything until ctx ends or something fails.
func (p *Process) Run(ctx context.Context) error {
	go TuneCollector(ctx)
	trust.Follow(ctx, p.log)
	if p.Handover != nil {
		p.Go(p.Handover.Run)
	}
	secure, err := p.Certificate.config(ctx, p.log)
	if err != nil {
		return err
	}
	// Every address is bound before any is served, so "ready" on one holds for all.
	listeners := make([]net.Listener, len(p.servers))
	for i, s := range p.servers {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.address)
		if err != nil {
			return fmt.Errorf("%s: %w", s.setting, err)
		}
		defer listener.Close()
		if listeners[i] = listener; secure != nil {
			listeners[i] = tls.NewListener(listener, secure)
		}
		p.log.InfoContext(ctx, "listening", "setting", s.setting, "address", listener.Addr().String(), "tls", secure != nil)
	}

	return p.serve(ctx, listeners)
}

// serve winds down in order: readiness, then the APIs and the loops, and last the
// private listener, which has to say meanwhile that the process is alive and not ready.
func (p *Process) serve(ctx context.Context, listeners []net.Listener) error {
	serving, stopServing := p.untilDrained(ctx)
	defer stopServing()
	alive, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	ready := func(check context.Context) error {
		if ctx.Err() != nil || serving.Err() != nil {
			return errors.New("the process is stopping")
		}
		if err := p.ready(check); err != nil && (p.Handover == nil || !p.Handover.InProgress()) {
			return err
		}
		return nil
	}
	var private errgroup.Group
	group, work := errgroup.WithContext(serving)
	context.AfterFunc(work, stopServing)
	for i, s := range p.servers {
		if s.private {
			private.Go(func() error {
				defer stopServing()
				return s.serve(alive, listeners[i], ready)
			})
		} else {
			group.Go(func() error { return s.serve(work, listeners[i], ready) })
		}
	}
	for _, loop := range append(p.loops, p.reportReadiness) {
		group.Go(func() error { return loop(work) })
	}
	err := group.Wait()
	end()
	return errors.Join(err, private.Wait())
}
