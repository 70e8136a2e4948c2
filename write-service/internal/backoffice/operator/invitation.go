package operator

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// An invitation lets two operators bring in a third without ever holding the newcomer's token.
// Each is shown one half of it, and whoever presents both halves gets the token, once.
// Halves are derived and not stored, so the database gives neither away.
const (
	// InvitationLasts is counted from its approval.
	InvitationLasts = 72 * time.Hour
	halfPrefix      = "inv_"
	halfPurpose     = "invitations"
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
	case request.Kind != approval.Operator || request.Status != approval.Pending && request.Status != approval.Approved:
		return ""
	case reader != request.RequestedBy && reader != request.DecidedBy:
		return ""
	}
	return half(r.Trail.KeyFor(halfPurpose), request, reader)
}

func half(key []byte, request approval.Approval, reader id.Operator) string {
	mac := hmac.New(sha256.New, key)
	mac.Write(slices.Concat(request.ID[:], reader[:]))
	return fmt.Sprintf("%s%s_%x", halfPrefix, id.AppendBare(nil, request.ID), mac.Sum(nil)[:16])
}

// Accept creates the operator whom two halves, in either order, invite. It returns their token.
// A retry key, if given, is a random secret of the newcomer's with which a repeat gets the same token.
func (r Roster) Accept(ctx context.Context, one, other, retryKey, correlationID string) (Operator, string, error) {
	if !r.KeepsTokens() {
		return Operator{}, "", ErrTokensRefused
	}
	digits, _, _ := strings.Cut(strings.TrimPrefix(one, halfPrefix), "_")
	named, _ := id.Parse[id.Approval](id.Approval{}.Prefix() + digits) // any other text finds nothing
	request, err := tables.FindApproval(ctx, r.Pool, named)
	if err != nil && !problem.IsMissing(err) {
		return Operator{}, "", err
	}
	if !r.areHalvesOf(request, one, other) {
		return Operator{}, "", errBadInvitation
	}
	// The operator's id differs from the request's only in its prefix, so one request makes one operator.
	newcomer := id.Operator(request.ID)
	act := audit.ByOperator(newcomer, correlationID).Does("operator.join", audit.On(newcomer))
	secret := newToken()
	if retryKey != "" {
		secret = tokenFrom(retryKey + " " + min(one, other) + " " + max(one, other))
	}
	added, _, err := r.addIf(ctx, act, request.Access.Name, convertAll[Role](request.Access.Roles), secret, func(tx pgx.Tx) error {
		ended, err := queries.On(tx).HasInvitationEnded(ctx, queries.HasInvitationEndedParams{
			ExpiresAt: request.DecidedAt.Add(InvitationLasts), Newcomer: newcomer, RequestedBy: request.RequestedBy, ApprovedBy: request.DecidedBy,
		})
		if ended {
			return errInvitationEnded
		}
		return err
	})
	if errors.Is(err, errInvitationEnded) || errors.Is(err, errNameTaken) {
		if earlier, unknown := r.holderOf(ctx, secret); unknown == nil {
			return earlier, secret, nil
		}
	}
	return added, secret, err
}

// OpenInvitations returns the newest invitations that wait for a checker or for the newcomer.
func (r Roster) OpenInvitations(ctx context.Context) ([]id.Approval, error) {
	return queries.On(r.Pool).ListOpenInvitations(ctx, clock.Now().Add(-InvitationLasts))
}

func (r Roster) areHalvesOf(request approval.Approval, one, other string) bool {
	if request.Kind != approval.Operator || request.Status != approval.Approved {
		return false
	}
	// The two may have been shown their halves on either side of a rotation.
	isHalfOf := func(reader id.Operator, given string) bool {
		return slices.ContainsFunc(r.Trail.KeysFor(halfPurpose), func(key []byte) bool {
			return hmac.Equal([]byte(given), []byte(half(key, request, reader)))
		})
	}
	maker, checker := request.RequestedBy, request.DecidedBy
	return isHalfOf(maker, one) && isHalfOf(checker, other) || isHalfOf(checker, one) && isHalfOf(maker, other)
}
