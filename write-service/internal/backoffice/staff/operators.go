package staff

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var errNoInvitations = problem.New(problem.Conflict, "no_invitations",
	"This bank accepts no operators' tokens. Add the newcomer to a group at its identity provider instead.")

// addOperator creates a bank's second operator at once, and requests an invitation for any later one.
func (s Services) addOperator(ctx context.Context, act audit.Act, r Request[opsmodel.NewOperator]) (result DoneOrRequested[opsmodel.Operator], err error) {
	var roles []operator.Role
	for _, role := range r.Body.Roles {
		roles = append(roles, operator.Role(role))
	}
	var checks problem.Checks
	checks.Field("name", operator.CheckName(r.Body.Name))
	checks.Field("roles", operator.CheckRoles(roles))
	reason := optionalReason(&checks, r.Body.Reason)
	if err := checks.Err(); err != nil {
		return result, err
	}

	if !s.Roster.KeepsTokens() {
		return result, errNoInvitations
	}

	added, token, err := s.Roster.AddSecond(ctx, act, r.Body.Name, roles)
	if !errors.Is(err, operator.ErrNeedsTwo) {
		result.Done = new(newOperatorView(added, token))
		return result, err
	}
	access := approval.Access{Name: r.Body.Name}
	for _, role := range operator.Roles { // in one order and once each, so that a repeat is the same request
		if slices.Contains(roles, role) {
			access.Roles = append(access.Roles, string(role))
		}
	}
	result.Requested, err = s.storeRequest(ctx, act, r.Key, approval.Request{Kind: approval.Operator, Reason: reason, Access: access})
	return result, err
}

// AcceptInvitation creates the operator whom an invitation is for, and returns them with
// their token. It needs no caller, since it is where a caller's token comes from.
// A retry key, if given, is a random secret of the newcomer's with which a repeat gets the same token.
func (o Office) AcceptInvitation(ctx context.Context, invitation opsmodel.Invitation, retryKey, correlationID string) (opsmodel.Operator, error) {
	halves := invitation.Halves
	if len(halves) != 2 {
		return opsmodel.Operator{}, problem.Field("halves", "must be the two halves of an invitation")
	}
	added, token, err := o.services.Roster.Accept(ctx, strings.TrimSpace(halves[0]), strings.TrimSpace(halves[1]), retryKey, correlationID)
	if err != nil {
		return opsmodel.Operator{}, err
	}
	return newOperatorView(added, token), nil
}

// RotateToken returns a token's holder with a new one. It takes the token itself and not
// a caller, so that whoever comes upon an open console session cannot make a token of it.
func (o Office) RotateToken(ctx context.Context, current, correlationID string) (opsmodel.Operator, error) {
	if backend.IsToken(current) {
		return opsmodel.Operator{}, errNotForBackEnds
	}
	holder, token, err := o.services.Roster.Rotate(ctx, current, correlationID)
	if err != nil {
		return opsmodel.Operator{}, err
	}
	return newOperatorView(holder, token), nil
}

func (s Services) disableOperator(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Operator, error) {
	disabled, err := s.Roster.Disable(ctx, act, id.Operator(act.Object.ID))
	return operatorView(disabled), err
}

func (s Services) listOperators(ctx context.Context, _ operator.Operator, wanted Selection[None, id.Operator]) (Page[opsmodel.Operator, id.Operator], error) {
	return pageByID(wanted,
		func(before id.Operator, limit int) ([]operator.Operator, error) {
			return s.Roster.List(ctx, before, limit)
		},
		func(o operator.Operator) (id.Operator, opsmodel.Operator) { return o.ID, operatorView(o) })
}

func (Services) getSelf(_ context.Context, reader operator.Operator, _ None) (opsmodel.Operator, error) {
	return operatorView(reader), nil
}

func (s Services) listInvitations(ctx context.Context, reader operator.Operator, _ None) ([]opsmodel.Approval, error) {
	open, err := s.Roster.OpenInvitations(ctx)
	if err != nil {
		return nil, err
	}
	invitations := make([]opsmodel.Approval, len(open))
	for i, each := range open {
		if invitations[i], err = s.getApproval(ctx, reader, each); err != nil {
			return nil, err
		}
	}
	return invitations, nil
}

func operatorView(o operator.Operator) opsmodel.Operator {
	roles := viewsOf(o.Roles, func(role operator.Role) opsmodel.Role { return opsmodel.Role(role) })
	view := opsmodel.Operator{
		OperatorID: o.ID, Name: o.Name, Roles: roles, Disabled: o.Disabled,
		SignsInWith: "token", Issuer: o.Issuer, TokenExpiresAt: o.TokenExpiresAt, TokenState: string(o.TokenState),
	}
	if o.Issuer != "" {
		view.SignsInWith = "provider"
	}
	return view
}

// newOperatorView is the only view that has a token.
func newOperatorView(o operator.Operator, token string) opsmodel.Operator {
	view := operatorView(o)
	view.Token = token
	return view
}
