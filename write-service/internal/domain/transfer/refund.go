package transfer

import (
	"time"

	"github.com/wonjang/wonjang/shared/money"
)

// Refund is what became of the money when a payment came back whole.
type Refund struct {
	Suspended bool         `json:"suspended,omitzero"` // the sender's account could not take it
	Repaid    money.Amount `json:"repaid,omitzero"`    // of an advance that was outstanding
	Recovered money.Amount `json:"recovered,omitzero"` // of an advance that had been written off
}

// Reaching returns how much of a payment's amount its sender's account was left with.
func (r Refund) Reaching(amount money.Amount) money.Amount {
	if r.Suspended {
		return 0
	}
	return amount - r.Repaid - r.Recovered
}

// Part is some of a payment that has come back.
type Part struct {
	Attempt int          `json:"attempt"`
	Amount  money.Amount `json:"amount"`
	At      time.Time    `json:"at"`
}

// MostParts bounds how many returns of one transfer are kept.
const MostParts = 20

// ReturnedInParts returns how much of an attempt's money has come back in parts.
func (t Transfer) ReturnedInParts(attempt int) (sum money.Amount) {
	for _, part := range t.NetworkState.Parts {
		if part.Attempt == attempt {
			sum += part.Amount
		}
	}
	return sum
}
