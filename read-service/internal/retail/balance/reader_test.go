package balance_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/read-service/internal/retail/balance"
	"github.com/wonjang/wonjang/read-service/internal/store/ledger"
	"github.com/wonjang/wonjang/read-service/internal/testrig"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// bound is so long that a record's age is what a test made it, however slow the machine.
const bound = time.Hour

// The ages of a record in Redis.
const (
	absent  = -1
	fresh   = 0
	closing = bound - bound/20 // within the bound, and too near it to be trusted to stay there
	old     = 2 * bound
)

type bank struct {
	*testrig.Rig
	t      *testing.T
	reader *balance.Reader
}

func setup(t *testing.T) bank {
	t.Helper()
	t.Parallel()
	b := bank{Rig: testrig.New(t), t: t}
	b.StartGenerations()
	b.reader = balance.NewReader(b.Store, b.Clock, b.Reader, bound, b.Log)
	t.Cleanup(b.reader.Close)
	return b
}

// project copies what the ledger has now into Redis, as if some time ago.
func (b bank) project(key fmt.Stringer, age time.Duration) {
	if age != absent {
		record := b.Load(key.String())
		record.AsOf = record.AsOf.Add(-age)
		b.Plant(record)
	}
}

func (b bank) loseTheLedger() { b.Exec(`REVOKE SELECT ON accounts FROM wonjang_reader`) }

// expect asks again if need be, because a slow machine can spend the time that Redis or the ledger is given.
func (b bank) expect(want string, caller token.Session, account id.Account, minVersion int64, about ...any) {
	b.t.Helper()
	var got string
	for try := 0; try < 3 && got != want; try++ {
		began := time.Now()
		found, err := b.reader.Balance(b.t.Context(), caller, account, minVersion)
		switch {
		case err != nil:
			got = cmp.Or(problem.CodeOf(err), err.Error())
		case found.Stale:
			got = fmt.Sprint("stale v", found.Version)
		default:
			got = fmt.Sprint(found.Source, " v", found.Version)
		}
		if time.Since(began) < 300*time.Millisecond {
			break
		}
	}
	assert.Equal(b.t, want, got, about...)
}

func TestWhereABalanceComesFrom(t *testing.T) {
	// Redis has version 1 of each account, and the ledger has version 2.
	cases := []struct {
		name                  string
		device, account       time.Duration
		minVersion            int64
		withLedger, withoutIt string
	}{
		{"fresh", fresh, fresh, 0, "projection v1", "projection v1"},
		{"min_version met", fresh, fresh, 1, "projection v1", "projection v1"},
		{"min_version only in the ledger", fresh, fresh, 2, "ledger v2", "unavailable"},
		{"min_version nowhere", fresh, fresh, 3, "unavailable", "unavailable"},
		{"account near the bound", fresh, closing, 0, "ledger v2", "projection v1"},
		{"account old", fresh, old, 0, "ledger v2", "stale v1"},
		{"account old, and below min_version", fresh, old, 2, "ledger v2", "unavailable"},
		{"account absent", fresh, absent, 0, "ledger v2", "unavailable"},
		{"device old", old, fresh, 0, "ledger v2", "unavailable"},
		{"device absent", absent, fresh, 0, "ledger v2", "unavailable"},
	}
	for _, ledgerWorks := range []bool{true, false} {
		t.Run(fmt.Sprint("ledger works: ", ledgerWorks), func(t *testing.T) {
			b := setup(t)
			for _, c := range cases {
				caller, account := b.AddCustomer()
				b.project(caller.Device, c.device)
				b.project(account, c.account)
				b.Exec(`UPDATE accounts SET version = 2 WHERE id = $1`, account)
				if ledgerWorks {
					b.expect(c.withLedger, caller, account, c.minVersion, c.name)
					continue
				}
				b.loseTheLedger()
				b.expect(c.withoutIt, caller, account, c.minVersion, c.name)
				b.Exec(`GRANT SELECT ON accounts TO wonjang_reader`)
			}
		})
	}
}

func TestWhatTheLedgerSaidIsWrittenBack(t *testing.T) {
	b := setup(t)
	caller, account := b.AddCustomer()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		found, err := b.reader.Balance(t.Context(), caller, account, 0)
		require.NoError(c, err)
		assert.Equal(c, balance.FromProjection, found.Source)
	}, time.Minute, 10*time.Millisecond)
}

// Any difference would tell a stranger that the account exists, and with min_version how busy it is.
func TestSomeoneElsesAccountIsLikeNone(t *testing.T) {
	b := setup(t)
	caller, _ := b.AddCustomer()
	_, theirs := b.AddCustomer()
	b.project(caller.Device, fresh)
	b.project(theirs, fresh)
	expectAlike := func(want string) {
		for minVersion := range int64(3) {
			b.expect(want, caller, id.New[id.Account](), minVersion, "no account, at version %d", minVersion)
			b.expect(want, caller, theirs, minVersion, "another's, at version %d", minVersion)
		}
	}
	expectAlike("not_found")
	b.loseTheLedger()
	expectAlike("unavailable")
}

func TestAccessEndsWithTheSessionOrTheDevice(t *testing.T) {
	b := setup(t)
	for _, age := range []time.Duration{absent, fresh} {
		caller, account := b.AddCustomer()
		b.project(account, age)
		b.project(caller.Device, old) // from before it was revoked
		b.Exec(`UPDATE devices SET version = 2, revoked_sessions = jsonb_build_object($2::text, now()) WHERE id = $1`, caller.Device, caller.ID.String())
		b.project(caller.Device, age)
		b.expect("session_revoked", caller, account, 0)
	}

	caller, account := b.AddCustomer()
	b.Exec(`UPDATE devices SET version = 2, revoked = true WHERE id = $1`, caller.Device)
	b.expect("device_revoked", caller, account, 0)

	other, theirs := b.AddCustomer()
	for _, device := range []id.Device{caller.Device, id.New[id.Device]()} {
		other.Device = device
		b.expect("invalid_token", other, theirs, 0)
	}
}

func TestAListOfAccountsNeedsAFreshCustomer(t *testing.T) {
	b := setup(t)
	caller, account := b.AddCustomer()
	b.project(caller.Device, fresh)
	b.project(caller.Customer, fresh)
	b.project(account, old)
	b.loseTheLedger()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		listed, _, err := b.reader.Accounts(t.Context(), caller, "", 10)
		require.NoError(c, err)
		require.Len(c, listed, 1)
		assert.True(c, listed[0].Stale)
	}, time.Minute, 10*time.Millisecond)

	b.project(caller.Customer, old)
	b.Exec(`REVOKE SELECT (account_ids) ON customers FROM wonjang_reader`)
	_, _, err := b.reader.Accounts(t.Context(), caller, "", 10)
	assert.Equal(t, "unavailable", problem.CodeOf(err))
}

func TestNothingIsServedUntilTheLedgersClockIsKnown(t *testing.T) {
	b := setup(t)
	caller, account := b.AddCustomer()
	b.project(caller.Device, fresh)
	b.project(account, fresh)
	b.reader = balance.NewReader(b.Store, ledger.NewClock(b.Reader), b.Reader, bound, b.Log)
	t.Cleanup(b.reader.Close)
	b.expect("unavailable", caller, account, 0)
}

func TestADelegateNeedsAFreshRecordOfTheDelegation(t *testing.T) {
	b := setup(t)
	_, account := b.AddCustomer()
	b.project(account, fresh)
	// Redis has each delegation at some age, and the ledger has it revoked.
	delegates := map[time.Duration]token.Session{}
	for _, age := range []time.Duration{absent, fresh, old} {
		delegate, _ := b.AddCustomer()
		b.Exec(`UPDATE customers SET delegated = json_build_object($1::text, 'view') WHERE id = $2`, account.String(), delegate.Customer)
		b.project(delegate.Device, fresh)
		b.project(delegate.Customer, age)
		delegates[age] = delegate
	}
	b.Exec(`UPDATE customers SET delegated = NULL, version = 2`)

	b.loseTheLedger()
	b.expect("projection v1", delegates[fresh], account, 0)
	b.expect("unavailable", delegates[old], account, 0)
	b.expect("unavailable", delegates[absent], account, 0)

	b.Exec(`GRANT SELECT ON accounts TO wonjang_reader`)
	b.expect("not_found", delegates[old], account, 0)
	b.expect("not_found", delegates[absent], account, 0)
}
