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

	"github.com/gofiber/fiber/v2"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/telemetry"
)

// Process collects what to run.
type Process struct {
	Certificate Certificate

	log   *slog.Logger
	ready func(context.Context) error

	servers []server
	loops   []func(context.Context) error
}

type server struct {
	setting, address string
	serve            func(ctx context.Context, listener net.Listener, ready func(context.Context) error) error
}

// New returns a process whose /readyz asks ready.
func New(log *slog.Logger, ready func(context.Context) error) *Process {
	return &Process{log: log, ready: ready}
}

// API adds an HTTP API. The setting is named if its address cannot be bound.
func (p *Process) API(setting, address string, openAPI []byte, register func(*fiber.App)) {
	p.servers = append(p.servers, server{setting, address, func(ctx context.Context, listener net.Listener, ready func(context.Context) error) error {
		app := httpapi.New(httpapi.Config{Log: p.log, OpenAPI: openAPI, Ready: ready})
		register(app)
		return httpapi.Serve(ctx, app, listener)
	}})
}

// Metrics adds the private listener.
func (p *Process) Metrics(setting, address string) {
	p.servers = append(p.servers, server{setting, address, telemetry.ServeMetrics})
}

// Go adds a loop that returns when its context ends.
func (p *Process) Go(loop func(context.Context) error) { p.loops = append(p.loops, loop) }

// Run runs everything until ctx ends or something fails.
func (p *Process) Run(ctx context.Context) error {
	go TuneCollector(ctx)
	secure, err := p.Certificate.config()
	if err != nil {
		return err
	}
	// Every address is bound before any is served, so "ready" on one speaks for all.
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

	group, ctx := errgroup.WithContext(ctx)
	ready := func(check context.Context) error {
		if ctx.Err() != nil {
			return errors.New("the process is stopping")
		}
		return p.ready(check)
	}
	for i, s := range p.servers {
		group.Go(func() error { return s.serve(ctx, listeners[i], ready) })
	}
	for _, loop := range p.loops {
		group.Go(func() error { return loop(ctx) })
	}
	return group.Wait()
}
