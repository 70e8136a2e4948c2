// Package customerapi is the HTTP API that apps call to sign in and send money.
package customerapi

import (
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/recipient"
	"github.com/wonjang/wonjang/write-service/internal/session"
)

// API holds what the handlers use.
type API struct {
	BankCode   string
	Pool       *pgxpool.Pool
	Committer  *groupcommit.Committer
	Gate       session.Gate
	Tokens     *token.Verifier
	Courier    *interbank.Courier
	Recipients recipient.Directory
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	app.Post("/v1/sessions/challenges", a.challenge)
	app.Post("/v1/sessions", a.signIn)
	app.Delete("/v1/sessions/current", a.signedIn(a.signOut))
	app.Post("/v1/transfers", a.signedIn(a.send))
	app.Get("/v1/transfers", a.signedIn(a.listTransfers))
	app.Get("/v1/transfers/:id", a.signedIn(a.getTransfer))
	app.Post("/v1/recipient-checks", a.signedIn(a.checkRecipient))
	app.Get("/v1/limits", a.signedIn(a.getLimits))
}

// signedIn checks the token's signature and expiry. The handler's command checks
// that it has not been revoked.
func (a API) signedIn(handle func(*fiber.Ctx, session.Caller) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		verified, err := a.Tokens.Verify(httpapi.BearerToken(c), time.Now())
		if err != nil {
			return err
		}
		return handle(c, session.Caller{Session: verified, CorrelationID: httpapi.CorrelationID(c)})
	}
}

func (a API) getLimits(c *fiber.Ctx, caller session.Caller) error {
	check := &session.Check{Caller: caller}
	if err := a.Committer.Do(c.UserContext(), check); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, struct {
		PerTransfer money.Amount `json:"per_transfer"`
		Daily       money.Amount `json:"daily"`
		UsedToday   money.Amount `json:"used_today"`
	}{check.Limits.PerTransfer, check.Limits.Daily, check.Usage.Amount})
}
