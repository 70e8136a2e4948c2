package protect_test

import (
	"crypto/rand"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// soon is long enough for a slow machine to have accepted a transfer before it is due.
const soon = 5 * time.Second

func held(from *drive.Customer, to writeclient.Destination, amount int64, hold writeclient.Hold, wait time.Duration) writeclient.TransferRequest {
	request := from.Request(to, amount)
	request.Hold, request.ExecuteAt = &hold, new(time.Now().Add(wait))
	return request
}

func (s scene) hold(from *drive.Customer, to writeclient.Destination, hold writeclient.Hold, wait time.Duration) string {
	s.t.Helper()
	return s.open(from.Send(rand.Text(), held(from, to, 100, hold, wait)), "scheduled")
}

func (s scene) cancel(by *drive.Customer, transfer string) string {
	return drive.Result(by.Write().CancelTransferWithResponse(s.t.Context(), transfer, nil))
}

func (s scene) release(by *drive.Customer, transfer string) string {
	return drive.Result(by.Write().ReleaseTransferWithResponse(s.t.Context(), transfer, nil))
}

// atTheNetwork returns how often the network has received each transfer.
func (s scene) atTheNetwork() map[string]int {
	received := map[string]int{}
	for _, payment := range drive.Must(s.NetworkPayments(s.t.Context()))(s.t) {
		received[payment.TransferID] += payment.TimesReceived
	}
	return received
}

func TestOnlyItsSenderCancelsADelayedTransfer(t *testing.T) {
	s := shared(t)
	from, to := s.NewCustomer(150), s.NewCustomer(0)
	request := held(from, to.Destination(), 100, writeclient.HoldDelayed, time.Hour)
	transfer := s.open(from.Send("key", request), "scheduled")

	assert.Equal(t, [3]int64{150, 50, 100}, money(from))
	assert.Equal(t, "422 insufficient_funds", s.try(from, to.Destination(), 51))
	assert.Equal(t, "404 not_found", s.cancel(to, transfer))
	assert.Equal(t, "409 not_releasable", s.release(from, transfer), "a thief cannot cut the delay short")

	assert.Equal(t, "200", s.cancel(from, transfer))
	assert.Equal(t, "200", s.cancel(from, transfer))

	assert.Equal(t, [3]int64{150, 150, 0}, money(from))
	assert.Equal(t, "422 cancelled", drive.Outcome(from.Send("key", request)))
	assert.Equal(t, "409 not_cancellable", s.cancel(from, from.Pay(to, 1).TransferID))
}

func TestAnEscrowIsCancelledByItsRecipientAndReleasedByItsSender(t *testing.T) {
	s := shared(t)
	from, to, stranger := s.NewCustomer(1000), s.NewCustomer(0), s.NewCustomer(0)
	escrow := func(to writeclient.Destination) string { return s.hold(from, to, writeclient.HoldEscrow, time.Hour) }
	refunded, released, stopped, abroad := escrow(to.Destination()), escrow(to.Destination()), escrow(elsewhere), escrow(elsewhere)

	theirs := drive.Must(to.Write().ListTransfersWithResponse(t.Context(), &writeclient.ListTransfersParams{Role: new(writeclient.ListTransfersParamsRoleRecipient)}))(t).JSON200.Items
	require.Len(t, theirs, 2)
	assert.Equal(t, released, theirs[0].TransferID)
	assert.Zero(t, theirs[0].SourceVersion)
	assert.Equal(t, "403 forbidden", s.cancel(from, refunded))
	assert.Equal(t, "403 forbidden", s.cancel(from, stopped))
	assert.Equal(t, "403 forbidden", s.release(to, released))
	assert.Equal(t, "404 not_found", s.cancel(stranger, refunded))
	assert.Equal(t, "404 not_found", s.release(stranger, released))
	assert.Equal(t, "403 forbidden", drive.Result(s.Ops(drive.Support).CancelTransferWithResponse(t.Context(), stopped)))
	assert.Equal(t, [3]int64{1000, 600, 400}, money(from))

	for range 2 {
		assert.Equal(t, "200", s.cancel(to, refunded))
		assert.Equal(t, "200", s.release(from, released))
		assert.Equal(t, "200", drive.Result(s.Ops(drive.Maker).CancelTransferWithResponse(t.Context(), stopped)))
		assert.Equal(t, "200", s.release(from, abroad))
	}

	assert.Equal(t, "409 not_releasable", s.release(from, refunded))
	assert.Equal(t, "409 not_cancellable", s.cancel(to, released))
	s.becomes(from, abroad, "POSTED")
	assert.Equal(t, [3]int64{800, 800, 200}, money(from))
	assert.EqualValues(t, 100, to.Account().LedgerBalance)
	assert.Equal(t, [2]int{0, 1}, [2]int{s.atTheNetwork()[stopped], s.atTheNetwork()[abroad]})
	s.CheckBooks()
}

func TestReleasingAtABadMomentIsNoWayToCancel(t *testing.T) {
	s := shared(t)
	from, to := s.NewCustomer(100), s.NewCustomer(0)
	escrow := s.hold(from, to.Destination(), writeclient.HoldEscrow, time.Hour)
	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).FreezeAccountWithResponse(t.Context(), to.AccountID)))

	assert.Equal(t, "409 not_releasable", s.release(from, escrow))

	assert.Equal(t, [3]int64{100, 0, 100}, money(from))
}

func TestAHeldTransferIsJudgedWhenItIsAskedFor(t *testing.T) {
	s := shared(t)
	from, to := s.NewCustomer(100), s.NewCustomer(0)
	noTime := from.Request(to.Destination(), 1)
	noTime.Hold = new(writeclient.HoldEscrow)

	for want, request := range map[string]writeclient.TransferRequest{
		"400 invalid_request hold": held(from, to.Destination(), 1, "later", time.Hour),
		"422 insufficient_funds":   held(from, to.Destination(), 101, writeclient.HoldDelayed, time.Hour),
		"422 same_account":         held(from, from.Destination(), 1, writeclient.HoldDelayed, time.Hour),
		"422 currency_mismatch":    held(from, to.WithNewAccount("USD", 0).Destination(), 1, writeclient.HoldDelayed, time.Hour),
		"422 recipient_not_found":  held(from, writeclient.Destination{BankCode: "999", AccountNumber: "1"}, 1, writeclient.HoldDelayed, time.Hour),
	} {
		assert.Equal(t, want, drive.Outcome(from.Send(rand.Text(), request)))
	}
	for _, request := range []writeclient.TransferRequest{
		noTime, held(from, to.Destination(), 1, writeclient.HoldDelayed, -time.Second), held(from, to.Destination(), 1, writeclient.HoldDelayed, 367*24*time.Hour),
	} {
		assert.Equal(t, "400 invalid_request execute_at", drive.Outcome(from.Send("key", request)))
	}

	request := held(from, to.Destination(), 1, writeclient.HoldDelayed, time.Hour)
	require.Equal(t, "202", drive.Outcome(from.Send("key", request)))
	request.Hold, request.ExecuteAt = nil, new(request.ExecuteAt.In(time.FixedZone("", 9*60*60)))
	assert.Equal(t, "202", drive.Outcome(from.Send("key", request)), "the same request, written another way")
	request.Hold = new(writeclient.HoldEscrow)
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(from.Send("key", request)))
}

func TestACancelRacingTheDueTimeHasOneWinner(t *testing.T) {
	s := own(t)
	for range 2 {
		drive.Must(s.AddService(t.Context(), sandbox.WriteProgram, "--roles=worker"))(t)
	}
	const count = 60
	from, to := s.NewCustomer(count*100), s.NewCustomer(0)
	destinations := []writeclient.Destination{to.Destination(), elsewhere}
	due := time.Now().Add(2 * soon)
	sent := drive.Race(t, count, func(i int) (*writeclient.CreateTransferReply, error) {
		return from.TrySend(strconv.Itoa(i), held(from, destinations[i%2], 100, writeclient.HoldDelayed, time.Until(due)))
	})
	require.Equal(t, map[string]int{"202": count}, drive.Tally(sent))

	// The first two are surely in time and the last two surely late. The rest close in on the due time.
	cancels := drive.Race(t, count, func(i int) (*writeclient.CancelTransferReply, error) {
		if i >= 2 {
			time.Sleep(time.Until(due.Add(time.Duration(i-count/2) * 5 * time.Millisecond)))
		}
		return from.Write().CancelTransferWithResponse(t.Context(), sent[i].JSON202.TransferID, nil)
	})

	var went [2]int64
	for i, reply := range cancels {
		want, calls := "FAILED cancelled", 0
		if drive.Outcome(reply) != "200" {
			require.Equal(t, "409 not_cancellable", drive.Outcome(reply))
			want, calls = "POSTED", i%2
			went[i%2] += 100
		}
		s.becomes(from, sent[i].JSON202.TransferID, want)
		assert.Equal(t, calls, s.atTheNetwork()[sent[i].JSON202.TransferID])
	}
	total := went[0] + went[1]
	assert.Len(t, drive.Tally(cancels), 2, "some of each")
	assert.Equal(t, [3]int64{count*100 - total, count*100 - total, total}, money(from))
	assert.Equal(t, went[0], to.Account().LedgerBalance)
	s.CheckBooks()
}

func TestWhatFellDueWhileTheBankWasDownGoesOrIsGivenBack(t *testing.T) {
	shut := writeclient.Destination{BankCode: "020", AccountNumber: elsewhere.AccountNumber}
	s := own(t, func(file *sandbox.NetworkFile) {
		file.Institutions[shut.BankCode] = &sandbox.NetworkInstitution{Maintenance: []sandbox.NetworkMaintenance{{From: "2000-01-01T00:00:00Z", To: "2999-01-01T00:00:00Z"}}}
	})
	from, friend, frozen, mule := s.NewCustomer(1000), s.NewCustomer(0), s.NewCustomer(0), s.NewCustomer(0)
	api := from.WritingTo(s.instance("profiles: {trusted: {rules: []}}"))
	s.WriteService.Kill()
	request := held(from, friend.Destination(), 100, writeclient.HoldDelayed, soon)
	endings := map[string]string{
		s.open(api.Send("key", request), "scheduled"):                    "POSTED",
		s.hold(api, elsewhere, writeclient.HoldEscrow, soon):             "POSTED",
		s.hold(api, frozen.Destination(), writeclient.HoldDelayed, soon): "FAILED account_inactive",
		s.hold(api, mule.Destination(), writeclient.HoldEscrow, soon):    "FAILED risk_blocked",
	}
	putOff := s.hold(api, shut, writeclient.HoldEscrow, soon)
	assert.Equal(t, "409 not_releasable", s.release(api, putOff))
	drive.Must(s.Ledger().Exec(t.Context(), `UPDATE accounts SET status = 'frozen' WHERE number = $1`, frozen.AccountNumber))(t)
	require.NoError(t, os.WriteFile(s.PolicyPath(), []byte("block_list: {recipients: [{bank_code: '097', account_number: "+mule.AccountNumber+"}]}"), 0o600))
	time.Sleep(soon)
	late := drive.TransferIn(api.Send("key", request))
	require.Equal(t, "RESERVED", summary(late))
	assert.Equal(t, "409 not_cancellable", s.cancel(api, late.TransferID), "a worker that is late gives no more time")

	require.NoError(t, s.WriteService.Start(t.Context()))

	for transfer, want := range endings {
		s.becomes(from, transfer, want)
	}
	assert.Equal(t, "201", drive.Outcome(from.Send("key", request)))
	drive.Eventually(t, func(c *assert.CollectT) {
		waiting := drive.Must(s.Ops(drive.Support).GetTransferWithResponse(t.Context(), putOff))(t).JSON200
		require.NotNil(c, waiting.NextActionAt)
		assert.True(c, waiting.NextActionAt.After(*waiting.ExecuteAt))
	})
	assert.Equal(t, [3]int64{800, 700, 300}, money(from))
	s.CheckBooks()
}
