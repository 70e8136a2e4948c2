package promise

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABatchThatIsDoubledDroppedOrPaidAfterACancelIsCaught(t *testing.T) {
	// withBatch makes a posted payment the first of two lines. The second was cancelled.
	withBatch := func(change func(*Batch, *StoredBatch)) func(*Evidence) {
		return func(e *Evidence) {
			for i, p := range e.Payments {
				if e.Ledger.byKey()[p.Key].Status == posted {
					e.Payments[i].Batch = "bat"
					break
				}
			}
			key := Key{"eve", "payroll"}
			asked, stored := Batch{
				Key: key, Lines: 2,
				Sends:   []BatchReply{{Call{Status: http.StatusAccepted}, BatchState{ID: "bat", Open: 2}}},
				Cancels: []BatchReply{{Call{Status: http.StatusOK}, BatchState{ID: "bat", Posted: 1, Failed: 1}}},
			}, StoredBatch{ID: "bat", Key: key, StopReason: "cancelled"}
			change(&asked, &stored)
			e.Batches, e.Ledger.Batches = []Batch{asked}, []StoredBatch{stored}
		}
	}
	e := sound()
	withBatch(func(*Batch, *StoredBatch) {})(&e)
	assert.Empty(t, Check(e))

	lies{
		`the ledger has "other"`:      withBatch(func(_ *Batch, s *StoredBatch) { s.ID = "other" }),
		"still holds 5":               withBatch(func(_ *Batch, s *StoredBatch) { s.Held = 5 }),
		"nobody asked for":            withBatch(func(b *Batch, _ *StoredBatch) { b.Cancels = nil }),
		"2 lines, and 1 transfers":    withBatch(func(_ *Batch, s *StoredBatch) { s.StopReason = "" }),
		"told as 0 posted and 0 open": withBatch(func(b *Batch, _ *StoredBatch) { b.Cancels[0].Told.Posted = 0 }),
	}.mustBreak(t, "P2")
}
