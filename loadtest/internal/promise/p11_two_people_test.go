package promise

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestP11RejectsWhatOnePersonGotDone(t *testing.T) {
	e := sound()
	e.SoloActs = []SoloAct{{at(60, 202), "enrol a device", 202}, {at(61, 403), "approve it", 403}, {at(62, 503), "approve it", 403}}
	assert.Empty(t, Check(e))

	lies{
		"enrol a device, and was answered 201": func(e *Evidence) { e.SoloActs = []SoloAct{{at(60, 201), "enrol a device", 202}} },
		"Devices:1":                            func(e *Evidence) { e.Ledger.Access.Devices++ },
		"Operators:1":                          func(e *Evidence) { e.Ledger.Access.Operators++ },
		"lunch is POSTED": func(e *Evidence) {
			e.LeftWaiting, e.Revocations = []Key{{"ann", "1"}}, map[string]Call{"ann": at(1000, 200)}
		},
	}.mustBreak(t, "P11")
}
