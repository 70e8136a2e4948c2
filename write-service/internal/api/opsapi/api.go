// Package opsapi is the HTTP API for the bank's named operators and its back ends. It has
// a listener of its own, so that it can be kept off the internet. It decides nothing: each route
// reads a request, hands it to a use case of package staff, and sends the result.
package opsapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/api/route"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// UploadPath takes a large body, which the app has to allow.
const UploadPath = "/ops/v1/statements"

// API serves the back office's use cases as JSON.
type API struct {
	Office staff.Office
	URL    string // at which back ends reach it, if that is not the listener's own address
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	v1 := app.Group("/ops/v1")
	get := func(path string, handle route.Handler) { v1.Get(path, route.Authenticated(a.Office, handle)) }
	post := func(path string, handle route.Handler) { v1.Post(path, route.Authenticated(a.Office, handle)) }
	put := func(path string, handle route.Handler) { v1.Put(path, route.Authenticated(a.Office, handle)) }

	get("/customers", route.List(staff.SearchCustomers, customerFilter))
	post("/customers", namingTheHolder(route.Command(staff.AddCustomer, route.Created, route.JSONBody, route.OptionalKey)))
	v1.Patch("/customers/:id", route.Authenticated(a.Office, namingTheHolder(route.Command(staff.AmendCustomer, route.OK, route.JSONBody))))
	post("/customers/:id/close", route.Command(staff.CloseCustomer, route.OK))
	post("/customers/:id/reopen", route.Command(staff.ReopenCustomer, route.OK))
	post("/customers/:id/erase", route.Command(staff.RequestErasure, sendRequested, route.OptionalJSONBody, route.OptionalKey))
	get("/customers/:id/activity", route.Query(staff.GetActivity, route.OK, route.PathID))
	post("/customers/:id/phone-stolen", route.Command(staff.ReportStolenPhone, route.OK, route.OptionalJSONBody))
	get("/customers/:id", route.Query(staff.GetCustomer, route.OK, route.PathID))
	put("/customers/:id/limits", route.Command(staff.SetLimits, route.OK, route.JSONBody))
	get("/customers/:id/limits/:currency", route.Query(staff.GetCurrencyLimits, route.OK, customerCurrency))
	put("/customers/:id/limits/:currency", route.Command(staff.SetCurrencyLimits, route.OK, currencyLimitChange))
	put("/customers/:id/risk-profile", route.Command(staff.SetRiskProfile, route.OK, route.JSONBody))
	post("/customers/:id/devices", route.Command(staff.EnrolDevice, sendCreatedOrRequested, route.JSONBody, route.OptionalKey))
	post("/customers/:id/devices/:device/revoke", route.Command(staff.RevokeDevice, route.OK, deviceOwner))
	post("/customers/:id/devices/:device/retire", route.Command(staff.RetireDevice, route.OK, deviceOwner))
	post("/customers/:id/accounts", route.Command(staff.OpenAccount, route.Created, route.OptionalJSONBody, route.OptionalKey))

	get("/accounts/:id", route.Query(staff.GetAccount, route.OK, route.PathID))
	post("/accounts/:id/freeze", route.Command(staff.FreezeAccount, route.OK))
	post("/accounts/:id/unfreeze", route.Command(staff.UnfreezeAccount, route.OK))
	post("/accounts/:id/close", route.Command(staff.CloseAccount, route.OK))
	post("/accounts/:id/adjustments", route.Command(staff.RequestAdjustment, sendRequested, route.JSONBody, route.RequiredKey))

	get("/overview", route.Query(staff.GetOverview, route.OK, route.Nothing))
	get("/trial-balance", route.Query(staff.GetTrialBalance, route.OK, pastTime))
	get("/trial-balance/:currency/:name/parts", route.List(staff.ListBalanceParts, balanceFigure))
	get("/exports/transfers", route.Query(staff.ExportTransfers, sendTransferFile, transferSearch))

	get("/transfers", route.Query(staff.SearchTransfers, sendFoundTransfers, transferSearch))
	get("/transfers/:id", route.Query(staff.GetTransfer, route.OK, route.PathID))
	get("/transfers/:id/timeline", route.Query(staff.GetTimeline, route.All, route.PathID))
	post("/transfers/:id/inquiries", route.Command(staff.ResumeInquiries, route.OK))
	post("/transfers/:id/cancel", route.Command(staff.CancelTransfer, route.OK))
	post("/transfers/:id/reversals", route.Command(staff.RequestReversal, sendRequested, route.JSONBody, route.RequiredKey))
	post("/transfers/:id/send-backs", route.Command(staff.RequestSendBack, sendRequested, route.JSONBody, route.RequiredKey))
	post("/transfers/:id/resolutions", route.Command(staff.RequestResolution, sendRequested, route.JSONBody, route.RequiredKey))
	post("/transfers/:id/dismiss", route.Command(staff.DismissAttention, route.OK))
	get("/recalls/:id", route.Query(staff.GetRecall, route.OK, route.PathID))

	get("/claims", route.List(staff.ListClaims, claimFilter))
	get("/claims/:id", route.Query(staff.GetClaim, route.OK, route.PathID))
	post("/claims/:id/evidence", route.Command(staff.AttachEvidence, route.OK, route.JSONBody, route.OptionalKey))
	post("/claims/:id/verdict", route.Command(staff.RecordVerdict, route.OK, route.JSONBody))
	post("/claims/:id/close", route.Command(staff.CloseClaim, route.OK, route.JSONBody))

	get("/reviews", route.List(staff.ListReviews, status))
	get("/reviews/:id", route.Query(staff.GetReview, route.OK, route.PathID))
	post("/reviews/:id/approve", route.Command(staff.ApproveReview, route.OK))
	post("/reviews/:id/reject", route.Command(staff.RejectReview, route.OK))
	post("/reviews/approve", route.Command(staff.ApproveReviews, route.OK, route.JSONBody))
	post("/reviews/reject", route.Command(staff.RejectReviews, route.OK, route.JSONBody))

	get("/batches", route.List(staff.ListBatches, batchFilter))
	get("/batches/:id", route.Query(staff.GetBatch, route.OK, route.PathID))
	get("/batches/:id/items", route.List(staff.ListBatchItems, batchItemFilter))
	get("/batches/:id/timeline", route.Query(staff.GetBatchTimeline, route.All, route.PathID))
	post("/batches/:id/approve", route.Command(staff.ApproveBatch, route.OK))
	post("/batches/:id/reject", route.Command(staff.RejectBatch, route.OK))
	post("/batches/:id/cancel", route.Command(staff.CancelBatch, route.OK))

	get("/standing-orders", route.List(staff.ListStandingOrders, standingOrderFilter))
	get("/standing-orders/:id", route.Query(staff.GetStandingOrder, route.OK, route.PathID))
	get("/standing-orders/:id/runs", route.List(staff.ListStandingOrderRuns, route.PathID))
	get("/standing-orders/:id/timeline", route.Query(staff.GetStandingOrderTimeline, route.All, route.PathID))
	post("/standing-orders/:id/pause", route.Command(staff.PauseStandingOrder, route.OK))
	post("/standing-orders/:id/cancel", route.Command(staff.CancelStandingOrder, route.OK))

	get("/approvals", route.List(staff.ListApprovals, status))
	get("/approvals/:id", route.Query(staff.GetApproval, route.OK, route.PathID))
	post("/approvals/:id/approve", approveRequest)
	post("/approvals/:id/reject", route.Command(staff.RejectRequest, route.OK))
	post("/approvals/:id/withdraw", route.Command(staff.WithdrawRequest, route.OK))

	get("/open-items", route.List(staff.ListOpenItems, statusAndTransfer))
	get("/open-items/:id", route.Query(staff.GetOpenItem, route.OK, route.PathID))
	post("/open-items/:id/collections", route.Command(staff.RequestCollection, sendRequested, route.JSONBody, route.RequiredKey))
	post("/open-items/:id/placements", route.Command(staff.RequestPlacement, sendRequested, route.JSONBody, route.RequiredKey))
	post("/open-items/:id/write-offs", route.Command(staff.RequestWriteOff, sendRequested, route.JSONBody, route.RequiredKey))

	v1.Post("/statements", httpapi.WithBudget(staff.UploadBudget, route.Authenticated(a.Office, uploadStatement)))
	get("/statements", route.List(staff.ListStatements, route.Nothing))
	get("/statements/:id", route.Query(staff.GetStatement, route.OK, route.PathID))
	get("/statements/:id/lines", route.List(staff.ListStatementLines, route.PathID[id.Statement]))
	post("/statements/:id/withdraw", route.Command(staff.RequestWithdrawal, sendRequested, route.JSONBody, route.OptionalKey))
	get("/routes/:name/layout", route.Query(staff.GetLayout, route.OK, pathName))
	put("/routes/:name/layout", route.Command(staff.SetLayout, route.OK, route.JSONBody))

	get("/breaks", route.List(staff.ListBreaks, statusAndTransfer))
	get("/breaks/agreement", route.Query(staff.GetBreakAgreement, route.All, route.Nothing))
	get("/breaks/:id", route.Query(staff.GetBreak, route.OK, route.PathID))
	post("/breaks/:id/confirm", route.Command(staff.ConfirmBreak, route.OK, route.JSONBody))
	put("/breaks/:id/cause", route.Command(staff.CorrectBreakCause, route.OK, route.JSONBody))
	post("/breaks/:id/send-backs", route.Command(staff.RequestBreakSendBack, sendRequested, route.JSONBody, route.RequiredKey))
	post("/breaks/:id/bookings", route.Command(staff.RequestBooking, sendRequested, route.JSONBody, route.RequiredKey))

	get("/settlements", route.List(staff.ListSettlements, route.Nothing))
	get("/settlements/:day", route.Query(staff.GetSettlement, route.OK, pathDay))
	get("/settlements/:day/parts", route.List(staff.ListSettlementParts, settlementFigure))
	post("/settlements/:day/close", route.Command(staff.CloseDay, sendClosedDay))

	get("/notifications", route.List(staff.ListNotifications, statusAndTransfer))
	post("/notifications/resend", route.Command(staff.ResendDeadLetters, sendResentCount))
	post("/notifications/:id/resend", route.Command(staff.ResendNotification, route.OK))
	get("/notifications/missing", route.Query(staff.FindMissingNotifications, sendMissingNotifications, notificationCheck))
	post("/notifications/missing/send", route.Command(staff.SendMissingNotifications, sendMissingNotifications, asBody(notificationCheck)))

	get("/jobs", route.Query(staff.ListJobs, route.All, route.Nothing))
	post("/jobs/:name/enable", route.Command(staff.EnableJob, route.OK))
	post("/jobs/:name/disable", route.Command(staff.DisableJob, route.OK))
	post("/jobs/:name/run", route.Command(staff.RunJob, route.OK))

	get("/mode", route.Query(staff.GetMode, route.OK, route.Nothing))
	put("/mode", route.Command(staff.SetMode, route.OK, route.JSONBody))

	get("/periods", route.Query(staff.ListPeriods, route.All, route.Nothing))
	get("/keys", route.Query(staff.ListKeys, route.All, route.Nothing))
	get("/verifications", route.List(staff.ListVerifications, route.Nothing))
	post("/verifications", route.Command(staff.RequestVerification, sendVerificationID, route.OptionalKey))
	get("/verifications/:id", route.Query(staff.GetVerification, route.OK, route.PathID))
	get("/routine-verification", route.Query(staff.GetRoutineVerification, route.OK, route.Nothing))

	get("/imports", route.List(staff.ListImports, route.Nothing))
	get("/imports/:id", route.Query(staff.GetImport, route.OK, route.PathID))
	post("/imports/:id/requests", route.Command(staff.RequestImport, sendRequested, route.JSONBody, route.OptionalKey))
	post("/imports/:id/stop", route.Command(staff.StopImport, route.OK))

	get("/operators", route.List(staff.ListOperators, route.Nothing))
	post("/operators", route.Command(staff.AddOperator, sendCreatedOrRequested, route.JSONBody, route.OptionalKey))
	post("/operators/:id/disable", route.Command(staff.DisableOperator, route.OK))
	v1.Post("/invitations/accept", a.acceptInvitation)
	get("/me", route.Query(staff.GetSelf, route.OK, route.Nothing))
	v1.Post("/me/tokens", a.rotateToken)

	get("/services", route.List(staff.ListBackEnds, route.Nothing))
	post("/services", route.Command(staff.RequestBackEnd, sendRequested, route.JSONBody, route.OptionalKey))
	get("/services/:id", route.Query(staff.GetBackEnd, route.OK, route.PathID))
	post("/services/:id/keys", route.Command(staff.RequestBackEndKey, sendRequested, route.JSONBody, route.OptionalKey))
	post("/services/:id/keys/:key/remove", route.Command(staff.RemoveBackEndKey, route.OK, backEndKey))
	post("/services/:id/revoke", route.Command(staff.RevokeBackEnd, route.OK))
	app.Post(tokenPath, a.issueToken)
}
