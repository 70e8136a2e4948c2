package balance_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const future = -9 * time.Hour // as an age

func TestARecordFromTheFutureIsNeverFresh(t *testing.T) {
	b := setup(t)
	caller, account := b.AddCustomer()
	b.project(caller.Device, future)
	b.project(account, future)
	b.Exec(`UPDATE accounts SET version = 2 WHERE id = $1`, account)
	b.expect("ledger v2", caller, account, 0)
	assert.Eventually(t, func() bool {
		found, err := b.reader.Balance(t.Context(), caller, account, 0)
		return err == nil && found.Source == "projection" && found.AsOf.Before(time.Now())
	}, time.Minute, 20*time.Millisecond, "the ledger's record takes its place")
}

func TestWithoutTheLedgerARecordFromTheFutureIsStale(t *testing.T) {
	b := setup(t)
	caller, account := b.AddCustomer()
	b.project(caller.Device, fresh)
	b.project(account, future)
	unconfirmed, itsAccount := b.AddCustomer()
	b.project(unconfirmed.Device, future)
	b.project(itsAccount, fresh)
	b.loseTheLedger()

	b.expect("stale v1", caller, account, 0)
	b.expect("unavailable", unconfirmed, itsAccount, 0, "the device may have been revoked since")
}
