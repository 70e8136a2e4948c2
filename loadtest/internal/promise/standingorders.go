package promise

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// StandingOrder is one key of a standing order, with all that its customer did about it.
// Each try that it could make is among the Payments.
type StandingOrder struct {
	Key
	ID       string // that it was answered with
	StartsAt time.Time
	Every    time.Duration
	Count    int

	Sends, Pauses, Resumes, Cancels, Skips Calls
	Skipped                                time.Time // the occurrence that the Skips name
}

// Calls are the repeats of one request.
type Calls []Call

// acknowledged returns when the request was first heard to have succeeded.
func (calls Calls) acknowledged() (at time.Time, yes bool) {
	if first := slices.IndexFunc(calls, func(c Call) bool { return c.Status == http.StatusOK }); first >= 0 {
		return calls[first].Answered, true
	}
	return at, false
}

// mayLandLate reports whether a copy of the request was given up on, and so may take effect at any later time.
func (calls Calls) mayLandLate() bool { return slices.ContainsFunc(calls, Call.putOff) }

// StoredOrder is a standing order as the ledger has it.
type StoredOrder struct {
	ID string
	Key
	Status string
}

func (o StoredOrder) active() bool { return o.Status == "active" }

// DueAt returns the time of an occurrence, counted from 0.
func (o StandingOrder) DueAt(occurrence int) time.Time {
	return o.StartsAt.Add(time.Duration(occurrence) * o.Every)
}

// KeysAt returns the keys under which the bank makes its first and second tries at an occurrence.
func (o StandingOrder) KeysAt(occurrence int) (keys [2]Key) {
	for i := range keys {
		keys[i] = Key{o.From, fmt.Sprintf("%s\t%d\t%d", o.ID, o.DueAt(occurrence).UnixMicro(), i+1)}
	}
	return keys
}

func (o StandingOrder) triesAt(occurrence int, transfers map[Key]Transfer) (tries []Transfer) {
	for _, key := range o.KeysAt(occurrence) {
		if t, found := transfers[key]; found {
			tries = append(tries, t)
		}
	}
	return tries
}

// ordersArePaidOnce is P2 for a standing order: a key is one order, and each occurrence is
// paid at most once, in its own time, and not after its customer was told that it would not be.
func ordersArePaidOnce(e Evidence, complain complain) {
	stored, transfers := index(e.Ledger.Orders, func(o StoredOrder) Key { return o.Key }), e.Ledger.byKey()
	for _, o := range e.Orders {
		if has := stored[o.Key]; has.ID != o.ID {
			complain("order %v was answered with %q, and the ledger has %q", o.Key, o.ID, has.ID)
		}
		for i := range o.Count {
			tries := o.triesAt(i, transfers)
			if len(tries) > 1 && tries[0].Reason != "insufficient_funds" {
				complain("%s is a second try, and %s was not short of money", tries[1].ID, tries[0].ID)
			}
			for _, t := range tries {
				if fault := o.faultOf(i, t); fault != "" {
					complain("%s of %s %s", t.ID, o.ID, fault)
				}
			}
		}
	}
}

func (o StandingOrder) faultOf(occurrence int, t Transfer) string {
	due, stale := o.DueAt(occurrence), occurrence+1 < o.Count && !t.CreatedAt.Before(o.DueAt(occurrence+1))
	cancelledAt, cancelled := o.Cancels.acknowledged()
	pausedAt, paused := o.Pauses.acknowledged()
	_, skipped := o.Skips.acknowledged()
	switch {
	case t.CreatedAt.Before(due):
		return "was made before its time"
	case stale && t.Reason != "missed":
		return "was made after the next had fallen due"
	case !stale && t.Reason == "missed":
		return "was missed while there was time"
	case cancelled && t.CreatedAt.After(cancelledAt):
		return "was made after a cancellation"
	case paused && t.CreatedAt.After(pausedAt) && (len(o.Resumes) == 0 || t.CreatedAt.Before(o.Resumes[0].Asked)):
		return "was made during a pause"
	case skipped && due.Equal(o.Skipped) && t.Status != failed:
		return "was paid although it was skipped"
	}
	return ""
}

// ordersReachTheirEnd is P6 for a standing order: each occurrence gets a transfer, unless the customer kept it from that.
func ordersReachTheirEnd(e Evidence, complain complain) {
	stored, transfers := index(e.Ledger.Orders, func(o StoredOrder) Key { return o.Key }), e.Ledger.byKey()
	for _, o := range e.Orders {
		for _, c := range o.Sends {
			// Its time may have passed while it could not get through.
			if !c.putOff() && c.Status != http.StatusCreated && (c.Status != http.StatusBadRequest || c.Answered.Before(o.StartsAt)) {
				complain("order %v was answered %d %s", o.Key, c.Status, c.Code)
			}
		}
		for _, c := range slices.Concat(o.Pauses, o.Resumes, o.Cancels, o.Skips) {
			if !c.putOff() && c.Status != http.StatusOK && c.Code != "order_ended" && c.Code != "not_skippable" {
				complain("a change to %s was answered %d %s", o.ID, c.Status, c.Code)
			}
		}
		_, cancelled := o.Cancels.acknowledged()
		switch status := stored[o.Key].Status; {
		case !slices.ContainsFunc(o.Sends, Call.Final):
			complain("order %v was sent %d times, and never answered", o.Key, len(o.Sends))
		case o.ID == "":
		case cancelled != (status == "cancelled"), status == "active", status == "paused" && !o.Pauses.mayLandLate():
			complain("%s is left %s", o.ID, status)
		default:
			o.checkNoneIsLost(transfers, cancelled, complain)
		}
	}
}

func (o StandingOrder) checkNoneIsLost(transfers map[Key]Transfer, cancelled bool, complain complain) {
	// A cancellation takes all that had no result yet, and so only those after the last that has one.
	owed := o.Count
	for cancelled && owed > 0 && len(o.triesAt(owed-1, transfers)) == 0 {
		owed--
	}
	_, skipped := o.Skips.acknowledged()
	_, paused := o.Pauses.acknowledged()
	for i := range owed {
		inPause := paused && slices.ContainsFunc(o.Resumes, func(c Call) bool { return c.Answered.After(o.DueAt(i)) })
		excused := (skipped || o.Skips.mayLandLate()) && o.DueAt(i).Equal(o.Skipped) || inPause || o.Pauses.mayLandLate()
		if !excused && len(o.triesAt(i, transfers)) == 0 {
			complain("occurrence %d of %s has no result", i+1, o.ID)
		}
	}
}
