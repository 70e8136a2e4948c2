package tables

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
)

// Reviews is the table of transfers that the risk policy sent to an operator.
var Reviews = describe("reviews", "review", byID,
	identifier("id", func(r *risk.Review) *id.Review { return &r.ID }),
	identifier("device_id", func(r *risk.Review) *id.Device { return &r.Device }).fixed(),
	text("grade", func(r *risk.Review) *risk.Grade { return &r.Grade }).fixed(),
	ruleNames(func(r *risk.Review) *[]string { return &r.Rules }),
	text("status", func(r *risk.Review) *risk.ReviewStatus { return &r.Status }),
	plain("created_at", "timestamptz", func(r *risk.Review) *time.Time { return &r.CreatedAt }).fixed(),
	plain("expires_at", "timestamptz", func(r *risk.Review) **time.Time { return &r.ExpiresAt }).fixed(),
	plain("decided_at", "timestamptz", func(r *risk.Review) **time.Time { return &r.DecidedAt }),
	identifier("decided_by", func(r *risk.Review) *id.Operator { return &r.DecidedBy }),
)

var reviewsInBatch = inBatch{
	reads: []load{loadBy(book.Reviews.Index, book.Reviews, Reviews, `WHERE id = ANY($1)`)},
	write: updateAndInsert(book.Reviews, Reviews),
}
