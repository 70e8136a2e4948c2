// Package demo_test uses the sandbox's pages, and the routes that they rely on.
package demo_test

import (
	"context"
	"log/slog"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/httpapi"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// site is a bank, with the sandbox's own listener in front of it.
type site struct {
	drive.Bank
	url string
}

func serve(t *testing.T, bank *sandbox.Bank) site {
	t.Helper()
	app := httpapi.New(httpapi.Config{Log: slog.New(slog.DiscardHandler), Budget: 5 * time.Minute})
	bank.Register(app)
	listener := drive.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	ctx, stop := context.WithCancel(context.Background()) // it has to outlast the browser
	stopped := make(chan error)
	go func() { stopped <- httpapi.Serve(ctx, app, listener) }()
	t.Cleanup(func() {
		stop()
		assert.NoError(t, <-stopped)
	})
	return site{drive.On(t, bank), "http://" + listener.Addr().String()}
}
