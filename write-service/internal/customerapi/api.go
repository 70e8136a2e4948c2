// Package customerapi is the HTTP API that apps call to sign in and send money.
package customerapi

import (
	"net/netip"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/claim"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/recipient"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/session"
)

// API holds what the handlers use.
type API struct {
	payment.Rules
	BankCode   string
	Pool       *pgxpool.Pool
	Committer  *groupcommit.Committer
	Gate       session.Gate
	Door       token.Door
	Proxies    risk.Networks // that are believed about a client's address
	Courier    *interbank.Courier
	Recipients recipient.Directory
	Claims     claim.Desk
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	app.Post("/v1/sessions/challenges", a.challenge)
	app.Post("/v1/sessions", a.signIn)
	app.Delete("/v1/sessions/current", a.urgent(a.signOut))
	app.Post("/v1/transfers", a.unlessCrowded(a.signedIn(a.send)))
	app.Get("/v1/transfers", a.unlessCrowded(a.signedIn(a.listTransfers)))
	app.Get("/v1/transfers/:id", a.unlessCrowded(a.signedIn(a.getTransfer)))
	app.Post("/v1/transfers/:id/cancel", a.urgent(a.cancel))
	app.Post("/v1/transfers/:id/release", a.signedIn(a.release))
	app.Post("/v1/transfers/:id/claims", a.signedIn(a.openClaim))
	app.Get("/v1/claims", a.signedIn(a.listClaims))
	app.Get("/v1/claims/:id", a.signedIn(a.getClaim))
	app.Post("/v1/claims/:id/answer", a.signedIn(a.answerClaim))
	app.Post("/v1/recipient-checks", a.signedIn(a.checkRecipient))
	app.Get("/v1/limits", a.signedIn(a.getLimits))
	app.Put("/v1/limits", a.urgent(a.lowerLimits))
	app.Post("/v1/accounts/:id/delegations", a.signedIn(a.grant))
	app.Get("/v1/accounts/:id/delegations", a.signedIn(a.listDelegations))
	app.Delete("/v1/accounts/:id/delegations/:delegation", a.urgent(a.revoke))
}

// signedIn checks the token's signature and expiry, and its customer's rate. The
// handler's command checks that it has not been revoked.
func (a API) signedIn(handle func(*fiber.Ctx, session.Caller) error) fiber.Handler {
	return through(a.Door.Admit, handle)
}

// urgent is signedIn for a request by which a customer defends themselves.
func (a API) urgent(handle func(*fiber.Ctx, session.Caller) error) fiber.Handler {
	return through(a.Door.AdmitUrgent, handle)
}

// unlessCrowded comes before the token and the body are read, so that refusing an
// overload takes little from those who are served. Status queries are commands too.
func (a API) unlessCrowded(handle fiber.Handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if a.Committer.Crowded() {
			return problem.ErrOverloaded
		}
		return handle(c)
	}
}

func through(admit func(string) (token.Session, error), handle func(*fiber.Ctx, session.Caller) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		verified, err := admit(httpapi.BearerToken(c))
		if err != nil {
			return err
		}
		return handle(c, session.Caller{Session: verified, CorrelationID: httpapi.CorrelationID(c)})
	}
}

func (a API) addressOf(c *fiber.Ctx) netip.Addr {
	peer, _ := netip.AddrFromSlice(c.Context().RemoteIP())
	return risk.ClientAddress(peer, c.Request().Header.PeekAll(fiber.HeaderXForwardedFor), a.Proxies)
}
