package promise

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// withFree makes the transfer to another bank one of the month's free ones, which its sender would have paid for.
func withFree(change func(*Evidence)) func(*Evidence) {
	return func(e *Evidence) {
		e.Payments[abroad].Bank, e.Payments[abroad].MaxFee, e.transfer(abroad).Free = "088", 2*InterbankFee, true
		change(e)
	}
}

func TestAFeeThatIsWrongOrKeptIsCaught(t *testing.T) {
	e := sound()
	withFree(func(*Evidence) {})(&e)
	assert.Empty(t, Check(e))

	lies{
		"its sender agreed to 0":         func(e *Evidence) { e.transfer(lunch).Fee = 1 },
		"a fee of 60, and its price is":  withFree(func(e *Evidence) { e.transfer(abroad).Fee, e.transfer(abroad).Free = 60, false }),
		"a fee of 0, and its price is":   withFree(func(e *Evidence) { e.transfer(abroad).Free = false }),
		"or is free, and has a fee of 3": withFree(func(e *Evidence) { e.transfer(abroad).Fee = 3 }),
		"denied has failed":              func(e *Evidence) { e.Payments[denied].MaxFee, e.transfer(denied).Fee = 5, 5 },
		"declined for its fee":           func(e *Evidence) { e.transfer(denied).Reason = "fee_exceeds_max" },
	}.mustBreak(t, "P12")
	lies{"fee income is 30": func(e *Evidence) { e.Ledger.FeeIncome = 30 }}.mustBreak(t, "P1")
	lies{"acknowledged with a fee of 0": func(e *Evidence) { e.transfer(abroad).Fee = InterbankFee }}.mustBreak(t, "P4")
}

func TestFreeTransfersThatAreMiscountedAndOwnMovesThatAreLimitedAreCaught(t *testing.T) {
	lies{
		"FAILED, and counts as a free": func(e *Evidence) { e.transfer(denied).Free = true },
		"within its first 2":           func(e *Evidence) { e.transfer(abroad).Fee = InterbankFee },
		"has had 11 free": func(e *Evidence) {
			for i := range FreeEachMonth + 1 {
				e.Ledger.Transfers = append(e.Ledger.Transfers, Transfer{Key: Key{"eve", fmt.Sprint(i)}, Rail: interbank, Status: posted, Free: true})
			}
		},
		"met their limits": func(e *Evidence) { e.Payments[lunch].OwnMove = true },
	}.mustBreak(t, "P3")
}
