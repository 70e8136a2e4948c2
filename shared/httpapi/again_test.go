package httpapi_test

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
)

func TestAHeldRequestRunsAgainOnlyIfThatIsSafe(t *testing.T) {
	for name, c := range map[string]struct {
		method, key string
		failure     error
		runs        int
	}{
		"nothing was done":                   {http.MethodPost, "", problem.ErrUnavailable, 3},
		"the outcome is unknown, with a key": {http.MethodPost, "k", problem.ErrOutcomeUnknown, 3},
		"the outcome of a read is unknown":   {http.MethodGet, "", problem.ErrOutcomeUnknown, 3},
		"the outcome is unknown, with none":  {http.MethodPost, "", problem.ErrOutcomeUnknown, 1},
		"it was declined":                    {http.MethodPost, "k", problem.Missing("thing"), 1},
	} {
		t.Run(name, func(t *testing.T) {
			app := httpapi.New(httpapi.Config{Log: slog.New(slog.DiscardHandler), Hold: func(context.Context, time.Time) bool { return true }})
			var correlations []string
			app.All("/thing", func(request *fiber.Ctx) error {
				if correlations = append(correlations, httpapi.CorrelationID(request)); len(correlations) < 3 {
					request.Set("Location", "/failed")
					return c.failure
				}
				return request.Send(request.Body())
			})
			request, err := http.NewRequestWithContext(t.Context(), c.method, "/thing", strings.NewReader("the body"))
			require.NoError(t, err)
			if c.key != "" {
				request.Header.Set("Idempotency-Key", c.key)
			}
			reply, err := app.Test(request, -1)
			require.NoError(t, err)
			defer reply.Body.Close()
			body, _ := io.ReadAll(reply.Body)

			require.Len(t, correlations, c.runs)
			assert.Equal(t, correlations[0], reply.Header.Get("X-Correlation-Id"))
			if c.runs > 1 {
				assert.Equal(t, "the body", string(body))
				assert.Empty(t, reply.Header.Get("Location"))
			}
		})
	}
}

func TestARefusalDoesNotHideAnOutcomeThatIsUnknown(t *testing.T) {
	for _, then := range []error{problem.ErrRecovering, problem.New(problem.Unauthenticated, "token_expired", "It has expired.")} {
		failures, holds := []error{problem.ErrOutcomeUnknown, then}, 0
		app := httpapi.New(httpapi.Config{Log: slog.New(slog.DiscardHandler), Hold: func(context.Context, time.Time) bool { holds++; return holds == 1 }})
		app.Post("/thing", func(*fiber.Ctx) error { return failures[holds] })
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "/thing", nil)
		require.NoError(t, err)
		request.Header.Set("Idempotency-Key", "k")
		reply, err := app.Test(request, -1)
		require.NoError(t, err)
		body, _ := io.ReadAll(reply.Body)
		require.NoError(t, reply.Body.Close())
		assert.Positive(t, holds)
		assert.Contains(t, string(body), `"code":"outcome_unknown"`)
	}
}

func TestAnUploadRunsAgainOnlyIfItsBodyWasKept(t *testing.T) {
	app := httpapi.New(httpapi.Config{Log: slog.New(slog.DiscardHandler), Hold: func(context.Context, time.Time) bool { return true }})
	httpapi.AllowUploads("/whole", "/stream")(app)
	var heard []string
	app.Post("/:how", func(c *fiber.Ctx) (err error) {
		var body []byte
		if c.Params("how") == "whole" {
			body, err = httpapi.WholeUpload(c, 100)
		} else if stream, refused := httpapi.Upload(c, 100); refused == nil {
			body, err = io.ReadAll(stream)
		}
		c.Request().SetBodyRaw(nil) // as a handler may, and then nothing shows that it was a stream
		if heard = append(heard, string(body)); len(heard) == 1 {
			return problem.ErrUnavailable
		}
		return err
	})
	for path, want := range map[string][]string{"/whole": {"lines", "lines"}, "/stream": {"lines"}} {
		heard = nil
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, path, strings.NewReader("lines"))
		require.NoError(t, err)
		reply, err := app.Test(request, -1)
		require.NoError(t, err)
		require.NoError(t, reply.Body.Close())
		assert.Equal(t, want, heard, path)
	}
}

func TestAnIdleConnectionOutlastsALoadBalancersUnlessToldOtherwise(t *testing.T) {
	log := slog.New(slog.DiscardHandler)
	assert.Greater(t, httpapi.New(httpapi.Config{Log: log}).Server().IdleTimeout, 10*time.Minute)

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() {
		_ = httpapi.Serve(t.Context(), httpapi.New(httpapi.Config{Log: log, IdleTimeout: 200 * time.Millisecond}), listener)
	}()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.WriteString(conn, "GET /healthz HTTP/1.1\r\nHost: bank\r\n\r\n")
	require.NoError(t, err)
	heard, err := io.ReadAll(conn)
	require.NoError(t, err, "the service closes it")
	assert.Contains(t, string(heard), "200 OK")
}
