package reconcile

import (
	"time"

	"github.com/wonjang/wonjang/shared/id"
)

// changes are what one batch calls for.
type changes struct {
	verdicts        map[string]verdict
	added, revised  []Line
	opened, cleared []Break
	watches         []watch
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
		case len(all) > len(known) && len(known) <= maxLines: // past which it may be stored, and not have been read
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
		v := c.judge(ours[reference], theirs[reference])
		found.verdicts[reference] = v
		old, had := breaks[reference]
		switch {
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
