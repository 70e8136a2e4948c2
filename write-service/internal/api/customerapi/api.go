// Package customerapi is the HTTP API that apps call to sign in and send money.
package customerapi

import (
	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/claim"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/recovery"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/recipient"
	"github.com/wonjang/wonjang/write-service/internal/retail/batch"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

// API holds what the handlers use.
type API struct {
	payment.Rules
	BankCode      string
	Pool          *pgxpool.Pool
	Committer     *groupcommit.Committer
	Authenticator session.Authenticator
	Sessions      *session.Checker
	Tokens        token.Authenticator
	Proxies       risk.Networks // whose X-Forwarded-For is trusted
	Dispatcher    *clearing.Dispatcher
	Batches       *batch.Service
	Recipients    recipient.Directory
	Claims        claim.Registry
	Mode          *recovery.Watch
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	// During a recovery these routes open first, so that customers can sign in, read and protect themselves.
	// POST /v1/transfers is among them so that a repeated key gets its answer; the commit refuses a new transfer.
	early := func(handle fiber.Handler) fiber.Handler { return a.openFrom(mode.ReadOnly, handle) }
	app.Post("/v1/sessions/challenges", early(a.createChallenge))
	app.Post("/v1/sessions", early(a.signIn))
	app.Delete("/v1/sessions/current", early(a.signedInUrgent(a.signOut)))
	app.Post("/v1/transfers", early(a.unlessOverloaded(a.signedIn(a.createTransfer))))
	app.Get("/v1/transfers", early(a.unlessOverloaded(a.signedIn(a.listTransfers))))
	app.Get("/v1/transfers/:id", early(a.unlessOverloaded(a.signedIn(a.getTransfer))))
	app.Post("/v1/transfers/:id/cancel", early(a.signedInUrgent(a.cancelTransfer)))
	app.Post(batchesPath, early(a.unlessOverloaded(httpapi.WithBudget(uploadBudget, a.signedIn(a.createBatch)))))
	app.Post(previewPath, early(a.unlessOverloaded(httpapi.WithBudget(uploadBudget, a.signedIn(a.previewBatch)))))
	app.Get("/v1/batches", early(a.unlessOverloaded(a.signedIn(a.listBatches))))
	app.Get("/v1/batches/:id", early(a.unlessOverloaded(a.signedIn(a.getBatch))))
	app.Get("/v1/batches/:id/items", early(a.unlessOverloaded(a.signedIn(a.listBatchItems))))
	app.Post("/v1/batches/:id/cancel", early(a.signedInUrgent(a.cancelBatch)))
	app.Get("/v1/standing-orders", early(a.unlessOverloaded(a.signedIn(a.listStandingOrders))))
	app.Get("/v1/standing-orders/:id", early(a.unlessOverloaded(a.signedIn(a.getStandingOrder))))
	app.Get("/v1/standing-orders/:id/runs", early(a.unlessOverloaded(a.signedIn(a.listStandingOrderRuns))))
	app.Post("/v1/standing-orders/:id/pause", early(a.signedInUrgent(a.pauseStandingOrder)))
	app.Post("/v1/standing-orders/:id/skip", early(a.signedInUrgent(a.skipStandingOrder)))
	app.Post("/v1/standing-orders/:id/cancel", early(a.signedInUrgent(a.cancelStandingOrder)))
	app.Post("/v1/quotes", early(a.unlessOverloaded(a.signedIn(a.createQuote))))
	app.Get("/v1/recipients", early(a.unlessOverloaded(a.signedIn(a.listRecipients))))
	app.Get("/v1/claims", early(a.signedIn(a.listClaims)))
	app.Get("/v1/claims/:id", early(a.signedIn(a.getClaim)))
	app.Get("/v1/limits", early(a.signedIn(a.getLimits)))
	app.Put("/v1/limits", early(a.signedInUrgent(a.lowerLimits)))
	app.Get("/v1/limits/:currency", early(a.signedIn(a.getLimits)))
	app.Put("/v1/limits/:currency", early(a.signedInUrgent(a.lowerLimits)))
	app.Get("/v1/accounts/:id/holds", early(a.signedIn(a.listHolds)))
	app.Get("/v1/accounts/:id/delegations", early(a.signedIn(a.listDelegations)))
	app.Delete("/v1/accounts/:id/delegations/:delegation", early(a.signedInUrgent(a.revokeDelegation)))
	app.Get("/v1/me", early(a.signedIn(a.getMe)))
	app.Get("/v1/devices", early(a.signedInUrgent(a.listDevices))) // which is how a stolen one is found
	app.Delete("/v1/devices/:id", early(a.signedInUrgent(a.revokeDevice)))

	// These open once money may move within the bank.
	later := func(handle fiber.Handler) fiber.Handler { return a.openFrom(mode.SameBank, handle) }
	app.Post("/v1/transfers/:id/release", later(a.signedIn(a.releaseTransfer)))
	app.Post("/v1/transfers/:id/claims", later(a.signedIn(a.openClaim)))
	app.Post("/v1/standing-orders", later(a.unlessOverloaded(a.signedIn(a.createStandingOrder))))
	app.Post("/v1/standing-orders/:id/resume", later(a.signedIn(a.resumeStandingOrder)))
	app.Post("/v1/accounts", later(a.signedIn(a.openPot)))
	app.Patch("/v1/accounts/:id", later(a.signedIn(a.renameAccount)))
	app.Post("/v1/accounts/:id/close", later(a.signedIn(a.closePot)))
	app.Post("/v1/claims/:id/answer", later(a.signedIn(a.answerClaim)))
	app.Post("/v1/recipient-checks", later(a.signedIn(a.checkRecipient)))
	app.Post("/v1/accounts/:id/delegations", later(a.signedIn(a.grantDelegation)))
	app.Post("/v1/devices", later(a.signedIn(a.addDevice)))
	app.Put("/v1/devices/current/step-up-key", later(a.signedIn(a.addStepUpKey)))
}
