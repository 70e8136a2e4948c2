package promise

import "slices"

// answersStand is P4: what anyone was told is in the ledger, and each commit is whole.
func answersStand(e Evidence, complain complain) {
	byID, byKey, latest := e.Ledger.byID(), e.Ledger.byKey(), e.Ledger.latest()
	for _, p := range e.Payments {
		for _, r := range p.replies() {
			switch stored, found := byID[r.Told.ID]; {
			case !found || stored.Key != p.Key:
				complain("%s was acknowledged as %s, and is not in the ledger", r.Told.ID, r.Told.Status)
			case !follows(stored, *r.Told):
				complain("%s was acknowledged as %s %s, and is %s %s", stored.ID, r.Told.Status, r.Told.Reason, stored.Status, stored.Reason)
			case stored.Status != failed && stored.Fee != r.Told.Fee:
				complain("%s was acknowledged with a fee of %d, and has one of %d", stored.ID, r.Told.Fee, stored.Fee)
			case latest[p.From].Version < r.Told.SourceVersion:
				complain("%s took its account to version %d, which the ledger has not reached", stored.ID, r.Told.SourceVersion)
			}
		}
		refused := slices.ContainsFunc(p.Sends, func(r Reply) bool { return r.Final() && r.Told == nil })
		if stored, found := byKey[p.Key]; found && refused {
			complain("key %v was refused, and has transfer %s", p.Key, stored.ID)
		}
	}

	credits := e.Ledger.creditsByReference()
	for _, c := range e.Credits {
		if taken := credits[c.Reference]; c.Accepted && (len(taken) == 0 || taken[0].Status != posted) {
			complain("credit %s was accepted, and is not posted", c.Reference)
		}
	}
	for _, p := range e.Network {
		if _, found := byID[p.TransferID]; !found {
			complain("the network was sent %s, which is not in the ledger", p.TransferID)
		}
	}
	for _, fault := range e.BookFaults {
		complain("a snapshot shows part of a commit: %s", fault)
	}
}

// follows reports whether a transfer can have come to its state, with no operator, from the one that was told.
func follows(stored Transfer, told Told) bool {
	switch told.Status {
	case posted:
		return stored.Status == posted || stored.Status == reversed
	case failed:
		return stored.Status == failed && stored.Reason == told.Reason
	case reversed:
		return stored.Status == reversed
	}
	return true
}
