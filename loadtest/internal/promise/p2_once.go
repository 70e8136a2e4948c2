package promise

// moneyMovesOnce is P2: a key has at most one money effect, here and at the network.
func moneyMovesOnce(e Evidence, complain complain) {
	for _, p := range e.Payments {
		oneTransferIsTold(p, complain)
	}
	oneTransferIsStored(e, complain)

	paid := map[string]int{}
	for _, p := range e.Network {
		paid[p.TransferID] += p.TimesSettled
	}
	for transfer, times := range paid {
		if times > 1 {
			complain("the network paid %s %d times", transfer, times)
		}
	}

	latest := e.Ledger.latest()
	for account, expected := range expectedBalances(e) {
		if has := latest[account].Balance; has != expected {
			complain("%s has %d, and with each key counted once it would have %d", account, has, expected)
		}
	}
}

func oneTransferIsTold(p Payment, complain complain) {
	transfers, firsts := map[string]bool{}, 0
	for _, r := range p.Sends {
		if r.Told == nil {
			continue
		}
		transfers[r.Told.ID] = true
		if !r.Replayed {
			firsts++
		}
	}
	if len(transfers) > 1 || firsts > 1 {
		complain("key %v was answered with %d transfers, and %d times as new", p.Key, len(transfers), firsts)
	}
}

func oneTransferIsStored(e Evidence, complain complain) {
	asked, stored := index(e.Payments, func(p Payment) Key { return p.Key }), map[Key]bool{}
	for _, t := range e.Ledger.Transfers {
		switch {
		case stored[t.Key]:
			complain("key %v has a second transfer, %s", t.Key, t.ID)
		case (t.Rail == internal || t.Rail == interbank) && asked[t.Key].Amount != t.Amount:
			complain("nobody asked for %s, of %d", t.ID, t.Amount)
		}
		stored[t.Key] = true
	}
}

// expectedBalances takes amounts and recipients from the clients, and from the
// ledger only whether each transfer went and its fee, which has a check of its own.
func expectedBalances(e Evidence) map[string]int64 {
	balances := map[string]int64{}
	for account, terms := range e.Customers {
		balances[account] = terms.Funds
	}
	transfers, credits := e.Ledger.byKey(), e.Ledger.creditsByReference()
	for _, p := range e.Payments {
		if transfers[p.Key].Status != posted {
			continue
		}
		balances[p.From] -= p.Amount + transfers[p.Key].Fee
		if p.To != "" {
			balances[p.To] += p.Amount
		}
	}
	for _, c := range e.Credits {
		if taken := credits[c.Reference]; len(taken) > 0 && taken[0].Status == posted {
			balances[c.To] += c.Amount
		}
	}
	for _, s := range e.Splits {
		for account, change := range s.Changes {
			if s.stands() {
				balances[account] += change
			}
		}
	}
	for _, h := range e.Holds {
		balances[h.From] -= h.captured()
		balances[h.To] += h.captured()
	}
	for _, r := range e.RacedRequests {
		if r.approved() {
			balances[r.To] += r.Amount
		}
	}
	for _, t := range e.Ledger.Transfers {
		if t.SendsBack != "" && t.Status == posted {
			balances[t.From] -= t.Amount
		}
	}
	return balances
}
