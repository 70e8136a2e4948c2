package verification

import (
	"bytes"
	"context"
	"slices"

	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

// newsAtOnce is how many rows of a table routine verification takes at once. No statement then takes more than a few milliseconds.
const newsAtOnce = 200

// The types of object that are named other than by an audit record.
const (
	accountType  = "acc"
	transferType = "trf"
	voucherType  = "txn"
)

// checksOfChanged has the check for each type of object that can change after it is written. Whatever changes
// one also writes a sealed row that names it, and so brings it before routine verification again.
var checksOfChanged = []struct {
	objectType string
	check      rowCheck
}{
	{transferType, Verifier.checkTransfers},
	{accountType, Verifier.checkAccounts},
	{"cus", Verifier.checkLeavers},
	{voucherType, Verifier.checkVouchers},
	{"hld", Verifier.checkCaptures},
	{"bat", Verifier.checkBatches},
	{"sto", Verifier.checkStandingOrders},
}

// touched is the ids of the objects that some rows are about, by the type that an audit record gives them.
type touched map[string][][16]byte

func (t touched) add(objectType string, object [16]byte) {
	t[objectType] = append(t[objectType], object)
}

// checkNews checks the rows of a checkpoint, and the objects that they are about.
func (v Verifier) checkNews(ctx context.Context, c seal.Checkpoint, pace *job.Pace, r *Report) error {
	hasher := sealedrows.NewHasher()
	if err := sealedrows.InPieces(ctx, v.Pool, c.Range, newsAtOnce, func(piece sealedrows.Range) error {
		return v.checkPiece(ctx, piece, hasher, pace, r)
	}); err != nil {
		return err
	}
	checkDigests(c, hasher.Digests(), r)
	return nil
}

func (v Verifier) checkPiece(ctx context.Context, piece sealedrows.Range, hasher *sealedrows.Hasher, pace *job.Pace, r *Report) error {
	var entries []entry
	if err := hasher.Add(ctx, v.Pool, piece, sealedrows.EachEntry(func(e sealedrows.Entry) { entries = append(entries, entry(e)) })); err != nil {
		return err
	}
	objects := touched{}
	for _, check := range []func() (touched, error){
		func() (touched, error) { return v.checkAudit(ctx, piece, r) },
		func() (touched, error) { return v.checkTransactions(ctx, piece, r) },
		func() (touched, error) { return v.checkSequences(ctx, entries, r) },
	} {
		pace.Rest(ctx)
		about, err := check()
		if err != nil {
			return err
		}
		for objectType, ids := range about {
			objects[objectType] = append(objects[objectType], ids...)
		}
	}
	for _, each := range checksOfChanged {
		ids := objects[each.objectType]
		slices.SortFunc(ids, func(a, b [16]byte) int { return bytes.Compare(a[:], b[:]) })
		for page := range slices.Chunk(slices.Compact(ids), newsAtOnce) {
			pace.Rest(ctx)
			if err := each.check(v, ctx, page, r); err != nil {
				return err
			}
		}
	}
	pace.Rest(ctx)
	return nil
}
