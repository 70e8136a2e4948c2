package promise

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// withOrder adds an order that falls due at 100, 110 and 120. The first is missed, the second
// is paid at its second try, and the third is skipped. Its three transfers come after the gift.
func withOrder(change func(*Evidence, *StandingOrder, []Transfer)) func(*Evidence) {
	return func(e *Evidence) {
		o := StandingOrder{
			Key: Key{"eve", "rent"}, ID: "sto", StartsAt: second(100), Every: 10 * time.Second, Count: 3,
			Sends: Calls{at(90, 0), at(92, 201)}, Skips: Calls{at(117, 200)}, Skipped: second(120),
		}
		tries := []Transfer{
			{ID: "late", Key: o.KeysAt(0)[0], Status: failed, Reason: "missed", CreatedAt: second(111)},
			{ID: "short", Key: o.KeysAt(1)[0], Status: failed, Reason: "insufficient_funds", CreatedAt: second(111)},
			{ID: "paid", Key: o.KeysAt(1)[1], Status: posted, CreatedAt: second(115)},
		}
		e.Ledger.Orders = []StoredOrder{{ID: o.ID, Key: o.Key, Status: "finished"}}
		change(e, &o, tries)
		e.Orders, e.Ledger.Transfers = []StandingOrder{o}, append(e.Ledger.Transfers, tries...)
	}
}

func TestAnOrderThatIsPaidTwiceOutOfItsTimeOrAfterAStopIsCaught(t *testing.T) {
	e := sound()
	withOrder(func(*Evidence, *StandingOrder, []Transfer) {})(&e)
	assert.Empty(t, Check(e))

	lies{
		`the ledger has "other"`:    withOrder(func(e *Evidence, _ *StandingOrder, _ []Transfer) { e.Ledger.Orders[0].ID = "other" }),
		"paid is a second try":      withOrder(func(_ *Evidence, _ *StandingOrder, tries []Transfer) { tries[1].Status, tries[1].Reason = posted, "" }),
		"before its time":           withOrder(func(_ *Evidence, _ *StandingOrder, tries []Transfer) { tries[1].CreatedAt = second(109) }),
		"after the next had fallen": withOrder(func(_ *Evidence, _ *StandingOrder, tries []Transfer) { tries[0].Status, tries[0].Reason = posted, "" }),
		"while there was time":      withOrder(func(_ *Evidence, _ *StandingOrder, tries []Transfer) { tries[0].CreatedAt = second(109) }),
		"after a cancellation":      withOrder(func(_ *Evidence, o *StandingOrder, _ []Transfer) { o.Cancels = Calls{at(112, 200)} }),
		"during a pause": withOrder(func(_ *Evidence, o *StandingOrder, _ []Transfer) {
			o.Pauses, o.Resumes = Calls{at(112, 200)}, Calls{at(116, 200)}
		}),
		"although it was skipped": withOrder(func(_ *Evidence, o *StandingOrder, _ []Transfer) { o.Skipped = second(110) }),
	}.mustBreak(t, "P2")
}

func TestAnOrderThatIsLostOrLeftIsCaught(t *testing.T) {
	left := withOrder(func(e *Evidence, _ *StandingOrder, _ []Transfer) { e.Ledger.Orders[0].Status = "active" })
	e := sound()
	left(&e)
	assert.False(t, e.AtRest())

	lies{
		"is left active":         left,
		"is left cancelled":      withOrder(func(e *Evidence, _ *StandingOrder, _ []Transfer) { e.Ledger.Orders[0].Status = "cancelled" }),
		"is left paused":         withOrder(func(e *Evidence, _ *StandingOrder, _ []Transfer) { e.Ledger.Orders[0].Status = "paused" }),
		"3 of sto has no result": withOrder(func(_ *Evidence, o *StandingOrder, _ []Transfer) { o.Skips = nil }),
		"never answered":         withOrder(func(_ *Evidence, o *StandingOrder, _ []Transfer) { o.Sends = o.Sends[:1] }),
		"answered 400":           withOrder(func(_ *Evidence, o *StandingOrder, _ []Transfer) { o.Sends[1].Status = 400 }),
		"answered 500":           withOrder(func(_ *Evidence, o *StandingOrder, _ []Transfer) { o.Pauses = Calls{at(95, 500)} }),
		"1 of sto has no result": withOrder(func(e *Evidence, o *StandingOrder, tries []Transfer) { // a cancellation excuses only those after it
			o.Cancels, e.Ledger.Orders[0].Status, tries[0].Text = Calls{at(118, 200)}, "cancelled", "another"
		}),
	}.mustBreak(t, "P6")
}
