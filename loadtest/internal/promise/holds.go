package promise

import (
	"net/http"
	"slices"
)

// Hold is what a back end asked and was told about one hold.
type Hold struct {
	Key, From, To string
	Amount        int64
	Placing       Call
	ID            string // if it was placed
	Captures      []Capture
	EndedAs       string // what the answer to its release said, if it had one
}

// Capture is one key's request to take some of a hold.
type Capture struct {
	Call
	Amount int64
}

// StoredHold is a hold as the ledger has it.
type StoredHold struct {
	ID, Key, Status string
	Captured        int64
}

func (h StoredHold) open() bool { return h.Status == "open" }

// captured returns what the back end was told that it had taken.
func (h Hold) captured() (sum int64) {
	for _, c := range h.Captures {
		if c.Status == http.StatusCreated {
			sum += c.Amount
		}
	}
	return sum
}

// holdsAreAsTold is P2 for holds: a key places at most one, which gives up what its captures were told, and ends in one way.
func holdsAreAsTold(e Evidence, complain complain) {
	byKey := map[string][]StoredHold{}
	for _, stored := range e.Ledger.Holds {
		byKey[stored.Key] = append(byKey[stored.Key], stored)
	}
	for _, h := range e.Holds {
		switch stored := byKey[h.Key]; {
		case !h.Placing.Final() || slices.ContainsFunc(h.Captures, func(c Capture) bool { return !c.Final() }):
			complain("%s, or a capture of it, was never answered", h.Key)
		case h.ID == "" && len(stored) == 0:
		case len(stored) != 1 || stored[0].ID != h.ID:
			complain("%s was answered with %q, and the ledger has %v", h.Key, h.ID, stored)
		case stored[0].Captured != h.captured() || h.captured() > h.Amount:
			complain("%s held %d, its captures were told that they took %d, and it has given up %d", h.ID, h.Amount, h.captured(), stored[0].Captured)
		case h.EndedAs != "" && h.EndedAs != stored[0].Status:
			complain("%s was said to be %s, and is %s", h.ID, h.EndedAs, stored[0].Status)
		}
	}
}

// holdsExpire is P6 for holds: none outlasts its time, though nobody comes back for it.
func holdsExpire(e Evidence, complain complain) {
	for _, h := range e.Ledger.Holds {
		if h.open() {
			complain("%s still holds its money", h.ID)
		}
	}
}
