package notification

import (
	"time"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/past"
)

// settleFor is how far a watermark must be past the reading of a cut-off. It is more than a clock may step back.
const settleFor = 5 * time.Second

// position is how far one partition has been followed, and what that proves. A partition's period
// is the time for which its chain of messages has been whole, so that every event has been seen.
type position struct {
	Epoch int64        `json:"epoch"`
	Trail events.Trail `json:"trail"`

	// What was lost before the chain began was committed before the relay's next round, so the period starts
	// at the second watermark. It is put later by as much as a commit's time can be ahead of the clock.
	Watermarks int       `json:"watermarks"` // counted up to two
	Since      time.Time `json:"since,omitzero"`

	// A watermark speaks of when commits ended, and a notification reports when its commit began. The ledger's
	// cut-off joins the two: what had begun by then had ended when it was read. So each cut-off waits
	// for a watermark that is later than its reading. It waits twice, because the cut-off does not wait for a commit
	// that locks no account, and one pause of PostgreSQL could hold such a commit up for the whole of one wait.
	Through time.Time    `json:"through,omitzero"`
	Cutoffs [2]time.Time `json:"cutoffs"`
	Awaited time.Time    `json:"awaited,omitzero"` // the watermark that moves them on
}

// reading is the ledger as it was just after some messages were received.
type reading struct {
	epoch, newestPage int64
	cutoff, now       time.Time
}

// after returns the position after one more message, and whether any before it was lost.
func (p position) after(m envelope, ledger reading) (next position, gap bool) {
	if !m.whole && p.Epoch != 0 {
		p = position{Epoch: p.Epoch, Trail: p.Trail} // it may have called for anything
	}
	if m.Epoch != ledger.epoch || m.Link.Page == 0 || m.Link.Page > ledger.newestPage {
		return p, false
	}
	step := events.InOrder
	if p.Epoch != m.Epoch {
		p = position{Epoch: m.Epoch, Trail: events.TrailFrom(m.Link)}
	} else if p.Trail, step = p.Trail.Follow(m.Link); step == events.Gap {
		p = position{Epoch: p.Epoch, Trail: p.Trail}
	}
	switch {
	case step == events.Late || m.Watermark.IsZero() || m.Watermark.After(ledger.now.Add(past.MaxLead)):
	case p.Watermarks < 2:
		p.Watermarks++
		p.Since = later(p.Since, m.Watermark.Add(past.MaxLead))
	case m.Watermark.After(p.Awaited):
		p.Through, p.Cutoffs, p.Awaited = p.Cutoffs[0], [2]time.Time{p.Cutoffs[1], ledger.cutoff}, ledger.now.Add(settleFor)
	}
	return p, step == events.Gap
}
