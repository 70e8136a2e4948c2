package history

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

// Receipt is one side's proof of a transfer.
type Receipt struct {
	TransferID        id.Transfer
	Status            string
	Role              Role // whose copy it is
	Amount            money.Amount
	Fee               *money.Amount // nil on the recipient's copy
	Currency          money.Currency
	Sender, Recipient Counterparty // empty for the bank itself
	Memo              string

	Zone                       *time.Location
	PostedAt, ReversedAt, AsOf time.Time // ReversedAt is zero unless the money has gone back
}

// Transfer is all that is known of a transfer, which is more than either side may see.
type Transfer struct {
	Rail                string
	Source, Destination id.Account
	OwnMove             bool
	Whole               Receipt
}

// Booked reports whether t is in the history of its accounts.
func (t Transfer) Booked() bool { return t.Whole.Status == "POSTED" || t.Whole.Status == "REVERSED" }

// ReceiptFor returns one side's copy, which shows the other side as history does.
func (t Transfer) ReceiptFor(role Role, zone *time.Location) Receipt {
	r, from := t.Whole, Viewpoint{Rail: t.Rail, Role: role, OwnMove: t.OwnMove}
	if role == Source {
		r.Recipient = from.show(r.Recipient)
	} else {
		r.Sender, r.Fee = from.show(r.Sender), nil
	}
	r.Role, r.Zone, r.PostedAt, r.ReversedAt, r.AsOf = role, zone, r.PostedAt.In(zone), r.ReversedAt.In(zone), r.AsOf.In(zone)
	return r
}
