package interbank_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

func (s story) takePart(returnID string, amount money.Amount) rail.Refusal {
	return s.takeBack(1, func(c *interbank.TakeBack) { c.Return.ID, c.Return.Amount = returnID, amount })
}

// inSuspense returns each item's amount by its cause, once it has checked that they make up the account.
func (s story) inSuspense() (items []string) {
	account, _ := s.book.AccountNumbered(ledger.SuspenseNumber(money.KRW))
	for _, item := range s.book.OpenItems.Added() {
		items, account.Balance = append(items, fmt.Sprint(item.Cause, " ", item.Outstanding)), account.Balance-item.Outstanding
	}
	require.Zero(s.t, account.Balance)
	return items
}

func TestAReturnThatItsAccountCannotTakeWaitsInSuspense(t *testing.T) {
	for want, spoil := range map[string]func(*ledger.Account){
		"account_closed 300": func(a *ledger.Account) { a.Status = ledger.Closed },
		"balance_full 300":   func(a *ledger.Account) { a.Balance = money.MaxAmount - 299 },
	} {
		s := begin(t, routing.Fail, "")
		s.hear("pay 1 settled")
		source := s.source()
		spoil(&source)
		s.book.Accounts.Load(source)

		s.hear("return 1")
		s.hear("return 1")

		assert.Equal(t, transfer.Reversed, s.transfer().Status())
		assert.Equal(t, source, s.source())
		assert.Equal(t, []string{want}, s.inSuspense())
	}
}

func TestEachPartOfAReturnIsTakenOnceAndNeverMoreThanWasPaid(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.hear("pay 1 timeout")

	for _, step := range []struct {
		id     string
		amount money.Amount
		want   rail.Refusal
	}{
		{"a", 100, ""},
		{"a", 100, ""},
		{"b", 100, ""},
		{"d", 40, ""},
		{"", 10, rail.WrongAmount},
		{"a", 50, rail.Duplication},
		{"c", 61, rail.WrongAmount},
		{"c", 300, rail.WrongAmount},
	} {
		assert.Equal(t, step.want, s.takePart(step.id, step.amount), "%+v", step)
	}

	assert.Equal(t, transfer.Posted, s.transfer().Status(), "a part proves that it was paid")
	assert.EqualValues(t, 700, s.source().Balance)
	assert.Equal(t, []string{"part_returned 100", "part_returned 100", "part_returned 40"}, s.inSuspense())
	whole := approval.Request{From: transfer.Posted, Outcome: approval.Returned, Attempt: 1}
	assert.ErrorContains(t, interbank.CheckResolution(s.transfer(), whole), "not_resolvable")
}

func TestAPartOfAPaymentThatHadFailedReachesAnOperator(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.hear("pay 1 rejected")

	assert.Empty(t, s.takePart("a", 100))

	assert.Equal(t, transfer.Contradicted, s.transfer().Attention)
	assert.EqualValues(t, 1000, s.source().Balance)
	assert.Equal(t, []string{"part_returned 100"}, s.inSuspense())
}

func TestNoPartIsTakenAfterTheWhole(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.hear("return 1")

	assert.Equal(t, rail.WrongAmount, s.takePart("a", 100))

	assert.Equal(t, "REVERSED", s.ending())
}
