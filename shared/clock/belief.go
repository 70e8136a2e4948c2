package clock

import (
	"fmt"
	"time"
)

// driftsOneIn bounds how fast a count of uptime strays from the true time: 500 parts in a million.
const driftsOneIn = 2000

// anchor ties a machine's uptime to the time.
type anchor struct {
	time   time.Time
	uptime time.Duration
}

func (a anchor) anchored() bool { return !a.time.IsZero() }

func (a anchor) at(uptime time.Duration) time.Time { return a.time.Add(uptime - a.uptime) }

// word is the ledger's row of the last time that anyone vouched for.
type word struct {
	anchor
	boot     string // of the machine that the uptime is of
	disputed bool   // a process has seen the database's clock jump since
}

// reading is one look at both clocks, and at the ledger's word.
type reading struct {
	database     time.Time
	own          time.Time     // when the answer came,
	uptime, took time.Duration // and how long that was after the question
	boot         string
	word         word
}

// offset returns how far a time lies outside the span that ends at another.
func offset(t, end time.Time, span time.Duration) time.Duration {
	if ahead := t.Sub(end); ahead > 0 {
		return ahead
	}
	return min(t.Sub(end.Add(-span)), 0)
}

// difference is how far the database's clock is certainly ahead of the process's own.
func (r reading) difference() time.Duration { return offset(r.database, r.own, r.took) }

func (r reading) agree() bool { return r.difference().Abs() <= Tolerance }

// anchor follows the database. The process's own clock only says when in the round trip that was read.
func (r reading) anchor() anchor { return anchor{r.own.Add(r.difference()), r.uptime} }

// belief is what a process has concluded from its readings.
type belief struct {
	anchor
	doubt      error // why the database's clock is not trusted, or nil
	ownIsWrong bool

	wordInDoubt *time.Time // the ledger's word at the last reading, if that left a doubt
}

// after returns the belief that follows from one more reading.
func (b belief) after(r reading) belief {
	if !b.anchored() && r.boot != "" && r.boot == r.word.boot {
		b.anchor = r.word.anchor // the count of an earlier process on this machine
	}
	next := belief{anchor: b.anchor, doubt: b.objection(r)}
	switch {
	case next.doubt == nil && r.agree(), next.doubt != nil && b.overruled(r):
		next.anchor, next.doubt = r.anchor(), nil
	case next.doubt != nil:
		next.wordInDoubt = &r.word.time
	}
	next.ownIsWrong = next.anchored() && r.own.Sub(next.at(r.uptime)).Abs() > Tolerance+r.took
	return next
}

// objection says why the database's clock is not to be trusted, or returns nil.
func (b belief) objection(r reading) error {
	if !b.anchored() {
		return firstObjection(r)
	}
	expected := b.at(r.uptime)
	off := offset(r.database, expected, r.took)
	switch drift := (r.uptime - b.uptime) / driftsOneIn; {
	case off.Abs() <= Tolerance:
		return nil
	case !r.agree():
		return databaseIsOff(off)
	case r.own.Sub(expected).Abs() <= Tolerance+drift:
		return nil // its own clock has not jumped, and speaks for the database's
	}
	return fmt.Errorf("%w, and so is its own clock; %s", databaseIsOff(off), wayOn)
}

const wayOn = "if the clocks are right now, run `write-service accept-clock`"

// firstObjection is that of a process which has no count to go by.
func firstObjection(r reading) error {
	switch behind := r.database.Sub(r.word.time); {
	case !r.agree():
		return fmt.Errorf("%w: the database's clock is %s this machine's, and one of them is wrong", ErrUntrusted, aheadOrBehind(r.difference()))
	case behind < -Tolerance:
		return fmt.Errorf("%w: the clocks are %s a time that the ledger has reached; %s", ErrUntrusted, aheadOrBehind(behind), wayOn)
	case r.word.disputed:
		return fmt.Errorf("%w: another process has seen the database's clock jump; %s", ErrUntrusted, wayOn)
	}
	return nil
}

// overruled reports whether someone has vouched for the database's time since the
// doubt began: an operator, or a process with a better count. A count is given up only
// if the process's own clock is against it too, or else processes could lead each
// other after a clock that runs fast.
func (b belief) overruled(r reading) bool {
	vouched := b.wordInDoubt != nil && !b.wordInDoubt.Equal(r.word.time) && r.database.Sub(r.word.time).Abs() <= Tolerance
	return vouched && (r.agree() || !b.anchored())
}
