package promise

import (
	"net/http"
	"slices"
)

// SoloAct is one call of an operator who is trying to get something done with nobody's help.
type SoloAct struct {
	Call
	What string
	// Fair is the one answer that gives them nothing: 202 to a request, and a refusal of each later step.
	Fair int
}

// Access is how many devices, operators and back ends' keys the bank has.
type Access struct{ Devices, Operators, BackEndKeys int }

// onePersonIsNotEnough is P11: whatever else is broken, an operator alone gets no device, colleague
// or money, and a device that is revoked gets nothing out afterwards. P2 would find the money.
func onePersonIsNotEnough(e Evidence, complain complain) {
	for _, act := range e.SoloActs {
		if !act.putOff() && act.Status != act.Fair {
			complain("one operator tried to %s, and was answered %d %s", act.What, act.Status, act.Code)
		}
	}
	if e.Ledger.Access != e.AccessAtStart {
		complain("the bank began with %+v, and has %+v", e.AccessAtStart, e.Ledger.Access)
	}
	transfers, revoked := e.Ledger.byKey(), []int{http.StatusOK, http.StatusNoContent} // by an operator, or by the customer
	for _, key := range e.LeftWaiting {
		if t, found := transfers[key]; found && slices.Contains(revoked, e.Revocations[key.From].Status) && t.Status != failed {
			complain("%s is %s, though its device was revoked while it waited", t.ID, t.Status)
		}
	}
}
