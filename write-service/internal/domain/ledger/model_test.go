package ledger_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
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

// leg is a change to an account's balance, and the hold that it frees first, if any.
type leg struct {
	account          int
	change, releases money.Amount
}

// after returns the model once some legs are applied, with each one's new balance; or else why none is.
func (b *bank) after(legs []leg) (model [4]history, balances []money.Amount, refusal string) {
	if !slices.ContainsFunc(legs, func(l leg) bool { return l.account != legs[0].account }) {
		return model, nil, "same_account"
	}
	if slices.ContainsFunc(legs, func(l leg) bool { return b.model[l.account].closed }) {
		return model, nil, "account_inactive"
	}
	model = b.model
	for _, l := range legs {
		h := &model[l.account]
		if l.releases > 0 {
			which := slices.Index(h.holds, l.releases)
			h.holds = slices.Delete(slices.Clone(h.holds), which, which+1)
			h.changes++
		}
		h.moves = append(slices.Clip(h.moves), l.change)
		h.changes++
		switch {
		case l.account != 0 && h.available() < 0:
			return model, nil, "insufficient_funds"
		case l.account != 0 && sum(h.moves) > money.MaxAmount:
			return model, nil, "balance_overflow"
		}
		balances = append(balances, sum(h.moves))
	}
	return model, balances, ""
}

func (b *bank) post(t *rapid.T, legs ...leg) (refusal string) {
	var asked []ledger.Leg
	for _, l := range legs {
		each := ledger.Leg{Account: b.accounts[l.account].ID, Direction: ledger.Credit, Amount: l.change, Releases: l.releases}
		if l.change < 0 {
			each.Direction, each.Amount = ledger.Debit, -l.change
		}
		asked = append(asked, each)
	}
	model, balances, refusal := b.after(legs)
	posting, changed, err := post(payment(), asked, b.accounts...)
	if refusal != "" {
		require.Equal(t, refusal, problem.CodeOf(err))
		return refusal
	}
	require.NoError(t, err)
	b.model = model
	for _, account := range changed {
		b.accounts[slices.IndexFunc(b.accounts, func(a ledger.Account) bool { return a.ID == account.ID })] = account
	}
	require.Len(t, posting.Entries, len(legs))
	for i, entry := range posting.Entries {
		entered := ledger.Leg{Account: entry.Account, Direction: entry.Direction, Amount: entry.Amount, Releases: legs[i].releases}
		require.Equal(t, asked[i], entered)
		require.Equal(t, balances[i], entry.BalanceAfter)
	}
	return ""
}

// pay posts one to four debits, each split between one or two credits, with all the legs in any order.
func (b *bank) pay(t *rapid.T) {
	var legs []leg
	for range rapid.IntRange(1, 4).Draw(t, "debits") {
		from := anyAccount.Draw(t, "from")
		amount := b.drawAmount(t, from)
		part := money.Amount(rapid.Int64Range(1, int64(amount)).Draw(t, "part"))
		legs = append(legs, leg{account: from, change: -amount}, leg{account: anyAccount.Draw(t, "to"), change: part})
		if part < amount {
			legs = append(legs, leg{account: anyAccount.Draw(t, "to"), change: amount - part})
		}
	}
	b.post(t, rapid.Permutation(legs).Draw(t, "legs")...)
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

// endHold releases a hold, or spends it.
func (b *bank) endHold(t *rapid.T) {
	i := anyCustomer.Draw(t, "account")
	model := &b.model[i]
	if len(model.holds) == 0 {
		t.Skip("nothing is held")
	}
	which := rapid.IntRange(0, len(model.holds)-1).Draw(t, "hold")
	amount := model.holds[which]
	if rapid.Bool().Draw(t, "spend") {
		refusal := b.post(t, leg{account: i, change: -amount, releases: amount}, leg{account: anyAccount.Draw(t, "to"), change: amount})
		require.NotEqual(t, "insufficient_funds", refusal, "what was held can always be spent")
		return
	}
	released, err := b.accounts[i].Release(amount, now)
	require.NoError(t, err)
	b.accounts[i], model.holds = released, slices.Delete(model.holds, which, which+1)
	model.changes++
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
		b.post(t, leg{account: 0, change: -100}, leg{account: 1, change: 100})
		t.Repeat(map[string]func(*rapid.T){"pay": b.pay, "hold": b.hold, "end a hold": b.endHold, "close": b.close, "": b.check})
	})
}
