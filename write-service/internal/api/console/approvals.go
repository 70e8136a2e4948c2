package console

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var approvalHeadings = []string{"age", "status", "kind", "about", "parties", "amount", "reason", "requested_by", "decided_by"}

var approvalQueue = listing{
	name: "approvals", statuses: []string{"pending", "approved", "rejected", "obsolete", "withdrawn", anyStatus}, headings: approvalHeadings,
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListApprovals, staff.Status(p.status), p, v.approvalRow)
	},
}

func (v *visit) approvalRow(a opsmodel.Approval) (shown row) {
	kind := plain(v.word("approval", a.Kind)).withNote(v.word("direction", a.Direction) + v.word("forced", a.Outcome))
	if a.BookTo != "" {
		kind.Note = joinNonEmpty(" · ", v.word("book_to", a.BookTo), v.word("side", a.Direction))
	}
	moves := v.movementAsked(a)
	about, requester := v.aboutRequest(a), plain(v.nameOf(a.RequestedBy))
	reason := v.reasonOf(a)
	var warning string
	if a.Kind == "send_back" && !a.StatementID.IsZero() {
		warning = v.say("approval.upload_only")
		reason.Note = warning
	}
	var amount cell
	if a.Amount != 0 {
		amount = v.amount(a.Amount, a.Currency)
	}
	if a.Status == opsmodel.ApprovalStatusPending {
		possible := []action{approveRequest, rejectRequest}
		if a.RequestedBy == v.session.Operator().OperatorID {
			requester.Note, possible = v.say("approval.yours"), []action{withdrawRequest}
		}
		subject := joinNonEmpty("\n", joinNonEmpty(" · ", kind.Text, kind.Note, amount.Text), v.movementText(moves),
			joinNonEmpty(" · ", about.Text, about.Note), joinNonEmpty(": ", v.say("approval.asked_by", requester.Text), reason.Text), warning)
		shown.Buttons = v.offer(a.ApprovalID.String(), subject, possible...)
	}
	shown.Cells = []cell{
		v.since(a.CreatedAt), v.pill("status", a.Status).withNote(v.word("obsolete", a.ObsoleteReason)), kind, about,
		v.movementCell(moves), amount, reason, requester, plain(v.nameOf(a.DecidedBy)),
	}
	if a.InvitationHalf != "" && a.Status == opsmodel.ApprovalStatusApproved {
		reason := &shown.Cells[slices.Index(approvalHeadings, "reason")]
		reason.Note, reason.value = v.say("approval.half", a.InvitationHalf), a.Reason // a file gets passed around, so it has no half
	}
	return shown
}

// aboutRequest shows whoever decides a request what they are deciding.
func (v *visit) aboutRequest(a opsmodel.Approval) cell {
	switch {
	case a.Kind == "withdrawal":
		return v.aboutWithdrawal(a.StatementID)
	case !a.ImportID.IsZero():
		return v.aboutImport(a.ImportID)
	case !a.CustomerID.IsZero():
		named, _ := ask(v, staff.GetCustomer, a.CustomerID) // if it fails, the id will do
		about := customerLink(a.CustomerID, named.Name).withNote(v.keysOf(a))
		if about.Class = "typed"; a.Kind == "erasure" {
			about.Note = v.say("approval.for_good")
		}
		about.Note = joinNonEmpty(" · ", toldApartBy(named), about.Note)
		return about
	case len(a.Scopes) > 0:
		return v.aboutBackEnd(a)
	case a.Name != "":
		var roles []string
		for _, role := range a.Roles {
			roles = append(roles, v.word("role", role))
		}
		return userText(a.Name).withNote(strings.Join(roles, ", "))
	case !a.BreakID.IsZero():
		return linkTo("breaks", a.BreakID)
	case !a.TransferID.IsZero():
		return transferLink(a.TransferID)
	}
	return accountLink(a.AccountID)
}

// keysOf gives what an approver compares with a new device's screen.
func (t locale) keysOf(a opsmodel.Approval) string {
	note := t.say("approval.key", inGroups(a.KeySHA256))
	if a.StepUpKeySHA256 != "" {
		note += " · " + t.say("approval.step_up_key", inGroups(a.StepUpKeySHA256))
	}
	return joinNonEmpty(" · ", a.Label, note)
}

// requestsAbout returns the latest requests that a transfer's timeline names, after the one that its claim led to, if there is one.
func (v *visit) requestsAbout(items []opsmodel.TimelineItem, ofClaim id.Approval) (section, error) {
	const most = 10
	ids := []id.Approval{ofClaim}
	for _, item := range slices.Backward(items) {
		text, _ := item.Details["approval_id"].(string)
		if named, err := id.Parse[id.Approval](text); err == nil && len(ids) < most && !slices.Contains(ids, named) {
			ids = append(ids, named)
		}
	}
	requests := section{Title: v.say("title.approvals"), Table: table{Name: "approvals", Headings: approvalHeadings}}
	for _, wanted := range slices.DeleteFunc(ids, id.Approval.IsZero) {
		request, err := ask(v, staff.GetApproval, wanted)
		if err != nil {
			return requests, err
		}
		requests.Table.Rows = append(requests.Table.Rows, v.approvalRow(request))
	}
	return requests, nil
}

var (
	approveRequest  = action{name: "approve", tone: "primary", command: runs(staff.ApproveRequest, nil, tellApproved)}
	rejectRequest   = action{name: "reject", tone: "danger", command: runs(staff.RejectRequest, nil, nil)}
	withdrawRequest = action{name: "withdraw_request", tone: "danger", command: runs(staff.WithdrawRequest, nil, nil)}

	requestReversal = action{name: "reverse", fields: []field{{Name: "reason"}}, command: runs(staff.RequestReversal, readReversal, nil)}
	requestRecall   = action{name: "recall", fields: []field{{Name: "reason"}}, command: runs(staff.RequestReversal, readReversal, nil)}

	// The resolutions that fit an UNKNOWN, a FAILED and a POSTED transfer.
	forceResult   = resolution("force_result", "posted", "failed")
	forcePaid     = resolution("force_paid", "posted")
	forceReturned = resolution("force_returned", "returned")
	// For a FAILED transfer that was sent on two routes.
	forcePaidOnRoute = action{
		name: "force_paid_on", fields: []field{{Name: "attempt", Choices: []string{"1", "2"}}, {Name: "reason"}},
		command: runs(staff.RequestResolution, readPaidAttempt, nil),
	}
)

func resolution(name string, outcomes ...string) action {
	return action{
		name: name, fields: []field{{Name: "forced", Choices: outcomes}, {Name: "reason"}},
		command: runs(staff.RequestResolution, readResolution, nil),
	}
}

func tellApproved(v *visit, approved opsmodel.Approval) receipt {
	switch {
	case approved.SendBack.Status != "":
		return v.tellSentBack(approved.SendBack)
	case !approved.ClientID.IsZero():
		return receipt{Action: "back_end_approved", To: linkTo("services", approved.ClientID).Link}
	case !approved.DeviceID.IsZero():
		return receipt{Action: "device_approved", Detail: approved.DeviceID.String()}
	case staff.Recalling(approved):
		return receipt{Action: "recall_started"}
	case approved.InvitationHalf != "":
		return receipt{Action: "invited", To: home + "/approvals?status=approved"}
	}
	return receipt{}
}

func readReversal(v *visit, r *staff.Request[opsmodel.Reversal]) error {
	r.Key, r.Body = v.idempotencyKey(), opsmodel.Reversal{Reason: v.field("reason")}
	return nil
}

func readResolution(v *visit, r *staff.Request[opsmodel.Resolution]) error {
	r.Key, r.Body = v.idempotencyKey(), opsmodel.Resolution{Outcome: opsmodel.Outcome(v.field("forced")), Reason: v.field("reason")}
	return nil
}

func readPaidAttempt(v *visit, r *staff.Request[opsmodel.Resolution]) error {
	attempt, _ := strconv.Atoi(v.field("attempt")) // anything but a number is no attempt, which the command refuses
	r.Key, r.Body = v.idempotencyKey(), opsmodel.Resolution{Outcome: opsmodel.OutcomePosted, Attempt: attempt, Reason: v.field("reason")}
	return nil
}
