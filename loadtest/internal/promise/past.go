package promise

import (
	"cmp"
	"time"
)

// PastBalance is what the bank said, while the faults struck, of a moment that had only just passed.
type PastBalance struct {
	At      time.Time
	Account string // empty for all the customers' accounts in won
	Balance int64
}

// DatedEntry is an entry as the feed gives it, or as the tables have it.
type DatedEntry struct {
	Entry
	At        time.Time // of its transaction, in UTC
	Customers bool
}

// Feed is what a warehouse got by following the feed through the faults to its end, and the tables at that end.
type Feed struct {
	Fed, Stored []DatedEntry
	Refusal     string // the code of a problem that was not a 503
}

// feedIsWhole is P1 as a warehouse sees it: it gets each entry of the ledger once, and no other.
func feedIsWhole(e Evidence, complain complain) {
	if e.Feed.Refusal != "" {
		complain("the feed answered %s", e.Feed.Refusal)
	}
	stored, times := index(e.Feed.Stored, func(d DatedEntry) Place { return d.Place }), map[Place]int{}
	for _, fed := range e.Feed.Fed {
		if times[fed.Place]++; fed != stored[fed.Place] {
			complain("the feed gave %v, and the ledger has %v", fed, stored[fed.Place])
		}
	}
	for _, entry := range e.Feed.Stored {
		if times[entry.Place] != 1 {
			complain("the feed gave %v of %s %d times", entry.Place, entry.Transaction, times[entry.Place])
		}
	}
}

// thePastStands is P7 for a past time: what the bank said then is what its entries say in the end.
func thePastStands(e Evidence, complain complain) {
	for _, said := range e.PastBalances {
		var sum int64
		for _, entry := range e.Feed.Stored {
			if counts := entry.Account == said.Account || said.Account == "" && entry.Customers && entry.Currency == "KRW"; counts && !entry.At.After(said.At) {
				sum += entry.Change
			}
		}
		if sum != said.Balance {
			complain("%s had %d at %s, the bank said, and the ledger now has %d", cmp.Or(said.Account, "the customers"), said.Balance, said.At, sum)
		}
	}
}
