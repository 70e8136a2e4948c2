package connector

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
)

// Call is a request that is ready to go. Preparing one sends nothing, because the
// gateway may yet hold it back, and records where it would have gone.
type Call struct {
	Endpoint     string // is logged, so it must hold no secret
	RequestBytes int
	// Send makes the request once, never repeats it, and returns soon after ctx ends.
	Send func(ctx context.Context) Reply
}

// Reply is how a call ended. Its outcome may be NotSent only if it is certain that nothing
// left the bank, and Settled or Rejected only on the network's definite word. Any doubt is Unknown.
type Reply struct {
	rail.Outcome
	HolderName string // answers a recipient check

	// The rest is for the record of the call. A connector fills in what its protocol can tell.
	ConnectedAt, WrittenAt, FirstByteAt time.Time
	HTTPStatus                          int
	Err                                 error // is logged, so it must quote nothing from a message
}

// Now returns the time, as the record of a call keeps it.
func Now() time.Time { return AsRecorded(clock.Now()) }

// AsRecorded returns a time as the record of a call keeps it.
func AsRecorded(at time.Time) time.Time { return at.UTC().Truncate(time.Microsecond) }
