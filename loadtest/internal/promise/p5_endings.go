package promise

import "net/http"

// The simulator's accounts that the checks have to know, by their last digits.
const (
	rejects = "0001"
	returns = "0006"
	denies  = "0008" // it pays, and tells every inquiry that it did not
	evades  = "0011" // it pays, answers 500, and refuses every inquiry
)

// carriage is what the network did with all of a transfer's attempts.
type carriage struct {
	received          int
	settled, returned bool
}

func (e Evidence) carriages() map[string]carriage {
	carried := map[string]carriage{}
	for _, p := range e.Network {
		c := carried[p.TransferID]
		carried[p.TransferID] = carriage{c.received + p.TimesReceived, c.settled || p.Settled, c.returned || p.Returned}
	}
	return carried
}

// endingsAgreeWithTheNetwork is P5: a lost answer is never taken for a failure,
// nor for a success, and never leads to a resend.
func endingsAgreeWithTheNetwork(e Evidence, complain complain) {
	transfers, carried := e.Ledger.byKey(), e.carriages()
	for _, p := range e.Payments {
		for _, r := range p.Sends {
			if !fairAnswer(e, p, r) {
				complain("key %v was answered %d %s, which is neither a result nor a call to send it again", p.Key, r.Status, r.Code)
			}
		}
		if t, found := transfers[p.Key]; found && t.Rail == interbank {
			if fault := disagreement(p, t, carried[t.ID]); fault != "" {
				complain("%s is %s %s, and %s", t.ID, t.Status, t.Reason, fault)
			}
		}
	}
	byID := e.Ledger.byID()
	for _, p := range e.Network {
		if p.TimesReceived > 1 {
			complain("%s was sent %d times", p.Reference, p.TimesReceived)
		}
		if t, found := byID[p.TransferID]; found && t.Amount != p.Amount {
			complain("%s is for %d, and the network was asked for %d", t.ID, t.Amount, p.Amount)
		}
	}
}

func fairAnswer(e Evidence, p Payment, r Reply) bool {
	switch r.Status {
	case http.StatusBadRequest: // a held transfer's time passed while it could not get through
		return !p.ExecuteAt.IsZero() && r.Answered.After(p.ExecuteAt)
	case http.StatusUnauthorized:
		return e.mayBeRevoked(p.From, r.Call)
	}
	return r.Told != nil || r.putOff()
}

func disagreement(p Payment, t Transfer, c carriage) string {
	switch {
	case t.Status == failed && c.settled && (p.Ending != denies || t.Reason != "not_processed"):
		return "the network paid it"
	case (t.Status == posted || t.Status == reversed) && !c.settled:
		return "the network never paid it"
	case t.Status == reversed && !c.returned:
		return "the network never returned it"
	case t.Reason == "rail_rejected" && (p.Ending != rejects || c.received == 0):
		return "the network never rejected it"
	case p.unattended() && (t.Reason == "cancelled" || t.Reason == "rail_unavailable"):
		// A payment that the network did not pay waits for another try, and can end like this meanwhile.
	case t.Status == failed && t.Reason != "rail_rejected" && t.Reason != "not_processed" && c.received > 0:
		return "it did reach the network"
	}
	return ""
}
