package customerapi

import (
	"cmp"
	"net/netip"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

// callerHandler handles a request from a customer who has signed in.
type callerHandler func(*fiber.Ctx, session.Caller) error

// openFrom keeps a route closed until a recovery has reached a step.
func (a API) openFrom(step mode.Mode, handle fiber.Handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if !a.Mode.Terms().Mode.Reached(step) {
			return problem.ErrRecovering
		}
		return handle(c)
	}
}

// unlessOverloaded refuses a request while the committer's queue is too long. It comes before the
// token and the body are read, so that refusals take little time from the requests that are served.
// Status queries are refused too, since apps that get no answer would add them to the load.
func (a API) unlessOverloaded(handle fiber.Handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if a.Committer.Crowded() {
			return problem.ErrOverloaded
		}
		return handle(c)
	}
}

// signedIn checks the token's signature and expiry, and its customer's rate limit. The
// handler's command checks that the token has not been revoked.
func (a API) signedIn(handle callerHandler) fiber.Handler {
	return withCaller(a.Tokens.Admit, handle)
}

// signedInUrgent is signedIn for a request by which a customer protects themselves, such as
// signing out or lowering a limit. It has a rate limit apart from their other requests.
func (a API) signedInUrgent(handle callerHandler) fiber.Handler {
	return withCaller(a.Tokens.AdmitUrgent, handle)
}

func withCaller(admit func(string, func(token.Session) error) error, handle callerHandler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		return admit(httpapi.BearerToken(c), func(verified token.Session) error {
			return handle(c, session.Caller{Session: verified, CorrelationID: httpapi.CorrelationID(c)})
		})
	}
}

// confirmSession follows a query that ran outside the committer. It checks that the caller is still
// signed in, and makes sure that what was read is durable before anyone is told. If both hold, it
// returns the query's own error, so a revoked session does not even learn that something is missing.
func (a API) confirmSession(c *fiber.Ctx, caller session.Caller, readErr error) error {
	return cmp.Or(a.Sessions.Admit(c.UserContext(), caller), readErr)
}

// clientAddress returns the customer's IP address, looking past the trusted proxies.
func (a API) clientAddress(c *fiber.Ctx) netip.Addr {
	peer, _ := netip.AddrFromSlice(c.Context().RemoteIP())
	return risk.ClientAddress(peer, c.Request().Header.PeekAll(fiber.HeaderXForwardedFor), a.Proxies)
}
