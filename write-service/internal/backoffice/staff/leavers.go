package staff

import (
	"cmp"
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/erasure"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func (s Services) closeCustomer(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Customer, error) {
	leaver := id.Customer(act.Object.ID)
	if err := cmp.Or(erasure.CheckNothingUnfinished(ctx, s.Pool, leaver)); err != nil {
		return opsmodel.Customer{}, err
	}
	if _, err := groupcommit.Do(ctx, s.Committer, &onboarding.CloseCustomer{Act: act, ID: leaver}); err != nil {
		return opsmodel.Customer{}, err
	}
	return s.wholeCustomer(ctx, leaver)
}

func (s Services) reopenCustomer(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Customer, error) {
	reopened, err := groupcommit.Do(ctx, s.Committer, &onboarding.ReopenCustomer{Act: act, ID: id.Customer(act.Object.ID)})
	if err != nil {
		return opsmodel.Customer{}, err
	}
	return s.wholeCustomer(ctx, reopened.ID)
}

func (s Services) wholeCustomer(ctx context.Context, wanted id.Customer) (opsmodel.Customer, error) {
	profile, err := onboarding.FindProfile(ctx, s.Pool, wanted)
	if err != nil {
		return opsmodel.Customer{}, err
	}
	return s.customerView(profile, true), nil
}

func (s Services) requestErasure(ctx context.Context, act audit.Act, r Request[opsmodel.Erasure]) (opsmodel.Approval, error) {
	var checks problem.Checks
	reason := optionalReason(&checks, r.Body.Reason)
	if err := checks.Err(); err != nil {
		return opsmodel.Approval{}, err
	}
	return s.storeRequest(ctx, act, r.Key, approval.Request{Kind: approval.Erasure, Reason: reason, Access: approval.Access{Customer: id.Customer(act.Object.ID)}})
}
