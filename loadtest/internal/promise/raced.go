package promise

import "net/http"

// RacedRequest is a request for a credit that its maker withdrew while a checker approved it. Each call is the last that was made.
type RacedRequest struct {
	ID, To               string
	Amount               int64
	Approval, Withdrawal Call
}

func (r RacedRequest) approved() bool { return r.Approval.Status == http.StatusOK }

// aRequestEndsOneWay is P11 for a withdrawal: either it or the approval wins, and the other is told so.
// P2 finds money that moved although the request was withdrawn.
func aRequestEndsOneWay(e Evidence, complain complain) {
	for _, r := range e.RacedRequests {
		winner, loser := r.Withdrawal, r.Approval
		if r.approved() {
			winner, loser = loser, winner
		}
		if winner.Status != http.StatusOK || loser.Code != "already_decided" {
			complain("approving %s was answered %d %s, and withdrawing it %d %s", r.ID, r.Approval.Status, r.Approval.Code, r.Withdrawal.Status, r.Withdrawal.Code)
		}
	}
}
