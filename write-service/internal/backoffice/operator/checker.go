package operator

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
)

var (
	errSignsInAnotherWay = problem.New(problem.Forbidden, "checker_signs_in_differently",
		"A request is approved by someone who signs in as its maker does: both with tokens, or both through one identity provider.")
	errCheckerTooNew = problem.New(problem.Forbidden, "checker_too_new",
		"The token of the request's maker has expired, so it is approved only by someone who was an operator beside them. You can reject it.")
)

// CheckChecker refuses a checker who could be a request's maker under another name. The bank cannot
// tell that two operators are one person, so it rules out the two ways in which that honestly comes about:
// someone has both a token and an identity at a provider, or has been let in anew after their token expired.
func (r Roster) CheckChecker(ctx context.Context, request approval.Approval, by id.Operator) error {
	maker, err := r.find(ctx, request.RequestedBy)
	if err != nil {
		return err
	}
	checker, err := r.find(ctx, by)
	if err != nil {
		return err
	}
	// A claim's verdict can make a request in someone's name after their token has expired.
	cameLater := checker.JoinedAt.After(request.CreatedAt) || checker.JoinedAt.After(maker.TokenExpiresAt)
	switch {
	case maker.Issuer != checker.Issuer:
		return errSignsInAnotherWay
	case maker.TokenState == TokenExpired && cameLater:
		return errCheckerTooNew
	}
	return nil
}
