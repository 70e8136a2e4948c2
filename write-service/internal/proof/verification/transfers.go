package verification

import (
	"context"
	"slices"

	"github.com/wonjang/wonjang/write-service/internal/store/ledgerscan"
)

// checkTransfers checks that each transfer has every transaction that it should have.
func (v Verifier) checkTransfers(ctx context.Context, ids [][16]byte, r *Report) error {
	transfers, err := ledgerscan.Transfers(ctx, v.Pool, ids, !v.routine)
	for _, t := range transfers {
		checkTransfer(t, r)
	}
	r.Checked.Transfers += int64(len(transfers))
	return err
}

func checkTransfer(t ledgerscan.Transfer, r *Report) {
	if t.LastStep != t.Status {
		r.find(Postings, t.ID, "it is %.20s, and its last step is to %.20q", t.Status, t.LastStep)
	}
	if !t.RightRecipient {
		r.find(Postings, t.ID, "its destination, %s, does not have the number that was asked for", t.Destination)
	}
	for i, expected := range expectedTransactions(t.Terms, nil) { // only their kinds are used, which need no accounts
		switch has := slices.Index(t.Kinds, expected.kind); {
		case has < 0:
			r.find(Postings, t.ID, "it is %s, and lacks its %s", t.Status, expected.kind)
		case i == 0 && t.Transactions[has] != t.PostedBy:
			r.find(Postings, t.ID, "it names %s, and was posted by %s", t.PostedBy, t.Transactions[has])
		}
	}
}
