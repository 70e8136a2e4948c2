// Package opsapi is the HTTP API for the bank's named operators. It has a
// listener of its own, so that it can be kept off the internet.
package opsapi

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/claim"
	"github.com/wonjang/wonjang/write-service/internal/correction"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/notification"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/recovery"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/trialbalance"
)

// API holds what the handlers use.
type API struct {
	payment.Rules
	BankCode  string
	Pool      *pgxpool.Pool
	Trail     audit.Trail
	Committer *groupcommit.Committer
	Courier   *interbank.Courier
	Roster    operator.Roster
	Desk      correction.Desk
	Claims    claim.Desk
	Trial     *trialbalance.Clerk
	Mode      *recovery.Watch

	Notifications notification.Desk
	Statements    *reconcile.Desk
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	v1 := app.Group("/ops/v1")
	customer, device, account := inPath[id.Customer]("id"), inPath[id.Device]("device"), inPath[id.Account]("id")

	v1.Post("/customers", a.change(operator.Acting, "customer.add", toCreate[id.Customer], a.addCustomer))
	v1.Get("/customers/:id", a.read(a.getCustomer))
	v1.Put("/customers/:id/limits", a.change(operator.Acting, "limits.set", customer, a.setLimits))
	v1.Get("/customers/:id/limits/:currency", a.read(a.getCurrencyLimits))
	v1.Put("/customers/:id/limits/:currency", a.change(operator.Acting, "limits.set", customer, a.setCurrencyLimits))
	v1.Put("/customers/:id/risk-profile", a.change(operator.Acting, "risk_profile.set", customer, a.setRiskProfile))
	v1.Post("/customers/:id/devices", a.change(operator.Acting, "device.enrol", customer, a.enrolDevice))
	v1.Post("/customers/:id/devices/:device/revoke", a.change(operator.Acting, "device.revoke", device, a.revokeDevice(false)))
	v1.Post("/customers/:id/devices/:device/retire", a.change(operator.Acting, "device.retire", device, a.revokeDevice(true)))
	v1.Post("/customers/:id/accounts", a.change(operator.Acting, "account.open", customer, a.openAccount))

	v1.Get("/accounts/:id", a.read(a.getAccount))
	v1.Post("/accounts/:id/freeze", a.change(operator.Acting, "account.freeze", account, a.setStatus(ledger.Frozen)))
	v1.Post("/accounts/:id/unfreeze", a.change(operator.Acting, "account.unfreeze", account, a.setStatus(ledger.Active)))
	v1.Post("/accounts/:id/close", a.change(operator.Acting, "account.close", account, a.setStatus(ledger.Closed)))
	v1.Post("/accounts/:id/adjustments", a.change(operator.Acting, "adjustment.request", account, a.requestAdjustment))

	v1.Get("/overview", a.read(a.getOverview))
	v1.Get("/trial-balance", a.read(a.getTrialBalance))
	v1.Get("/exports/transfers", a.read(a.exportTransfers))

	v1.Get("/transfers", a.read(a.searchTransfers))
	v1.Get("/transfers/:id", a.read(a.getTransfer))
	v1.Get("/transfers/:id/timeline", a.read(a.getTimeline))
	v1.Post("/transfers/:id/inquiries", a.change(operator.Acting, "inquiries.resume", inPath[id.Transfer]("id"), a.resumeInquiries))
	v1.Post("/transfers/:id/cancel", a.change(operator.Acting, "transfer.cancel", inPath[id.Transfer]("id"), a.cancelTransfer))
	v1.Post("/transfers/:id/reversals", a.change(operator.Acting, "reversal.request", inPath[id.Transfer]("id"), a.requestReversal))
	v1.Post("/transfers/:id/resolutions", a.change(operator.Acting, "resolution.request", inPath[id.Transfer]("id"), a.requestResolution))
	v1.Post("/transfers/:id/dismiss", a.change(operator.Acting, "attention.dismiss", inPath[id.Transfer]("id"), a.dismiss))
	v1.Get("/recalls/:id", a.read(a.getRecall))

	v1.Get("/claims", a.read(a.listClaims))
	v1.Get("/claims/:id", a.read(a.getClaim))
	v1.Post("/claims/:id/evidence", a.change(operator.Acting, "claim.attach_evidence", inPath[id.Claim]("id"), a.attachEvidence))
	v1.Post("/claims/:id/verdict", a.change(operator.Acting, "claim.record_verdict", inPath[id.Claim]("id"), a.recordVerdict))

	v1.Get("/settlements", a.read(a.listSettlements))
	v1.Get("/settlements/:day", a.read(a.getSettlement))
	v1.Post("/settlements/:day/close", a.change(operator.Acting, "day.close", namedDay, a.closeDay))

	v1.Get("/reviews", a.read(a.listReviews))
	v1.Get("/reviews/:id", a.read(a.getReview))
	v1.Post("/reviews/:id/approve", a.change(operator.Acting, "review.approve", inPath[id.Review]("id"), a.judgeReview(risk.Approved)))
	v1.Post("/reviews/:id/reject", a.change(operator.Acting, "review.reject", inPath[id.Review]("id"), a.judgeReview(risk.Rejected)))

	v1.Get("/approvals", a.read(a.listApprovals))
	v1.Get("/approvals/:id", a.read(a.getApproval))
	v1.Post("/approvals/:id/approve", a.change(operator.Approver, "approval.approve", inPath[id.Approval]("id"), a.decide(approval.Approved)))
	v1.Post("/approvals/:id/reject", a.change(operator.Approver, "approval.reject", inPath[id.Approval]("id"), a.decide(approval.Rejected)))

	a.registerOpenItems(v1)
	a.registerReconciliation(app)

	v1.Get("/notifications", a.read(a.listNotifications))
	v1.Post("/notifications/resend", a.change(operator.Acting, "notification.resend", manyNotifications, a.resendDeadLetters))
	v1.Post("/notifications/:id/resend", a.change(operator.Acting, "notification.resend", notifiedTransfer, a.resendNotification))
	v1.Get("/notifications/missing", a.read(a.findMissingNotifications))
	v1.Post("/notifications/missing/send", a.change(operator.Acting, "notification.send_missing", manyNotifications, a.sendMissingNotifications))

	v1.Get("/jobs", a.read(a.listJobs))
	v1.Post("/jobs/:name/enable", a.change(operator.Admin, "job.enable", namedJob, a.switchJob(true)))
	v1.Post("/jobs/:name/disable", a.change(operator.Admin, "job.disable", namedJob, a.switchJob(false)))
	v1.Post("/jobs/:name/run", a.change(operator.Admin, "job.run", namedJob, a.runJob))

	v1.Get("/mode", a.read(a.getMode))
	v1.Put("/mode", a.change(operator.Admin, "mode.set", theMode, a.setMode))

	v1.Get("/verifications", a.read(a.listVerifications))
	v1.Post("/verifications", a.change(operator.Acting, "verification.request", toCreate[id.Verification], a.requestVerification))
	v1.Get("/verifications/:id", a.read(a.getVerification))

	v1.Get("/operators", a.read(a.listOperators))
	v1.Post("/operators", a.change(operator.Admin, "operator.add", toCreate[id.Operator], a.addOperator))
	v1.Post("/operators/:id/disable", a.change(operator.Admin, "operator.disable", inPath[id.Operator]("id"), a.disableOperator))
	v1.Post("/invitations/accept", a.acceptInvitation)
}

// read admits any operator.
func (a API) read(handle func(*fiber.Ctx, operator.Operator) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		who, err := a.Roster.Authenticate(c.UserContext(), httpapi.BearerToken(c))
		if err != nil {
			return err
		}
		return handle(c, who)
	}
}

// change admits operators with a role, and audits the request before anything is
// done. The handler records a success in the commit that makes the change; a
// refusal is recorded here.
func (a API) change(role operator.Role, action string, objectOf func(*fiber.Ctx) audit.Object, handle func(*fiber.Ctx, audit.Act) error) fiber.Handler {
	return a.read(func(c *fiber.Ctx, who operator.Operator) error {
		act := audit.ByOperator(who.ID, httpapi.CorrelationID(c)).Does(action, objectOf(c))
		if err := a.Committer.Do(c.UserContext(), book.Note(act.Requested())); err != nil {
			return err
		}
		err := who.Require(role)
		if err == nil {
			err = handle(c, act)
		}
		if refusal, ok := errors.AsType[*problem.Error](err); ok && refusal.Kind != problem.Unavailable {
			return cmp.Or(a.Committer.Do(c.UserContext(), book.Note(act.Declined(refusal.Code, nil))), err)
		}
		return err
	})
}

func inPath[T id.Any](parameter string) func(*fiber.Ctx) audit.Object {
	return func(c *fiber.Ctx) audit.Object { return audit.On(httpapi.PathID[T](c, parameter)) }
}

// toCreate chooses the id up front, so that the request and its result name one object.
func toCreate[T id.Any](*fiber.Ctx) audit.Object { return audit.On(id.New[T]()) }

// utc returns the zero time, which a view leaves out, for no time.
func utc(at *time.Time) time.Time {
	if at == nil {
		return time.Time{}
	}
	return at.UTC()
}

// checkLine accepts one line of text that is not blank.
func checkLine(text string, longest int) error {
	if strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) > longest || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("is required, and must be one line of at most %d characters", longest)
	}
	return nil
}
