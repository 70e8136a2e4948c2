package fee

import (
	"time"

	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// FreeTransfers is how many fees were waived for a customer, in the last month in which any was.
type FreeTransfers struct {
	Month *time.Time // its first day
	Used  int
}

// At returns the count that applies at an instant.
func (f FreeTransfers) At(now time.Time) FreeTransfers {
	if month := calendar.MonthOf(now); f.Month == nil || !f.Month.Equal(month) {
		return FreeTransfers{Month: &month}
	}
	return f
}

// Take returns the count after one more.
func (f FreeTransfers) Take(now time.Time) FreeTransfers {
	f = f.At(now)
	f.Used++
	return f
}

// GiveBack returns the count without a transfer of a month. Once that month is over there is nothing to give it back to.
func (f FreeTransfers) GiveBack(month time.Time) FreeTransfers {
	if f.Used > 0 && f.Month.Equal(month) {
		f.Used--
	}
	return f
}
