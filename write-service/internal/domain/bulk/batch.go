package bulk

import (
	"bytes"
	"cmp"
	"strconv"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Status is where a batch stands.
type Status string

// The statuses.
const (
	Pending Status = "pending" // no line has started
	Running Status = "running"
	Done    Status = "done" // every line has its result
)

// Batch is a request to pay many accounts, and how far it has come. Its lines start in order, and each
// becomes a transfer. Until then its money is held by the batch, and the line has no row but its own.
type Batch struct {
	ID          id.Batch
	Key         transfer.Key
	Hash        []byte // empty once a memo has been erased
	MoneyDigest []byte
	Request     // Lines is filled only in the commit that stores the batch
	LineCount   int

	Owner      id.Customer   // of the source account, if a delegate sent it
	Delegation id.Delegation // under which they did
	Device     id.Device
	Session    id.Session

	Held       money.Amount    // for the lines that have yet to start
	Started    int             // how many lines have become transfers
	Posted     int             // how many of those have been paid, even if they came back later
	Declined   int             // and how many have failed
	StopReason transfer.Reason // why no more of it will go
	// Interrupted is set if the ledger may have lost commits while the batch waited. Those
	// could have paid its lines, or cancelled it, so it must not go on by itself.
	Interrupted bool

	Rules     []string          // the risk rules that it met
	Review    risk.ReviewStatus // empty if it needed no review
	ExpiresAt *time.Time        // of the review
	DecidedBy id.Operator

	Version    int64
	CreatedAt  time.Time
	FinishedAt *time.Time
}

// Sender returns the customer who sent b.
func (b Batch) Sender() id.Customer { return id.Customer(b.Key.Caller) }

// Payer returns the customer whose money it is.
func (b Batch) Payer() id.Customer { return cmp.Or(b.Owner, b.Sender()) }

// Waiting reports whether b has lines that are yet to start.
func (b Batch) Waiting() bool { return b.Held > 0 }

// UnderReview reports whether b waits for an operator.
func (b Batch) UnderReview() bool { return b.Review == risk.Pending }

// Refused reports whether b was declined as it arrived, so that it never held anything.
func (b Batch) Refused() bool { return b.Version == 1 && b.StopReason != "" }

// Failed returns how many lines have failed, with those that will never start.
func (b Batch) Failed() int {
	if b.StopReason == "" {
		return b.Declined
	}
	return b.Declined + b.LineCount - b.Started
}

// Open returns how many lines have no result yet.
func (b Batch) Open() int { return b.LineCount - b.Posted - b.Failed() }

// Status returns where b stands.
func (b Batch) Status() Status {
	switch {
	case b.Open() == 0:
		return Done
	case b.Started == 0:
		return Pending
	}
	return Running
}

// Counting returns b after a line's transfer has gone from one status to another.
func (b Batch) Counting(from, to transfer.Status) Batch {
	if from == transfer.Failed { // the network paid it after all
		b.Declined--
	}
	switch {
	case to == transfer.Failed:
		b.Declined++
	case !to.Open():
		b.Posted++
	}
	return b
}

// Changed returns the next version of b, which is finished if its last line has just had its result.
func (b Batch) Changed(at time.Time) Batch {
	b.Version++
	if b.FinishedAt == nil && b.Open() == 0 {
		b.FinishedAt = &at
	}
	return b
}

// SameRequest reports whether two batches ask for the same.
func (b Batch) SameRequest(stored Batch) bool {
	if memoWasErased := len(stored.Hash) == 0; memoWasErased {
		return bytes.Equal(b.MoneyDigest, stored.MoneyDigest)
	}
	return bytes.Equal(b.Hash, stored.Hash)
}

// KeyOf returns the idempotency key of a line's transfer. It has a tab, which no caller's key may.
func (b Batch) KeyOf(line Line) transfer.Key {
	return transfer.Key{Caller: b.Key.Caller, Text: b.ID.String() + "\t" + strconv.Itoa(line.Number)}
}
