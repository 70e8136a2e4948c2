package verification

import (
	"context"

	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// checkLeavers checks that a closed customer can use nothing, and that an erased one has left no name, key or memo.
func (v Verifier) checkLeavers(ctx context.Context, ids [][16]byte, r *Report) error {
	customers, err := queries.On(v.Pool).ListLeavers(ctx, ids)
	for _, c := range customers {
		if c.HasAccess {
			r.find(Customers, c.ID, "they are closed, and have an account that is open or a device that is not revoked")
		}
		if c.HasRemains {
			r.find(Customers, c.ID, "they are erased, and their name, a key or a memo is still stored")
		}
	}
	return err
}
