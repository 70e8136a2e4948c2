// Package paperwork issues receipts and statements to those who may see an account.
package paperwork

import (
	"fmt"
	"time"
	_ "time/tzdata" // the server may have no database of zones

	"github.com/wonjang/wonjang/read-service/internal/retail/balance"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
)

// Issuer issues them.
type Issuer struct {
	balances *balance.Reader
	ledger   ledger.History
	clock    *ledger.Clock
}

// NewIssuer returns an issuer that asks the balance reader who may see what.
func NewIssuer(balances *balance.Reader, entries ledger.History, ledgerClock *ledger.Clock) *Issuer {
	return &Issuer{balances: balances, ledger: entries, clock: ledgerClock}
}

func (i *Issuer) zone() (*time.Location, error) {
	status, _ := i.clock.Estimate() // it is known, or access could not have been checked
	zone, err := time.LoadLocation(status.TimeZone)
	if err != nil {
		return nil, fmt.Errorf("the bank's time zone: %w", err)
	}
	return zone, nil
}
