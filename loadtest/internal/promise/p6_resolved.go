package promise

import "slices"

// nothingIsForgotten is P6: once the faults are mended, every transfer ends or is
// with an operator, though no client asks after it.
func nothingIsForgotten(e Evidence, complain complain) {
	for _, t := range e.Ledger.Transfers {
		if t.open() && t.Attention == "" {
			complain("%s is still %s, and in nobody's queue", t.ID, t.Status)
		}
	}
	e.inTransit(complain)

	for _, p := range e.Payments {
		if !p.unattended() && !slices.ContainsFunc(p.Sends, Reply.Final) {
			complain("key %v was sent %d times, and never answered", p.Key, len(p.Sends))
		}
	}
	for _, transfer := range e.PaidThoughFailed() {
		if !slices.Contains(e.Breaks, transfer) {
			complain("%s is FAILED, the statement has it as paid, and there is no break", transfer)
		}
	}
}

// inTransit complains of the money that the network has yet to get into the bank.
func (e Evidence) inTransit(complain complain) {
	transfers, credits := e.Ledger.byKey(), e.Ledger.creditsByReference()
	for _, p := range e.Payments {
		if t := transfers[p.Key]; p.Ending == returns && t.Status == posted && t.Attention == "" {
			complain("the return of %s was never taken", t.ID)
		}
	}
	for _, c := range e.Credits {
		if len(credits[c.Reference]) == 0 {
			complain("credit %s was never taken", c.Reference)
		}
	}
}

// AtRest reports whether no more money is going to move.
func (e Evidence) AtRest() bool {
	unproven := e.unproven()
	moving := slices.ContainsFunc(e.Ledger.Transfers, func(t Transfer) bool { return t.open() && (t.Attention == "" || !unproven[t.ID]) })
	moving = moving || slices.ContainsFunc(e.Ledger.Batches, func(b StoredBatch) bool { return b.Held > 0 }) || slices.ContainsFunc(e.Ledger.Orders, StoredOrder.active)
	e.inTransit(func(string, ...any) { moving = true })
	return !slices.ContainsFunc(e.Ledger.Holds, StoredHold.open) && !moving
}

// PaidThoughFailed returns the transfers that only a statement can put right.
func (e Evidence) PaidThoughFailed() (transfers []string) {
	carried := e.carriages()
	for _, t := range e.Ledger.Transfers {
		if t.Status == failed && carried[t.ID].settled {
			transfers = append(transfers, t.ID)
		}
	}
	return transfers
}
