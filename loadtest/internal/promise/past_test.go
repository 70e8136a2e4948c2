package promise

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// followed adds a feed that gave each entry once, two to a second, and what was said of the second in which Ann paid Bob.
func followed(e *Evidence) {
	for i, entry := range e.Ledger.Entries {
		e.Feed.Stored = append(e.Feed.Stored, DatedEntry{entry, second(int64(i / 2)), entry.Account == "ann" || entry.Account == "bob"})
	}
	e.Feed.Fed = slices.Clone(e.Feed.Stored)
	e.PastBalances = []PastBalance{{second(1), "ann", 70}, {second(1), "", 100}}
}

func TestAFeedThatSkipsAndAPastThatChangesAreCaught(t *testing.T) {
	e := sound()
	followed(&e)
	assert.Empty(t, Check(e))

	lies{
		"{funding 1} of funds 0 times":          func(e *Evidence) { followed(e); e.Feed.Fed = e.Feed.Fed[1:] },
		"{ann 2} of lunch 2 times":              func(e *Evidence) { followed(e); e.Feed.Fed = append(e.Feed.Fed, e.Feed.Fed[2]) },
		"the feed gave {{{ann 2} lunch KRW -31": func(e *Evidence) { followed(e); e.Feed.Fed[2].Change-- },
		"answered cursor_lost":                  func(e *Evidence) { e.Feed.Refusal = "cursor_lost" },
	}.mustBreak(t, "P1")
	lies{
		"ann had 100":          func(e *Evidence) { followed(e); e.PastBalances[0].Balance = 100 },
		"the customers had 80": func(e *Evidence) { followed(e); e.PastBalances[1].Balance = 80 },
	}.mustBreak(t, "P7")
}
