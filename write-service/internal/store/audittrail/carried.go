package audittrail

import (
	"bytes"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// Most records say that a customer has sent a transfer, and commit with the transaction that pays it. Such a record takes
// its id, its object and its time from that transaction, and is stored in its row. The view audit_events makes it whole again.

// Carried is what a transaction's row keeps of a record. Its zero value is no record.
type Carried struct {
	Hash, ActorToken []byte
	CorrelationID    []byte
	Session          []byte // without its prefix; nil unless the details have just a session and limits
	Details          []byte // only the limits, if there is a Session
}

// carriers are the transactions that can still take a record, by their transfers.
type carriers map[uuid.UUID]id.Transaction

func paymentsAt(at time.Time, transactions []*ledger.Transaction) carriers {
	payments := make(carriers, len(transactions))
	for _, t := range transactions {
		if t.Kind == ledger.Payment && t.At.Equal(at) {
			payments[uuid.UUID(t.Transfer)] = t.ID
		}
	}
	return payments
}

// take returns the transaction that is to carry an event, if there is one. An object's
// records are in the order of their ids, so only its first can have the transaction's.
func (c carriers) take(e audit.Event) (_ id.Transaction, found bool) {
	carrier, found := c[e.Object.ID]
	delete(c, e.Object.ID)
	// The view gives every carried record these values.
	return carrier, found && e.ActorType == "customer" && e.Action == "transfer.send" && e.Object.Type == "trf" && e.Decision == "allowed" && e.Reason == ""
}

func (r record) asCarried() Carried {
	carried := Carried{Hash: r.hash, ActorToken: r.actorToken, CorrelationID: append([]byte{}, r.CorrelationID...), Details: r.details}
	if session, limits, usual := splitUsual(r.details); usual {
		carried.Session, carried.Details = session, limits
	}
	return carried
}

// splitUsual takes apart details of the form {"session_id":"ses_SESSION","limits":LIMITS}, where LIMITS is an array of numbers.
func splitUsual(details []byte) (session, limits []byte, usual bool) {
	rest, begins := bytes.CutPrefix(details, []byte(`{"session_id":"ses_`))
	session, rest, goesOn := bytes.Cut(rest, []byte(`","limits":`))
	limits, ends := bytes.CutSuffix(rest, []byte(`}`))
	return session, limits, begins && goesOn && ends && madeOf(session, "0123456789abcdefghjkmnpqrstvwxyz") && madeOf(limits, "[0123456789,]")
}

func madeOf(text []byte, characters string) bool { return len(bytes.TrimLeft(text, characters)) == 0 }
