package payment

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

// evidence is what a transfer was judged on, for its audit record. Every transfer stores one, so what is usual is left out.
type evidence struct {
	Session    id.Session        `json:"session_id,omitzero"`
	Delegation id.Delegation     `json:"delegation_id,omitzero"`
	Signature  session.Signature `json:"signature,omitzero"`
	Limits     [3]money.Amount   `json:"limits"` // per transfer, daily, and used today; names would take more room than the figures
	otherCaps
	risk.Finding
	Shadow risk.Finding `json:"shadow,omitzero"`
}

func (r Rules) evidenceFor(b *book.Book, t transfer.Transfer, authority Authority) evidence {
	limits := r.LimitsBefore(b, t)
	return evidence{
		Session: authority.Session, Delegation: t.Delegation, Signature: authority.Signature,
		Limits: [3]money.Amount{limits.PerTransfer, limits.Daily, limits.Used}, otherCaps: limits.otherCaps,
		Finding: authority.Risk.Live, Shadow: authority.Risk.Shadow,
	}
}

// LimitsMet is the limits that a transfer has to fit, and how much of each was used before it.
type LimitsMet struct {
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

// LimitsBefore returns the limits and usage before t is counted.
func (r Rules) LimitsBefore(b *book.Book, t transfer.Transfer) LimitsMet {
	limits, used := book.Customers.Get(b, t.Payer()).Allowance().In(t.Currency, r.Policy.Tiers)
	met := LimitsMet{PerTransfer: limits.PerTransfer, Daily: limits.Daily, Used: used.At(b.Now).Amount}
	if limits.PerRecipient != limit.None {
		met.Recipient = &dailyCap{limits.PerRecipient, recipientOf(b, t.Payer(), t.Destination).Usage.At(b.Now).Amount}
	}
	if delegation, inForce := delegationOf(b, t); inForce {
		met.Delegate = &dailyCap{delegation.DailyCap, delegation.Usage.At(b.Now).Amount}
	}
	return met
}

// AuditRecord returns the record of an act that was meant to send a transfer on its way. It was declined if the transfer FAILED.
func AuditRecord(act audit.Act, t transfer.Transfer, details any) audit.Event {
	if t.Status() == transfer.Failed {
		return act.Declined(string(t.Reason()), details)
	}
	return act.Allowed(details)
}
