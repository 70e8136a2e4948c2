package tables

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// A trigger records each transfer's key in transfer_keys, which outlasts the transfer's own row.
// The queries here find that record first, and then the transfer, unless it has been archived.

// keyedQuery returns a query for scanKeyed. Its source has a place, and a record k.
func keyedQuery(source string) string {
	return `SELECT place, k.transfer_id, k.hash_start,` + Transfers.Columns + `FROM ` + source + ` LEFT JOIN LATERAL find_transfer(k.transfer_id) transfers ON true`
}

var (
	transfersByKey = keyedQuery(`unnest($1::text[], $2::uuid[]) WITH ORDINALITY AS wanted (key, caller, place) CROSS JOIN find_key(caller, key) k`)
	creditsByUETR  = keyedQuery(`unnest($1::text[]::uuid[]) WITH ORDINALITY AS wanted (uetr, place)
		CROSS JOIN LATERAL (SELECT transfer_id, ''::bytea AS hash_start FROM credit_uetrs WHERE uetr = wanted.uetr) k`)
)

// keyed is what one of some keys has made.
type keyed struct {
	place    int                // of the key, from 1
	stored   *transfer.Transfer // nil if it is archived
	archived transfer.Archived
}

func scanKeyed(row pgx.CollectableRow) (k keyed, err error) {
	into := []any{&k.place, &k.archived.ID, &k.archived.HashStart}
	if values := row.RawValues(); values[len(into)] == nil { // the transfer's id
		return k, row.Scan(append(into, make([]any, len(values)-len(into))...)...)
	}
	k.stored = new(transfer.Transfer)
	err = row.Scan(append(into, Transfers.Fields(k.stored)...)...)
	return k, err
}

// loadKeyed returns the load of an index whose keys outlast their transfers.
func loadKeyed[Key comparable](index *book.Index[Key, transfer.Transfer], query string, arguments func([]Key) []any, archive func(*book.Book) *map[Key]transfer.Archived) load {
	return load{[]book.Lookup{index}, func(pipeline *pgx.Batch, b *book.Book, _ Locking) {
		keys := index.Wanted(b)
		if len(keys) == 0 {
			return
		}
		pipeline.Queue(query, arguments(keys)...).Query(func(rows pgx.Rows) error {
			found, err := pgx.CollectRows(rows, scanKeyed)
			archived := map[Key]transfer.Archived{}
			for _, k := range found {
				if k.stored != nil {
					book.Transfers.Load(b, k.stored)
				} else {
					archived[keys[k.place-1]] = k.archived
				}
			}
			*archive(b) = archived
			return err
		})
	}}
}

var (
	loadTransfersByKey = loadKeyed(book.TransfersByKey, transfersByKey, keyColumns,
		func(b *book.Book) *map[transfer.Key]transfer.Archived { return &b.ArchivedKeys })
	loadCreditsByUETR = loadKeyed(book.CreditsByUETR, creditsByUETR, func(uetrs []transfer.UETR) []any { return []any{uetrs} },
		func(b *book.Book) *map[transfer.UETR]transfer.Archived { return &b.ArchivedUETRs })
)

// TransfersWithKey returns the transfer, if there is one, that a customer sent under an idempotency key.
func TransfersWithKey(ctx context.Context, db postgres.Querier, sender id.Customer, key string) ([]transfer.Transfer, error) {
	found, err := postgres.All(ctx, db, scanKeyed, transfersByKey, keyColumns([]transfer.Key{{Caller: uuid.UUID(sender), Text: key}})...)
	switch {
	case err != nil || len(found) == 0:
		return nil, err
	case found[0].stored == nil:
		return nil, problem.Archived("The transfer with this key, " + found[0].archived.ID.String() + ",")
	}
	return []transfer.Transfer{*found[0].stored}, nil
}

// KeyUse is one caller's use of an idempotency key.
type KeyUse struct {
	Digest   uuid.UUID
	Transfer id.Transfer
}

// ListKeyUses returns every caller's uses of some idempotency keys, whose digests are below before, highest first.
// Very seldom, one is of another key.
func ListKeyUses(ctx context.Context, db postgres.Querier, keys []string, before uuid.UUID, limit int) ([]KeyUse, error) {
	return postgres.All(ctx, db, pgx.RowToStructByPos[KeyUse], `
		SELECT k.* FROM unnest($1::text[]) AS wanted (key),
		     LATERAL (SELECT digest, transfer_id FROM find_keys(key, $2, $3)) k
		ORDER BY digest DESC LIMIT $3`, keys, before, limit)
}
