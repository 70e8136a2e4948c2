package verification

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/store/ledgerscan"
)

var ann, bob, fees = id.Account{1}, id.Account{2}, id.Account{3}

// findingsOf compares the legs that a payment has with those that it should have.
func findingsOf(has, should []ledger.Leg) []Finding {
	x := ledgerscan.Transaction{Kind: ledger.Payment, Currency: "KRW", HasTransfer: true, Terms: ledgerscan.Terms{Currency: "KRW"}}
	for _, leg := range has {
		x.Accounts, x.Directions, x.Amounts = append(x.Accounts, leg.Account), append(x.Directions, leg.Direction), append(x.Amounts, leg.Amount)
	}
	var r Report
	checkAgainstTransfer(x, []expectedTransaction{{ledger.Payment, should}}, &r)
	return r.Findings
}

func TestATransactionMustHaveExactlyTheExpectedLegsInAnyOrder(t *testing.T) {
	t.Parallel()
	three := []ledger.Leg{
		{Account: ann, Direction: ledger.Debit, Amount: 105},
		{Account: bob, Direction: ledger.Credit, Amount: 100},
		{Account: fees, Direction: ledger.Credit, Amount: 5},
	}
	for _, should := range [][]ledger.Leg{three, slices.Concat(three, ledger.Move(bob, ann, 7)), slices.Repeat(ledger.Move(ann, bob, 1), 50)} {
		backwards := slices.Clone(should)
		slices.Reverse(backwards)
		assert.Empty(t, findingsOf(backwards, should))
		assert.NotEmpty(t, findingsOf(slices.Concat(should, should[:2]), should), "two legs twice")

		for i := range should {
			for name, change := range map[string]func(*ledger.Leg){
				"amount":  func(l *ledger.Leg) { l.Amount++ },
				"account": func(l *ledger.Leg) { l.Account = map[id.Account]id.Account{ann: bob, bob: fees, fees: ann}[l.Account] },
				"direction": func(l *ledger.Leg) {
					l.Direction = map[ledger.Direction]ledger.Direction{ledger.Debit: ledger.Credit, ledger.Credit: ledger.Debit}[l.Direction]
				},
			} {
				has := slices.Clone(should)
				change(&has[i])
				assert.NotEmpty(t, findingsOf(has, should), "the %s of leg %d of %d", name, i, len(should))
			}
		}
	}
	assert.Contains(t, fmt.Sprint(findingsOf(ledger.Move(ann, bob, 100), three)),
		fmt.Sprintf("moves 100 KRW from %s to %s, and should move 105 KRW from %[1]s to %[2]s (100), %[3]s (5)", ann, bob, fees))
}
