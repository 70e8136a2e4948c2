package promise

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestP12RejectsInputThatIsIgnored(t *testing.T) {
	refused := Slip{Call: at(60, 400), Extra: "amount", Named: "amount", Sends: Key{"ann", "9"}, Cancels: Key{"ann", "2"}}
	with := func(change func(e *Evidence, s *Slip)) func(*Evidence) {
		return func(e *Evidence) {
			e.Slips = []Slip{refused}
			change(e, &e.Slips[0])
		}
	}
	e := sound()
	e.Slips = []Slip{refused, {Call: at(61, 0), Extra: "as_of"}}
	assert.Empty(t, Check(e))

	lies{
		"amount was answered 200": with(func(_ *Evidence, s *Slip) { s.Status = 200 }),
		"answered 400  body":      with(func(_ *Evidence, s *Slip) { s.Named = "body" }),
		"lunch was made":          with(func(_ *Evidence, s *Slip) { s.Sends = Key{"ann", "1"} }),
		"denied was cancelled":    with(func(e *Evidence, _ *Slip) { e.transfer(denied).Reason = "cancelled" }),
	}.mustBreak(t, "P12")
}
