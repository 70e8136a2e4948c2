package ledger

import (
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
)

// definedPrefix starts the number of an account that the bank has defined, so that
// whatever its code, it is not taken for a customer's or for a built-in account.
const definedPrefix = "chart-"

// IsBuiltIn reports whether a code is that of one of the accounts in Chart.
func IsBuiltIn(code string) bool {
	return slices.ContainsFunc(Chart, func(a BankAccount) bool { return a.Name == code })
}

// IsDefined reports whether a number is that of an account which the bank has defined.
func IsDefined(number string) bool { return strings.HasPrefix(number, definedPrefix) }

// NumberOf returns the number of the bank's own account that has a code, such as "funding-KRW" or "chart-4100-KRW".
func NumberOf(code string, currency money.Currency) string {
	if !IsBuiltIn(code) {
		code = definedPrefix + code
	}
	return BankAccount{Name: code}.Number(currency)
}

// CodeOf returns the code in the number of one of the bank's own accounts, and "" for a customer's number.
func CodeOf(number string) string {
	number = strings.TrimPrefix(number, definedPrefix)
	return number[:max(0, strings.LastIndexByte(number, '-'))]
}
