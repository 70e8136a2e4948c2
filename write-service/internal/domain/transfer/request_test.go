package transfer

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/money"
)

func TestAccountNumbersAsTyped(t *testing.T) {
	t.Parallel()
	const refused = ""
	for typed, want := range map[string]string{
		"110123456789":                 "110123456789",
		"110-123-456789":               "110123456789",
		" 110 123\t456789\r\n":         "110123456789",
		"110\u00a0123\u3000456789":     "110123456789", // no-break and ideographic spaces
		"110\u2013123\u2212456789":     "110123456789", // a word processor's dash, and a minus
		"１１０－１２３－４５６７８９":               "110123456789",
		"\ufeff110\u200b123\u200e":     "110123", // what a copy from a web page or a chat brings along
		"\u2066110\u00ad123\u2069":     "110123",
		"007":                          "007",
		strings.Repeat("9-", 34):       strings.Repeat("9", 34),
		strings.Repeat("9", 35):        refused,
		"":                             refused,
		" - ":                          refused,
		"110-O23":                      refused,
		"1.10123E+11":                  refused, // a spreadsheet has lost the digits
		"110\u202e321":                 refused, // shown in another order than it is stored
		"١١٠":                          refused,
		"110\x00123":                   refused,
		"funding-" + string(money.KRW): refused,
	} {
		got, err := ParseAccountNumber(typed)
		assert.Equal(t, want, got, "%q", typed)
		assert.Equal(t, want == refused, err != nil, "%q", typed)
	}
}

func TestBankCodes(t *testing.T) {
	t.Parallel()
	for code, good := range map[string]bool{"097": true, "000": true, "": false, "97": false, "0970": false, "0x7": false, "９": false} {
		assert.Equal(t, good, CheckBankCode(code) == nil, "%q", code)
	}
}

func TestAmounts(t *testing.T) {
	t.Parallel()
	for amount, good := range map[money.Amount]bool{-1: false, 0: false, 1: true, 1<<53 - 1: true, 1 << 53: false} {
		assert.Equal(t, good, CheckAmount(amount) == nil, amount)
	}
}

func TestAMemoIsCountedInCharacters(t *testing.T) {
	t.Parallel()
	for memo, good := range map[string]bool{"": true, strings.Repeat("밥", 100): true, strings.Repeat("a", 101): false} {
		assert.Equal(t, good, CheckMemo(memo) == nil, memo)
	}
}
