package operator

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
)

// An invitation lets two operators bring in a third without ever holding the newcomer's token.
// Each is shown one half of it, and whoever presents both halves gets the token, once.
// Halves are derived and not stored, so the database gives neither away.
const (
	invitationLasts = 72 * time.Hour // from its approval
	halfPrefix      = "inv_"
)

var (
	errBadInvitation = problem.New(problem.Unauthenticated, "invalid_invitation",
		"These are not the two halves of one invitation. Ask for one from whoever requested it, and the other from whoever approved it.")
	errInvitationEnded = problem.New(problem.Conflict, "invitation_ended",
		"The invitation has been used, is over 72 hours old, or comes from an operator who has been disabled.")
)

// HalfFor returns a reader's half of the invitation that a request is for, or "" if they have none.
func (r Roster) HalfFor(request approval.Approval, reader id.Operator) string {
	switch {
	case request.Kind != approval.Operator || request.Status == approval.Rejected:
		return ""
	case reader != request.RequestedBy && reader != request.DecidedBy:
		return ""
	}
	mac := hmac.New(sha256.New, r.Trail.KeyFor("invitations"))
	mac.Write(slices.Concat(request.ID[:], reader[:]))
	return fmt.Sprintf("%s%s_%x", halfPrefix, id.AppendBare(nil, request.ID), mac.Sum(nil)[:16])
}

// Accept creates the operator whom two halves, in either order, invite. It returns their token.
func (r Roster) Accept(ctx context.Context, one, other, correlationID string) (Operator, string, error) {
	digits, _, _ := strings.Cut(strings.TrimPrefix(one, halfPrefix), "_")
	named, _ := id.Parse[id.Approval](id.Approval{}.Prefix() + digits) // any other text finds nothing
	request, err := postgres.One(ctx, r.Pool, "approval", approval.Scan, approval.Select+`WHERE id = $1`, named)
	if err != nil && !problem.IsMissing(err) {
		return Operator{}, "", err
	}
	if !r.areHalvesOf(request, one, other) {
		return Operator{}, "", errBadInvitation
	}
	var roles []Role
	for _, role := range request.Access.Roles {
		roles = append(roles, Role(role))
	}
	// The operator's id differs from the request's only in its prefix, so one request makes one operator.
	newcomer := id.Operator(request.ID)
	act := audit.ByOperator(newcomer, correlationID).Does("operator.join", audit.On(newcomer))
	return r.addIf(ctx, act, request.Access.Name, roles, func(tx pgx.Tx) error {
		ended, err := postgres.One(ctx, tx, "operator", pgx.RowTo[bool],
			`SELECT now() > $1 OR EXISTS (SELECT FROM operators WHERE id = $2 OR id IN ($3, $4) AND disabled)`,
			request.DecidedAt.Add(invitationLasts), newcomer, request.RequestedBy, request.DecidedBy)
		if ended {
			return errInvitationEnded
		}
		return err
	})
}

func (r Roster) areHalvesOf(request approval.Approval, one, other string) bool {
	if request.Kind != approval.Operator || request.Status != approval.Approved {
		return false
	}
	makers, checkers := r.HalfFor(request, request.RequestedBy), r.HalfFor(request, request.DecidedBy)
	given := []byte(one + " " + other)
	return hmac.Equal(given, []byte(makers+" "+checkers)) || hmac.Equal(given, []byte(checkers+" "+makers))
}
