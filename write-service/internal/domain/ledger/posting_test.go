package ledger_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

var (
	opened = time.Date(2026, 8, 16, 9, 0, 0, 0, time.UTC)
	now    = opened.Add(time.Hour)
)

func account(balance, reserved money.Amount) ledger.Account {
	a := ledger.Open(id.New[id.Account](), id.New[id.Customer](), "1", money.KRW, opened)
	a.Balance, a.Reserved = balance, reserved
	return a
}

func banks(balance money.Amount) ledger.Account {
	a := account(balance, 0)
	a.Owner = id.Customer{}
	return a
}

func that(status ledger.Status, a ledger.Account) ledger.Account {
	a.Status = status
	return a
}

func inDollars(a ledger.Account) ledger.Account {
	a.Currency = "USD"
	return a
}

func payment() ledger.Transaction {
	return ledger.Transaction{ID: id.New[id.Transaction](), Transfer: id.New[id.Transfer](), Kind: ledger.Payment, Currency: money.KRW, At: now}
}

// post looks the legs' accounts up among some.
func post(txn ledger.Transaction, legs []ledger.Leg, among ...ledger.Account) (ledger.Posting, []ledger.Account, error) {
	return ledger.Post(txn, legs, func(wanted id.Account) ledger.Account {
		return among[slices.IndexFunc(among, func(a ledger.Account) bool { return a.ID == wanted })]
	})
}

func move(txn ledger.Transaction, from, to ledger.Account, amount money.Amount) (ledger.Posting, []ledger.Account, error) {
	return post(txn, ledger.Move(from.ID, to.ID, amount), from, to)
}

// requireBug checks for an error that is the caller's mistake, and so must never
// be stored as a decline.
func requireBug(t *testing.T, err error) {
	t.Helper()
	require.Error(t, err)
	require.Empty(t, problem.CodeOf(err))
}

func TestPost(t *testing.T) {
	t.Parallel()
	const most = money.MaxAmount
	one := account(100, 0)
	for name, c := range map[string]struct {
		from, to ledger.Account
		amount   money.Amount
		want     error
	}{
		"the whole balance":             {account(100, 0), account(5, 0), 100, nil},
		"one more than the balance":     {account(100, 0), account(5, 0), 101, ledger.ErrInsufficientFunds},
		"all that is not held":          {account(100, 30), account(5, 5), 70, nil},
		"one of what is held":           {account(100, 30), account(0, 0), 71, ledger.ErrInsufficientFunds},
		"the bank goes negative":        {banks(0), account(0, 0), most, nil},
		"up to the largest balance":     {account(1, 0), account(most-1, 0), 1, nil},
		"past the largest balance":      {account(1, 0), account(most, 0), 1, ledger.ErrBalanceOverflow},
		"the bank passes that balance":  {account(1, 0), banks(most), 1, nil},
		"the bank's would wrap upwards": {account(1, 0), banks(math.MaxInt64), 1, ledger.ErrBalanceOverflow},
		"the bank's would wrap down":    {banks(math.MinInt64), account(0, 0), 1, ledger.ErrBalanceOverflow},
		"to itself":                     {one, one, 1, ledger.ErrSameAccount},
		"from another currency":         {inDollars(one), account(0, 0), 1, ledger.ErrCurrencyMismatch},
		"to another currency":           {one, inDollars(account(0, 0)), 1, ledger.ErrCurrencyMismatch},
		"both in another currency":      {inDollars(one), inDollars(account(0, 0)), 1, ledger.ErrCurrencyMismatch},
		"frozen can be corrected":       {that(ledger.Frozen, one), that(ledger.Frozen, account(0, 0)), 1, nil},
		"from a closed account":         {that(ledger.Closed, banks(0)), one, 1, ledger.ErrAccountInactive},
		"to a closed account":           {one, that(ledger.Closed, account(0, 0)), 1, ledger.ErrAccountInactive},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			txn := payment()
			posting, accounts, err := move(txn, c.from, c.to, c.amount)
			require.ErrorIs(t, err, c.want)
			if c.want != nil {
				assert.Zero(t, posting)
				assert.Empty(t, accounts)
				return
			}
			after := func(a ledger.Account, side ledger.Direction, change money.Amount) (ledger.Account, ledger.Entry) {
				a.Balance, a.Version, a.LastSequence, a.UpdatedAt = a.Balance+change, 2, 1, now
				return a, ledger.Entry{Transaction: txn.ID, Account: a.ID, Direction: side, Amount: c.amount, Sequence: 1, BalanceAfter: a.Balance, At: now}
			}
			from, debit := after(c.from, ledger.Debit, -c.amount)
			to, credit := after(c.to, ledger.Credit, c.amount)
			assert.Equal(t, ledger.Posting{Transaction: txn, Entries: []ledger.Entry{debit, credit}}, posting)
			assert.Equal(t, []ledger.Account{from, to}, accounts)
		})
	}
}

func TestPostRefusesAnAmountThatCannotMove(t *testing.T) {
	t.Parallel()
	for _, amount := range []money.Amount{0, -1, money.MaxAmount + 1, math.MinInt64} {
		_, _, err := move(payment(), banks(0), banks(0), amount)
		requireBug(t, err)
	}
}

func TestOnlyAReversalNamesAnOriginal(t *testing.T) {
	t.Parallel()
	post := func(kind ledger.Kind, original id.Transaction) error {
		txn := payment()
		txn.Kind, txn.Reverses = kind, original
		_, _, err := move(txn, account(1, 0), account(0, 0), 1)
		return err
	}
	require.NoError(t, post(ledger.Reversal, id.New[id.Transaction]()))
	requireBug(t, post(ledger.Reversal, id.Transaction{}))
	requireBug(t, post(ledger.Payment, id.New[id.Transaction]()))
}

func TestPostRefusesLegsThatAreMalformed(t *testing.T) {
	t.Parallel()
	from, to := banks(0), banks(0)
	pairs := func(n int) []ledger.Leg { return slices.Repeat(ledger.Move(from.ID, to.ID, money.MaxAmount), n) }
	_, _, err := post(payment(), pairs(ledger.MaxLegs/2), from, to)
	require.NoError(t, err)

	for name, legs := range map[string][]ledger.Leg{
		"none":          nil,
		"one":           pairs(1)[:1],
		"too many":      pairs(ledger.MaxLegs/2 + 1),
		"unbalanced":    pairs(2)[:3],
		"no direction":  {pairs(1)[0], {Account: to.ID, Amount: money.MaxAmount}},
		"more released": {{Account: from.ID, Direction: ledger.Debit, Amount: money.MaxAmount, Releases: 1}, pairs(1)[1]},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, _, err := post(payment(), legs, from, to)
			requireBug(t, err)
		})
	}
}

// A buyer pays a seller, a platform and the tax on its commission, all together or not at all.
func ExamplePost() {
	buyer, seller, platform, tax := account(10_000, 0), account(0, 0), account(0, 0), banks(0)
	posting, _, _ := post(payment(), []ledger.Leg{
		{Account: buyer.ID, Direction: ledger.Debit, Amount: 10_000},
		{Account: seller.ID, Direction: ledger.Credit, Amount: 8_900},
		{Account: platform.ID, Direction: ledger.Credit, Amount: 1_000},
		{Account: tax.ID, Direction: ledger.Credit, Amount: 100},
	}, buyer, seller, platform, tax)
	for _, entry := range posting.Entries {
		fmt.Println(entry.Direction, entry.Amount, "leaves", entry.BalanceAfter)
	}
	// Output:
	// debit 10000 leaves 0
	// credit 8900 leaves 8900
	// credit 1000 leaves 1000
	// credit 100 leaves 100
}

// Held money cannot be posted, unless the debit itself releases it.
func ExampleAccount_Hold() {
	payer, payee := account(50_000, 0), account(0, 0)

	payer, _ = payer.Hold(30_000, now)
	fmt.Println("balance", payer.Balance, "available", payer.Available())

	_, _, err := move(payment(), payer, payee, 30_000)
	fmt.Println(problem.CodeOf(err))

	legs := ledger.Move(payer.ID, payee.ID, 30_000)
	legs[0].Releases = 30_000
	_, after, _ := post(payment(), legs, payer, payee)
	fmt.Println("payer", after[0].Balance, "payee", after[1].Balance)
	// Output:
	// balance 50000 available 20000
	// insufficient_funds
	// payer 20000 payee 30000
}
