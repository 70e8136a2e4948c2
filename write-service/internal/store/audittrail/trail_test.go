package audittrail

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
)

func sampleRecord() record {
	event := audit.ByCustomer(id.Customer{1}, "req-1").Does("transfer.send", audit.On(id.Transfer{2})).Declined("limit_exceeded", nil)
	return record{
		Event: event, id: id.Event{3}, at: time.Date(2026, 8, 16, 9, 0, 0, 123_456_000, time.UTC),
		actorToken: tokenise(hmac.New(sha256.New, []byte("the audit key")), event.Actor), details: []byte(`{"used":5}`),
	}
}

func hashOf(r record, key string) string {
	return hex.EncodeToString(r.integrityHash(hmac.New(sha256.New, []byte(key))))
}

// If this fails, every stored record would look forged. Change the code, and not
// the values, which were worked out with Python's hmac.
func TestTokenAndHashNeverChange(t *testing.T) {
	t.Parallel()
	r := sampleRecord()
	assert.Equal(t, "7ede0b86b6b68d66cd3649fd32ce7ec8", hex.EncodeToString(r.actorToken))
	assert.Equal(t, "9cc40c94e54ac39e7e0b328d9d36128d3aa65ecf0729e93aa8264ead3b4b4389", hashOf(r, "the audit key"))
}

func TestHashCoversEveryColumnAndTheKey(t *testing.T) {
	t.Parallel()
	original := hashOf(sampleRecord(), "key")
	assert.NotEqual(t, original, hashOf(sampleRecord(), "another key"))
	for column, change := range map[string]func(*record){
		"object_id":            func(r *record) { r.Object.ID = uuid.UUID{9} },
		"id":                   func(r *record) { r.id = id.Event{9} },
		"occurred_at":          func(r *record) { r.at = r.at.Add(time.Microsecond) },
		"actor_type":           func(r *record) { r.ActorType = "operator" },
		"actor_token":          func(r *record) { r.actorToken[0]++ },
		"action":               func(r *record) { r.Action = "transfer.adjust" },
		"object_type":          func(r *record) { r.Object.Type = "acc" },
		"decision":             func(r *record) { r.Decision = audit.Allowed },
		"reason_code":          func(r *record) { r.Reason = "" },
		"correlation_id":       func(r *record) { r.CorrelationID = "req-2" },
		"details":              func(r *record) { r.details = []byte(`{"used":6}`) },
		"a letter moved along": func(r *record) { r.Reason, r.CorrelationID = "limit_exceededr", "eq-1" },
	} {
		changed := sampleRecord()
		change(&changed)
		assert.NotEqual(t, original, hashOf(changed, "key"), column)
	}
}

func TestHashIgnoresWhatTheDatabaseDoesNotKeep(t *testing.T) {
	t.Parallel()
	precise := sampleRecord()
	precise.at = precise.at.Add(999 * time.Nanosecond).In(time.FixedZone("Seoul", 9*60*60))
	precise.Actor = uuid.Nil
	assert.Equal(t, hashOf(sampleRecord(), "key"), hashOf(precise, "key"))
}

func TestAStoredHashIsHalfOrWholeAndNeverLess(t *testing.T) {
	t.Parallel()
	r, trail := sampleRecord(), New([]byte("key"))
	whole := r.integrityHash(hmac.New(sha256.New, []byte("key")))
	for size := range len(whole) + 1 {
		forged := trail.Forged([]Stored{{
			Object: r.Object.ID, ID: r.id, At: pgtype.Timestamptz{Time: r.at}, ActorType: r.ActorType, ActorToken: r.actorToken,
			Action: r.Action, ObjectType: r.Object.Type, Decision: string(r.Decision), Reason: r.Reason, CorrelationID: r.CorrelationID,
			Details: r.details, IntegrityHash: whole[:size],
		}})
		assert.Equal(t, size == 16 || size == 32, len(forged) == 0, "%d bytes", size)
	}
}
