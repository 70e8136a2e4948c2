package promise

// booksBalance is P1: every transaction balances in one currency, and no entry ever changes.
func booksBalance(e Evidence, complain complain) {
	sums, currencies, balances := map[string]int64{}, map[string]string{}, map[string]int64{}
	for _, entry := range e.Ledger.Entries {
		if first, seen := currencies[entry.Transaction]; seen && first != entry.Currency {
			complain("transaction %s is in both %s and %s", entry.Transaction, first, entry.Currency)
		}
		currencies[entry.Transaction] = entry.Currency
		sums[entry.Transaction] += entry.Change
		balances[entry.Account] += entry.Change
	}
	for transaction, sum := range sums {
		if sum != 0 {
			complain("transaction %s sums to %d", transaction, sum)
		}
	}
	for account, state := range e.Ledger.latest() {
		if state.Balance != balances[account] {
			complain("%s has %d, and its entries sum to %d", account, state.Balance, balances[account])
		}
	}

	now := index(e.Ledger.Entries, func(entry Entry) Place { return entry.Place })
	for place, earlier := range e.Entries {
		if now[place] != earlier {
			complain("entry %d of %s was changed or deleted", place.Sequence, place.Account)
		}
	}
	if e.LedgerFindings != "" {
		complain("the ledger does not verify: %s", e.LedgerFindings)
	}
	if e.RoutineFindings != "" {
		complain("routine verification has findings: %s", e.RoutineFindings)
	}
}
