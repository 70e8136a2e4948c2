package verification

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// terms is what decides a transfer's postings.
type terms struct {
	Status              transfer.Status
	Rail                transfer.Rail
	Currency            money.Currency
	Amount              int64
	Source, Destination id.Account
	Transaction         id.Transaction

	Receivable int64 // what the bank lent the sender
	// SourceClosed is set if the source takes no entry, and had no advance before it closed.
	SourceClosed bool

	// A transfer's record of its refund. Without one, a return went to whoever paid, and repaid all that was lent.
	HasRefund, Suspended bool
	Repaid, Recovered    int64
}

// movement is one posting.
type movement struct {
	kind     ledger.Kind
	from, to id.Account
	amount   int64
}

// ownAccounts are the bank's, by number.
type ownAccounts map[string]id.Account

// calledFor returns every posting that a transfer should have. The first is the one that posted it.
func (t terms) calledFor(own ownAccounts) []movement {
	if t.Status != transfer.Posted && t.Status != transfer.Reversed {
		return nil
	}
	paid := t.payment(own)
	receivable := own[ledger.ReceivableNumber(t.Currency)]
	lent := t.Receivable > 0
	if t.SourceClosed && t.Receivable == t.Amount {
		paid.from, lent = receivable, false
	}
	all := []movement{paid}
	if lent {
		all = append(all, movement{ledger.Advance, receivable, t.Source, t.Receivable})
	}
	if t.Status != transfer.Reversed {
		return all
	}
	landing := paid.from
	switch {
	case t.Suspended:
		landing = own[ledger.SuspenseNumber(t.Currency)]
	case !t.HasRefund && lent:
		t.Repaid = t.Receivable
	}
	all = append(all, movement{ledger.Reversal, paid.to, landing, t.Amount})
	if t.Repaid > 0 {
		all = append(all, movement{ledger.Repayment, landing, receivable, t.Repaid})
	}
	if t.Recovered > 0 {
		all = append(all, movement{ledger.Recovery, landing, own[ledger.LossesNumber(t.Currency)], t.Recovered})
	}
	return all
}

// payment takes the bank's side from the rail, and not from the transfer's row.
func (t terms) payment(own ownAccounts) movement {
	m := movement{ledger.Payment, t.Source, t.Destination, t.Amount}
	clearing := own[ledger.ClearingNumber(t.Currency)]
	receivable, suspense := own[ledger.ReceivableNumber(t.Currency)], own[ledger.SuspenseNumber(t.Currency)]
	switch t.Rail {
	case transfer.Internal:
	case transfer.Interbank:
		m.to = clearing
	case transfer.Incoming:
		m.from = clearing
	case transfer.Adjustment:
		m.kind = ledger.Adjustment
		if funding := own[ledger.FundingNumber(t.Currency)]; m.from != funding {
			m.to = funding
		}
	case transfer.PartReturn:
		m.from, m.to = clearing, suspense
	case transfer.Collection:
		m.kind, m.to = ledger.Adjustment, receivable
	case transfer.Placement:
		m.kind, m.from = ledger.Adjustment, suspense
	case transfer.WriteOff:
		losses := own[ledger.LossesNumber(t.Currency)]
		m.kind, m.from, m.to = ledger.Adjustment, losses, receivable
		if t.Source == suspense {
			m.from, m.to = suspense, losses
		}
	case transfer.Settlement:
		m.kind, m.from, m.to = ledger.Settlement, own[ledger.SettlementNumber(t.Currency)], clearing
		if t.Source == clearing {
			m.from, m.to = m.to, m.from
		}
	}
	return m
}
