// Package audittrail stores audit records, each with a keyed hash that shows whether it was forged.
package audittrail

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"hash"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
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
	hash       []byte
}

// Records are one commit's events, hashed and ready to be stored.
type Records struct {
	// Carried has those that go into the row of a ledger transaction.
	Carried map[id.Transaction]Carried

	apart []record
}

// Prepare makes the records of some events. Each that can be is carried by one of the transactions that commit with them.
func (t Trail) Prepare(at time.Time, events []audit.Event, transactions []*ledger.Transaction) (Records, error) {
	mac, payments := hmac.New(sha256.New, t.keys.Ring().Active().Secret), paymentsAt(at, transactions)
	records := Records{Carried: make(map[id.Transaction]Carried, len(payments))}
	for _, event := range events {
		details, err := json.Marshal(event.Details)
		if err != nil {
			return Records{}, fmt.Errorf("encode the details of %s: %w", event.Action, err)
		}
		r := record{Event: event, at: at, actorToken: tokenise(mac, event.Actor), details: details}
		carrier, carried := payments.take(event)
		if r.id = id.Event(carrier); !carried {
			r.id = id.New[id.Event]()
		}
		if r.hash = r.integrityHash(mac)[:hashSize]; carried {
			records.Carried[carrier] = r.asCarried()
		} else {
			records.apart = append(records.apart, r)
		}
	}
	return records, nil
}

// QueueTheRest adds the records that are not carried to a batch, so that they commit with it.
func (r Records) QueueTheRest(batch *pgx.Batch) {
	if len(r.apart) > 0 {
		batch.Queue(appendSQL, postgres.Columns(r.apart, func(r record) []any {
			return []any{
				[16]byte(r.Object.ID), r.id, r.at, r.ActorType, r.actorToken, r.Action, r.Object.Type,
				string(r.Decision), r.Reason, r.CorrelationID, r.details, r.hash,
			}
		})...)
	}
}

// Write stores events in a transaction. Every change has its record, so this is also
// what keeps one from committing while the database's clock is wrong.
func (t Trail) Write(ctx context.Context, tx pgx.Tx, at time.Time, events ...audit.Event) error {
	records, err := t.Prepare(at, events, nil)
	if err != nil {
		return err
	}
	batch := &pgx.Batch{}
	records.QueueTheRest(batch)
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
	text := append(append(make([]byte, 0, sha256.Size), "actor\x00"...), actor[:]...)
	mac.Write(text)
	return mac.Sum(text[:0])[:hashSize]
}

// integrityHash is stored for ever, so this text never changes. No column can
// hold a NUL, which keeps them apart.
func (r record) integrityHash(mac hash.Hash) []byte {
	const usualSize = 320
	text := append(make([]byte, 0, usualSize), "record"...)
	text = hex.AppendEncode(append(text, 0), r.Object.ID[:])
	text = hex.AppendEncode(append(text, 0), r.id[:])
	text = strconv.AppendInt(append(text, 0), r.at.UnixMicro(), 10)
	text = append(append(text, 0), r.ActorType...)
	text = hex.AppendEncode(append(text, 0), r.actorToken)
	for _, column := range [...]string{r.Action, r.Object.Type, string(r.Decision), r.Reason, r.CorrelationID} {
		text = append(append(text, 0), column...)
	}
	text = append(append(text, 0), r.details...)
	mac.Reset()
	mac.Write(text)
	return mac.Sum(text[:0])
}
