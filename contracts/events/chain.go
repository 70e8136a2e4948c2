package events

import "slices"

// Mark names the newest commit that the ledger had when a message was made. A
// ledger that lacks it has gone back.
type Mark struct {
	Server string `json:"server"`          // changes whenever PostgreSQL starts
	Commit uint64 `json:"commit,omitzero"` // rises within an epoch, unless the ledger goes back
	Record string `json:"record,omitzero"` // the UUID of one of that commit's audit records
}

// Link is a message's place in its partition's chain. The relay publishes the
// outbox a page at a time. It may make several tries at one page, each under
// another id, and the next page names the try that counted.
type Link struct {
	Page  int64  `json:"page"`           // from 1
	After string `json:"after,omitzero"` // the try that counted for the page before
	ID    string `json:"id,omitzero"`    // none if the outbox was empty
	// Parts are the ids of this try's other messages, if it did not fit in one. They come first.
	Parts []string `json:"parts,omitzero"`
}

// Trail is how far a consumer has followed one partition's chain, within one
// epoch. Its zero value is at the chain's beginning.
type Trail struct {
	Page  int64    `json:"page"`
	After string   `json:"after,omitzero"`
	Seen  []string `json:"seen,omitzero"` // the ids of this page's newest messages
}

// Step is how a message stands to a trail.
type Step int

// The steps.
const (
	InOrder Step = iota
	// Late is a try at a page that has passed. Its events are true, and its watermark proves nothing.
	Late
	// Gap means that a message which Kafka acknowledged never came.
	Gap
)

// mostSeen is far more than the messages of the tries that two relays can have in flight.
const mostSeen = 128

// TrailFrom returns the trail of a consumer that starts with a message.
func TrailFrom(first Link) Trail { return Trail{Page: first.Page, After: first.After}.with(first.ID) }

// Follow returns the trail after one more message. After a gap, it starts with that message.
func (t Trail) Follow(link Link) (Trail, Step) {
	next := t
	switch {
	case link.Page == 0: // the message has no link
		return t, InOrder
	case link.Page < t.Page:
		return t, Late
	case link.Page == t.Page+1 && (t.Page == 0 || slices.Contains(t.Seen, link.After)):
		next = Trail{Page: link.Page, After: link.After}
	case link.Page != t.Page || link.After != t.After:
		return TrailFrom(link), Gap
	}
	for _, part := range link.Parts {
		if !slices.Contains(next.Seen, part) {
			return TrailFrom(link), Gap
		}
	}
	return next.with(link.ID), InOrder
}

func (t Trail) with(id string) Trail {
	if id != "" && !slices.Contains(t.Seen, id) {
		t.Seen = slices.Concat(t.Seen[max(0, len(t.Seen)+1-mostSeen):], []string{id})
	}
	return t
}
