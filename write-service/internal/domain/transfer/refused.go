package transfer

import "slices"

// recipientReasons are those for which a same-bank transfer fails that can lie with the account that it was to pay.
var recipientReasons = []Reason{"recipient_not_found", "account_inactive", "currency_mismatch", "balance_overflow"}

// IsRefusedCredit reports whether a transfer was meant for a number at this bank, and could not be paid into it.
func IsRefusedCredit(rail Rail, status Status, reason Reason) bool {
	return status == Failed && (rail == Incoming || rail == Internal && slices.Contains(recipientReasons, reason))
}

// RefusedCredit is IsRefusedCredit for t.
func (t Transfer) RefusedCredit() bool { return IsRefusedCredit(t.Rail, t.Status(), t.Reason()) }
