package verification

import (
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/ledgerscan"
)

// This file is the one place that says which transactions, with which legs, a transfer should have.
// It shares no code with the commands that post them, so that a bug in those is a finding here.
// A new leg has to be added here too.

// expectedTransaction is a transaction that a transfer should have.
type expectedTransaction struct {
	kind ledger.Kind
	legs []ledger.Leg
}

// ownAccounts are the bank's own accounts, by number.
type ownAccounts map[string]id.Account

// expectedTransactions returns all that a transfer should have. The first is the one that posted it.
func expectedTransactions(t ledgerscan.Terms, own ownAccounts) []expectedTransaction {
	if t.Status != transfer.Posted && t.Status != transfer.Reversed {
		return nil
	}
	bank := func(account ledger.BankAccount) id.Account { return own[account.Number(t.Currency)] }
	kind, payer, payee := sidesOf(t, bank)
	if t.Rail == transfer.SendBack && t.Source == bank(ledger.SuspenseAccount) { // no customer had the money, so it comes and goes at once
		legs := append(ledger.Move(payer, payee, t.Amount), ledger.Move(payee, payer, t.Amount)...)
		if t.Status == transfer.Reversed {
			return []expectedTransaction{{kind, legs}, {ledger.Reversal, slices.Concat(legs[2:], legs[:2])}}
		}
		return []expectedTransaction{{kind, legs}}
	}
	receivable, lent := bank(ledger.ReceivableAccount), t.Receivable > 0
	if t.SourceClosed && t.Receivable == t.Amount { // the bank paid in place of a closed account
		payer, lent = receivable, false
	}
	all := []expectedTransaction{{kind, ledger.Move(payer, payee, t.Amount)}}
	feeIncome := bank(ledger.FeeIncomeAccounts[0]) // which stands for any of them; see withFeesTogether
	if t.Fee != 0 {
		all = append(all, expectedTransaction{ledger.Fee, ledger.Move(t.Source, feeIncome, t.Fee)})
	}
	if lent {
		all = append(all, expectedTransaction{ledger.Advance, ledger.Move(receivable, t.Source, t.Receivable)})
	}
	if t.Status != transfer.Reversed {
		return all
	}

	refundTo := payer
	switch {
	case t.Suspended:
		refundTo = bank(ledger.SuspenseAccount)
	case !t.HasRefund && lent:
		t.Repaid = t.Receivable
	}
	all = append(all, expectedTransaction{ledger.Reversal, ledger.Move(payee, refundTo, t.Amount)})
	if t.Fee != 0 {
		all = append(all, expectedTransaction{ledger.FeeRefund, ledger.Move(feeIncome, refundTo, t.Fee)})
	}
	if t.Repaid > 0 {
		all = append(all, expectedTransaction{ledger.Repayment, ledger.Move(refundTo, receivable, t.Repaid)})
	}
	if t.Recovered > 0 {
		all = append(all, expectedTransaction{ledger.Recovery, ledger.Move(refundTo, bank(ledger.LossesAccount), t.Recovered)})
	}
	return all
}

// withFeesTogether returns a transaction in which the first account of fee income takes the place of the others.
func withFeesTogether(x ledgerscan.Transaction, own ownAccounts) ledgerscan.Transaction {
	if x.Kind != ledger.Fee && x.Kind != ledger.FeeRefund {
		return x
	}
	x.Accounts = slices.Clone(x.Accounts)
	for i, account := range x.Accounts {
		if slices.ContainsFunc(ledger.FeeIncomeAccounts, func(a ledger.BankAccount) bool { return own[a.Number(x.Currency)] == account }) {
			x.Accounts[i] = own[ledger.FeeIncomeAccounts[0].Number(x.Currency)]
		}
	}
	return x
}

// sidesOf returns the kind of transaction that posts a transfer, and the accounts that pay and are
// paid. The bank's side follows from the rail, so that a forged row cannot name another account.
func sidesOf(t ledgerscan.Terms, bank func(ledger.BankAccount) id.Account) (kind ledger.Kind, payer, payee id.Account) {
	clearing, suspense := bank(ledger.ClearingAccount), bank(ledger.SuspenseAccount)
	// oneOf returns the account that the row names, if the rail allows it, and otherwise the first that it does allow.
	oneOf := func(named id.Account, allowed ...ledger.BankAccount) id.Account {
		return bank(allowed[max(0, slices.IndexFunc(allowed, func(a ledger.BankAccount) bool { return bank(a) == named }))])
	}
	switch t.Rail {
	case transfer.Interbank, transfer.SendBack:
		return ledger.Payment, t.Source, clearing
	case transfer.Incoming:
		return ledger.Payment, clearing, t.Destination
	case transfer.PartReturn:
		return ledger.Payment, clearing, suspense
	case transfer.Adjustment:
		if funding := bank(ledger.FundingAccount); t.Source != funding {
			return ledger.Adjustment, t.Source, funding
		}
		return ledger.Adjustment, t.Source, t.Destination
	case transfer.Collection:
		return ledger.Adjustment, t.Source, oneOf(t.Destination, ledger.ReceivableAccount, ledger.SuspenseAccount)
	case transfer.Placement:
		return ledger.Adjustment, suspense, t.Destination
	case transfer.WriteOff:
		switch suspense {
		case t.Source:
			return ledger.Adjustment, suspense, oneOf(t.Destination, ledger.LossesAccount, ledger.FeesAccount, ledger.InterestAccount)
		case t.Destination:
			return ledger.Adjustment, oneOf(t.Source, ledger.LossesAccount, ledger.FeesAccount, ledger.InterestAccount), suspense
		}
		return ledger.Adjustment, bank(ledger.LossesAccount), bank(ledger.ReceivableAccount)
	case transfer.Booking:
		settlement, booked := bank(ledger.SettlementAccount), []ledger.BankAccount{ledger.FeesAccount, ledger.InterestAccount, ledger.LossesAccount, ledger.SuspenseAccount}
		if t.Source == settlement {
			return ledger.Adjustment, settlement, oneOf(t.Destination, booked...)
		}
		return ledger.Adjustment, oneOf(t.Source, booked...), settlement
	case transfer.Settlement:
		if t.Source == clearing {
			return ledger.Settlement, clearing, bank(ledger.SettlementAccount)
		}
		return ledger.Settlement, bank(ledger.SettlementAccount), clearing
	default: // between two of this bank's customers
		return ledger.Payment, t.Source, t.Destination
	}
}
