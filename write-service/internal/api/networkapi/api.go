// Package networkapi is the HTTP API that networks call with money for this bank. It has a
// listener of its own, so that only they need be able to reach it. Each route's connector
// authenticates and reads the messages, and writes the answers.
package networkapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/recovery"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
)

var errBadSignature = problem.New(problem.Unauthenticated, "invalid_signature", "Wonjang-Signature is not this route's signature of the request.")

// API holds what the handlers use.
type API struct {
	Inbound clearing.Inbound
	Mode    *recovery.Watch
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	for resource, handle := range map[string]handler{"credits": a.receiveCredit, "returns": a.receiveReturn} {
		app.Post("/network/v1/routes/:route/"+resource, a.authenticated(resource, handle))
	}
}

// handler applies one message, and returns what the receipt has to say.
type handler func(c *fiber.Ctx, from connector.Receiver, origin audit.Origin, message []byte) (rail.PaymentName, rail.Refusal, error)

// authenticated has the route's connector check a request before anything parses it, and write the answer.
func (a API) authenticated(resource string, handle handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		message := c.Request().Body() // as it came; c.Body would decompress it without limit
		header := func(name string) string { return c.Get(name) }
		// A stranger cannot tell a route that does not exist, or takes no messages, from a wrong signature.
		receiver, receives := a.Inbound.Connectors[c.Params("route")].(connector.Receiver)
		if !receives || !receiver.Authentic(resource, header, message) {
			return errBadSignature
		}
		if !a.Mode.Terms().Mode.Reached(mode.Institutions) {
			return problem.ErrRecovering // a refusal would be final, and a ledger in recovery may still change
		}
		about, refusal, err := handle(c, receiver, audit.ByNetwork(httpapi.CorrelationID(c)), message)
		if err != nil {
			return err
		}
		contentType, receipt := receiver.WriteReceipt(about, refusal)
		c.Set(fiber.HeaderContentType, contentType)
		return c.Send(receipt)
	}
}

func (a API) receiveCredit(c *fiber.Ctx, from connector.Receiver, origin audit.Origin, message []byte) (rail.PaymentName, rail.Refusal, error) {
	incoming, err := from.ReadCredit(message)
	if err != nil {
		return rail.PaymentName{}, "", unreadable(err)
	}
	refusal, err := a.Inbound.Credit(c.UserContext(), origin, c.Params("route"), incoming)
	return incoming.PaymentName, refusal, err
}

func (a API) receiveReturn(c *fiber.Ctx, from connector.Receiver, origin audit.Origin, message []byte) (rail.PaymentName, rail.Refusal, error) {
	incoming, err := from.ReadReturn(message)
	if err != nil {
		return rail.PaymentName{}, "", unreadable(err)
	}
	refusal, err := a.Inbound.Return(c.UserContext(), origin, c.Params("route"), incoming)
	return incoming.PaymentName, refusal, err
}

func unreadable(err error) error { return problem.Field("body", "cannot be read: "+err.Error()) }
