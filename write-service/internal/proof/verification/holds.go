package verification

import (
	"context"
	"strconv"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// checkCaptures checks that what each of back ends' holds has given up is what transactions have taken from it.
func (v Verifier) checkCaptures(ctx context.Context, at *id.Hold, r *Report) (more bool, err error) {
	holds, err := queries.On(v.Pool).ListHoldsToVerify(ctx, *at, pageSize+1)
	holds, next := splitPage(holds)
	for _, h := range holds {
		if h.Debited != strconv.FormatInt(int64(h.CapturedAmount), 10) {
			r.find(Holds, h.ID, "%d of it is captured, and the debits that name it come to %s", h.CapturedAmount, h.Debited)
		}
		if !h.HasKey {
			r.find(Holds, h.ID, "its idempotency key is not stored, so a repeat would place it again")
		}
	}
	if next != nil {
		*at = next.ID
	}
	return next != nil, err
}
