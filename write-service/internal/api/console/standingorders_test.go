package console

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARuleIsNamedInAWordOnlyIfThatIsTrueOfIt(t *testing.T) {
	for rule, want := range map[string]string{
		"":                                   "Once",
		"FREQ=DAILY;UNTIL=20271231":          "Daily",
		"FREQ=WEEKLY;BYDAY=FR":               "Weekly",
		"FREQ=MONTHLY;BYMONTHDAY=25;COUNT=3": "Monthly",
		"FREQ=YEARLY":                        "Yearly",
		"FREQ=MONTHLY;INTERVAL=2":            "By a rule",
		"FREQ=MONTHLY;BYMONTHDAY=1,15":       "By a rule",
		"FREQ=DAILY;BYDAY=MO":                "By a rule",
	} {
		assert.Equal(t, want, english.word("repeats", frequencyOf(rule)), rule)
	}
}
