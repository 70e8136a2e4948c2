package notification

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Notification is one thing to tell one customer.
type Notification struct {
	ID   ID
	At   time.Time // of the step that it tells of
	Data Data
}

// Data is all that the gateway learns. It ends up on a locked phone's screen, so
// it has no name, account number or memo.
type Data struct {
	Transfer id.Transfer     `json:"transfer_id,omitzero"`
	Device   id.Device       `json:"device_id,omitzero"`
	Customer id.Customer     `json:"customer_id"`
	Account  id.Account      `json:"account_id,omitzero"`
	Amount   money.Amount    `json:"amount,omitzero"`
	Currency money.Currency  `json:"currency,omitzero"`
	Rail     transfer.Rail   `json:"rail,omitzero"`
	Reason   transfer.Reason `json:"reason,omitzero"`
	Refunded *money.Amount   `json:"refunded,omitzero"` // what a return left in the account, if that is less than Amount
}

// body is a Standard Webhooks payload.
func (n Notification) body() ([]byte, error) {
	return json.Marshal(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      Data      `json:"data"`
	}{n.ID.eventType(), n.At, n.Data})
}

// standing is a transfer as the ledger has it, with what has been done about it.
type standing struct {
	transfer.Transfer
	sender, recipient id.Customer // the accounts' owners; zero for the bank's own, and at another bank
	known             []Kind      // pending, dead or delivered
}

// owed returns the notifications that the transfer calls for and that are not known.
func (s standing) owed() (owed []Notification) {
	tell := func(kind Kind, customer id.Customer, account id.Account, step transfer.Step) {
		if customer.IsZero() || slices.Contains(s.known, kind) {
			return
		}
		data := Data{Transfer: s.ID, Customer: customer, Account: account, Amount: s.Amount, Currency: s.Currency, Rail: s.Rail}
		if kind == Failed {
			data.Reason = step.Reason
		}
		if refund := s.Network.Refund; kind == Returned && refund != nil && refund.Reaching(s.Amount) < s.Amount {
			data.Refunded = new(refund.Reaching(s.Amount))
		}
		owed = append(owed, Notification{ID{s.ID, kind}, cmp.Or(step.At, s.CreatedAt).UTC(), data})
	}
	for _, step := range s.Steps {
		switch {
		case step.To == transfer.Posted:
			tell(Sent, s.sender, s.Source, step)
			tell(Received, s.recipient, s.DestinationAccount, step)
		case step.To == transfer.Reversed:
			tell(Returned, s.sender, s.Source, step)
			tell(Reversed, s.recipient, s.DestinationAccount, step)
		case step.To == transfer.Failed && s.Status() == transfer.Failed: // or it was paid after all, and "failed" invites a second payment
			tell(Failed, s.sender, s.Source, step)
		}
	}
	return owed
}
