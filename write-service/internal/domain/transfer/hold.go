package transfer

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/problem"
)

// Hold says who may stop a transfer that waits for its time.
type Hold string

// The holds.
const (
	Delayed Hold = "delayed" // the sender may cancel it
	Escrow  Hold = "escrow"  // the recipient may cancel it, and the sender may release it early
)

const longestHold = 366 * 24 * time.Hour

// CheckExecuteAt accepts a request that is due at once, or within a year of now.
func (r Request) CheckExecuteAt(now time.Time) error {
	if r.Hold != "" && (!r.ExecuteAt.After(now) || r.ExecuteAt.Sub(now) > longestHold) {
		return problem.Field("execute_at", "must be in the future, by 366 days at most")
	}
	return nil
}

// Scheduled reports whether t's money is held, and is not on its way.
func (t Transfer) Scheduled() bool {
	return t.Status() == Reserved && len(t.NetworkState.Attempts) == 0 || t.AwaitsRetry()
}

// Unattended reports whether the bank started t, for a batch or a standing order.
func (t Transfer) Unattended() bool { return !t.Batch.IsZero() || !t.StandingOrder.IsZero() }

// AwaitsRetry reports whether t is an escrow or an unattended transfer that did not get to the other bank, and is to be sent again.
func (t Transfer) AwaitsRetry() bool {
	attempts := t.NetworkState.Attempts
	return t.Status() == Reserved && len(attempts) > 0 && attempts[len(attempts)-1].Result != Undecided
}

// InDoubt reports whether t is an escrow that would be sent again, had the network not given a sign
// that an earlier attempt paid. Nothing but two operators, or a return, then ends its hold.
func (t Transfer) InDoubt() bool { return t.AwaitsRetry() && t.Attention.Disputed() }

// UnderReview reports whether t waits for an operator, with nothing held.
func (t Transfer) UnderReview() bool { return t.Status() == Received }

// WasHeld reports whether t's money has ever been set aside.
func (t Transfer) WasHeld() bool {
	return slices.ContainsFunc(t.Steps, func(s Step) bool { return s.To == Reserved })
}

// Withheld reports whether t is a standing order's payment that the bank did not make, because commits that it has lost may have made it already.
func (t Transfer) Withheld() bool {
	return !t.StandingOrder.IsZero() && t.Reason() == NotProcessed && !t.WasHeld()
}

// Cancellable reports whether t is a held transfer whose time has not come, or an
// escrow that cannot get to its bank.
func (t Transfer) Cancellable(now time.Time) bool {
	stuck := t.AwaitsRetry() || t.Scheduled() && t.Attention == Unreachable
	return stuck || t.Hold != "" && now.Before(t.ExecuteAt) && (t.Scheduled() || t.UnderReview())
}
