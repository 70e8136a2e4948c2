package customer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

func TestACustomerHasAtMostAHundredAccounts(t *testing.T) {
	t.Parallel()
	hundredth := id.New[id.Account]()
	full, err := customer.Customer{Accounts: make([]id.Account, 99), Version: 7}.WithAccount(hundredth)
	require.NoError(t, err)
	assert.Equal(t, hundredth, full.Accounts[99])
	assert.Equal(t, int64(8), full.Version)

	_, err = full.WithAccount(id.New[id.Account]())
	require.ErrorIs(t, err, customer.ErrTooManyAccounts)
}
