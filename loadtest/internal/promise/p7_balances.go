package promise

import (
	"fmt"
	"slices"
	"time"
)

// Bound is the read service's default freshness bound.
const Bound = 2 * time.Second

// balancesAreTrue is the first half of P7: a balance is one that the account had,
// it has every commit from before its as_of, and it is fresh or says that it is not.
func balancesAreTrue(e Evidence, complain complain) {
	states, reached := index(e.Ledger.States, func(s State) State { return s }), e.progress()
	for _, r := range e.Readings {
		if r.Served == nil {
			continue
		}
		if lie := lieIn(r, states, reached[r.Account]); lie != "" {
			complain("%s was served from the %s at version %d, as of %s: %s",
				r.Account, r.Served.Source, r.Served.Version, r.Served.AsOf.Format(time.StampMicro), lie)
		}
	}
}

func lieIn(r Reading, states map[State]State, reached progress) string {
	b := r.Served
	_, had := states[State{r.Account, b.Version, b.LedgerBalance, b.AvailableBalance}]
	switch earlier := reached.before(b.AsOf); {
	case b.AccountID != r.Account || !had:
		return fmt.Sprintf("it never had %d, with %d available, at that version", b.LedgerBalance, b.AvailableBalance)
	case b.AsOf.After(r.Answered):
		return "that was in the future"
	case b.Version < r.MinVersion:
		return fmt.Sprintf("min_version was %d", r.MinVersion)
	case !b.Stale && r.Asked.Sub(b.AsOf) > Bound:
		return fmt.Sprintf("that is %s old, and not marked stale", r.Asked.Sub(b.AsOf))
	case earlier.Version > b.Version:
		return fmt.Sprintf("version %d was seen %s before that", earlier.Version, b.AsOf.Sub(earlier.By))
	}
	return ""
}

// progress is the first sighting of each version of an account that was seen, in order.
type progress []Sighting

// before returns the highest version that had been seen before a time.
func (p progress) before(t time.Time) Sighting {
	count, _ := slices.BinarySearchFunc(p, t, func(s Sighting, t time.Time) int { return s.By.Compare(t) })
	if count == 0 {
		return Sighting{}
	}
	return p[count-1]
}

// progress puts together what the watcher, the senders and the readers saw.
func (e Evidence) progress() map[string]progress {
	sightings := slices.Clone(e.Sightings)
	for _, p := range e.Payments {
		for _, r := range p.replies() {
			sightings = append(sightings, Sighting{p.From, r.Told.SourceVersion, r.Answered})
		}
	}
	for _, r := range e.Readings {
		if r.Served != nil {
			sightings = append(sightings, Sighting{r.Account, r.Served.Version, r.Answered})
		}
	}
	slices.SortFunc(sightings, func(a, b Sighting) int { return a.By.Compare(b.By) })

	reached := map[string]progress{}
	for _, s := range sightings {
		if known := reached[s.Account]; len(known) == 0 || s.Version > known[len(known)-1].Version {
			reached[s.Account] = append(known, s)
		}
	}
	return reached
}
