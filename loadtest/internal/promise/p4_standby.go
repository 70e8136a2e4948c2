package promise

import (
	"slices"
	"time"
)

// Silence is a time in which PostgreSQL needed a synchronous standby and none answered,
// while the commits that waited for one were cancelled.
type Silence struct {
	From, To time.Time
	// Unconfirmed has, for each account that changed in it, the first version that no standby had.
	Unconfirmed map[string]int64
	// Sent are the transfers that the network had received by its end.
	Sent []string
}

func (s Silence) hides(account string, version int64, call Call) bool {
	first, changed := s.Unconfirmed[account]
	return changed && version >= first && call.Answered.Before(s.To)
}

// nothingUnconfirmedLeaves is the rest of P4: nobody hears of a commit that a fail-over would lose.
func nothingUnconfirmedLeaves(e Evidence, complain complain) {
	byKey, batches := e.Ledger.byKey(), index(e.Batches, Batch.ID)
	for _, s := range e.Silences {
		for _, p := range e.Payments {
			for _, r := range p.replies() {
				if s.hides(p.From, r.Told.SourceVersion, r.Call) {
					complain("%s was acknowledged as %s before a standby had it", r.Told.ID, r.Told.Status)
				}
			}
			askedBefore := slices.ContainsFunc(p.Sends, func(r Reply) bool { return r.Asked.Before(s.From) }) ||
				!p.DueAt.IsZero() && p.DueAt.Before(s.From) ||
				p.Batch != "" && slices.ContainsFunc(batches[p.Batch].Sends, func(r BatchReply) bool { return r.Asked.Before(s.From) })
			if stored, found := byKey[p.Key]; found && !askedBefore && slices.Contains(s.Sent, stored.ID) {
				complain("the network was sent %s before a standby had it", stored.ID)
			}
		}
		for _, r := range e.Readings {
			if r.Served != nil && s.hides(r.Account, r.Served.Version, r.Call) {
				complain("version %d of %s was shown before a standby had it", r.Served.Version, r.Account)
			}
		}
	}
}
