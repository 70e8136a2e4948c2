package rail_test

import (
	"crypto/rand"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/backlog"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// How fast these go is for `make bench` to say.

func TestAThousandUnknownTransfersAreResolvedWhenTheNetworkAnswers(t *testing.T) {
	s := own(t, func(*sandbox.NetworkFile) {})
	senders := drive.Must(s.AddCustomers(t.Context(), sandboxclient.NewCustomers{Balance: 1000, Count: new(10)}))(t)
	ledger := s.Ledger()

	require.NoError(t, backlog.Strand(t.Context(), s.Bank.Bank, ledger, senders))
	drive.Must(backlog.Drain(t.Context(), s.Bank.Bank, ledger))(t)

	settled := 0
	for _, p := range drive.Must(s.NetworkPayments(t.Context()))(t) {
		assert.Equal(t, 1, p.TimesReceived)
		settled += p.TimesSettled
	}
	assert.Equal(t, backlog.Size-backlog.Lost, settled)
	s.CheckBooks()
}

func TestABankThatHangsHoldsUpNoOther(t *testing.T) {
	const pool, queue, tooMany = 8, 8, 40
	var wire *tap
	s := own(t, func(file *sandbox.NetworkFile) {
		// Long enough that everything below happens while the bank's pool and queue are full.
		file.Routes["primary"].CallTimeout, file.Routes["primary"].FinalityWindow = 5*time.Minute, 6*time.Minute
		file.Pool, file.Queue = pool, queue
		wire = newTap(t, file, "020", paymentOnItsWay)
	})
	sender, shop, hanging := s.NewCustomer(1_000_000), s.NewCustomer(0), s.prepare("020", "6789")
	var senders sync.WaitGroup
	for range pool + queue + tooMany {
		senders.Go(func() {
			_, err := sender.TrySend(rand.Text(), sender.Request(hanging.request.Destination, 1))
			assert.NoError(t, err)
		})
	}
	senders.Wait()
	ledger := s.Ledger()
	awaitStatuses := func(want string) {
		drive.Eventually(t, func(c *assert.CollectT) {
			var got string
			require.NoError(c, ledger.QueryRow(t.Context(), `SELECT string_agg(status || ' ' || count, ', ' ORDER BY status)
				FROM (SELECT status, count(*) FROM transfers WHERE destination_bank_code = '020' GROUP BY 1) t`).Scan(&got))
			assert.Equal(c, want, got)
		})
	}
	awaitStatuses("FAILED 40, RESERVED 16")

	hanging.start().ends("FAILED rail_unavailable", "")
	s.send("088", "6789").ends("POSTED", "primary 1/1")
	s.send("088", "0005").ends("POSTED", "primary 1/1")
	sender.Pay(shop, 1)

	assert.EqualValues(t, pool, wire.held.Load())
	wire.release()
	awaitStatuses("FAILED 41, POSTED 16")
	s.CheckBooks()
}
