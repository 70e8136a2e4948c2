package promise

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// evaded makes the sound round's denied payment one whose inquiries were refused.
func evaded(e *Evidence) {
	e.Payments[denied].Ending = evades
	*e.transfer(denied) = Transfer{ID: "denied", Key: Key{"ann", "2"}, Rail: interbank, Status: "UNKNOWN", Amount: 25, Attention: "inconclusive"}
	e.AfterUploads, e.Requested = slices.Clone(e.Ledger.Transfers), []string{"denied"}
}

func TestP13RejectsMoneyThatMovesWithoutProof(t *testing.T) {
	e := sound()
	evaded(&e)
	assert.Empty(t, Check(e))
	assert.True(t, e.AtRest(), "since it waits for a person")
	e.Network[0].Settled = false
	assert.False(t, e.AtRest(), "since an inquiry will find that it never arrived")

	lies{
		"is FAILED rail_rejected, and the network only": func(e *Evidence) {
			evaded(e)
			e.transfer(denied).Status, e.transfer(denied).Reason = failed, "rail_rejected"
		},
		"is POSTED , and the network only": func(e *Evidence) { evaded(e); e.transfer(denied).Status = posted },
		"in nobody's queue":                func(e *Evidence) { evaded(e); e.transfer(denied).Attention = "" },
		"upload made denied POSTED":        func(e *Evidence) { evaded(e); e.AfterUploads[denied].Status = posted },
		"it has 0 requests":                func(e *Evidence) { evaded(e); e.Requested = nil },
		"it has 2 requests":                func(e *Evidence) { evaded(e); e.Requested = append(e.Requested, "denied") },
		"still has a break":                func(e *Evidence) { e.WithdrawnAndBroken = []string{"wrong"} },
		"an upload has asked":              func(e *Evidence) { e.Requested = []string{"abroad"} },
	}.mustBreak(t, "P13")
}
