package transfer

import (
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
)

// SendBack is the rail of money from another bank that goes back to its sender, as a payment return.
// It is held, sent and asked about like any transfer to another bank, and counts against no limit.
const SendBack Rail = "send_back"

// GatewayCannotSendBack is why a send-back fails on a route whose gateway has no place for it.
const GatewayCannotSendBack Reason = "cannot_send_back"

// MaxSendBacks is how many times money under one name can be sent back, counting the tries that failed.
const MaxSendBacks = 20

// Original is the payment from another bank whose money a send-back returns. Its reference is the send-back's Key.Text.
type Original struct {
	Credit         id.Transfer `json:"credit,omitzero"` // zero if the bank never received the message
	UETR           UETR        `json:"uetr,omitzero"`
	SettlementDate string      `json:"settlement_date,omitzero"`
	Reason         string      `json:"reason"` // the code that tells the other bank why

	// Unclaimed means that no customer has the money, and only a statement shows that it came.
	Unclaimed bool      `json:"unclaimed,omitzero"`
	BookedAt  time.Time `json:"booked_at,omitzero"` // by that statement
}

// SendsBackUnclaimed reports whether t sends back money that no customer has.
func (t Transfer) SendsBackUnclaimed() bool {
	return t.NetworkState.Original != nil && t.NetworkState.Original.Unclaimed
}

// MayHaveLeft reports whether t's money has gone to the other bank for good, or still may.
func (t Transfer) MayHaveLeft() bool {
	return t.Status() != Failed && t.Status() != Reversed || t.Attention.Disputed()
}

// SendBackKeys returns the keys that the send-backs of a credit take in turn, so the database too
// refuses two that race. Keys are stored for ever, so these never change.
func SendBackKeys(credit Transfer) []Key {
	return sendBackKeys(credit.ID.String(), credit.Key.Text, MaxSendBacks)
}

// UnclaimedKeys is SendBackKeys for the money that came under a reference, and that no customer has. It returns the first few.
func UnclaimedKeys(reference string, count int) []Key {
	return sendBackKeys("unclaimed", reference, count)
}

func sendBackKeys(scope, reference string, count int) []Key {
	keys := make([]Key, count)
	for i := range keys {
		keys[i] = Key{Caller: uuid.NewSHA1(uuid.Nil, []byte("send back "+scope+" "+strconv.Itoa(i+1))), Text: reference}
	}
	return keys
}
