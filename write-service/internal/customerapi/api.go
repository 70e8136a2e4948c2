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
	"github.com/wonjang/wonjang/write-service/internal/mode"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/recipient"
	"github.com/wonjang/wonjang/write-service/internal/recovery"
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
	Mode       *recovery.Watch
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	// A recovery lets customers sign in, look and defend themselves first. Sending
	// opens with those for the sake of replays; a new transfer is judged in its commit.
	early := func(handle fiber.Handler) fiber.Handler { return a.from(mode.ReadOnly, handle) }
	app.Post("/v1/sessions/challenges", early(a.challenge))
	app.Post("/v1/sessions", early(a.signIn))
	app.Delete("/v1/sessions/current", early(a.urgent(a.signOut)))
	app.Post("/v1/transfers", early(a.unlessCrowded(a.signedIn(a.send))))
	app.Get("/v1/transfers", early(a.unlessCrowded(a.signedIn(a.listTransfers))))
	app.Get("/v1/transfers/:id", early(a.unlessCrowded(a.signedIn(a.getTransfer))))
	app.Post("/v1/transfers/:id/cancel", early(a.urgent(a.cancel)))
	app.Get("/v1/claims", early(a.signedIn(a.listClaims)))
	app.Get("/v1/claims/:id", early(a.signedIn(a.getClaim)))
	app.Get("/v1/limits", early(a.signedIn(a.getLimits)))
	app.Put("/v1/limits", early(a.urgent(a.lowerLimits)))
	app.Get("/v1/limits/:currency", early(a.signedIn(a.getLimits)))
	app.Put("/v1/limits/:currency", early(a.urgent(a.lowerLimits)))
	app.Get("/v1/accounts/:id/delegations", early(a.signedIn(a.listDelegations)))
	app.Delete("/v1/accounts/:id/delegations/:delegation", early(a.urgent(a.revoke)))

	later := func(handle fiber.Handler) fiber.Handler { return a.from(mode.SameBank, handle) }
	app.Post("/v1/transfers/:id/release", later(a.signedIn(a.release)))
	app.Post("/v1/transfers/:id/claims", later(a.signedIn(a.openClaim)))
	app.Post("/v1/claims/:id/answer", later(a.signedIn(a.answerClaim)))
	app.Post("/v1/recipient-checks", later(a.signedIn(a.checkRecipient)))
	app.Post("/v1/accounts/:id/delegations", later(a.signedIn(a.grant)))
	app.Post("/v1/devices", later(a.signedIn(a.addDevice)))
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

func through(admit func(string, func(token.Session) error) error, handle func(*fiber.Ctx, session.Caller) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		return admit(httpapi.BearerToken(c), func(verified token.Session) error {
			return handle(c, session.Caller{Session: verified, CorrelationID: httpapi.CorrelationID(c)})
		})
	}
}

func (a API) addressOf(c *fiber.Ctx) netip.Addr {
	peer, _ := netip.AddrFromSlice(c.Context().RemoteIP())
	return risk.ClientAddress(peer, c.Request().Header.PeekAll(fiber.HeaderXForwardedFor), a.Proxies)
}
