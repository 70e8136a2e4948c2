package promise

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func silence(from, to, annsVersion int64, sent ...string) func(*Evidence) {
	return func(e *Evidence) {
		e.Silences = []Silence{{From: second(from), To: second(to), Unconfirmed: map[string]int64{"ann": annsVersion}, Sent: sent}}
	}
}

func TestP4RejectsWhatLeftBeforeAStandbyHadIt(t *testing.T) {
	lies{
		"lunch was acknowledged as POSTED before": silence(9, 14, 3),
		"version 3 of ann was shown before":       silence(9, 16, 3),
		"the network was sent denied before":      silence(19, 21, 4, "denied"),
	}.mustBreak(t, "P4")

	for name, change := range map[string]func(*Evidence){
		"an answer that waited for the standby":       silence(9, 12, 3),
		"an older version":                            silence(9, 16, 4),
		"a payment that may have committed before it": silence(21, 22, 5, "denied"),
	} {
		e := sound()
		change(&e)
		assert.Empty(t, Check(e), name)
	}
}

func TestALineWasAskedForWhenItsBatchWas(t *testing.T) {
	for batchSent, wantComplaints := range map[int64]int{18: 0, 20: 1} {
		e := sound()
		e.Payments[denied].Batch, e.Payments[denied].Sends = "bat", nil
		e.Batches = []Batch{{Sends: []BatchReply{{at(batchSent, 202), BatchState{ID: "bat"}}}}}
		silence(19, 21, 4, "denied")(&e)

		var complaints int
		nothingUnconfirmedLeaves(e, func(string, ...any) { complaints++ })
		assert.Equal(t, wantComplaints, complaints, batchSent)
	}
}
