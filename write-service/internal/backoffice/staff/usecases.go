// Package staff holds everything that the bank's staff can do. This file lists it all. The
// operator API and the console only turn HTTP into these use cases, and their results into
// JSON or pages, so the roles, the audit records, the checks and the masking are the same in both.
//
// The functions behind the use cases are not exported. The only way to one is through
// [Command.Do] or [Query.Do], with a [Caller] that an [Office] has authenticated.
//
// A use case is closed to back ends unless openTo gives the scope that opens it, and the function that serves them.
package staff

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/recovery"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/worker/notification"
)

// Commands change something. Each has the role that it needs, the action that it is audited
// as, the object that its audit records are about, and the function that carries it out.
var (
	AddCustomer       = command(operator.Acting, "customer.add", toCreate[id.Customer], Services.addCustomer).openTo(backend.Customers, Services.addCustomerForBackEnd)
	AmendCustomer     = command(operator.Acting, "customer.amend", byID[id.Customer], Services.amendCustomer)
	CloseCustomer     = command(operator.Acting, "customer.close", byID[id.Customer], Services.closeCustomer)
	ReopenCustomer    = command(operator.Acting, "customer.reopen", byID[id.Customer], Services.reopenCustomer)
	RequestErasure    = command(operator.Acting, "erasure.request", byID[id.Customer], Services.requestErasure)
	ReportStolenPhone = command(operator.Acting, "phone.stolen", byID[id.Customer], Services.reportStolenPhone)
	SetLimits         = command(operator.Acting, "limits.set", byID[id.Customer], Services.setLimits)
	SetCurrencyLimits = command(operator.Acting, "limits.set", byID[id.Customer], Services.setCurrencyLimits)
	SetRiskProfile    = command(operator.Acting, "risk_profile.set", byID[id.Customer], Services.setRiskProfile)
	EnrolDevice       = command(operator.Acting, "device.enrol", byID[id.Customer], Services.enrolDevice).openTo(backend.Customers, Services.enrolDeviceForBackEnd)
	RevokeDevice      = command(operator.Acting, "device.revoke", byID[id.Device], Services.revokeDevice)
	RetireDevice      = command(operator.Acting, "device.retire", byID[id.Device], Services.retireDevice)
	OpenAccount       = command(operator.Acting, "account.open", byID[id.Customer], Services.openAccount).openTo(backend.Customers, Services.openAccountForBackEnd)
	FreezeAccount     = command(operator.Acting, "account.freeze", byID[id.Account], setAccountStatus(ledger.Frozen))
	UnfreezeAccount   = command(operator.Acting, "account.unfreeze", byID[id.Account], setAccountStatus(ledger.Active))
	CloseAccount      = command(operator.Acting, "account.close", byID[id.Account], setAccountStatus(ledger.Closed))

	CancelTransfer   = command(operator.Acting, "transfer.cancel", byID[id.Transfer], Services.cancelTransfer)
	ResumeInquiries  = command(operator.Acting, "inquiries.resume", byID[id.Transfer], Services.resumeInquiries)
	DismissAttention = command(operator.Acting, "attention.dismiss", byID[id.Transfer], Services.dismissAttention)
	ApproveReview    = command(operator.Acting, "review.approve", byID[id.Review], decideReview(risk.Approved))
	RejectReview     = command(operator.Acting, "review.reject", byID[id.Review], decideReview(risk.Rejected))
	ApproveReviews   = command(operator.Acting, "reviews.approve", always(manyReviews), decideReviews(risk.Approved, "review.approve"))
	RejectReviews    = command(operator.Acting, "reviews.reject", always(manyReviews), decideReviews(risk.Rejected, "review.reject"))
	ApproveBatch     = command(operator.Acting, "batch.approve", byID[id.Batch], decideBatch(risk.Approved))
	RejectBatch      = command(operator.Acting, "batch.reject", byID[id.Batch], decideBatch(risk.Rejected))
	CancelBatch      = command(operator.Acting, "batch.cancel", byID[id.Batch], Services.cancelBatch)
	AttachEvidence   = command(operator.Acting, "claim.attach_evidence", byID[id.Claim], Services.attachEvidence)
	RecordVerdict    = command(operator.Acting, "claim.record_verdict", byID[id.Claim], Services.recordVerdict)
	CloseClaim       = command(operator.Acting, "claim.close", byID[id.Claim], Services.closeClaim)

	// Only its customer can resume a standing order, since that makes money move.
	PauseStandingOrder  = command(operator.Acting, "standing_order.pause", byID[id.StandingOrder], Services.pauseStandingOrder)
	CancelStandingOrder = command(operator.Acting, "standing_order.cancel", byID[id.StandingOrder], Services.cancelStandingOrder)

	RequestAdjustment = command(operator.Acting, "adjustment.request", byID[id.Account], Services.requestAdjustment)
	RequestReversal   = command(operator.Acting, "reversal.request", byID[id.Transfer], Services.requestReversal)
	RequestResolution = command(operator.Acting, "resolution.request", byID[id.Transfer], Services.requestResolution)
	RequestSendBack   = command(operator.Acting, "send_back.request", byID[id.Transfer], Services.requestSendBack)
	RequestCollection = command(operator.Acting, "collection.request", byID[id.OpenItem], requestToClear(approval.Collection))
	RequestPlacement  = command(operator.Acting, "placement.request", byID[id.OpenItem], requestToClear(approval.Placement))
	RequestWriteOff   = command(operator.Acting, "write_off.request", byID[id.OpenItem], Services.requestWriteOff)
	ApproveRequest    = command(operator.Approver, "approval.approve", byID[id.Approval], decideRequest(approval.Approved))
	RejectRequest     = command(operator.Approver, "approval.reject", byID[id.Approval], decideRequest(approval.Rejected))
	WithdrawRequest   = command(operator.Maker, "approval.withdraw", byID[id.Approval], Services.withdrawRequest)

	UploadStatement      = command(operator.Acting, "statement.upload", toCreate[id.Statement], Services.uploadStatement)
	SetLayout            = command(operator.Acting, "layout.set", reconcile.LayoutObject, Services.setLayout)
	CorrectLayout        = command(operator.Acting, "layout.set", reconcile.LayoutObject, Services.correctLayout)
	RequestWithdrawal    = command(operator.Acting, "withdrawal.request", byID[id.Statement], Services.requestWithdrawal)
	ConfirmBreak         = command(operator.Acting, "break.confirm", byID[id.Break], nameCause(reconcile.ConfirmBreak))
	CorrectBreakCause    = command(operator.Acting, "break.correct", byID[id.Break], nameCause(reconcile.CorrectCause))
	RequestBooking       = command(operator.Acting, "booking.request", byID[id.Break], Services.requestBooking)
	RequestBreakSendBack = command(operator.Acting, "send_back.request", byID[id.Break], Services.requestBreakSendBack)
	CloseDay             = command(operator.Acting, "day.close", byDate, Services.closeDay)
	RequestVerification  = command(operator.Acting, "verification.request", toCreate[id.Verification], Services.requestVerification)

	RequestImport = command(operator.Acting, "import.request", byID[id.Import], Services.requestImport)
	StopImport    = command(operator.Acting, "import.stop", byID[id.Import], Services.stopImport)

	ResendNotification       = command(operator.Acting, "notification.resend", byNotificationID, Services.resendNotification)
	ResendDeadLetters        = command(operator.Acting, "notification.resend", always(notification.BulkObject), Services.resendDeadLetters)
	SendMissingNotifications = command(operator.Acting, "notification.send_missing", always(notification.BulkObject), Services.sendMissingNotifications)

	EnableJob       = command(operator.Admin, "job.enable", byJobName, switchJob(true))
	DisableJob      = command(operator.Admin, "job.disable", byJobName, switchJob(false))
	RunJob          = command(operator.Admin, "job.run", byJobName, Services.runJob)
	SetMode         = command(operator.Admin, "mode.set", always(recovery.Object), Services.setMode)
	AddOperator     = command(operator.Admin, "operator.add", toCreate[id.Operator], Services.addOperator)
	DisableOperator = command(operator.Admin, "operator.disable", byID[id.Operator], Services.disableOperator)

	RequestBackEnd    = command(operator.Admin, "service.request", toCreate[id.BackEnd], Services.requestBackEnd)
	RequestBackEndKey = command(operator.Admin, "service_key.request", byID[id.BackEnd], Services.requestBackEndKey)
	RemoveBackEndKey  = command(operator.Admin, "service_key.remove", byID[id.BackEnd], Services.removeBackEndKey)
	RevokeBackEnd     = command(operator.Admin, "service.revoke", byID[id.BackEnd], Services.revokeBackEnd)
)

// Queries change nothing, are open to every role, and are not audited. Each masks
// names, account numbers and free text unless its reader's work calls for them.
var (
	GetCustomer       = query(Services.getCustomer).openTo(backend.Customers, Services.getCustomerForBackEnd)
	SearchCustomers   = query(Services.searchCustomers).openTo(backend.Customers, Services.searchCustomersForBackEnd)
	GetActivity       = query(Services.getActivity)
	ListTerms         = query(Services.listTerms)
	Identify          = query(Services.identify)
	GetCurrencyLimits = query(Services.getCurrencyLimits)
	GetAccount        = query(Services.getAccount)

	SearchTransfers = query(Services.searchAndExplain)
	ExportTransfers = query(Services.exportTransfers)
	GetTransfer     = query(Services.getTransfer)
	GetTimeline     = query(Services.getTimeline)
	GetRecall       = query(Services.getRecall)
	NameParties     = query(Services.nameParties)

	ExplainTransaction     = query(Services.explainTransaction)
	ExplainHold            = query(Services.explainHold)
	FindOpening            = query(Services.findOpening)
	FindTransactionShownAs = query(Services.findTransactionShownAs)

	ListBatches      = query(Services.listBatches)
	GetBatch         = query(Services.getBatch)
	ListBatchItems   = query(Services.listBatchItems)
	GetBatchTimeline = query(Services.getBatchTimeline)

	ListStandingOrders       = query(Services.listStandingOrders)
	GetStandingOrder         = query(Services.getStandingOrder)
	ListStandingOrderRuns    = query(Services.listStandingOrderRuns)
	GetStandingOrderTimeline = query(Services.getStandingOrderTimeline)

	ListReviews     = query(Services.listReviews)
	GetReview       = query(Services.getReview)
	ListClaims      = query(Services.listClaims)
	GetClaim        = query(Services.getClaim)
	ListApprovals   = query(Services.listApprovals)
	ListAdjustments = query(Services.listAdjustments)
	GetApproval     = query(Services.getApproval)
	ListOpenItems   = query(Services.listOpenItems)
	GetOpenItem     = query(Services.getOpenItem)

	ListStatements      = query(Services.listStatements)
	GetStatement        = query(Services.getStatement)
	ListStatementLines  = query(Services.listStatementLines)
	GetLayout           = query(Services.getLayout)
	ListBreaks          = query(Services.listBreaks)
	GetBreak            = query(Services.getBreak)
	GetBreakAgreement   = query(Services.getBreakAgreement)
	ListSettlements     = query(Services.listSettlements)
	GetSettlement       = query(Services.getSettlement)
	ListSettlementParts = query(Services.listSettlementParts)
	ListVerifications   = query(Services.listVerifications)
	GetVerification     = query(Services.getVerification)
	ListImports         = query(Services.listImports)
	GetImport           = query(Services.getImport)
	GetImportSource     = query(Services.getImportSource)
	GetOverview         = query(Services.getOverview)
	GetTrialBalance     = query(Services.getTrialBalance).openTo(backend.LedgerRead, Services.getTrialBalanceForBackEnd)
	ListBalanceParts    = query(Services.listBalanceParts)

	GetRoutineVerification = query(Services.getRoutineVerification)

	ListNotifications        = query(Services.listNotifications)
	FindMissingNotifications = query(Services.findMissingNotifications)
	ListJobs                 = query(Services.listJobs)
	ListPeriods              = query(Services.listPeriods)
	ListKeys                 = query(Services.listKeys)
	GetMode                  = query(Services.getMode)
	GetModeProgress          = query(Services.getModeProgress)
	GetLastSeenMode          = query(Services.getLastSeenMode)
	ListOperators            = query(Services.listOperators)
	ListInvitations          = query(Services.listInvitations)
	GetSelf                  = query(Services.getSelf)
	ListBackEnds             = query(Services.listBackEnds)
	GetBackEnd               = query(Services.getBackEnd)
)

// The general ledger. Its commands are only for back ends that have the scope ledger:post.
// Its queries are for every role, and for back ends that have ledger:read.
var (
	DefineAccount     = ledgerCommand("account.define", toCreate[id.Account], Services.defineAccount)
	ListChartAccounts = ledgerQuery(Services.listChartAccounts)
	GetChartAccount   = ledgerQuery(Services.getChartAccount)

	PostTransaction    = ledgerCommand("transaction.post", toCreate[id.Transaction], Services.postTransaction)
	ReverseTransaction = ledgerCommand("transaction.reverse", byID[id.Transaction], Services.reverseTransaction)
	GetTransaction     = ledgerQuery(Services.getTransaction)
	ListTransactions   = ledgerQuery(Services.listTransactions)

	PlaceHold   = ledgerCommand("hold.place", toCreate[id.Hold], Services.placeHold)
	ReleaseHold = ledgerCommand("hold.release", byID[id.Hold], Services.releaseHold)
	GetHold     = ledgerQuery(Services.getHold)
	ListHolds   = ledgerQuery(Services.listHolds)

	GetBalance  = ledgerQuery(Services.getBalance)
	OpenJournal = ledgerQuery(Services.openJournal)
	ReadFeed    = ledgerQuery(Services.readFeed)
)

// A few more things need no role, because they are how a person becomes a Caller or stops
// being one: Office.AcceptInvitation ("operator.join"), Office.RotateToken ("operator.rotate_token"),
// Office.SignIn and Office.SignInByProvider ("console.sign_in"), and Session.SignOut ("console.sign_out").
// A back end becomes a Caller through Office.IssueToken ("service.sign_in").
