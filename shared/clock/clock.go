// Package clock tells a time that does not jump.
//
// The bank acts on the database's clock, and any clock can be set wrongly. So a process
// counts the time itself, by the machine's uptime, from the last moment at which its own clock
// and the database's agreed, and checks the database's clock against that count. While the
// database's clock is wrong, the bank does nothing. While only the process's own is, it goes on.
package clock

import (
	"cmp"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/problem"
)

// Tolerance is how far apart two clocks may be, and still agree.
const Tolerance = 2 * time.Second

// ErrUntrusted is the answer to a request that was not carried out because the time is in doubt.
var ErrUntrusted = problem.New(problem.Unavailable, "unavailable", "The bank is not sure of the time, and has done nothing. Ask again shortly.")

// Clock is what one process knows of the time. Until a Watch starts, which it never
// does in a short-lived command, it trusts the machine's clock.
type Clock struct {
	machine  machine
	estimate atomic.Pointer[estimate] // nil until a Watch starts
}

// machine is where a process runs.
type machine struct {
	boot   string // the same for all processes whose uptimes are the same, or "" if that is not known
	wall   func() time.Time
	uptime func() time.Duration
}

// read returns the wall clock and the uptime at one instant. It tries again if the process was held up between them.
func (m machine) read() (wall time.Time, uptime time.Duration) {
	for range 5 {
		uptime, wall = m.uptime(), m.wall().Round(0)
		if m.uptime()-uptime < 50*time.Microsecond {
			break
		}
	}
	return wall, uptime
}

// process is global, like time.Now, because everything in a process must share one time.
var process = &Clock{machine: machine{boot: bootID(), wall: time.Now, uptime: uptime}}

// PretendToRunOn gives the process another wall clock and, unless boot is empty, another machine's
// identity. Only the programs that the tests of jumping clocks build call it, before anything else.
func PretendToRunOn(boot string, wall func() time.Time) {
	process.machine.boot, process.machine.wall = cmp.Or(boot, process.machine.boot), wall
}

// Now returns the best time that is known, for a record or a display. Code that
// decides by the time calls Trusted, or checks the database's time with Ask or Guard.
func Now() time.Time {
	now, _ := process.trusted()
	return now
}

// Trusted returns Now, and ErrUntrusted unless the database agreed when it was last asked.
func Trusted() (time.Time, error) { return process.trusted() }

// Earliest is like Trusted, but returns the machine's own time if that is a little earlier.
// It is for work that must never start early.
func Earliest() (time.Time, error) { return process.earliest() }

// Ready returns ErrUntrusted until the process has an anchor to count the time from.
func Ready() error { return process.ready() }

// CheckPast returns ErrUntrusted for a time from the database that is in the future.
func CheckPast(t time.Time) error {
	if ahead := t.Sub(Now()); ahead > Tolerance {
		wrongTimes[ofDatabase].Inc()
		return databaseIsOff(ahead)
	}
	return nil
}

func (c *Clock) ready() error {
	if e := c.estimate.Load(); e != nil && !e.anchored() {
		return e.doubt
	}
	return nil
}

func (c *Clock) trusted() (time.Time, error) {
	e := c.estimate.Load()
	switch {
	case e == nil:
		return c.machine.wall().Round(0), nil
	case !e.anchored():
		return c.machine.wall().Round(0), e.doubt
	}
	return e.at(c.machine.uptime()), e.doubt
}

func (c *Clock) earliest() (time.Time, error) {
	now, err := c.trusted()
	if own := c.machine.wall().Round(0); own.Before(now) && now.Sub(own) <= Tolerance {
		return own, err
	}
	return now, err
}

// Question is a statement that is about to read the database's time.
type Question struct {
	clock   *Clock
	askedAt time.Duration // of uptime
}

// Ask notes when a statement that reads the database's time is sent. Pass its answer to Check.
func Ask() Question { return process.ask() }

func (c *Clock) ask() Question { return Question{c, c.machine.uptime()} }

// Check returns ErrUntrusted unless each time lies between the call of Ask and now. So
// neither a slow answer nor a paused process is taken for a jump.
func (q Question) Check(answers ...time.Time) error {
	if err := q.clock.ready(); err != nil {
		return err
	}
	now, _ := q.clock.trusted()
	took := q.clock.machine.uptime() - q.askedAt
	for _, answer := range answers {
		if off := offset(answer, now, took); off.Abs() > Tolerance {
			wrongTimes[ofDatabase].Inc()
			return databaseIsOff(off)
		}
	}
	return nil
}

// Guard adds a statement to a batch in a transaction. The batch then fails if the
// database's clock is wrong, or was ahead when the transaction began.
func Guard(batch *pgx.Batch) {
	asked := Ask()
	batch.Queue(`SELECT clock_timestamp(), greatest(now(), clock_timestamp())`).QueryRow(func(row pgx.Row) error {
		var now, latest time.Time
		if err := row.Scan(&now, &latest); err != nil {
			return err
		}
		return asked.Check(now, latest)
	})
}

func databaseIsOff(by time.Duration) error {
	return fmt.Errorf("%w: the database's clock is %s the time that this process expects", ErrUntrusted, aheadOrBehind(by))
}

func aheadOrBehind(by time.Duration) string {
	if by < 0 {
		return by.Abs().Round(100*time.Millisecond).String() + " behind"
	}
	return by.Round(100*time.Millisecond).String() + " ahead of"
}
