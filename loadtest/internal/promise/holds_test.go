package promise

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAHoldThatIsNotAsToldIsCaught(t *testing.T) {
	with := func(change func(*Evidence)) func(*Evidence) {
		return func(e *Evidence) { // it pays its own account, so that the sound round's balances stand
			e.Holds = []Hold{{
				Key: "k", From: "ann", To: "ann", Amount: 10, Placing: at(1, 201), ID: "h", EndedAs: "released",
				Captures: []Capture{{at(2, 201), 6}, {at(2, 422), 7}},
			}}
			e.Ledger.Holds = []StoredHold{{"h", "k", "released", 6}}
			change(e)
		}
	}
	e := sound()
	with(func(*Evidence) {})(&e)
	assert.Empty(t, Check(e))

	lies{
		"was never answered":                   with(func(e *Evidence) { e.Holds[0].Captures[1].Status = 503 }),
		"and the ledger has []":                with(func(e *Evidence) { e.Ledger.Holds = nil }),
		`k was answered with ""`:               with(func(e *Evidence) { e.Holds[0].ID = "" }),
		"{again k":                             with(func(e *Evidence) { e.Ledger.Holds = append(e.Ledger.Holds, StoredHold{ID: "again", Key: "k"}) }),
		"took 6, and it has given up 7":        with(func(e *Evidence) { e.Ledger.Holds[0].Captured++ }),
		"held 10, its captures were told":      with(func(e *Evidence) { e.Holds[0].Captures[1].Status, e.Ledger.Holds[0].Captured = 201, 13 }),
		"said to be released, and is captured": with(func(e *Evidence) { e.Ledger.Holds[0].Status = "captured" }),
		"with each key counted once":           with(func(e *Evidence) { e.Holds[0].To = "bob" }),
	}.mustBreak(t, "P2")
	lies{"h still holds its money": with(func(e *Evidence) { e.Ledger.Holds[0].Status = "open" })}.mustBreak(t, "P6")
}
