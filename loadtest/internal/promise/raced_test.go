package promise

import "testing"

func TestARequestThatEndsBothWaysIsCaught(t *testing.T) {
	lies{"approving both was answered 200 , and withdrawing it 200": func(e *Evidence) {
		e.RacedRequests = append(e.RacedRequests, RacedRequest{ID: "both", Approval: Call{Status: 200}, Withdrawal: Call{Status: 200}})
	}}.mustBreak(t, "P11")
}
