package console

import (
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

// everything is the id of an action that is not about one thing.
const everything = "all"

var actions = []action{
	cancelTransfer, resumeInquiries, dismissAttention, approveReview, rejectReview, approveRequest, rejectRequest,
	requestReversal, requestRecall, forceResult, forcePaid, forcePaidOnRoute, forceReturned, attachEvidence, recordVerdict, confirmBreak, closeDay,
	collectItem, placeItem, writeItemOff, resendOne, resendAll, startVerification, runJob, enableJob, disableJob,
}

var (
	cancelTransfer = action{name: "cancel", role: operator.Acting, tone: "danger", call: func(v *visit, id string) (receipt, error) {
		return done(v.api.CancelTransferWithResponse(v.ctx(), id))
	}}
	resumeInquiries = action{name: "inquire", role: operator.Acting, call: func(v *visit, id string) (receipt, error) {
		return done(v.api.ResumeInquiriesWithResponse(v.ctx(), id))
	}}
	dismissAttention = action{name: "dismiss", role: operator.Acting, call: func(v *visit, id string) (receipt, error) {
		return done(v.api.DismissAttentionWithResponse(v.ctx(), id))
	}}

	approveReview = action{name: "pass_review", role: operator.Acting, tone: "primary", call: func(v *visit, id string) (receipt, error) {
		reply, err := v.api.ApproveReviewWithResponse(v.ctx(), id)
		if err != nil {
			return receipt{}, err
		}
		return receipt{Detail: v.standing(reply.JSON200.Transfer)}, nil
	}}
	rejectReview = action{name: "fail_review", role: operator.Acting, tone: "danger", call: func(v *visit, id string) (receipt, error) {
		return done(v.api.RejectReviewWithResponse(v.ctx(), id))
	}}

	resendOne = action{name: "resend", role: operator.Acting, call: func(v *visit, id string) (receipt, error) {
		return done(v.api.ResendNotificationWithResponse(v.ctx(), id))
	}}
	resendAll = action{name: "resend_all", role: operator.Acting, call: func(v *visit, _ string) (receipt, error) {
		reply, err := v.api.ResendDeadLettersWithResponse(v.ctx())
		if err != nil {
			return receipt{}, err
		}
		return receipt{Detail: grouped(reply.JSON200.Resent)}, nil
	}}

	runJob = action{name: "run_job", role: operator.Admin, call: func(v *visit, name string) (receipt, error) {
		return done(v.api.RunJobWithResponse(v.ctx(), name))
	}}
	enableJob = action{name: "enable_job", role: operator.Admin, call: func(v *visit, name string) (receipt, error) {
		return done(v.api.EnableJobWithResponse(v.ctx(), name))
	}}
	disableJob = action{name: "disable_job", role: operator.Admin, tone: "danger", call: func(v *visit, name string) (receipt, error) {
		return done(v.api.DisableJobWithResponse(v.ctx(), name))
	}}
)
