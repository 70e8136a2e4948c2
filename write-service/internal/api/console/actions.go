package console

import (
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// everything is the id of an action that is not about one thing.
const everything = "all"

var actions = []action{
	cancelTransfer, resumeInquiries, dismissAttention, approveReview, rejectReview, approveRequest, rejectRequest,
	requestReversal, requestRecall, sendCreditBack, sendUnclaimedBack, forceResult, forcePaid, forcePaidOnRoute, forceReturned, attachEvidence, recordVerdict, confirmBreak, closeDay,
	correctCause, bookBreak, collectBooked, placeBooked, writeBookedOff,
	collectItem, placeItem, writeItemOff, resendOne, resendAll, startVerification, requestImport, stopImport, runJob, runJobOnce, enableJob, disableJob,
	inviteOperator, disableOperator,
	withdrawStatement, correctLayout,
	approveBatch, rejectBatch, cancelBatch, pauseOrder, cancelOrder,
	withdrawRequest, askAgain, closeClaim, approveReviews, rejectReviews,
	addCustomer, amendCustomer, openAccount, freezeAccount, unfreezeAccount, closeAccount, enrolDevice, revokeDevice, retireDevice,
	closeCustomer, reopenCustomer, eraseCustomer,
	setLimits, setTier, setRiskProfile, stopEveryPhone, stopThisPhone,
	requestAdjustment, closeBank, setMode, setCappedMode, setModeWithBanks,
	registerBackEnd, addBackEndKey, removeBackEndKey, revokeBackEnd,
}

var (
	cancelTransfer   = action{name: "cancel", tone: "danger", command: runs(staff.CancelTransfer, nil, nil)}
	resumeInquiries  = action{name: "inquire", command: runs(staff.ResumeInquiries, nil, nil)}
	dismissAttention = action{name: "dismiss", command: runs(staff.DismissAttention, nil, nil)}

	approveReview = action{name: "pass_review", tone: "primary", command: runs(staff.ApproveReview, nil, func(v *visit, r opsmodel.Review) receipt {
		return receipt{Detail: v.statusText(r.Transfer)}
	})}
	rejectReview = action{name: "fail_review", tone: "danger", command: runs(staff.RejectReview, nil, nil)}

	resendOne = action{name: "resend", command: runs(staff.ResendNotification, nil, nil)}
	resendAll = action{name: "resend_all", command: runs(staff.ResendDeadLetters, nil, func(_ *visit, resent int) receipt {
		return receipt{Detail: grouped(resent)}
	})}

	runJob     = action{name: "run_job", command: runs(staff.RunJob, nil, nil)}
	enableJob  = action{name: "enable_job", command: runs(staff.EnableJob, nil, nil)}
	disableJob = action{name: "disable_job", tone: "danger", command: runs(staff.DisableJob, nil, nil)}
)
