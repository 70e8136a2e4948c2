package notification

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// answer is how a call ended: an HTTP status, or why there was none.
type answer struct {
	status  int
	failure string // why there is no status, such as "timeout"
	cause   error  // for the log
	toBatch bool   // it says nothing of any one of the batch's notifications
}

func (a answer) accepted() bool { return a.status >= 200 && a.status < 300 }

// final reports whether the gateway objects to the message itself. Trying such
// messages again would fill the queue, and hold up those that it would accept.
func (a answer) final() bool {
	switch a.status {
	case http.StatusBadRequest, http.StatusGone, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return !a.toBatch
	}
	return false
}

// String is stored and shown to operators, so it quotes nothing that the gateway wrote.
func (a answer) String() string {
	if a.status == 0 {
		return a.failure
	}
	return fmt.Sprintf("http_%d", a.status)
}

// Backoff is the pause after each failed try. When it is spent, a notification is a dead letter.
type Backoff []time.Duration

// longest returns a time that is longer than any pause with its jitter, and than any lease.
func (b Backoff) longest() time.Duration {
	return 2*slices.Max(append(Backoff{0}, b...)) + 10*time.Minute
}

// after returns the pause that follows a failed try, counted from 1, or nil if no
// try follows. A jitter from 0 to 1 adds up to a quarter, which spreads out the
// notifications that failed together.
func (b Backoff) after(try int, last answer, jitter float64) *time.Duration {
	if last.final() || try > len(b) {
		return nil
	}
	return new(b[try-1] + time.Duration(jitter*float64(b[try-1])/4))
}
