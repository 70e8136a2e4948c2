// Package interbank carries transfers to and from other banks. A transfer whose
// answer is lost keeps its hold, and is asked about until its result is proven.
package interbank

import (
	"cmp"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Report is what one call showed about one attempt.
type Report struct {
	Attempt int
	SendBy  time.Time // the attempt's, which tells it from a later one that has taken its number
	Outcome rail.Outcome
	// AskedAt is a database time from before an inquiry started. It is zero for the payment's own call.
	AskedAt time.Time

	closed bool // the operating mode allows no new attempt
}

func (r Report) isInquiry() bool { return !r.AskedAt.IsZero() }

// judge returns a transfer after a report. It decides the status, the attempts
// and the next action; the caller moves the money that the status calls for.
func judge(network *routing.Network, t transfer.Transfer, report Report, now time.Time) (transfer.Transfer, error) {
	h := hearing{network: network, now: now, Transfer: t, Report: report, attempt: t.Network.Attempts[report.Attempt-1]}
	if h.attempt.Fate != transfer.Undecided {
		return h.afterTheFact(), nil
	}
	if h.isInquiry() && h.Status() == transfer.Reserved {
		// The sender recorded nothing in its time, so it may have sent the payment and died.
		if err := h.loseWord("no_outcome_recorded"); err != nil {
			return t, err
		}
	}
	switch h.Outcome.Kind {
	case rail.Settled:
		return h.end(transfer.Settled).Apply(now, "", transfer.Confirm)
	case rail.Rejected:
		if h.Outcome.Code == rail.TooLate {
			return h.bury(transfer.NeverProcessed, transfer.NotProcessed, false)
		}
		return h.bury(transfer.Rejected, transfer.RailRejected, false)
	case rail.NotSent:
		if h.isInquiry() {
			return h.askAgain(), nil // it says nothing of the payment
		}
		return h.bury(transfer.NeverSent, transfer.RailUnavailable, true)
	case rail.Unknown:
		return h.stillUnknown()
	}
	panic("an outcome has four cases, and this is " + h.Outcome.Kind)
}

// hearing is one report being judged.
type hearing struct {
	transfer.Transfer
	Report
	attempt transfer.Attempt
	network *routing.Network
	now     time.Time
}

// afterTheFact takes an answer that lost the race to another. It changes nothing
// unless the two disagree about money.
func (h hearing) afterTheFact() transfer.Transfer {
	if h.Outcome.Kind == rail.Settled && h.attempt.Fate.Dead() || h.Outcome.Kind == rail.Rejected && h.attempt.Fate == transfer.Settled {
		h.Attention = transfer.Contradicted
	}
	return h.Transfer
}

func (h *hearing) loseWord(why transfer.Reason) (err error) {
	h.Network.LastCheckedAt = h.now
	if h.Status() == transfer.Reserved {
		h.Transfer, err = h.Apply(h.now, why, transfer.LoseWord)
	}
	return err
}

// end returns the transfer with the attempt's fate sealed, and nothing left to do.
func (h hearing) end(fate transfer.Fate) transfer.Transfer {
	h.attempt.Fate, h.attempt.Code = fate, h.Outcome.Code
	return h.WithAttempt(h.Attempt, h.attempt).Awaiting(nil, "")
}

// bury ends an attempt that moved no money, and with it the transfer unless it is sent again.
func (h hearing) bury(fate transfer.Fate, reason transfer.Reason, mayReroute bool) (transfer.Transfer, error) {
	if h.Attention.Disputed() {
		// The network has also given a sign that it paid, so the hold stays and nothing more is sent.
		err := h.loseWord(transfer.Reason(h.Attention))
		return h.Awaiting(nil, h.Attention), err
	}
	ended := h.end(fate)
	if h.Attention == transfer.Unreachable && fate != transfer.Rejected {
		ended.Attention = h.Attention
	}
	if rerouted, has := h.network.NextAttempt(ended, h.now); has && mayReroute && !h.closed {
		return rerouted, nil
	}
	if h.Hold == transfer.Escrow && fate != transfer.Rejected {
		return h.keepEscrow(ended, fate, reason)
	}
	return ended.Apply(h.now, reason, transfer.Reject)
}

// keepEscrow holds on to an escrow that did not get to the other bank. Its sender
// cannot cancel it, so an outage must not do that for them.
func (h hearing) keepEscrow(ended transfer.Transfer, fate transfer.Fate, reason transfer.Reason) (t transfer.Transfer, err error) {
	if fate != transfer.NeverSent && h.Attempt == transfer.MostAttempts {
		// Its last number is used, so what is left is for a statement or two operators.
		err := h.loseWord(reason)
		return h.Awaiting(nil, transfer.Unreachable), err
	}
	if t = ended; t.Status() == transfer.Unknown {
		if t, err = t.Apply(h.now, reason, transfer.Reserve); err != nil {
			return t, err
		}
	}
	t.Network.UnreachableAt = cmp.Or(t.Network.UnreachableAt, h.now)
	budget, waited := h.network.Inquiries, h.now.Sub(t.Network.UnreachableAt)
	if t.NextActionAt = new(h.now.Add(budget.Pause(waited))); waited > budget.AlertAfter {
		t.Attention = transfer.Unreachable
	}
	return t, nil
}

func (h hearing) stillUnknown() (transfer.Transfer, error) {
	h.attempt.Seen = h.attempt.Seen || h.Outcome.Acknowledged()
	h.Transfer = h.WithAttempt(h.Attempt, h.attempt)
	if !h.isInquiry() {
		err := h.loseWord(transfer.Reason(h.Outcome.Code))
		return h.Awaiting(&h.now, h.Attention), err // an inquiry at once, and never a resend
	}

	h.Network.Inquiries++
	if h.Outcome.Acknowledged() || h.Outcome.Missing() {
		h.Network.LastCheckedAt = h.now
	}
	// The payment may have arrived between the start of an inquiry and its answer, so the start is what counts.
	if !h.Outcome.Missing() || !h.AskedAt.After(h.finalAt()) {
		return h.askAgain(), nil
	}
	switch policy := h.network.Routes[h.attempt.Route].NotFound; {
	case h.attempt.Seen:
		return h.Awaiting(nil, transfer.Vanished), nil
	case policy == routing.Fail || policy == routing.TakeAlternate:
		return h.bury(transfer.NeverProcessed, transfer.NotProcessed, policy == routing.TakeAlternate)
	}
	return h.Awaiting(nil, transfer.AwaitingStatement), nil
}

// finalAt is when "not found" stops meaning "not yet".
func (h hearing) finalAt() time.Time {
	return h.attempt.SendBy.Add(h.network.Routes[h.attempt.Route].FinalityWindow)
}

func (h hearing) askAgain() transfer.Transfer {
	budget, final := h.network.Inquiries, h.finalAt()
	next := h.now.Add(budget.Pause(h.now.Sub(h.attempt.SendBy)))
	switch {
	case h.Outcome.Code == rail.NoRoute:
		return h.Awaiting(&next, transfer.RouteMissing) // another worker's file may have it
	case !h.AskedAt.After(final):
		// The first inquiry that can be final is neither late nor left out of the budget.
		if next.After(final) || h.Network.Inquiries >= budget.Tries {
			next = final.Add(time.Millisecond)
		}
	case h.Network.Inquiries >= budget.Tries && h.Outcome.Kind != rail.NotSent:
		return h.Awaiting(nil, transfer.TriesSpent)
	}
	if h.Outcome.Code == rail.Inconclusive {
		return h.Awaiting(&next, transfer.Inconclusive)
	}
	if h.now.Sub(h.attempt.SendBy) > budget.AlertAfter {
		return h.Awaiting(&next, transfer.Overdue)
	}
	return h.Awaiting(&next, h.Attention)
}
