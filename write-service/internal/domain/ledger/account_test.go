package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

func TestHoldsChangeTheVersionAndMakeNoEntry(t *testing.T) {
	t.Parallel()
	before := account(100, 30)
	holding := func(reserved money.Amount) ledger.Account {
		a := before
		a.Reserved, a.Version, a.UpdatedAt = reserved, 2, now
		return a
	}

	held, err := before.Hold(70, now)
	require.NoError(t, err)
	assert.Equal(t, holding(100), held)

	released, err := before.Release(30, now)
	require.NoError(t, err)
	assert.Equal(t, holding(0), released)
}

func TestHoldsThatAreRefused(t *testing.T) {
	t.Parallel()
	a := account(100, 30)

	_, err := a.Hold(71, now)
	require.ErrorIs(t, err, ledger.ErrInsufficientFunds)

	for _, amount := range []money.Amount{0, -1, money.MaxAmount + 1} {
		_, err := a.Hold(amount, now)
		requireBug(t, err)
	}
	for _, amount := range []money.Amount{0, -1, 31} {
		_, err := a.Release(amount, now)
		requireBug(t, err)
	}
}

func TestWithStatus(t *testing.T) {
	t.Parallel()
	const active, frozen, closed = ledger.Active, ledger.Frozen, ledger.Closed
	for _, c := range []struct {
		from, to ledger.Status
		balance  money.Amount
		version  int64
		want     error
	}{
		{active, active, 1, 1, nil},
		{active, frozen, 1, 2, nil},
		{active, closed, 0, 2, nil},
		{active, closed, 1, 0, ledger.ErrAccountNotEmpty},
		{frozen, active, 1, 2, nil},
		{frozen, frozen, 1, 1, nil},
		{frozen, closed, 0, 2, nil},
		{frozen, closed, 1, 0, ledger.ErrAccountNotEmpty},
		{closed, active, 0, 0, ledger.ErrAccountClosed},
		{closed, frozen, 0, 0, ledger.ErrAccountClosed},
		{closed, closed, 0, 1, nil},
	} {
		// All of the balance is held, so "nothing available" cannot pass for empty.
		got, err := that(c.from, account(c.balance, c.balance)).WithStatus(c.to, now)
		require.ErrorIs(t, err, c.want, "%+v", c)
		assert.Equal(t, c.version, got.Version, "%+v", c)
		if c.want == nil {
			assert.Equal(t, c.to, got.Status, "%+v", c)
		}
	}
}
