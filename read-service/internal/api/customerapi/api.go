// Package customerapi is the HTTP API that apps call for balances and history.
package customerapi

import (
	"fmt"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/read-service/internal/retail/balance"
	"github.com/wonjang/wonjang/read-service/internal/retail/live"
	"github.com/wonjang/wonjang/read-service/internal/retail/paperwork"
	"github.com/wonjang/wonjang/read-service/internal/retail/search"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

// API holds what the handlers use.
type API struct {
	Tokens   token.Authenticator
	Key      *ledger.KeyCheck
	Balances *balance.Reader
	History  ledger.History
	Search   *search.Searcher
	Papers   *paperwork.Issuer
	Streams  *live.Hub
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	app.Server().KeepHijackedConns = true // a stream closes its own connection
	app.Use(a.requireRightKey)
	app.Get("/v1/accounts/:id/balance", a.signedIn(a.getBalance))
	app.Get("/v1/accounts/:id/transactions", a.signedIn(a.listEntries))
	app.Get("/v1/accounts", a.signedIn(a.listAccounts))
	app.Get("/v1/accounts/stream", a.signedIn(a.streamAccounts))
	app.Get("/v1/accounts/:id/statement", a.signedIn(a.getStatement))
	app.Get("/v1/transfers/:id/receipt", a.signedIn(a.getReceipt))
}

// signedIn checks the token's signature and expiry, and its customer's rate limit. The
// balance reader checks that the token has not been revoked.
func (a API) signedIn(handle func(*fiber.Ctx, token.Session) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		return a.Tokens.Admit(httpapi.BearerToken(c), func(caller token.Session) error { return handle(c, caller) })
	}
}

// requireRightKey answers 503 until the public key is known to be the write service's.
// With another key, every customer's good token would be refused with 401.
func (a API) requireRightKey(c *fiber.Ctx) error {
	if err := a.Key.Err(); err != nil {
		return fmt.Errorf("%w: %w", problem.ErrUnavailable, err)
	}
	return c.Next()
}
