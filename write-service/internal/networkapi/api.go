// Package networkapi is the HTTP API that gateways call with money for this bank.
// It has a listener of its own, so that only they need be able to reach it.
package networkapi

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/gateway"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/mode"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/recovery"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var errBadSignature = problem.New(problem.Unauthenticated, "invalid_signature", gateway.SignatureHeader+" is not this route's signature of the request.")

// API holds what the handlers use.
type API struct {
	BankCode  string
	Network   *routing.Network
	Format    rail.Format
	Pool      *pgxpool.Pool
	Committer *groupcommit.Committer
	Mode      *recovery.Watch
	Log       *slog.Logger
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	for resource, handle := range map[string]handler{"credits": a.takeCredit, "returns": a.takeReturn} {
		app.Post("/network/v1/routes/:route/"+resource, a.signed(resource, handle))
	}
}

type handler func(c *fiber.Ctx, origin audit.Origin, message []byte) (rail.Name, rail.Refusal, error)

// signed lets no stranger's message as far as the parser.
func (a API) signed(resource string, handle handler) fiber.Handler {
	return func(c *fiber.Ctx) error {
		route, known := a.Network.Routes[c.Params("route")]
		message := c.Request().Body() // as it came; c.Body would inflate it without limit
		if !known || !gateway.Signed(route.Secret, resource, message, c.Get(gateway.SignatureHeader)) {
			return errBadSignature
		}
		if !a.Mode.Terms().Mode.Reached(mode.Institutions) {
			return problem.ErrRecovering // since a refusal is final, and the ledger may not be
		}
		about, refusal, err := handle(c, audit.ByNetwork(httpapi.CorrelationID(c)), message)
		if err != nil {
			return err
		}
		c.Set(fiber.HeaderContentType, a.Format.ContentType())
		return c.Send(a.Format.WriteReceipt(about, refusal))
	}
}

func unreadable(err error) error { return problem.Field("body", "cannot be read: "+err.Error()) }

func (a API) takeCredit(c *fiber.Ctx, origin audit.Origin, message []byte) (rail.Name, rail.Refusal, error) {
	paid, err := a.Format.ReadCredit(message)
	if err != nil {
		return paid.Name, "", unreadable(err)
	}
	credit := &interbank.Credit{Origin: origin, Route: c.Params("route"), BankCode: a.BankCode, Currency: a.Network.Currency, Payment: paid}
	if err := a.Committer.Do(c.UserContext(), credit); err != nil {
		return paid.Name, "", err
	}
	return paid.Name, credit.Refusal, nil
}

func (a API) takeReturn(c *fiber.Ctx, origin audit.Origin, message []byte) (rail.Name, rail.Refusal, error) {
	back, err := a.Format.ReadReturn(message)
	named := back.Name
	if err != nil {
		return named, "", unreadable(err)
	}
	about, err := a.findPayment(c.UserContext(), named)
	if problem.IsMissing(err) {
		return named, rail.NoOriginal, nil
	}
	if err != nil {
		return named, "", err
	}
	back.Name = rail.NameOf(named.Attempt())
	takeBack := &interbank.TakeBack{Network: a.Network, Origin: origin, Route: c.Params("route"), About: about, Return: back}
	if err := a.Committer.Do(c.UserContext(), takeBack); err != nil {
		return named, "", err
	}
	if takeBack.Attention != "" {
		a.Log.ErrorContext(c.UserContext(), "a transfer needs an operator", "transfer_id", about.ID, "attention", takeBack.Attention)
	}
	return named, takeBack.Refusal, nil
}

// findPayment finds nothing for a name whose two parts are those of different payments.
func (a API) findPayment(ctx context.Context, name rail.Name) (transfer.Transfer, error) {
	if other := name.UETR.Reference(); other != name.Attempt() && !other.Transfer.IsZero() {
		if _, err := payment.FindAny(ctx, a.Pool, other.Transfer); !problem.IsMissing(err) {
			return transfer.Transfer{}, cmp.Or(err, error(problem.Missing("transfer")))
		}
	}
	return payment.FindAny(ctx, a.Pool, name.Attempt().Transfer)
}
