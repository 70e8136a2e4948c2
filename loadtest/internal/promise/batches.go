package promise

import (
	"net/http"
	"slices"
)

// Batch is one key of a batch, with every time that it was sent. Its lines are among the Payments.
type Batch struct {
	Key
	Lines          int
	Sends, Cancels []BatchReply
}

// BatchReply is a call that may tell of a batch.
type BatchReply struct {
	Call
	Told BatchState // zero if it did not
}

// BatchState is a batch as a client saw it.
type BatchState struct {
	ID                   string
	Posted, Failed, Open int
}

// StoredBatch is a batch as the ledger has it.
type StoredBatch struct {
	ID string
	Key
	Held       int64
	StopReason string
}

// ID returns the first id that was heard of the batch, or "".
func (b Batch) ID() string {
	if first := slices.IndexFunc(b.Sends, func(r BatchReply) bool { return r.Told.ID != "" }); first >= 0 {
		return b.Sends[first].Told.ID
	}
	return ""
}

// batchesArePaidOnce is P2 for a batch: a key is one batch, each of its lines becomes a transfer
// unless it was cancelled first, and no line is paid after its customer was told that it had failed.
func batchesArePaidOnce(e Evidence, complain complain) {
	stored, transfers := index(e.Ledger.Batches, func(b StoredBatch) Key { return b.Key }), e.Ledger.byKey()
	started, paid := map[string]int{}, map[string]int{}
	for _, p := range e.Payments {
		if t, found := transfers[p.Key]; found && p.Batch != "" {
			if started[p.Batch]++; t.Status == posted || t.Status == reversed {
				paid[p.Batch]++
			}
		}
	}
	for _, b := range e.Batches {
		has := stored[b.Key]
		switch {
		case !slices.ContainsFunc(b.Sends, BatchReply.Final):
			complain("batch %v was sent %d times, and never answered", b.Key, len(b.Sends))
		case has.ID != b.ID():
			complain("batch %v was answered with %q, and the ledger has %q", b.Key, b.ID(), has.ID)
		case has.Held > 0:
			complain("%s still holds %d", has.ID, has.Held)
		case has.StopReason != "" && (has.StopReason != "cancelled" || len(b.Cancels) == 0):
			complain("%s was stopped as %s, which nobody asked for", has.ID, has.StopReason)
		case has.ID != "" && has.StopReason == "" && started[has.ID] != b.Lines:
			complain("%s has %d lines, and %d transfers", has.ID, b.Lines, started[has.ID])
		}
		for _, r := range slices.Concat(b.Sends, b.Cancels) {
			switch told := r.Told; {
			case told.ID == "" && !r.putOff() && r.Status != http.StatusConflict || r.Code == "idempotency_key_reused":
				complain("batch %v was answered %d %s", b.Key, r.Status, r.Code)
			case told.ID != "" && (told.ID != has.ID || paid[has.ID] < told.Posted || paid[has.ID] > told.Posted+told.Open):
				complain("%s was told as %d posted and %d open, and %d lines of %s are paid", told.ID, told.Posted, told.Open, paid[has.ID], has.ID)
			}
		}
	}
}
