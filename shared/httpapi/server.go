// Package httpapi holds what every HTTP API of the bank does alike: limits,
// correlation ids, strict JSON, paging and problem documents.
package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/recover"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/telemetry"
)

const (
	maxBody       = 64 << 10
	maxHeaders    = 8 << 10
	requestBudget = 10 * time.Second
	drainBudget   = requestBudget + 5*time.Second
	readyPath     = "/readyz"
)

// DefaultIdleTimeout outlasts the ten minutes for which Google's load balancers reuse a connection. If the
// service closed it first, a request that was on its way would get a 502.
const DefaultIdleTimeout = 11 * time.Minute

// Config describes one API.
type Config struct {
	Log     *slog.Logger
	OpenAPI []byte                      // says what each request may hold, and is served at /openapi.yaml
	Ready   func(context.Context) error // answers /readyz
	Origins []Origin                    // whose pages may call it from a browser
	Budget  time.Duration               // of a request's context; 10 s if zero
	// IdleTimeout is how long a connection is kept between requests; DefaultIdleTimeout if zero.
	IdleTimeout time.Duration
	Hold        Hold // nil if no request waits for the bank to be available
}

// New returns an app that already serves /healthz, /readyz and /openapi.yaml.
// Handlers take their context from c.UserContext, never from c.Context, which
// ends when shutdown starts.
func New(config Config) *fiber.App {
	if config.Budget == 0 {
		config.Budget = requestBudget
	}
	app := fiber.New(fiber.Config{
		Immutable:                    true, // without it, a string kept past its request is overwritten by another's
		CaseSensitive:                true,
		DisableStartupMessage:        true,
		DisablePreParseMultipartForm: true,
		RequestMethods:               append(slices.Clone(fiber.DefaultMethods), "QUERY"), // to be refused like any other method
		EnableTrustedProxyCheck:      true,                                                // with no proxy listed, none is trusted
		BodyLimit:                    maxBody,
		ReadBufferSize:               maxHeaders,
		ReadTimeout:                  requestBudget,
		WriteTimeout:                 requestBudget,
		IdleTimeout:                  cmp.Or(config.IdleTimeout, DefaultIdleTimeout),
		ErrorHandler: func(c *fiber.Ctx, err error) error {
			lingerOnClose(c.Context().Conn()) // only a request that could not be read ends up here
			return sendError(c, config.Log, err)
		},
	})
	app.Use(observe(config), recover.New(recover.Config{EnableStackTrace: true}))
	if len(config.Origins) > 0 {
		app.Use(allowOrigins(config.Origins))
	}
	app.Use(refuseUndocumented(config.OpenAPI))

	app.Get("/healthz", sendOK)
	app.Get(readyPath, func(c *fiber.Ctx) error {
		ctx, cancel := context.WithTimeout(c.UserContext(), 2*time.Second)
		defer cancel()
		if err := config.Ready(ctx); err != nil {
			return fmt.Errorf("%w: %w", problem.ErrUnavailable, err)
		}
		return sendOK(c)
	})
	app.Get("/openapi.yaml", sendDocument(config.OpenAPI))
	return app
}

// AlsoDocument returns the step that holds the paths under a prefix to an OpenAPI document of their
// own, and serves it there. It comes before the step that adds their routes.
func AlsoDocument(prefix string, document []byte) func(*fiber.App) {
	return func(app *fiber.App) {
		app.Use(prefix, refuseUndocumented(document))
		app.Get(prefix+"/openapi.yaml", sendDocument(document))
	}
}

func sendDocument(document []byte) fiber.Handler {
	return func(c *fiber.Ctx) error {
		c.Set(fiber.HeaderContentType, "application/yaml")
		return c.Send(document)
	}
}

func sendOK(c *fiber.Ctx) error { return Send(c, fiber.StatusOK, map[string]string{"status": "ok"}) }

// observe gives a request its deadline, its correlation id and its span, and times it.
func observe(config Config) fiber.Handler {
	contexts, times := deadlines{budget: config.Budget}, newRequestTimes()
	return func(c *fiber.Ctx) error {
		if c.Locals(repeating{}) != nil {
			return c.Next()
		}
		started := time.Now()
		c.SetUserContext(telemetry.WithCorrelationID(contexts.startingAt(started), assignCorrelationID(c)))
		if span := startSpan(c); span != nil {
			defer endSpan(c, span)
		}
		c.Set(fiber.HeaderCacheControl, "no-store")

		err := config.Hold.handle(c, started)
		if err != nil {
			err = sendError(c, config.Log, err)
		}
		times.of(outcome{c.Method(), c.Route().Path, c.Response().StatusCode()}).Observe(time.Since(started).Seconds())
		return err
	}
}

// BearerToken returns the token in the Authorization header, or "".
func BearerToken(c *fiber.Ctx) string {
	scheme, token, _ := strings.Cut(c.Get(fiber.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// Serve answers requests until ctx ends, and then finishes those in progress.
func Serve(ctx context.Context, app *fiber.App, listener net.Listener) error {
	stopped := make(chan error, 1)
	go func() { stopped <- app.Listener(lingeringListener{listener}) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
		// The budget outlasts every handler's context, so none is left running.
		err := app.ShutdownWithTimeout(drainBudget)
		_ = listener.Close() // in case shutdown came before the server had started
		<-stopped            //nolint:errcheck // it only says that the listener was closed
		return err
	}
}
