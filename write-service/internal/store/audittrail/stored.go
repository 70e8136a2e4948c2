package audittrail

import (
	"crypto/hmac"
	"crypto/sha256"
	"hash"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
)

const columns = `object_id, id, occurred_at, actor_type, actor_token, action, object_type,
	decision, reason_code, correlation_id, details::text, integrity_hash, written_by`

// Select starts a query whose columns are the fields of Stored.
const Select = `SELECT ` + columns + ` FROM audit_events `

// Stored is a record as the database has it now.
type Stored struct {
	Object                                              [16]byte
	ID                                                  id.Event
	At                                                  pgtype.Timestamptz // a forged one may be infinite
	ActorType                                           string
	ActorToken                                          []byte
	Action, ObjectType, Decision, Reason, CorrelationID string
	Details, IntegrityHash                              []byte
	WrittenBy                                           uint64
}

// Forged returns the records that t did not write as they stand. A record does not name its key,
// so each is tried. A retired key counts only for the commits that came before it retired.
func (t Trail) Forged(records []Stored) (forged []Stored) {
	keys := t.keys.Ring().Keys
	macs := make([]hash.Hash, len(keys))
	for i, key := range keys {
		macs[i] = hmac.New(sha256.New, key.Secret)
	}
	latest := 0 // the key that fitted last, which is likely to fit again
	for _, s := range records {
		genuine := false
		for try := 0; try < len(keys) && !genuine; try++ {
			i := (latest + try) % len(keys)
			if genuine = keys[i].Covers(s.WrittenBy) && s.matches(macs[i]); genuine {
				latest = i
			}
		}
		if !genuine {
			forged = append(forged, s)
		}
	}
	return forged
}

func (s Stored) matches(mac hash.Hash) bool {
	act := audit.Origin{ActorType: s.ActorType, CorrelationID: s.CorrelationID}.Does(s.Action, audit.Object{Type: s.ObjectType, ID: s.Object})
	r := record{Event: audit.Event{Act: act, Decision: audit.Decision(s.Decision), Reason: s.Reason}, id: s.ID, at: s.At.Time, actorToken: s.ActorToken, details: s.Details}
	whole := r.integrityHash(mac)
	return hmac.Equal(whole[:hashSize], s.IntegrityHash) || hmac.Equal(whole, s.IntegrityHash)
}
