package notification

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Notification is one thing to tell one customer.
type Notification struct {
	ID   ID
	At   time.Time // when the thing that it reports happened
	Data Data

	bulk       bool // it comes from a batch's line or a standing order
	superseded bool // what it reports is no longer so, and it must not be sent now
}

// Data is all that the gateway learns. It ends up on a locked phone's screen, so
// it has no name, account number or memo. A description is the bank's own words.
type Data struct {
	Transfer id.Transfer     `json:"transfer_id,omitzero"`
	Device   id.Device       `json:"device_id,omitzero"`
	Batch    id.Batch        `json:"batch_id,omitzero"`
	Customer id.Customer     `json:"customer_id"`
	Account  id.Account      `json:"account_id,omitzero"`
	Amount   money.Amount    `json:"amount,omitzero"`
	Currency money.Currency  `json:"currency,omitzero"`
	Rail     transfer.Rail   `json:"rail,omitzero"`
	Reason   transfer.Reason `json:"reason,omitzero"`
	Refunded *money.Amount   `json:"refunded,omitzero"` // what a return left in the account, if that is less than Amount

	// Only a sender is told these.
	Fee           money.Amount     `json:"fee,omitzero"` // that was paid on top, or that a return gave back
	StandingOrder id.StandingOrder `json:"standing_order_id,omitzero"`
	WillRetry     bool             `json:"will_retry,omitzero"` // the standing order tries again later that day

	// Only a leg of a back end's transaction has these.
	Transaction id.Transaction `json:"transaction_id,omitzero"`
	Description string         `json:"description,omitzero"`

	// Only a batch has these.
	Lines  int  `json:"lines,omitzero"`
	Posted *int `json:"posted,omitzero"` // how many of those were paid, once all have their results
}

// body is a Standard Webhooks payload.
func (n Notification) body() ([]byte, error) {
	return json.Marshal(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      Data      `json:"data"`
	}{n.ID.eventType(), n.At, n.Data})
}

// aggregate returns the id whose events call for n.
func (n Notification) aggregate() string {
	switch {
	case !n.Data.Transaction.IsZero():
		return n.Data.Transaction.String()
	case n.ID.Kind.aboutDevice():
		return n.Data.Device.String()
	case n.ID.Kind.aboutBatch():
		return n.Data.Batch.String()
	}
	return n.Data.Transfer.String()
}

// transferState is a transfer as the ledger has it.
type transferState struct {
	transfer.Transfer
	sender, recipient id.Customer // the accounts' owners; zero for the bank's own, and at another bank
	isLine            bool        // of a batch
}

// owed returns the notifications that the transfer has ever called for.
func (s transferState) owed() (owed []Notification) {
	tell := func(kind Kind, customer id.Customer, account id.Account, step transfer.Step) {
		if s.isLine && (kind == Sent || kind == Failed) {
			return // the sender is told of the batch as a whole
		}
		if customer.IsZero() {
			return
		}
		data := Data{Transfer: s.ID, Customer: customer, Account: account, Amount: s.Amount, Currency: s.Currency, Rail: s.Rail}
		if kind != Received && kind != Reversed {
			data.Fee, data.StandingOrder = s.Fee, s.StandingOrder
		}
		if kind == Failed {
			data.Reason, data.WillRetry = step.Reason, step.WillRetry
		}
		if refund := s.NetworkState.Refund; kind == Returned && refund != nil && refund.Reaching(s.Amount) < s.Amount {
			data.Refunded = new(refund.Reaching(s.Amount))
		}
		owed = append(owed, Notification{
			ID: ID{s.ID, kind}, At: cmp.Or(step.At, s.CreatedAt).UTC(), Data: data, bulk: s.isLine || !s.StandingOrder.IsZero(),
			superseded: kind == Failed && s.Status() != transfer.Failed, // it was paid after all, and "failed" would invite a second payment
		})
	}
	for _, step := range s.Steps {
		switch {
		case step.To == transfer.Posted:
			tell(Sent, s.sender, s.Source, step)
			tell(Received, s.recipient, s.DestinationAccount, step)
		case step.To == transfer.Reversed:
			tell(Returned, s.sender, s.Source, step)
			tell(Reversed, s.recipient, s.DestinationAccount, step)
		case s.Rail == transfer.SendBack: // the customer did not ask for it, and hears only of money that has moved
		case step.To == transfer.Failed:
			tell(Failed, s.sender, s.Source, step)
		}
	}
	return owed
}
