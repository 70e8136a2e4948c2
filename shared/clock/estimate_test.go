package clock

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const hours = 9 * time.Hour

var morning = time.Date(2026, 8, 16, 1, 0, 0, 0, time.UTC)

// world is the true time, and how far each clock is from it.
type world struct {
	passed, database, own time.Duration
	uncounted             time.Duration // of the time that has passed, as while a virtual machine is paused
	vouched               vouched
	estimate
}

// compare takes a reading a quarter of a second later, and reports whether the database is trusted.
func (w *world) compare() bool {
	w.passed += compareEvery
	now := morning.Add(w.passed)
	w.estimate = w.after(reading{
		database: now.Add(w.database - time.Millisecond), own: now.Add(w.own),
		uptime: w.passed - w.uncounted, took: 2 * time.Millisecond, boot: "here", vouched: w.vouched,
	})
	return w.doubt == nil
}

// wrongBy is how far the time that the process tells is from the true one.
func (w *world) wrongBy() time.Duration {
	return w.at(w.passed - w.uncounted).Sub(morning.Add(w.passed)).Round(100 * time.Millisecond)
}

func (w *world) vouch() {
	w.vouched = vouched{anchor: anchor{time: morning.Add(w.passed + w.database)}, boot: "elsewhere"}
}

func running(t *testing.T) *world {
	t.Helper()
	w := &world{}
	w.vouch()
	require.True(t, w.compare())
	return w
}

func TestAJumpIsNeverFollowed(t *testing.T) {
	for name, c := range map[string]struct {
		database, own time.Duration
		trusted       bool
	}{
		"the database ahead":   {hours, 0, false},
		"the database behind":  {-hours, 0, false},
		"the database by 3 s":  {3 * time.Second, 0, false},
		"its own clock ahead":  {0, hours, true},
		"its own clock behind": {0, -hours, true},
		"both ahead":           {hours, hours, false},
		"both behind":          {-hours, -hours, false},
		"both, apart":          {hours, -hours, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			w.database, w.own = c.database, c.own
			for range 2 * 4 * 60 {
				require.Equal(t, c.trusted, w.compare())
				require.Equal(t, c.own != 0, w.ownIsWrong)
				require.Zero(t, w.wrongBy())
			}
			w.database, w.own = 0, 0
			assert.True(t, w.compare())
			assert.False(t, w.ownIsWrong)
		})
	}
}

func TestAClockThatIsBehindIsNotTrustedAsItPassesTheLastVouchedTime(t *testing.T) {
	w := running(t)
	w.database, w.own = -time.Minute, -time.Minute
	for range 2 * 4 * 60 {
		require.False(t, w.compare())
	}
}

func TestFailOversBetweenClocksThatDifferALittleGoUnnoticed(t *testing.T) {
	w := running(t)
	for _, w.database = range []time.Duration{1900 * time.Millisecond, -1900 * time.Millisecond, 0} {
		assert.True(t, w.compare())
		assert.Equal(t, w.database, w.wrongBy(), "it goes by the database")
	}
}

func TestAClockThatRunsFastIsFollowedOnlySoFar(t *testing.T) {
	w := running(t)
	for w.compare() {
		w.database += 20 * time.Millisecond
		require.LessOrEqual(t, w.database, 2*Tolerance+time.Second)
	}
	w.vouch()
	assert.False(t, w.compare(), "whoever else has followed it")
}

func TestACountMayDriftThroughALongOutage(t *testing.T) {
	w := running(t)
	w.passed, w.uncounted = 24*time.Hour, 10*time.Second
	assert.True(t, w.compare())
	assert.Zero(t, w.wrongBy())
}

func TestALostCountIsFoundAgainWhenAnotherVouches(t *testing.T) {
	w := running(t)
	w.passed, w.uncounted = w.passed+hours, hours
	require.False(t, w.compare())
	require.ErrorContains(t, w.doubt, "accept-clock")
	w.vouch()
	assert.True(t, w.compare())
	assert.Zero(t, w.wrongBy())
}

func TestAProcessThatStarts(t *testing.T) {
	elsewhere, here := vouched{anchor: anchor{time: morning}, boot: "elsewhere"}, vouched{anchor: anchor{time: morning}, boot: "here"}
	disputed := elsewhere
	disputed.disputed = true
	for name, c := range map[string]struct {
		world
		complaint string
	}{
		"after a night off":                     {world{passed: hours, vouched: elsewhere}, ""},
		"while the database is wrong":           {world{database: hours, vouched: elsewhere}, "9h0m0s ahead of this machine's"},
		"while its own clock is wrong":          {world{own: hours, vouched: elsewhere}, "9h0m0s behind this machine's"},
		"so, where another has counted":         {world{own: hours, vouched: here}, ""},
		"while both are behind":                 {world{database: -hours, own: -hours, vouched: elsewhere}, "a time that the ledger has reached"},
		"while both are ahead, as another saw":  {world{database: hours, own: hours, vouched: disputed}, "another process has seen"},
		"while both are ahead, on that machine": {world{database: hours, own: hours, vouched: here}, "and so is its own clock"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.compare(); c.complaint == "" {
				require.NoError(t, c.doubt)
				assert.Zero(t, c.wrongBy())
			} else {
				require.ErrorIs(t, c.doubt, ErrUntrusted)
				assert.ErrorContains(t, c.doubt, c.complaint)
			}
		})
	}
}

func TestAnAnswerMustLieBetweenItsQuestionAndNow(t *testing.T) {
	var up, own time.Duration
	c := &Clock{machine: machine{wall: func() time.Time { return morning.Add(up + own) }, uptime: func() time.Duration { return up }}}
	c.estimate.Store(&estimate{doubt: errNotCompared})
	require.ErrorIs(t, c.ask().Check(morning), ErrUntrusted, "it has no count yet")

	c.estimate.Store(&estimate{anchor: anchor{time: morning}})
	asked := c.ask()
	up, own = time.Hour, hours // it was paused, and its own clock was set
	require.NoError(t, asked.Check(morning.Add(-Tolerance), morning.Add(time.Minute), morning.Add(time.Hour+Tolerance)))
	require.ErrorIs(t, asked.Check(morning, morning.Add(-Tolerance-time.Millisecond)), ErrUntrusted)
	require.ErrorIs(t, asked.Check(morning.Add(time.Hour+Tolerance+time.Millisecond)), ErrUntrusted)

	for ownOffset, early := range map[time.Duration]time.Duration{-time.Second: time.Second, time.Second: 0, -hours: 0} {
		own = ownOffset
		earliest, err := c.earliest()
		require.NoError(t, err)
		assert.Equal(t, morning.Add(up-early), earliest)
	}
}
