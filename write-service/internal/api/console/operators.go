package console

import (
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var operatorList = listing{
	name: "operators", headings: []string{"operator", "roles", "status", "signs_in_with", "token_expires"}, template: "operators",
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListOperators, staff.None{}, p, v.operatorRow)
	},
	more: func(v *visit) (any, error) {
		open, err := ask(v, staff.ListInvitations, staff.None{})
		more := struct {
			Invitations table
			Buttons     []button
			Invites     bool
		}{Invitations: table{Name: "invitations", Headings: approvalHeadings, Rows: rowsOf(open, v.approvalRow)}, Invites: v.Office.WaysIn().Tokens}
		if more.Invites {
			more.Buttons = v.offer(everything, "", inviteOperator)
		}
		return more, err
	},
}

func (v *visit) operatorRow(o opsmodel.Operator) (shown row) {
	roles := make([]string, len(o.Roles))
	for i, role := range o.Roles {
		roles[i] = v.word("role", role)
	}
	name, status := userText(o.Name), v.pill("status", "active")
	switch {
	case o.Disabled:
		status = cell{Text: v.say("operator.disabled"), Tone: "plain"}
	case o.OperatorID == v.session.Operator().OperatorID:
		name.Note, name.value = v.say("operator.you"), o.Name
	default:
		shown.Buttons = v.offer(o.OperatorID.String(), o.Name, disableOperator)
	}
	way := userText(v.word("signs_in_with", o.SignsInWith)).withNote(o.Issuer)
	shown.Cells = []cell{name, plain(strings.Join(roles, ", ")), status, way, v.tokenExpiry(o)}
	return shown
}

func (t locale) tokenExpiry(o opsmodel.Operator) cell {
	expiry := when(o.TokenExpiresAt)
	switch state := operator.TokenState(o.TokenState); {
	case o.Disabled:
		return cell{}
	case state == operator.TokenUnlimited:
		return cell{Text: t.word("token_state", state), Tone: "wait"}
	case state == operator.TokenExpiring:
		expiry.Text, expiry.Note, expiry.Tone = t.word("token_state", state), expiry.Text, "wait"
	case state == operator.TokenExpired:
		expiry.Text, expiry.Note, expiry.Tone = t.word("token_state", state), expiry.Text, "bad"
	}
	return expiry
}

var (
	inviteOperator = action{
		name: "invite", tone: "primary",
		fields: []field{
			{Name: "login"},
			{Name: "as_support", Checkbox: true},
			{Name: "as_operator", Checkbox: true},
			{Name: "as_approver", Checkbox: true},
			{Name: "as_admin", Checkbox: true},
			{Name: "reason", Optional: true},
		},
		command: runs(staff.AddOperator, readInvitation, nil),
	}
	disableOperator = action{name: "disable_operator", tone: "danger", command: runs(staff.DisableOperator, nil, nil)}

	errOnlyOperator = problem.New(problem.Conflict, "only_operator", "A bank's second operator is made with `write-service init`, or through the API.")
)

func readInvitation(v *visit, r *staff.Request[opsmodel.NewOperator]) error {
	// A bank's only operator would be given the newcomer's token at once, and a receipt cannot hold one.
	some, err := ask(v, staff.ListOperators, staff.Selection[staff.None, id.Operator]{Limit: 2})
	if err != nil {
		return err
	}
	if len(some.Items) < 2 {
		return errOnlyOperator
	}
	r.Key, r.Body = v.idempotencyKey(), opsmodel.NewOperator{Name: v.field("login")}
	for _, role := range operator.RoleNames() {
		switch ticked := v.field("as_" + role); ticked {
		case "on":
			r.Body.Roles = append(r.Body.Roles, opsmodel.Role(role))
		case "":
		default:
			return problem.Field("as_"+role, "must be on, or left out")
		}
	}
	if reason := v.field("reason"); reason != "" {
		r.Body.Reason = &reason
	}
	return nil
}
