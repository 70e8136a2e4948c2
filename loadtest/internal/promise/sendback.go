package promise

import "strings"

// creditsGoBackOnce is P2 for send-backs: the network takes back no more than a credit brought.
func creditsGoBackOnce(e Evidence, complain complain) {
	left := map[string]int64{}
	for _, c := range e.Credits {
		reference, _, _ := strings.Cut(c.Reference, " on ")
		left[reference] += c.Amount
	}
	for _, p := range e.Network {
		if p.SendsBack == "" {
			continue
		}
		if left[p.SendsBack] -= p.Amount * int64(p.TimesSettled); left[p.SendsBack] < 0 {
			complain("more of credit %s went back than came", p.SendsBack)
		}
	}
}

// sendBacksAgreeWithTheNetwork is P5 for send-backs, whose fate the end of the credit's reference decides.
func sendBacksAgreeWithTheNetwork(e Evidence, complain complain) {
	carried := e.carriages()
	for _, t := range e.Ledger.Transfers {
		if t.SendsBack == "" {
			continue
		}
		if fault := disagreement(Payment{Ending: t.SendsBack[max(0, len(t.SendsBack)-len(rejects)):]}, t, carried[t.ID]); fault != "" {
			complain("send-back %s is %s %s, and %s", t.ID, t.Status, t.Reason, fault)
		}
	}
}
