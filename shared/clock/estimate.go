package clock

import (
	"fmt"
	"time"
)

// Uptime may drift from the true time by one part in driftDivisor, which is 500 in a million.
const driftDivisor = 2000

// anchor is a time and the machine's uptime at that time. Uptime never jumps, so any later
// time can be counted from the two.
type anchor struct {
	time   time.Time
	uptime time.Duration
}

func (a anchor) anchored() bool { return !a.time.IsZero() }

func (a anchor) at(uptime time.Duration) time.Time { return a.time.Add(uptime - a.uptime) }

// vouched is the row of ledger_clock: the last time that a service or an operator said was right.
type vouched struct {
	anchor
	boot     string // names the machine and boot whose uptime this is
	disputed bool   // a process has seen the database's clock jump since
}

// reading is one comparison of the database's clock with the process's own.
type reading struct {
	database     time.Time
	own          time.Time     // the process's own clock when the answer came
	uptime, took time.Duration // its uptime then, and the length of the round trip
	boot         string
	vouched      vouched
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

// anchor takes its time from the database. The process's own clock only settles where in the round
// trip the database's was read.
func (r reading) anchor() anchor { return anchor{r.own.Add(r.difference()), r.uptime} }

// estimate is what a process has concluded about the time from its readings so far.
type estimate struct {
	anchor
	doubt      error // why the database's clock is not trusted, or nil
	ownIsWrong bool

	vouchedWhenDoubted *time.Time // the vouched time at the last reading, if that reading left a doubt
}

// after returns the estimate that follows from one more reading.
func (e estimate) after(r reading) estimate {
	if !e.anchored() && r.boot != "" && r.boot == r.vouched.boot {
		e.anchor = r.vouched.anchor // an earlier process left it, and this machine has not restarted since
	}
	next := estimate{anchor: e.anchor, doubt: e.reasonToDoubt(r)}
	switch {
	case next.doubt == nil && r.agree(), next.doubt != nil && e.overruled(r):
		next.anchor, next.doubt = r.anchor(), nil
	case next.doubt != nil:
		next.vouchedWhenDoubted = &r.vouched.time
	}
	next.ownIsWrong = next.anchored() && r.own.Sub(next.at(r.uptime)).Abs() > Tolerance+r.took
	return next
}

// reasonToDoubt says why the database's clock is not to be trusted, or returns nil.
func (e estimate) reasonToDoubt(r reading) error {
	if !e.anchored() {
		return reasonToDoubtAtStart(r)
	}
	expected := e.at(r.uptime)
	off := offset(r.database, expected, r.took)
	switch drift := (r.uptime - e.uptime) / driftDivisor; {
	case off.Abs() <= Tolerance:
		return nil
	case !r.agree():
		return databaseIsOff(off)
	case r.own.Sub(expected).Abs() <= Tolerance+drift:
		return nil // the two clocks agree and its own has not jumped, so the uptime has drifted
	}
	return fmt.Errorf("%w, and so is its own clock; %s", databaseIsOff(off), remedy)
}

const remedy = "if the clocks are right now, run `write-service accept-clock`"

// reasonToDoubtAtStart judges the database's clock for a process that has no anchor yet.
func reasonToDoubtAtStart(r reading) error {
	switch behind := r.database.Sub(r.vouched.time); {
	case !r.agree():
		return fmt.Errorf("%w: the database's clock is %s this machine's, and one of them is wrong", ErrUntrusted, aheadOrBehind(r.difference()))
	case behind < -Tolerance:
		return fmt.Errorf("%w: the clocks are %s a time that the ledger has reached; %s", ErrUntrusted, aheadOrBehind(behind), remedy)
	case r.vouched.disputed:
		return fmt.Errorf("%w: another process has seen the database's clock jump; %s", ErrUntrusted, remedy)
	}
	return nil
}

// overruled reports whether someone has vouched for the database's time since the doubt
// began: an operator, or a process with a better anchor. A process gives up its anchor only
// if its own clock agrees with the database's too. Otherwise processes could keep vouching
// for each other while they followed a clock that runs fast.
func (e estimate) overruled(r reading) bool {
	vouchedSince := e.vouchedWhenDoubted != nil && !e.vouchedWhenDoubted.Equal(r.vouched.time) && r.database.Sub(r.vouched.time).Abs() <= Tolerance
	return vouchedSince && (r.agree() || !e.anchored())
}
