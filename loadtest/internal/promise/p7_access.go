package promise

import (
	"net/http"
	"time"
)

// accessIsCurrent is the second half of P7: a revoked caller spends nothing more,
// and reads nothing once the bound has passed. No fault changes anyone else's rights.
func accessIsCurrent(e Evidence, complain complain) {
	for _, r := range e.Readings {
		switch {
		case r.Served != nil && r.Caller != r.Account:
			complain("%s was shown to a stranger", r.Account)
		case r.Served != nil && e.revokedFor(r.Caller, r.Call) > Bound:
			complain("%s was shown to a caller who had been revoked for %s", r.Account, e.revokedFor(r.Caller, r.Call))
		case r.Served != nil, r.putOff():
		case r.Status == http.StatusUnauthorized && e.mayBeRevoked(r.Caller, r.Call):
		case r.Status == http.StatusNotFound && r.Caller != r.Account:
		default:
			complain("a read of %s was answered %d %s", r.Account, r.Status, r.Code)
		}
	}
	for _, p := range e.Payments {
		for _, r := range p.replies() {
			if e.revokedFor(p.From, r.Call) > 0 {
				complain("%s was taken from a caller who had been revoked", r.Told.ID)
			}
		}
	}
}

// revokedFor returns how long a caller had certainly been revoked when a call began.
func (h History) revokedFor(caller string, c Call) time.Duration {
	if revocation := h.Revocations[caller]; revocation.Final() {
		return c.Asked.Sub(revocation.Answered)
	}
	return 0
}

// mayBeRevoked reports whether a revocation had been asked for when a call ended.
func (h History) mayBeRevoked(caller string, c Call) bool {
	revocation, asked := h.Revocations[caller]
	return asked && revocation.Asked.Before(c.Answered)
}
