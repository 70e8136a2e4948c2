package ledger_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
)

// history is the reference model of an account. It keeps no totals, only what
// happened, and adds that up whenever it is asked.
type history struct {
	moves, holds []money.Amount
	changes      int64
	closed       bool
}

func sum(amounts []money.Amount) (total money.Amount) {
	for _, amount := range amounts {
		total += amount
	}
	return total
}

func (h *history) available() money.Amount { return sum(h.moves) - sum(h.holds) }

// bank runs the ledger beside its model. Account 0 is the bank's own.
type bank struct {
	accounts []ledger.Account
	model    [4]history
}

var (
	anyAccount  = rapid.IntRange(0, 3)
	anyCustomer = rapid.IntRange(1, 3)
)

// drawAmount favours the edges: all that is available, one more, and the largest.
func (b *bank) drawAmount(t *rapid.T, of int) money.Amount {
	available := b.model[of].available()
	edges := rapid.SampledFrom([]money.Amount{available, available + 1, money.MaxAmount})
	small := rapid.Map(rapid.Int64Range(1, 100), func(n int64) money.Amount { return money.Amount(n) })
	return min(max(rapid.OneOf(small, edges).Draw(t, "amount"), 1), money.MaxAmount)
}

func (b *bank) post(t *rapid.T, from, to int, amount money.Amount) {
	source, destination := &b.model[from], &b.model[to]
	want := ""
	switch {
	case from == to:
		want = "same_account"
	case source.closed || destination.closed:
		want = "account_inactive"
	case from != 0 && source.available() < amount:
		want = "insufficient_funds"
	case to != 0 && sum(destination.moves)+amount > money.MaxAmount:
		want = "balance_overflow"
	}
	posting, err := ledger.Post(payment(), b.accounts[from], b.accounts[to], amount)
	require.Equal(t, want, problem.CodeOf(err))
	if want != "" {
		return
	}
	b.accounts[from], b.accounts[to] = posting.From, posting.To
	source.moves, destination.moves = append(source.moves, -amount), append(destination.moves, amount)
	source.changes++
	destination.changes++
	require.Equal(t, sum(source.moves), posting.Debit.BalanceAfter)
	require.Equal(t, sum(destination.moves), posting.Credit.BalanceAfter)
}

func (b *bank) pay(t *rapid.T) {
	from := anyAccount.Draw(t, "from")
	b.post(t, from, anyAccount.Draw(t, "to"), b.drawAmount(t, from))
}

func (b *bank) hold(t *rapid.T) {
	i := anyCustomer.Draw(t, "account")
	amount, model := b.drawAmount(t, i), &b.model[i]
	held, err := b.accounts[i].Hold(amount, now)
	if amount > model.available() {
		require.ErrorIs(t, err, ledger.ErrInsufficientFunds)
		return
	}
	require.NoError(t, err)
	b.accounts[i], model.holds = held, append(model.holds, amount)
	model.changes++
}

// endHold releases a hold, and may go on to spend it.
func (b *bank) endHold(t *rapid.T) {
	i := anyCustomer.Draw(t, "account")
	model := &b.model[i]
	if len(model.holds) == 0 {
		t.Skip("nothing is held")
	}
	which := rapid.IntRange(0, len(model.holds)-1).Draw(t, "hold")
	amount := model.holds[which]
	released, err := b.accounts[i].Release(amount, now)
	require.NoError(t, err)
	b.accounts[i], model.holds = released, slices.Delete(model.holds, which, which+1)
	model.changes++
	if rapid.Bool().Draw(t, "spend") {
		require.GreaterOrEqual(t, released.Available(), amount, "what was held can always be spent")
		b.post(t, i, anyAccount.Draw(t, "to"), amount)
	}
}

// close is for one account only, or most runs would soon have none open.
func (b *bank) close(t *rapid.T) {
	model := &b.model[3]
	closed, err := b.accounts[3].WithStatus(ledger.Closed, now)
	if sum(model.moves) != 0 {
		require.ErrorIs(t, err, ledger.ErrAccountNotEmpty)
		return
	}
	require.NoError(t, err)
	if !model.closed {
		model.changes++
	}
	b.accounts[3], model.closed = closed, true
}

func (b *bank) check(t *rapid.T) {
	var total money.Amount
	for i, a := range b.accounts {
		model := b.model[i]
		require.Equal(t, sum(model.moves), a.Balance, "balance of %d", i)
		require.Equal(t, sum(model.holds), a.Reserved, "holds of %d", i)
		require.Equal(t, int64(len(model.moves)), a.LastSequence, "entries of %d", i)
		require.Equal(t, 1+model.changes, a.Version, "version of %d", i)
		require.True(t, i == 0 || a.Available() >= 0, "account %d is overdrawn", i)
		total += a.Balance
	}
	require.Zero(t, total)
}

// A failure prints its seed; -rapid.seed runs it again.
func TestLedgerAgreesWithItsModel(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		b := &bank{accounts: []ledger.Account{banks(0), account(0, 0), account(0, 0), account(0, 0)}}
		b.post(t, 0, 1, 100)
		t.Repeat(map[string]func(*rapid.T){"pay": b.pay, "hold": b.hold, "end a hold": b.endHold, "close": b.close, "": b.check})
	})
}
