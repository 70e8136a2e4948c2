package fee

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

func read(text string) (s Schedule, err error) {
	err = yaml.Unmarshal([]byte(text), &s)
	for i := 0; err == nil && i < len(s); i++ {
		err = s.CheckLine(i, []string{"standard", "gold"})
	}
	return s, err
}

func TestTheFirstLineThatFitsPricesATransfer(t *testing.T) {
	t.Parallel()
	s, err := read(`
- {tier: gold, fee: 0}
- {rail: interbank, amount_to: 100_000, fee: 500, free_each_month: 2}
- {rail: interbank, fee: 1000}
- {currency: USD, amount_from: 100_00, fee: 2_00}`)
	require.NoError(t, err)
	assert.Equal(t, Quote{}, s.Quote(transfer.Interbank, "gold", 1, money.KRW, 9))
	assert.Equal(t, Quote{Waived: true, FreeLeft: 1, UsualFee: 500}, s.Quote(transfer.Interbank, "standard", 100_000, money.KRW, 0))
	assert.Equal(t, Quote{Fee: 500}, s.Quote(transfer.Interbank, "standard", 100_000, money.KRW, 2))
	assert.Equal(t, Quote{Fee: 1000}, s.Quote(transfer.Interbank, "standard", 100_001, money.KRW, 0))
	assert.Equal(t, Quote{}, s.Quote(transfer.Internal, "standard", 100_001, money.KRW, 0))
	assert.Equal(t, Quote{Fee: 200}, s.Quote(transfer.Internal, "gold", 100_00, "USD", 0), "a line with no currency is for won alone")
	assert.Equal(t, Quote{}, s.Quote(transfer.Internal, "gold", 99_99, "USD", 0))
}

func TestALineThatCouldBeMisreadIsRefused(t *testing.T) {
	t.Parallel()
	for text, complaint := range map[string]string{
		`[{currency: USD, fee: 2.00}]`:               "no point or quotes",
		`[{fee: -1}]`:                                "whole number",
		`[{rail: interbank}]`:                        "needs a fee",
		`[{rail: incoming, fee: 1}]`:                 "internal or interbank",
		`[{tier: golden, fee: 1}]`:                   "one of [standard gold]",
		`[{currency: usd, fee: 1}]`:                  "ISO 4217",
		`[{amount_from: 5, amount_to: 4, fee: 1}]`:   "not below amount_from",
		`[{fee: 0, free_each_month: 3}]`:             "with a fee of 0",
		`[{fee: 500}, {tier: gold, fee: 0}]`:         "line 1 comes first",
		`[{amount_from: 1, fee: 500}, {fee: 1_000}]`: "line 1 comes first",
	} {
		_, err := read(text)
		assert.ErrorContains(t, err, complaint, text)
	}
}

func TestFreeTransfersStartAgainWithTheBanksMonth(t *testing.T) {
	t.Parallel()
	february := time.Date(2027, 1, 31, 15, 0, 0, 0, time.UTC)
	inJanuary := FreeTransfers{}.Take(february.Add(-time.Hour)).Take(february.Add(-time.Second))
	assert.Equal(t, 2, inJanuary.Used)
	assert.Equal(t, 1, inJanuary.GiveBack(*inJanuary.Month).Used)
	assert.Equal(t, 1, inJanuary.Take(february).GiveBack(*inJanuary.Month).Used)
}
