package ledger

import "slices"

// controlled are the bank's own accounts whose every entry something else explains: a payment that
// settlement counts and reconciliation looks for, a settled day or a booked break, or an open item.
var controlled = []BankAccount{ClearingAccount, SettlementAccount, ReceivableAccount, SuspenseAccount}

// Controlled reports whether only transfers may post to the account.
func (a Account) Controlled() bool {
	return a.BelongsToBank() && slices.ContainsFunc(controlled, func(c BankAccount) bool { return c.Number(a.Currency) == a.Number })
}
