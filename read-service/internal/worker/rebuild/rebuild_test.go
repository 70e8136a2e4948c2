package rebuild_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/read-service/internal/testrig"
	"github.com/wonjang/wonjang/read-service/internal/worker/rebuild"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func setup(t *testing.T) (*testrig.Rig, *rebuild.Rebuild) {
	t.Helper()
	t.Parallel()
	r := testrig.New(t)
	return r, &rebuild.Rebuild{Pool: r.Reader, Store: r.Store, Patience: time.Minute, Report: func(rebuild.Progress) {}}
}

func TestEveryFactIsCopiedAndEachPageIsReportedOnce(t *testing.T) {
	r, run := setup(t)
	r.StartGenerations()
	caller, account := r.AddCustomer()
	r.Exec(`INSERT INTO accounts (id, owner_id, number) SELECT gen_random_uuid(), $1, n FROM generate_series(1, 1999) n`, caller.Customer)
	var reports []rebuild.Progress
	run.Report = func(p rebuild.Progress) { reports = append(reports, p) }
	require.NoError(t, run.Run(t.Context()))

	assert.Equal(t, []rebuild.Progress{
		{Table: "accounts", Done: 1000, Total: 2000},
		{Table: "accounts", Done: 2000, Total: 2000},
		{Table: "customers", Done: 1, Total: 1},
		{Table: "devices", Done: 1, Total: 1},
	}, reports)
	for _, key := range []string{account.String(), caller.Customer.String(), caller.Device.String()} {
		assert.Equal(t, r.Load(key).State, r.Seen(key).Records[key].State)
	}
}

func TestARecordThatIsAheadOfTheLedgerIsReplaced(t *testing.T) {
	r, run := setup(t)
	r.StartGenerations()
	_, account := r.AddCustomer()
	wrong := r.Load(account.String())
	wrong.Version = 999
	r.Plant(wrong)
	require.NoError(t, run.Run(t.Context()))
	assert.EqualValues(t, 1, r.Seen(wrong.Key).Records[wrong.Key].Version)
}

func TestAnEmptyLedgerIsRebuilt(t *testing.T) {
	_, run := setup(t)
	assert.NoError(t, run.Run(t.Context()))
}

func TestWithNoProjectorItSaysWhatIsNeeded(t *testing.T) {
	r, run := setup(t)
	r.AddCustomer()
	run.Patience = time.Millisecond
	assert.ErrorContains(t, run.Run(t.Context()), "a projector must be running")
}

func TestItFailsIfRedisIsEmptiedBehindIt(t *testing.T) {
	for _, after := range []string{"accounts", "devices"} { // the first page, and the last
		t.Run(after, func(t *testing.T) {
			r, run := setup(t)
			r.StartGenerations()
			r.AddCustomer()
			run.Report = func(p rebuild.Progress) {
				if p.Table == after {
					r.StartGenerations()
				}
			}
			assert.ErrorContains(t, run.Run(t.Context()), "emptied during the rebuild")
		})
	}
}
