package verification

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// sameLegs reports whether two lists have the same legs, each as many times. The ledger does not
// store the order of a transaction's legs.
func sameLegs(a, b []ledger.Leg) bool { return slices.Equal(sorted(a), sorted(b)) }

// sorted returns legs with the debits first, and then by account and amount.
func sorted(legs []ledger.Leg) []ledger.Leg {
	return slices.SortedFunc(slices.Values(legs), func(a, b ledger.Leg) int {
		return cmp.Or(cmp.Compare(b.Direction, a.Direction), bytes.Compare(a.Account[:], b.Account[:]), cmp.Compare(a.Amount, b.Amount))
	})
}

// describe says what legs move, as "100 KRW from A to B" or "105 KRW from A to B (100), C (5)".
func describe(legs []ledger.Leg, currency money.Currency) string {
	var total money.Amount
	var debits, credits []ledger.Leg
	for _, leg := range sorted(legs) {
		if leg.Direction == ledger.Credit {
			credits, total = append(credits, leg), total+leg.Amount
		} else {
			debits = append(debits, leg)
		}
	}
	return fmt.Sprintf("%d %.10s from %s to %s", total, currency, describeSide(debits), describeSide(credits))
}

func describeSide(legs []ledger.Leg) string {
	if len(legs) == 1 {
		return legs[0].Account.String()
	}
	parts := make([]string, len(legs))
	for i, leg := range legs {
		parts[i] = fmt.Sprintf("%s (%d)", leg.Account, leg.Amount)
	}
	return strings.Join(parts, ", ")
}

// listAccounts names each account of some legs once, with those that are debited first.
func listAccounts(legs []ledger.Leg, separator string) string {
	var names []string
	for _, leg := range sorted(legs) {
		if name := leg.Account.String(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, separator)
}
