package audit

import (
	"crypto/hmac"
	"crypto/sha256"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/wonjang/wonjang/shared/id"
)

// Select starts a query whose columns are the fields of Stored.
const Select = `SELECT object_id, id, occurred_at, actor_type, actor_token, action, object_type,
	decision, reason_code, correlation_id, details::text, integrity_hash FROM audit_events `

// Stored is a record as the database has it now.
type Stored struct {
	Object                                              [16]byte
	ID                                                  id.Event
	At                                                  pgtype.Timestamptz // a forged one may be infinite
	ActorType                                           string
	ActorToken                                          []byte
	Action, ObjectType, Decision, Reason, CorrelationID string
	Details, IntegrityHash                              []byte
}

// Forged returns the records that t did not write as they stand.
func (t Trail) Forged(records []Stored) (forged []Stored) {
	mac := hmac.New(sha256.New, t.key)
	for _, s := range records {
		act := Origin{ActorType: s.ActorType, CorrelationID: s.CorrelationID}.Does(s.Action, Object{Type: s.ObjectType, ID: s.Object})
		r := record{Event: Event{Act: act, Decision: Decision(s.Decision), Reason: s.Reason}, id: s.ID, at: s.At.Time, actorToken: s.ActorToken, details: s.Details}
		if whole := r.integrityHash(mac); !hmac.Equal(whole[:hashSize], s.IntegrityHash) && !hmac.Equal(whole, s.IntegrityHash) {
			forged = append(forged, s)
		}
	}
	return forged
}
