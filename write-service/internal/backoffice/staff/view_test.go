package staff

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

func TestNoneOfTheBanksOwnAccountsIsMasked(t *testing.T) {
	for _, account := range ledger.Chart {
		assert.Equal(t, account.Number("KRW"), maskNumber(account.Number("KRW")))
	}
	assert.NotContains(t, maskNumber("kim110123456789-KRW"), "110123")
}
