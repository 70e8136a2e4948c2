package clearing_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
)

func (s story) returnPart(returnID string, amount money.Amount) rail.Refusal {
	return s.applyReturn(1, func(c *clearing.ApplyReturn) { c.Return.ID, c.Return.Amount = returnID, amount })
}

// inSuspense returns each item's amount by its cause, once it has checked that they make up the account.
func (s story) inSuspense() (items []string) {
	account := s.book.BankAccount(ledger.SuspenseAccount, money.KRW)
	for _, item := range book.OpenItems.Changes(s.book) {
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
		s.apply("pay 1 settled")
		source := s.source()
		spoil(&source)
		book.Accounts.Load(s.book, new(source))

		s.apply("return 1")
		s.apply("return 1")

		assert.Equal(t, transfer.Reversed, s.transfer().Status())
		assert.Equal(t, source, s.source())
		assert.Equal(t, []string{want}, s.inSuspense())
	}
}

func TestEachPartOfAReturnIsTakenOnceAndNeverMoreThanWasPaid(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.apply("pay 1 timeout")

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
		assert.Equal(t, step.want, s.returnPart(step.id, step.amount), "%+v", step)
	}

	assert.Equal(t, transfer.Posted, s.transfer().Status(), "a part proves that it was paid")
	assert.EqualValues(t, 700, s.source().Balance)
	assert.Equal(t, []string{"part_returned 100", "part_returned 100", "part_returned 40"}, s.inSuspense())
	whole := approval.Request{From: transfer.Posted, Outcome: approval.Returned, Attempt: 1}
	assert.ErrorContains(t, clearing.CheckResolution(s.transfer(), whole), "not_resolvable")
}

func TestAPartOfAPaymentThatHadFailedReachesAnOperator(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.apply("pay 1 rejected")

	assert.Empty(t, s.returnPart("a", 100))

	assert.Equal(t, transfer.Contradicted, s.transfer().Attention)
	assert.EqualValues(t, 1000, s.source().Balance)
	assert.Equal(t, []string{"part_returned 100"}, s.inSuspense())
}

func TestNoPartIsTakenAfterTheWhole(t *testing.T) {
	s := begin(t, routing.Fail, "")
	s.apply("return 1")

	assert.Equal(t, rail.WrongAmount, s.returnPart("a", 100))

	assert.Equal(t, "REVERSED", s.ending())
}
