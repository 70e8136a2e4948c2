package rail_test

import (
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// stall locks a payee's account, so that a batch gets no further than the chunk before theirs.
func (s scene) stall(payee *drive.Customer) pgx.Tx {
	s.t.Helper()
	rival := drive.Must(s.Ledger().Begin(s.t.Context()))(s.t)
	drive.Must(rival.Exec(s.t.Context(), `SELECT FROM accounts WHERE number = $1 FOR UPDATE`, payee.AccountNumber))(s.t)
	return rival
}

func linesTo(to *drive.Customer, count int) []writeclient.BatchItem {
	return slices.Repeat([]writeclient.BatchItem{drive.Line(to.Destination(), 1)}, count)
}

func TestABatchPaysEachLineOnceThroughAKillAndStopsWhenCancelled(t *testing.T) {
	var wire *tap
	s := own(t, func(file *sandbox.NetworkFile) {
		file.Routes["primary"].CallTimeout, file.Routes["primary"].FinalityWindow = 4*time.Second, 5*time.Second
		file.Institutions["081"] = &sandbox.NetworkInstitution{Maintenance: []sandbox.NetworkMaintenance{{From: "2020-01-01T00:00:00Z", To: "2120-01-01T00:00:00Z"}}}
		wire = newTap(t, file, "020", paymentOnItsWay)
	})
	from, early, late, ctx := s.NewCustomer(10_000), s.NewCustomer(0), s.NewCustomer(0), t.Context()
	elsewhere := func(bank string) []writeclient.BatchItem {
		return []writeclient.BatchItem{drive.Line(writeclient.Destination{BankCode: bank, AccountNumber: "110123456789"}, 100)}
	}

	// It dies with a chunk done, the next one waiting for a lock, and a payment on its way to another bank.
	rival := s.stall(late)
	killed := from.StartBatch(slices.Concat(elsewhere("020"), linesTo(early, 124), linesTo(late, 1000))...)
	wire.await(&wire.held, 1)
	s.WriteService.Kill()
	require.NoError(t, rival.Rollback(ctx))
	require.NoError(t, s.WriteService.Start(ctx))
	ledger := s.Ledger()
	drive.Eventually(t, func(c *assert.CollectT) {
		var givenUp int
		require.NoError(c, ledger.QueryRow(ctx, `SELECT count(*) FROM transfers WHERE steps::text LIKE '%no_outcome_recorded%'`).Scan(&givenUp))
		assert.Equal(c, 1, givenUp)
	})
	wire.release() // too late for the network to take it
	drive.Must(s.AddService(ctx, sandbox.WriteProgram, "--roles", "worker"))(t)

	// Meanwhile another is cancelled part of the way through, with a line waiting for a bank that is closed.
	other, stalled := s.NewCustomer(1000), s.NewCustomer(0)
	rival = s.stall(stalled)
	cancelled := other.StartBatch(slices.Concat(elsewhere("081"), linesTo(early, 124), linesTo(stalled, 300))...)
	s.AwaitBatch(cancelled, "running 124/0/301")
	assert.EqualValues(t, 476, other.Account().AvailableBalance)
	drive.Eventually(t, func(c *assert.CollectT) { // the stalled chunk keeps the account locked much of the time
		assert.Equal(c, "200", drive.Result(other.Write().CancelBatchWithResponse(ctx, cancelled)))
	})
	require.NoError(t, rival.Rollback(ctx))

	s.AwaitBatch(killed, "done 1125/0/0")
	s.AwaitBatch(cancelled, "done 124/301/0 cancelled")
	for customer, balance := range map[*drive.Customer]int64{from: 8776, other: 876, early: 248, late: 1000, stalled: 0} {
		assert.Equal(t, [2]int64{balance, balance}, [2]int64{customer.Account().LedgerBalance, customer.Account().AvailableBalance})
	}
	var settled int
	for _, p := range drive.Must(s.NetworkPayments(ctx))(t) {
		settled += p.TimesSettled
	}
	assert.Equal(t, 1, settled)
	s.CheckBooks()
}
