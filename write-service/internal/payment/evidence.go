package payment

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// evidence is what a transfer was judged on. Every transfer stores one, so what is usual is left out.
type evidence struct {
	Session    id.Session        `json:"session_id"`
	Delegation id.Delegation     `json:"delegation_id,omitzero"`
	Signature  session.Signature `json:"signature,omitzero"`
	Limits     [3]money.Amount   `json:"limits"` // per transfer, daily, and used: their names would cost more than they do
	otherCaps
	risk.Finding
	Shadow risk.Finding `json:"shadow,omitzero"`
}

func (s *Send) evidence(b *book.Book, t transfer.Transfer, graded risk.Assessment) evidence {
	room := s.HeadroomOf(b, t)
	return evidence{s.Caller.ID, t.Delegation, s.Signature, [3]money.Amount{room.PerTransfer, room.Daily, room.Used}, room.otherCaps, graded.Live, graded.Shadow}
}

// Headroom is the limits that a transfer meets, and how much of each was used before it.
type Headroom struct {
	PerTransfer money.Amount `json:"per_transfer"`
	Daily       money.Amount `json:"daily"`
	Used        money.Amount `json:"used"`
	otherCaps
}

type otherCaps struct {
	Recipient *dailyCap `json:"recipient,omitzero"`
	Delegate  *dailyCap `json:"delegate,omitzero"`
}

type dailyCap struct {
	Daily money.Amount `json:"daily"`
	Used  money.Amount `json:"used"`
}

// HeadroomOf returns that of a transfer which has not taken its usage yet.
func (r Rules) HeadroomOf(b *book.Book, t transfer.Transfer) Headroom {
	payer, _ := b.Customers.Get(t.Payer())
	limits, used := payer.Allowance().In(t.Currency, r.Policy.Tiers)
	room := Headroom{PerTransfer: limits.PerTransfer, Daily: limits.Daily, Used: used.At(b.Now).Amount}
	if limits.PerRecipient != limit.None {
		room.Recipient = &dailyCap{limits.PerRecipient, recipientOf(b, t.Payer(), t).Usage.At(b.Now).Amount}
	}
	if delegation, found := b.Delegations.Get(t.Delegation); found {
		room.Delegate = &dailyCap{delegation.DailyCap, delegation.Usage.At(b.Now).Amount}
	}
	return room
}

// Result returns the audit record of an act that was meant to send a transfer on.
func Result(act audit.Act, t transfer.Transfer, details any) audit.Event {
	if t.Status() == transfer.Failed {
		return act.Declined(string(t.Reason()), details)
	}
	return act.Allowed(details)
}
