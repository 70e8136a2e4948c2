package promise

import "time"

const directWrites = "commits made straight on a server"

// Write is a commit that one of a cluster's servers acknowledged, when each was being asked for them all the time.
type Write struct {
	Server          string
	Number          int64
	Asked, Answered time.Time
	Timeline        int64
}

// oneWriter is P4 on a cluster. If two servers took commits at once, or one went on after it was replaced, its commits are not in the ledger.
func oneWriter(e Evidence, complain complain) {
	replacedAt := map[int64]time.Time{} // when a commit on a later timeline was first acknowledged
	for _, w := range e.Writes {
		for earlier := range w.Timeline {
			if at, known := replacedAt[earlier]; !known || w.Answered.Before(at) {
				replacedAt[earlier] = w.Answered
			}
		}
	}
	for _, w := range e.Writes {
		if at, replaced := replacedAt[w.Timeline]; replaced && w.Asked.After(at) {
			complain("%s took a commit %s after another server had taken over", w.Server, w.Asked.Sub(at))
		}
		if !e.KeptWrites[w.Number] {
			complain("%s acknowledged commit %d, which the ledger lacks", w.Server, w.Number)
		}
	}
}
