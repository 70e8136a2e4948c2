package verification

import (
	"context"
	"strconv"

	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// checkCaptures checks that what each of back ends' holds has given up is what transactions have taken from it.
func (v Verifier) checkCaptures(ctx context.Context, ids [][16]byte, r *Report) error {
	holds, err := queries.On(v.Pool).ListHoldsToVerify(ctx, ids)
	for _, h := range holds {
		if h.Debited != strconv.FormatInt(int64(h.CapturedAmount), 10) {
			r.find(Holds, h.ID, "%d of it is captured, and the debits that name it come to %s", h.CapturedAmount, h.Debited)
		}
		if !h.HasKey {
			r.find(Holds, h.ID, "its idempotency key is not stored, so a repeat would place it again")
		}
	}
	return err
}
