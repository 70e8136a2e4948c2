package promise

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// refunded adds an order that was posted and then reversed, so that no balance changes.
func refunded(e *Evidence) *Split {
	sale, refund := Posted{at(70, 201), "sale"}, Posted{at(72, 201), "refund"}
	e.Splits = []Split{{
		Order: "7", Changes: map[string]int64{"ann": -9, "bob": 9},
		Posts: []Posted{sale, sale}, Reversals: []Posted{{Call: Call{Status: 409, Code: "already_reversed"}}, refund},
	}}
	e.Ledger.Splits = []StoredSplit{{"sale", "7", false}, {"refund", "7", true}}
	e.Ledger.Entries = append(e.Ledger.Entries,
		Entry{Place{"ann", 4}, "sale", "KRW", -9, 41}, Entry{Place{"bob", 3}, "sale", "KRW", 9, 44},
		Entry{Place{"ann", 5}, "refund", "KRW", 9, 50}, Entry{Place{"bob", 4}, "refund", "KRW", -9, 35})
	return &e.Splits[0]
}

func TestASplitThatIsDoubledLostOrChangedIsCaught(t *testing.T) {
	e := sound()
	refunded(&e)
	assert.Empty(t, Check(e))

	lies{
		"the ledger has [sale again]": func(e *Evidence) {
			refunded(e)
			e.Ledger.Splits = append(e.Ledger.Splits, StoredSplit{"again", "7", false})
		},
		"was told of [other refund]": func(e *Evidence) { refunded(e).Reversals[0] = Posted{at(72, 201), "other"} },
		"has had two answers":        func(e *Evidence) { refunded(e).Posts[1] = Posted{Call: Call{Status: 422, Code: "insufficient_funds"}} },
		"and its order is for":       func(e *Evidence) { refunded(e).Changes["cho"] = 0 },
		"was last answered 500":      func(e *Evidence) { refunded(e).Reversals[0].Call = at(72, 500) },
		"it would have 44":           func(e *Evidence) { refunded(e).Reversals = nil },
	}.mustBreak(t, "P2")
}
