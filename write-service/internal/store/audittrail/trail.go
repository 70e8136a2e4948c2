// Package audittrail stores audit records, each with a keyed hash that shows whether it was forged.
package audittrail

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"hash"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
)

//go:embed append.sql
var appendSQL string

// Trail stores events. Its keys never reach the database, so someone who can
// only read or edit the table can neither name an actor nor forge a record.
type Trail struct{ keys *keyfile.File }

// Under returns a trail that writes with a file's active key, and checks with all of its keys.
func Under(keys *keyfile.File) Trail { return Trail{keys} }

// New returns a trail under one secret key.
func New(key []byte) Trail { return Under(keyfile.Fixed(keyfile.OfSecret(key))) }

// hashSize is how much of an HMAC-SHA-256 is stored: half, as in RFC 4868.
const hashSize = 16

// record is an event as it is stored.
type record struct {
	audit.Event
	id         id.Event
	at         time.Time
	actorToken []byte
	details    []byte
}

// Append queues events on a batch, so that they commit with the rest of it.
func (t Trail) Append(batch *pgx.Batch, at time.Time, events ...audit.Event) error {
	if len(events) == 0 {
		return nil
	}
	mac := hmac.New(sha256.New, t.keys.Ring().Active().Secret)
	records := make([]record, len(events))
	for i, event := range events {
		details, err := json.Marshal(event.Details)
		if err != nil {
			return fmt.Errorf("encode the details of %s: %w", event.Action, err)
		}
		records[i] = record{Event: event, id: id.New[id.Event](), at: at, actorToken: tokenise(mac, event.Actor), details: details}
	}
	batch.Queue(appendSQL, postgres.Columns(records, func(r record) []any {
		return []any{
			[16]byte(r.Object.ID), r.id, r.at, r.ActorType, r.actorToken, r.Action, r.Object.Type,
			string(r.Decision), r.Reason, r.CorrelationID, r.details, r.integrityHash(mac)[:hashSize],
		}
	})...)
	return nil
}

// Write stores events in a transaction. Every change has its record, so this is also
// what keeps one from committing while the database's clock is wrong.
func (t Trail) Write(ctx context.Context, tx pgx.Tx, at time.Time, events ...audit.Event) error {
	batch := &pgx.Batch{}
	if err := t.Append(batch, at, events...); err != nil {
		return err
	}
	clock.Guard(batch)
	return tx.SendBatch(ctx, batch).Close()
}

// Pseudonyms returns every name that an actor may have in the trail, which is one for each key that it has had.
func (t Trail) Pseudonyms(actor uuid.UUID) (names [][]byte) {
	for _, key := range t.keys.Ring().Keys {
		names = append(names, tokenise(hmac.New(sha256.New, key.Secret), actor))
	}
	return names
}

func tokenise(mac hash.Hash, actor uuid.UUID) []byte {
	mac.Reset()
	mac.Write([]byte("actor\x00"))
	mac.Write(actor[:])
	return mac.Sum(nil)[:hashSize]
}

// integrityHash is stored for ever, so this text never changes. No column can
// hold a NUL, which keeps them apart.
func (r record) integrityHash(mac hash.Hash) []byte {
	mac.Reset()
	mac.Write(fmt.Appendf(nil, "record\x00%x\x00%x\x00%d\x00%s\x00%x\x00%s\x00%s\x00%s\x00%s\x00%s\x00%s",
		r.Object.ID[:], r.id[:], r.at.UnixMicro(), r.ActorType, r.actorToken, r.Action, r.Object.Type,
		r.Decision, r.Reason, r.CorrelationID, r.details))
	return mac.Sum(nil)
}
