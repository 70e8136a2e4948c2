package verification

import (
	"context"
	"encoding/hex"
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func (v Verifier) checkBatches(ctx context.Context, ids [][16]byte, r *Report) error {
	for _, batch := range ids {
		if err := v.checkBatch(ctx, batch, r); err != nil {
			return err
		}
	}
	return nil
}

// checkBatch checks that a batch's lines are those which its audit record seals,
// that each one which has started is a transfer of the same money, and that it holds what the others come to.
func (v Verifier) checkBatch(ctx context.Context, batch id.Batch, r *Report) error {
	b, err := queries.On(v.Pool).CheckBatch(ctx, batch)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	lines, err := tables.ListLines(ctx, v.Pool, b.ID, 0, bulk.MaxLines)
	if err != nil {
		return err
	}
	digest := hex.EncodeToString(bulk.Request{Source: b.SourceAccountID, Currency: b.Currency, Total: b.TotalAmount, Lines: lines}.MoneyDigest())
	if digest != b.AuditedDigest || digest != b.MoneyDigest {
		r.find(Postings, b.ID, "its lines are not those of its audit record")
	}
	if b.CountedLines != b.Lines || b.CountedTotal != strconv.FormatInt(int64(b.TotalAmount), 10) {
		r.find(Postings, b.ID, "it is for %d in %d lines, and has %d lines that come to %s", b.TotalAmount, b.Lines, b.CountedLines, b.CountedTotal)
	}
	archived, err := queries.On(v.Pool).IsBatchArchived(ctx, b.ID)
	if err != nil {
		return err
	}
	if b.FirstWrong != 0 && !archived {
		r.find(Postings, b.ID, "it has started %d lines, and line %d does not agree with its transfer", b.Started, b.FirstWrong)
	}
	if (b.CountedPosted != b.Posted || b.CountedDeclined != b.Declined) && !archived {
		r.find(Postings, b.ID, "it counts %d transfers as paid and %d as failed, and has %d and %d", b.Posted, b.Declined, b.CountedPosted, b.CountedDeclined)
	}
	if b.StopReason == "" && b.CountedWaiting != strconv.FormatInt(int64(b.HeldAmount), 10) {
		r.find(Holds, b.ID, "it holds %d, and the lines that have yet to start come to %s", b.HeldAmount, b.CountedWaiting)
	}
	return nil
}
