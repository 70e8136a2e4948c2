package mode_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
)

func TestOnlyAStandbyThatNoOtherCanStandInForIsRequired(t *testing.T) {
	for setting, want := range map[string][]string{
		"": nil, "*": nil, "a, b": nil, "ANY 1 (a, b)": nil, "FIRST 1 (a, b)": nil, "2 (a, b, c)": nil, "2 (a, *)": nil, `"*"`: nil,
		"a": {"a"}, `"site-b"`: {"site-b"}, `"a, ""b"""`: {`a, "b"`}, "ANY 1 (a)": {"a"}, "2 (west,witness)": {"west", "witness"},
		"any 2 ( a , b )": {"a", "b"}, "first2": {"first2"},
	} {
		assert.Equal(t, want, mode.RequiredStandbys(setting), setting)
	}
}

func TestAPromotionIsProvenOnlyByAllOfItsEvidence(t *testing.T) {
	beat := time.Unix(1_800_000_000, 0)
	for name, c := range map[string]struct {
		change    func(*mode.Promotion)
		published time.Duration
		doubt     string
	}{
		"a required standby":                {func(*mode.Promotion) {}, 0, ""},
		"whose name differs in case":        {func(p *mode.Promotion) { p.Server = "WEST" }, -time.Second, ""},
		"the primary, after a restart":      {func(p *mode.Promotion) { p.Server, p.StartedAt = "east", beat.Add(time.Hour) }, 0, ""},
		"a standby with the primary's name": {func(p *mode.Promotion) { p.Server = "east" }, 0, "not every commit"},
		"an asynchronous standby":           {func(p *mode.Promotion) { p.StandbyNames = "witness" }, 0, "not every commit"},
		"one of a quorum":                   {func(p *mode.Promotion) { p.StandbyNames = "ANY 1 (west, witness)" }, 0, "not every commit"},
		"a server with no name":             {func(p *mode.Promotion) { p.Server, p.PrimaryName, p.StartedAt = "", "", beat.Add(time.Hour) }, 0, "no wonjang.server_name"},
		"two promotions":                    {func(p *mode.Promotion) { p.Timeline = "0000000B" }, 0, "timeline"},
		"a ledger that went back":           {func(p *mode.Promotion) { p.Timeline, p.LastTimeline = "00000001", "went back" }, 0, "timeline"},
		"a heartbeat that it lacks":         {func(*mode.Promotion) {}, time.Microsecond, "went on"},
		"Kafka far behind":                  {func(*mode.Promotion) {}, -31 * time.Second, "not keeping up"},
		"no relay for a while":              {func(p *mode.Promotion) { p.LastActive = beat.Add(31 * time.Second) }, 0, "not keeping up"},
	} {
		p := mode.Promotion{
			Server: "west", StartedAt: beat.Add(-time.Hour), Timeline: "0000000A", LastTimeline: "00000009",
			Heartbeat: beat, LastActive: beat, PrimaryName: "east", StandbyNames: "2 (west,witness)",
		}
		c.change(&p)
		doubt := p.DoubtGiven(beat.Add(c.published))
		assert.Contains(t, doubt, c.doubt, name)
		assert.Equal(t, c.doubt == "", doubt == "", "%s: %s", name, doubt)
		assert.NotEmpty(t, p.DoubtGiven(time.Time{}), "%s, with nothing in Kafka", name)
	}
}

func TestAReviewOutlastsARecovery(t *testing.T) {
	at := func(minute int) time.Time {
		return time.Unix(1_800_000_000, 0).Add(time.Duration(minute) * time.Minute)
	}
	for _, c := range []struct {
		mode                mode.Mode
		since, expires, now int // it was created at 0
		expired             bool
	}{
		{mode.Normal, -5, 600, 599, false},
		{mode.Normal, -5, 600, 600, true},
		{mode.Verify, 10, 600, 9000, false},
		{mode.FinalVerify, 10, 600, 9000, false},
		{mode.Normal, 100, 600, 600, true}, // it had time enough after the bank reopened
		{mode.Normal, 700, 600, 759, false},
		{mode.Normal, 700, 600, 760, true},
		{mode.Normal, 700, 10, 709, false},
		{mode.Normal, 700, 10, 710, true},
	} {
		assert.Equal(t, c.expired, mode.Terms{Mode: c.mode, Since: at(c.since)}.ReviewHasExpired(at(0), at(c.expires), at(c.now)), "%+v", c)
	}
}
