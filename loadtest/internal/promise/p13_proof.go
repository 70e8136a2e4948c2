package promise

import "slices"

// Uploads is what one operator's upload of the network's statements did.
type Uploads struct {
	AfterUploads []Transfer
	Requested    []string // the transfers that then have a request waiting for a second operator, once for each request
	// WithdrawnAndBroken is the references of withdrawn statements that still have a break.
	WithdrawnAndBroken []string
}

// unproven returns the transfers that the network has paid, and has never said so of.
func (e Evidence) unproven() map[string]bool {
	transfers, carried, unproven := e.Ledger.byKey(), e.carriages(), map[string]bool{}
	for _, p := range e.Payments {
		if t := transfers[p.Key]; p.Ending == evades && carried[t.ID].settled {
			unproven[t.ID] = true
		}
	}
	return unproven
}

// moneyMovesOnProof is P13: neither a refused inquiry nor an uploaded file posts or
// releases money, and what they leave open reaches a person.
func moneyMovesOnProof(e Evidence, complain complain) {
	for _, reference := range e.WithdrawnAndBroken {
		complain("two operators withdrew the only statement that has %s, and it still has a break", reference)
	}
	unproven, after := e.unproven(), index(e.AfterUploads, func(t Transfer) string { return t.ID })
	for _, t := range e.Ledger.Transfers {
		requests := len(slices.DeleteFunc(slices.Clone(e.Requested), func(id string) bool { return id != t.ID }))
		switch later, seen := after[t.ID]; {
		case !unproven[t.ID]:
			if requests > 0 && !t.open() {
				complain("%s is %s, and an upload has asked for it to be posted", t.ID, t.Status)
			}
		case !t.open():
			complain("%s is %s %s, and the network only ever refused to be asked about it", t.ID, t.Status, t.Reason)
		case t.Attention == "":
			complain("every inquiry about %s was refused, and it is in nobody's queue", t.ID)
		case seen && later.Status != t.Status:
			complain("one operator's upload made %s %s", t.ID, later.Status)
		case requests != 1:
			complain("the uploaded statement has %s as paid, and it has %d requests for a second operator", t.ID, requests)
		}
	}
}
