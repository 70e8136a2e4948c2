package staff

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/review"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func decideReview(status risk.ReviewStatus) handler[None, opsmodel.Review] {
	return func(s Services, ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Review, error) {
		arrived := time.Now()
		decided, err := s.commitReview(ctx, act, status)
		if err != nil {
			return opsmodel.Review{}, err
		}
		return s.sendReviewed(ctx, act, decided, arrived), nil
	}
}

func (s Services) commitReview(ctx context.Context, act audit.Act, status risk.ReviewStatus) (review.Outcome, error) {
	found, err := review.Find(ctx, s.Pool, id.Review(act.Object.ID))
	if err != nil {
		return review.Outcome{}, err
	}
	return groupcommit.Do(ctx, s.Committer, &review.Verdict{Rules: s.Rules, Act: act, About: found, Status: status})
}

// sendReviewed sends a transfer that a verdict has let go to another bank, and returns the review as it then stands.
func (s Services) sendReviewed(ctx context.Context, act audit.Act, decided review.Outcome, arrived time.Time) opsmodel.Review {
	decided.Transfer = s.Dispatcher.Send(ctx, decided.Transfer, decided.Order, arrived, act.CorrelationID)
	return reviewView(decided.Case, true)
}

func (s Services) listReviews(ctx context.Context, reader operator.Operator, wanted Selection[Status, id.Review]) (page Page[opsmodel.Review, id.Review], err error) {
	status, err := parseStatus(wanted.Filter, risk.ReviewStatuses)
	if err != nil {
		return page, err
	}
	return pageByID(wanted,
		func(before id.Review, limit int) ([]review.Case, error) {
			return review.List(ctx, s.Pool, status, before, limit)
		},
		func(c review.Case) (id.Review, opsmodel.Review) {
			return c.Review.ID, reviewView(c, reader.SeesUnmasked())
		})
}

func (s Services) getReview(ctx context.Context, reader operator.Operator, wanted id.Review) (opsmodel.Review, error) {
	found, err := review.Find(ctx, s.Pool, wanted)
	if err != nil {
		return opsmodel.Review{}, err
	}
	return reviewView(found, reader.SeesUnmasked()), nil
}

func reviewView(c review.Case, unmasked bool) opsmodel.Review {
	r := c.Review
	return opsmodel.Review{
		ReviewID: r.ID, TransferID: c.Transfer.ID, CustomerID: c.Transfer.Caller(), DeviceID: r.Device, Status: opsmodel.ReviewStatus(r.Status),
		Shadow: r.Shadow(), Grade: string(r.Grade), Rules: r.Rules, Transfer: transferView(c.Transfer, unmasked),
		CreatedAt: r.CreatedAt.UTC(), ExpiresAt: utc(r.ExpiresAt), DecidedAt: utc(r.DecidedAt), DecidedBy: r.DecidedBy,
	}
}
