package staff

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/review"
)

// MaxReviewsAtOnce is how many reviews one request can decide.
const MaxReviewsAtOnce = 50

// manyReviews is what the audit records of such a request are about. Each review has its own records too.
var manyReviews = audit.Named("reviews", "several")

// decideReviews decides the reviews that are named, and no others. It takes them in that order, since
// two may need the same funds. Only their calls to other banks overlap.
func decideReviews(status risk.ReviewStatus, action string) handler[opsmodel.ChosenReviews, opsmodel.ReviewResults] {
	return func(s Services, ctx context.Context, act audit.Act, r Request[opsmodel.ChosenReviews]) (all opsmodel.ReviewResults, err error) {
		chosen, err := ParseReviewIDs(r.Body.ReviewIDs)
		if err != nil {
			return all, problem.Field("review_ids", err.Error())
		}
		if err := s.Committer.Record(ctx, act.Allowed(map[string]any{"review_ids": chosen})); err != nil {
			return all, err
		}
		all.Items = make([]opsmodel.ReviewResult, len(chosen))
		var sending sync.WaitGroup
		defer sending.Wait()
		arrived := time.Now()
		for i, each := range chosen {
			result, one := &all.Items[i], act.Does(action, audit.On(each))
			result.ReviewID = each
			err := s.Committer.Record(ctx, one.Requested())
			if err == nil {
				var decided review.Outcome
				if decided, err = s.commitReview(ctx, one, status); err == nil {
					sending.Go(func() { result.Review = s.sendReviewed(ctx, one, decided, arrived) })
					continue
				}
			}
			refusal := s.auditRefusal(ctx, one, err)
			result.Code, result.Detail = refusal.Code, refusal.Detail
		}
		return all, nil
	}
}

// auditRefusal returns what to say of one review that was not decided, and audits that unless it is an outage.
func (s Services) auditRefusal(ctx context.Context, act audit.Act, err error) *problem.Error {
	refusal, ok := errors.AsType[*problem.Error](err)
	switch {
	case !ok:
		s.Dispatcher.Log.ErrorContext(ctx, "a review could not be decided", "review_id", id.Review(act.Object.ID), "error", err)
		return problem.ErrOutcomeUnknown
	case refusal.Kind != problem.Unavailable && s.Committer.Record(ctx, act.Declined(refusal.Code, nil)) != nil:
		return problem.ErrUnavailable
	}
	return refusal
}

// ParseReviewIDs accepts 1 to MaxReviewsAtOnce different ids. Its error follows the name of their field.
func ParseReviewIDs(texts []string) (chosen []id.Review, err error) {
	if len(texts) == 0 || len(texts) > MaxReviewsAtOnce {
		return nil, fmt.Errorf("must name 1 to %d reviews", MaxReviewsAtOnce)
	}
	for i, text := range texts {
		parsed, err := id.Parse[id.Review](text)
		if err != nil {
			return nil, fmt.Errorf("must be the ids of reviews, and number %d is not", i+1)
		}
		if slices.Contains(chosen, parsed) {
			return nil, fmt.Errorf("names %s twice", parsed)
		}
		chosen = append(chosen, parsed)
	}
	return chosen, nil
}
