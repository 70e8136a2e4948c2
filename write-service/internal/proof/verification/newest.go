package verification

import (
	"context"
	"math"

	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

// CheckNewest gives routine verification's checks to the newest checkpoint, and to the rows that have no seal yet. It is
// for a server that has just been promoted, so it takes no rests. Routine verification comes to the rest as usual.
func (v Verifier) CheckNewest(ctx context.Context) (r Report, err error) {
	cut, err := queries.On(v.Pool).GetNewestCut(ctx)
	if err != nil {
		return r, err
	}
	v.period, v.routine = cut.Period, true
	noRests := job.NewPace(0, 0)
	last, err := v.checkNewestCheckpoint(ctx, cut.Checkpoint, noRests, &r)
	if err != nil || r.FindingCount > 0 {
		return r, err
	}
	hasher := sealedrows.NewHasher()
	err = sealedrows.InPieces(ctx, v.Pool, sealedrows.Range{From: last.To, To: math.MaxUint64}, newsAtOnce, func(piece sealedrows.Range) error {
		return v.checkPiece(ctx, piece, hasher, noRests, &r)
	})
	return r, err
}

// checkNewestCheckpoint passes over the rows of one that a cut stands for.
func (v Verifier) checkNewestCheckpoint(ctx context.Context, inCut int64, pace *job.Pace, r *Report) (last seal.Link, err error) {
	newest, err := seal.Newest(ctx, v.Pool)
	if err != nil || newest == 0 {
		return last, err
	}
	number, stored, err := seal.After(ctx, v.Pool, newest-1)
	if err != nil {
		return last, err
	}
	last.Number = number - 1
	c, err := v.follow(ctx, &last, number, &stored, r)
	if err != nil || c.Number <= inCut {
		return last, err
	}
	return last, v.checkNews(ctx, c, pace, r)
}
