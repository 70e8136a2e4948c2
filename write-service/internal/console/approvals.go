package console

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

var approvalHeadings = []string{"age", "status", "kind", "about", "amount", "reason", "requested_by", "decided_by"}

var approvalQueue = listing{
	name: "approvals", statuses: []string{"pending", "approved", "rejected", "obsolete", anyStatus}, headings: approvalHeadings,
	fetch: func(v *visit, p part) ([]row, *string, error) {
		reply, err := v.api.ListApprovalsWithResponse(v.ctx(), &opsclient.ListApprovalsParams{
			Status: optional[opsclient.ApprovalStatus](p.status), Cursor: p.cursor, Limit: p.limit,
		})
		if err != nil {
			return nil, nil, err
		}
		return rowsOf(reply.JSON200.Items, v.approvalRow), reply.JSON200.NextCursor, nil
	},
}

func (v *visit) approvalRow(a opsclient.Approval) (shown row) {
	kind := plain(v.word("approval", a.Kind)).noting(v.word("direction", given(a.Direction)) + v.word("forced", given(a.Outcome)))
	about, requester := v.aboutRequest(a), plain(v.nameOf(a.RequestedBy))
	var amount cell
	if a.Amount != 0 {
		amount = v.amount(a.Amount, a.Currency)
	}
	if a.Status == opsclient.ApprovalStatusPending {
		if a.RequestedBy == v.session.Operator.ID.String() {
			requester.Note = v.say("approval.yours")
		} else {
			subject := joined(" · ", kind.Text, kind.Note, amount.Text, about.Text, about.Note, a.Reason)
			shown.Buttons = v.offer(a.ApprovalID, subject, approveRequest, rejectRequest)
		}
	}
	shown.Cells = []cell{
		v.since(a.CreatedAt), v.pill("status", a.Status), kind, about,
		amount, typed(a.Reason), requester, plain(v.nameOf(given(a.DecidedBy))),
	}
	if a.InvitationHalf != "" && a.Status == opsclient.ApprovalStatusApproved {
		reason := &shown.Cells[slices.Index(approvalHeadings, "reason")]
		reason.Note, reason.value = v.say("approval.half", a.InvitationHalf), a.Reason // a file gets passed around, so it has no half
	}
	return shown
}

// aboutRequest shows whoever decides a request what they are deciding.
func (v *visit) aboutRequest(a opsclient.Approval) cell {
	switch {
	case a.CustomerID != "":
		return typed(a.CustomerID).noting(v.say("approval.key", a.KeySha256))
	case a.Name != "":
		var roles []string
		for _, role := range a.Roles {
			roles = append(roles, v.word("role", role))
		}
		return typed(a.Name).noting(strings.Join(roles, ", "))
	case a.TransferID != nil:
		return transferLink(*a.TransferID)
	}
	return accountLink(a.AccountID)
}

// requestsAbout returns the latest requests that a transfer's timeline names, and any others that are given.
func (v *visit) requestsAbout(items []opsclient.TimelineItem, ids ...string) (section, error) {
	const most = 10
	for _, item := range slices.Backward(items) {
		if id, named := item.AdditionalProperties["approval_id"].(string); named && len(ids) < most && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	requests := section{Title: v.say("title.approvals"), Table: table{Name: "approvals", Headings: approvalHeadings}}
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == "" }) {
		reply, err := v.api.GetApprovalWithResponse(v.ctx(), id)
		if err != nil {
			return requests, err
		}
		requests.Table.Rows = append(requests.Table.Rows, v.approvalRow(*reply.JSON200))
	}
	return requests, nil
}

var (
	approveRequest = action{name: "approve", role: operator.Approver, tone: "primary", call: func(v *visit, id string) (receipt, error) {
		reply, err := v.api.ApproveWithResponse(v.ctx(), id)
		if err == nil && reply.JSON202 != nil {
			return receipt{Action: "recall_started"}, nil
		}
		if err == nil && reply.JSON200.InvitationHalf != "" {
			return receipt{Action: "invited", To: home + "/approvals?status=approved"}, nil
		}
		return receipt{}, err
	}}
	rejectRequest = action{name: "reject", role: operator.Approver, tone: "danger", call: func(v *visit, id string) (receipt, error) {
		return done(v.api.RejectWithResponse(v.ctx(), id))
	}}

	requestReversal = action{name: "reverse", role: operator.Acting, fields: []field{{Name: "reason"}}, call: askToReverse}
	requestRecall   = action{name: "recall", role: operator.Acting, fields: []field{{Name: "reason"}}, call: askToReverse}

	// The resolutions that fit an UNKNOWN, a FAILED and a POSTED transfer.
	forceResult   = resolution("force_result", "posted", "failed")
	forcePaid     = resolution("force_paid", "posted")
	forceReturned = resolution("force_returned", "returned")
	// For a FAILED transfer that was sent on two routes.
	forcePaidOnRoute = action{
		name: "force_paid_on", role: operator.Acting, fields: []field{{Name: "attempt", Choices: []string{"1", "2"}}, {Name: "reason"}},
		call: func(v *visit, id string) (receipt, error) {
			attempt, _ := strconv.Atoi(v.field("attempt")) // the API refuses none
			return done(v.api.RequestResolutionWithResponse(v.ctx(), id, &opsclient.RequestResolutionParams{IdempotencyKey: v.field("key")},
				opsclient.Resolution{Outcome: opsclient.OutcomePosted, Attempt: attempt, Reason: v.field("reason")}))
		},
	}
)

func askToReverse(v *visit, id string) (receipt, error) {
	return done(v.api.RequestReversalWithResponse(v.ctx(), id,
		&opsclient.RequestReversalParams{IdempotencyKey: v.field("key")}, opsclient.Reversal{Reason: v.field("reason")}))
}

func resolution(name string, outcomes ...string) action {
	return action{
		name: name, role: operator.Acting, fields: []field{{Name: "forced", Choices: outcomes}, {Name: "reason"}},
		call: func(v *visit, id string) (receipt, error) {
			return done(v.api.RequestResolutionWithResponse(v.ctx(), id, &opsclient.RequestResolutionParams{IdempotencyKey: v.field("key")},
				opsclient.Resolution{Outcome: opsclient.Outcome(v.field("forced")), Reason: v.field("reason")}))
		},
	}
}
