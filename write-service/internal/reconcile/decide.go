package reconcile

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
)

// changes are what one batch calls for.
type changes struct {
	verdicts        map[string]verdict
	added, revised  []Line
	opened, cleared []Break
	watches         []watch
	sighted         []string // attempts whose money is still held, of which a line is a sign that they paid
}

type watch struct {
	reference string
	due       time.Time
}

// decide is the whole of a batch's reasoning, with no I/O.
func (c comparison) decide(references []string, arrived []Line, ours map[string]position, theirs map[string][]Line, standing []Break) changes {
	found := changes{verdicts: make(map[string]verdict, len(references))}
	for _, line := range arrived {
		known := theirs[line.Reference]
		all, changed := merge(known, line)
		theirs[line.Reference] = all
		switch {
		case changed == nil:
		case replace(found.added, *changed), replace(found.revised, *changed):
		case len(all) > len(known) && len(known) <= ours[line.Reference].mostLines(): // past which it may be stored, and not have been read
			found.added = append(found.added, *changed)
		default:
			found.revised = append(found.revised, *changed)
		}
	}
	breaks := make(map[string]Break, len(standing))
	for _, b := range standing {
		breaks[b.Reference] = b
	}
	for _, reference := range references {
		v := c.weigh(ours[reference], theirs[reference])
		old, had := breaks[reference]
		if d, needed := old.secondLook(v, ours[reference], theirs[reference]); needed {
			v.outcome, v.Difference = disagree, d
		}
		found.verdicts[reference] = v
		debited := slices.ContainsFunc(theirs[reference], func(l Line) bool { return l.Amount < 0 })
		if p := ours[reference]; p.undecided && !p.seen && debited && v.outcome != settles || p.dead && p.held && v.Urgent {
			found.sighted = append(found.sighted, reference)
		}
		switch {
		case v.outcome == proposes: // until the payment has a result, which may not be the one proposed
			found.watches = append(found.watches, watch{reference, c.now.Add(c.route.Statements.Grace)})
		case v.outcome == settles || v.outcome == waits: // the first in case this process dies before it has settled
			found.watches = append(found.watches, watch{reference, v.until})
		case v.outcome == agreed && had:
			old.ClearedBecause = old.ending(v, ours[reference])
			found.cleared = append(found.cleared, old)
		case v.outcome == disagree && (!had || !old.stillSays(v.Difference)):
			opened := Break{ID: id.New[id.Break](), Reference: reference, Transfer: ours[reference].transfer, Difference: v.Difference, OpenedAt: c.now}
			if had {
				old.ClearedBecause, opened.OpenedAt = Superseded, old.OpenedAt
				found.cleared = append(found.cleared, old)
			}
			found.opened = append(found.opened, opened)
		}
	}
	return found
}

// replace overwrites a line that this batch has already changed, if it has. The
// lines of one reference arrive together, so only the last few can be it.
func replace(lines []Line, changed Line) bool {
	for i := len(lines) - 1; i >= 0 && lines[i].Reference == changed.Reference; i-- {
		if lines[i].Day.Equal(changed.Day) && lines[i].Amount == changed.Amount && lines[i].Currency == changed.Currency {
			lines[i] = changed
			return true
		}
	}
	return false
}
