package tables

import (
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

// A commit locks a back end's row, and never changes it.
var backEndsInBatch = inBatch{
	lock: new(loadBy(book.BackEnds.Index, book.BackEnds, describe("services", "back end", byID,
		identifier("id", func(e *voucher.BackEnd) *id.BackEnd { return &e.ID }),
		plain("revoked", "boolean", func(e *voucher.BackEnd) *bool { return &e.Revoked }).reading("revoked_at IS NOT NULL"),
	), `WHERE id = ANY($1)`)),
}

// Answers is the table of back ends' idempotency keys.
var Answers = describe("service_requests", "request", []string{"service_id", "key_digest"},
	identifier("service_id", func(a *voucher.Answer) *id.BackEnd { return &a.BackEnd }),
	keyDigest(func(a *voucher.Answer) *voucher.Key { return &a.Key }),
	plain("request_hash", "bytea", func(a *voucher.Answer) *[]byte { return (*[]byte)(&a.Hash) }),
	identifier("object_id", func(a *voucher.Answer) *id.Transaction { return &a.Object }),
	text("refusal_code", func(a *voucher.Answer) *string { return &a.Refusal.Code }),
	text("refusal_detail", func(a *voucher.Answer) *string { return &a.Refusal.Detail }),
	text("refusal_field", func(a *voucher.Answer) *string { return &a.Refusal.Field }),
)

var insertAnswers = Answers.insert()

var answersInBatch = inBatch{
	reads: []load{
		loadWith(book.Answers.Index, book.Answers, Answers,
			`JOIN unnest($1::uuid[], $2::bytea[]) AS wanted (service_id, key_digest) USING (service_id, key_digest)`,
			func(keys []voucher.Key) []any {
				return postgres.Columns(keys, func(k voucher.Key) []any { return []any{k.BackEnd, []byte(k.Digest)} })
			}),
	},
	write: func(pipeline *pgx.Batch, stage book.Stage) {
		insertAnswers.queue(pipeline, added(book.Answers.ChangesIn(stage)))
	},
}

func keyDigest[Row any](key func(*Row) *voucher.Key) column[Row] {
	return plain("key_digest", "bytea", func(r *Row) *bytesInString { return (*bytesInString)(&key(r).Digest) }).
		storing(func(r *Row) any { return []byte(key(r).Digest) })
}

// bytesInString reads a column of bytes that is part of a map's key.
type bytesInString string

// ScanBytes implements pgtype.BytesScanner.
func (s *bytesInString) ScanBytes(stored []byte) error {
	*s = bytesInString(stored)
	return nil
}
