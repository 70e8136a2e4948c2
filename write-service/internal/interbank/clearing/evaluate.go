package clearing

import (
	"cmp"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// senderDied is why a transfer is UNKNOWN when the process that sent it has recorded nothing.
const senderDied = "no_outcome_recorded"

// Report is what one call showed about one attempt.
type Report struct {
	Attempt int // its number, from 1
	// SendBy is the attempt's send-by time. An escrow's next attempt can reuse the number, but not this.
	SendBy  time.Time
	Outcome rail.Outcome
	// AskedAt is a time on the database's clock from before an inquiry started. It is zero
	// if the call was the payment itself.
	AskedAt time.Time

	noNewAttempts bool // the operating mode lets nothing new go to this bank
}

func (r Report) isInquiry() bool { return !r.AskedAt.IsZero() }

// settledReport stands for proof from elsewhere than a call, such as a statement, that an attempt settled.
func settledReport(attempt int) Report {
	return Report{Attempt: attempt, Outcome: rail.Outcome{Kind: rail.Settled}}
}

// evaluation holds a transfer while one report is applied to it.
type evaluation struct {
	t       transfer.Transfer
	attempt transfer.Attempt // the one that the report is about
	report  Report
	network *routing.Network
	now     time.Time
}

// evaluate returns a transfer as a report leaves it. It decides the status, the attempts and
// the next action. It moves no money: the caller does whatever the new status calls for.
func evaluate(network *routing.Network, t transfer.Transfer, report Report, now time.Time) (transfer.Transfer, error) {
	e := evaluation{t: t, attempt: t.Attempt(report.Attempt), report: report, network: network, now: now}
	if e.attempt.Result != transfer.Undecided {
		return e.lateAnswer(), nil
	}
	if report.isInquiry() && t.Status() == transfer.Reserved {
		// The sending process recorded nothing in time, so it may have sent the payment and died.
		if err := e.markUnknown(senderDied); err != nil {
			return t, err
		}
	}
	switch report.Outcome.Kind {
	case rail.Settled:
		return e.endAttempt(transfer.Settled).Apply(now, "", transfer.Confirm)
	case rail.Rejected:
		switch report.Outcome.Code {
		case rail.TooLate:
			return e.failOrReroute(transfer.NeverProcessed, transfer.NotProcessed, false)
		case rail.Unsupported:
			return e.failOrReroute(transfer.Rejected, transfer.GatewayCannotSendBack, false)
		}
		return e.failOrReroute(transfer.Rejected, transfer.RailRejected, false)
	case rail.NotSent:
		if report.isInquiry() {
			return e.scheduleInquiry(), nil // an inquiry that did not leave says nothing about the payment
		}
		return e.failOrReroute(transfer.NeverSent, transfer.RailUnavailable, true)
	case rail.Unknown:
		return e.stillUnknown()
	}
	panic("an outcome has four kinds, and this is " + report.Outcome.Kind)
}

func (e evaluation) route() routing.Route { return e.network.Routes[e.attempt.Route] }

// lateAnswer handles a report about an attempt that already has its result. It changes
// nothing, except to call an operator if the two disagree about whether money moved.
func (e evaluation) lateAnswer() transfer.Transfer {
	paidAfterAll := e.report.Outcome.Kind == rail.Settled && e.attempt.Result.MovedNoMoney()
	unpaidAfterAll := e.report.Outcome.Kind == rail.Rejected && e.attempt.Result == transfer.Settled
	if paidAfterAll || unpaidAfterAll {
		e.t.Attention = transfer.Contradicted
	}
	return e.t
}

// markUnknown makes the transfer UNKNOWN, unless it is already.
func (e *evaluation) markUnknown(why transfer.Reason) (err error) {
	e.t.NetworkState.LastCheckedAt = e.now
	if e.t.Status() == transfer.Reserved {
		e.t, err = e.t.Apply(e.now, why, transfer.MarkUnknown)
	}
	return err
}

// endAttempt returns the transfer with the attempt's result recorded, and no next action.
func (e evaluation) endAttempt(result transfer.AttemptResult) transfer.Transfer {
	e.attempt.Result, e.attempt.Code = result, e.report.Outcome.Code
	return e.t.WithAttempt(e.report.Attempt, e.attempt).Awaiting(nil, "")
}

// failOrReroute ends an attempt that is proven to have moved no money. The transfer takes
// its alternate route if it may and has one. Otherwise it fails, unless it is an escrow or a batch's line.
func (e evaluation) failOrReroute(result transfer.AttemptResult, reason transfer.Reason, mayReroute bool) (transfer.Transfer, error) {
	if e.t.Attention.Disputed() {
		// The network has also given a sign that it paid, so the hold stays and nothing more is sent.
		err := e.markUnknown(transfer.Reason(e.t.Attention))
		return e.t.Awaiting(nil, e.t.Attention), err
	}
	ended, neverArrived := e.endAttempt(result), result != transfer.Rejected
	if e.t.Attention == transfer.Unreachable && neverArrived {
		ended.Attention = transfer.Unreachable // so that it stays in the operators' queue
	}
	if mayReroute && !e.report.noNewAttempts {
		if rerouted, hasAlternate := e.network.WithNextAttempt(ended, e.now); hasAlternate {
			return rerouted, nil
		}
	}
	if neverArrived && (e.t.Hold == transfer.Escrow || e.isUnattendedWithAnotherTry(result)) {
		return e.keepForRetry(ended, result, reason)
	}
	return ended.Apply(e.now, reason, transfer.Reject)
}

// isUnattendedWithAnotherTry reports whether the transfer is unattended, and may be sent again. Nobody waits
// at a screen to do that, and a crash or a short outage must not leave salaries or rent unpaid.
// After a long outage it fails, so that its sender can pay some other way.
func (e evaluation) isUnattendedWithAnotherTry(result transfer.AttemptResult) bool {
	if !e.t.Unattended() || e.usedLastReference(result) {
		return false
	}
	return e.unreachableFor() <= e.network.Inquiries.AlertAfter
}

// usedLastReference reports whether no attempt is left. One that never left the bank gives its number back.
func (e evaluation) usedLastReference(result transfer.AttemptResult) bool {
	return result != transfer.NeverSent && e.report.Attempt == transfer.MaxAttempts
}

// unreachableFor returns how long ago the transfer first failed to reach the other bank, or zero if this is the first time.
func (e evaluation) unreachableFor() time.Duration {
	return e.now.Sub(cmp.Or(e.t.NetworkState.UnreachableAt, e.now))
}

// keepForRetry schedules another try for a payment that did not reach the other bank.
// Its sender cannot cancel an escrow, so an outage must not cancel it for them.
func (e evaluation) keepForRetry(ended transfer.Transfer, result transfer.AttemptResult, reason transfer.Reason) (t transfer.Transfer, err error) {
	if e.usedLastReference(result) {
		// It has no attempt left, so it stays UNKNOWN until a statement or two operators decide it.
		err := e.markUnknown(reason)
		return e.t.Awaiting(nil, transfer.Unreachable), err
	}
	if t = ended; t.Status() == transfer.Unknown {
		if t, err = t.Apply(e.now, reason, transfer.Reserve); err != nil {
			return t, err
		}
	}
	t.NetworkState.UnreachableAt = cmp.Or(t.NetworkState.UnreachableAt, e.now)
	waited := e.unreachableFor()
	t.NextActionAt = new(e.now.Add(e.network.Inquiries.Pause(waited)))
	if waited > e.network.Inquiries.AlertAfter {
		t.Attention = transfer.Unreachable
	}
	return t, nil
}

// stillUnknown handles a call that may have arrived, and gave no result.
func (e evaluation) stillUnknown() (transfer.Transfer, error) {
	outcome := e.report.Outcome
	e.attempt.SeenByNetwork = e.attempt.SeenByNetwork || outcome.Acknowledged()
	e.t = e.t.WithAttempt(e.report.Attempt, e.attempt)
	if !e.report.isInquiry() {
		err := e.markUnknown(transfer.Reason(outcome.Code))
		return e.t.Awaiting(&e.now, e.t.Attention), err // an inquiry follows at once; the payment is never sent again
	}

	e.t.NetworkState.Inquiries++
	if outcome.Acknowledged() || outcome.IsNotFound() {
		e.t.NetworkState.LastCheckedAt = e.now
	}
	// The payment may have arrived between the start of an inquiry and its answer, so the start is what counts.
	if !outcome.IsNotFound() || !e.report.AskedAt.After(e.finalityTime()) {
		return e.scheduleInquiry(), nil
	}
	switch route := e.route(); {
	case e.attempt.SeenByNetwork:
		return e.t.Awaiting(nil, transfer.Vanished), nil
	case route.TrustsNotFound():
		return e.failOrReroute(transfer.NeverProcessed, transfer.NotProcessed, route.NotFound == routing.TakeAlternate)
	}
	return e.t.Awaiting(nil, transfer.AwaitingStatement), nil
}

// finalityTime returns the end of the finality window, until which "not found" may mean "not yet".
func (e evaluation) finalityTime() time.Time { return e.attempt.SendBy.Add(e.route().FinalityWindow) }

// scheduleInquiry follows an inquiry that decided nothing. It sets the time of the next
// one, or stops asking, and says whether an operator is needed.
func (e evaluation) scheduleInquiry() transfer.Transfer {
	outcome, settings, final := e.report.Outcome, e.network.Inquiries, e.finalityTime()
	waited := e.now.Sub(e.attempt.SendBy)
	next, triesSpent := e.now.Add(settings.Pause(waited)), e.t.NetworkState.Inquiries >= settings.Tries
	switch {
	case outcome.IsUnsupported():
		return e.t.Awaiting(nil, transfer.CannotInquire)
	case outcome.Code == rail.NoRoute:
		return e.t.Awaiting(&next, transfer.RouteMissing) // another worker's network file may still have the route
	case !e.report.AskedAt.After(final):
		// One inquiry is always made as soon as its answer can be final, even if the tries are spent.
		if next.After(final) || triesSpent {
			next = final.Add(time.Millisecond)
		}
	case triesSpent && outcome.Kind != rail.NotSent:
		return e.t.Awaiting(nil, transfer.TriesSpent)
	}
	switch {
	case outcome.Code == rail.Inconclusive:
		return e.t.Awaiting(&next, transfer.Inconclusive)
	case waited > settings.AlertAfter:
		return e.t.Awaiting(&next, transfer.Overdue)
	}
	return e.t.Awaiting(&next, e.t.Attention)
}
