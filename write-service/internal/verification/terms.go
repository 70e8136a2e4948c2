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
	if t.Status == transfer.Reversed {
		all = append(all, movement{ledger.Reversal, paid.to, paid.from, t.Amount})
		if lent {
			all = append(all, movement{ledger.Repayment, t.Source, receivable, t.Receivable})
		}
	}
	return all
}

// payment takes the bank's side from the rail, and not from the transfer's row.
func (t terms) payment(own ownAccounts) movement {
	m := movement{ledger.Payment, t.Source, t.Destination, t.Amount}
	clearing := own[ledger.ClearingNumber(t.Currency)]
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
	case transfer.Settlement:
		m.kind, m.from, m.to = ledger.Settlement, own[ledger.SettlementNumber(t.Currency)], clearing
		if t.Source == clearing {
			m.from, m.to = m.to, m.from
		}
	}
	return m
}
