package protect_test

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) reportStolen(customer, device string) *opsclient.ReportStolenPhoneReply {
	s.t.Helper()
	return drive.Must(s.Ops(drive.Maker).ReportStolenPhoneWithResponse(s.t.Context(), customer, opsclient.StolenPhone{DeviceID: device}))(s.t)
}

func TestOneCommitStopsAStolenPhoneAndAllThatItStarted(t *testing.T) {
	s, ctx := shared(t), t.Context()
	tablet, shop, employer := s.NewCustomer(10_000), s.NewCustomer(0), s.NewCustomer(1000)
	savings, closed := tablet.WithNewAccount("USD", 5), drive.Must(s.Ops(drive.Maker).OpenAccountWithResponse(ctx, tablet.CustomerID, opsclient.NewAccount{}))(t).JSON201
	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).CloseAccountWithResponse(ctx, closed.AccountID)))
	require.Equal(t, "201", drive.Outcome(s.grant(employer, terms(tablet, 500), nil)))
	family, _ := s.delegate(tablet, 500)
	tablet.Pay(shop, 1)
	family.Pay(shop, 1)
	honest := s.hold(tablet, shop.Destination(), writeclient.HoldDelayed, time.Hour)

	stolen := s.letIn(tablet)
	thiefs := s.letIn(stolen)
	accomplice, granted := s.delegate(thiefs, 500)
	atWork := *stolen
	atWork.AccountID = employer.AccountID
	gone := []string{stolen.Pay(shop, 700).TransferID, accomplice.Pay(shop, 30).TransferID, atWork.Pay(shop, 20).TransferID}
	waiting := []string{
		s.hold(stolen, shop.Destination(), writeclient.HoldEscrow, time.Hour), s.hold(thiefs, elsewhere, writeclient.HoldDelayed, time.Hour),
		s.hold(accomplice, shop.Destination(), writeclient.HoldDelayed, time.Hour), s.hold(&atWork, shop.Destination(), writeclient.HoldDelayed, time.Hour),
		drive.TransferIn(s.signIn(stolen, "remote_control").Send(rand.Text(), stolen.Request(shop.Destination(), 5))).TransferID,
	}
	assert.Equal(t, "404 not_found", drive.Outcome(s.reportStolen(tablet.CustomerID, shop.DeviceID)))
	assert.Equal(t, "400 invalid_request device_id", drive.Outcome(s.reportStolen(tablet.CustomerID, "phone")))
	assert.EqualValues(t, "active", tablet.Account().Status)

	reply := s.reportStolen(tablet.CustomerID, stolen.DeviceID)

	require.Equal(t, "200", drive.Outcome(reply))
	done := reply.JSON200
	assert.Equal(t, []string{stolen.DeviceID, thiefs.DeviceID}, done.RevokedDeviceIds)
	assert.Equal(t, []string{tablet.AccountID, savings.AccountID}, done.FrozenAccountIds)
	assert.ElementsMatch(t, waiting, done.StoppedTransferIds)
	assert.Equal(t, []string{granted}, done.EndedDelegationIds)
	assert.Equal(t, []string{employer.AccountID}, done.SharedAccountIds)
	assert.Equal(t, []string{"check_transfers", "check_devices", "unfreeze"}, done.NextSteps)
	var sent []string
	for _, each := range done.SentLately {
		sent = append(sent, each.TransferID)
	}
	assert.ElementsMatch(t, gone, sent)

	rows, _ := s.Ledger().Query(ctx, `
		SELECT string_agg(DISTINCT action, ' ' ORDER BY action) FROM audit_events WHERE correlation_id = $1 AND decision = 'allowed' GROUP BY written_by`,
		reply.HTTPResponse.Header.Get("X-Correlation-Id"))
	assert.Equal(t, []string{"account.freeze delegation.revoke device.revoke phone.stolen transfer.stop"}, drive.Must(pgx.CollectRows(rows, pgx.RowTo[string]))(t))
	assert.Regexp(t, `\nwonjang_stolen_phone_reports_total [1-9]`, drive.Metrics(t, s.Addresses.WriteMetrics))

	assert.Equal(t, "401 device_revoked", s.try(thiefs, shop.Destination(), 1))
	assert.Equal(t, "404 not_found", s.try(accomplice, shop.Destination(), 1))
	assert.Equal(t, "422 account_inactive", s.try(family, shop.Destination(), 1))
	assert.Equal(t, [3]int64{980, 980, 20}, money(employer))
	assert.Equal(t, "201", s.try(employer, shop.Destination(), 1))
	s.becomes(tablet, honest, "RESERVED")

	again := s.reportStolen(tablet.CustomerID, stolen.DeviceID).JSON200
	done.StoppedTransferIds, done.EndedDelegationIds = []string{}, []string{}
	assert.Equal(t, done, again)

	all := s.reportStolen(tablet.CustomerID, "").JSON200
	assert.ElementsMatch(t, []string{tablet.DeviceID, stolen.DeviceID, thiefs.DeviceID}, all.RevokedDeviceIds)
	assert.Equal(t, []string{honest}, all.StoppedTransferIds)
	assert.Equal(t, []string{"check_transfers", "enrol_device", "unfreeze"}, all.NextSteps)
	assert.Equal(t, tablet.Account().LedgerBalance, tablet.Account().AvailableBalance)
}

func TestAnAccomplicesEscrowFailsEvenIfTheirDelegationHasEnded(t *testing.T) {
	s := shared(t)
	for how, stop := range map[string]func(*drive.Customer) string{
		"phone stolen": func(c *drive.Customer) string { return drive.Outcome(s.reportStolen(c.CustomerID, "")) },
		"revoked": func(c *drive.Customer) string {
			return drive.Result(s.Ops(drive.Maker).RevokeDeviceWithResponse(t.Context(), c.CustomerID, c.DeviceID))
		},
	} {
		stolen, shop := s.NewCustomer(1000), s.NewCustomer(0)
		accomplice, granted := s.delegate(stolen, 500)
		escrow := s.hold(accomplice, shop.Destination(), writeclient.HoldEscrow, time.Hour)
		require.Regexp(t, "^20", drive.Result(stolen.Write().RevokeDelegationWithResponse(t.Context(), stolen.AccountID, granted)))

		require.Equal(t, "200", stop(stolen), how)

		s.becomes(accomplice, escrow, "FAILED risk_blocked")
		assert.EqualValues(t, 1000, stolen.Account().AvailableBalance, how)
	}
}

func TestRepeatingARevocationThatWasCutShortFinishesIt(t *testing.T) {
	s, ctx := shared(t), t.Context()
	for action, afterwards := range map[string]string{"revoke": "404 not_found", "retire": "201"} {
		owner, shop := s.NewCustomer(1000), s.NewCustomer(0)
		accomplice, _ := s.delegate(owner, 500)
		require.Equal(t, "200", drive.Outcome(drive.Must(map[string]func() (drive.Reply, error){
			"revoke": func() (drive.Reply, error) {
				return s.Ops(drive.Maker).RevokeDeviceWithResponse(ctx, owner.CustomerID, owner.DeviceID)
			},
			"retire": func() (drive.Reply, error) {
				return s.Ops(drive.Maker).RetireDeviceWithResponse(ctx, owner.CustomerID, owner.DeviceID)
			},
		}[action]())(t)))
		// This is what a crash leaves just after the revocation's own commit.
		drive.Must(s.Ledger().Exec(ctx, `UPDATE delegations SET revoked_at = NULL WHERE account_id = (SELECT id FROM accounts WHERE number = $1)`, owner.AccountNumber))(t)

		assert.Equal(t, "401 device_revoked", drive.Result(owner.Write().RevokeDeviceWithResponse(ctx, owner.DeviceID, nil)))

		inForce := drive.Column[bool](s.Bank, `SELECT revoked_at IS NULL FROM delegations WHERE account_id = (SELECT id FROM accounts WHERE number = $1)`, owner.AccountNumber)
		assert.Equal(t, []bool{action == "retire"}, inForce, action)
		assert.Equal(t, afterwards, s.try(accomplice, shop.Destination(), 1), action)
	}
}

func TestAThiefWhoRacesTheReportLeavesNothingWaiting(t *testing.T) {
	s := shared(t)
	stolen, shop := s.NewCustomer(100_000), s.NewCustomer(0)

	replies := drive.Race(t, 40, func(i int) (drive.Reply, error) {
		if i%20 == 10 {
			return s.Ops(drive.Maker).ReportStolenPhoneWithResponse(t.Context(), stolen.CustomerID, opsclient.StolenPhone{})
		}
		return stolen.TrySend(rand.Text(), held(stolen, shop.Destination(), 100, writeclient.HoldDelayed, time.Hour))
	})

	stopped := len(replies[10].(*opsclient.ReportStolenPhoneReply).JSON200.StoppedTransferIds) + len(replies[30].(*opsclient.ReportStolenPhoneReply).JSON200.StoppedTransferIds)
	outcomes := drive.Tally(replies)
	assert.Equal(t, [2]int{stopped, 38 - stopped}, [2]int{outcomes["202"], outcomes["401 device_revoked"]})
	assert.EqualValues(t, 100_000, stolen.Account().AvailableBalance)
}

func TestNoOperatorLetsAThiefBackIn(t *testing.T) {
	s, ctx := shared(t), t.Context()
	victim, maker, checker := s.NewCustomer(100), s.Ops(drive.Maker), s.Ops(drive.Checker)
	ask := func(key string) *opsclient.EnrolDeviceReply {
		return drive.Must(maker.EnrolDeviceWithResponse(ctx, victim.CustomerID, opsclient.NewDevice{PublicKeyPem: key}))(t)
	}
	_, stolenKey := drive.NewKey(t)
	_, thiefsKey := drive.NewKey(t)
	_, ownKey := drive.NewKey(t)
	require.Equal(t, "200", drive.Result(checker.ApproveWithResponse(ctx, ask(stolenKey).JSON202.ApprovalID)))
	talkedInto := ask(thiefsKey).JSON202.ApprovalID

	s.reportStolen(victim.CustomerID, "")

	assert.Equal(t, "409 key_revoked", drive.Outcome(ask(stolenKey)))
	assert.Equal(t, "409 phone_stolen", drive.Result(checker.ApproveWithResponse(ctx, talkedInto)))
	own := ask(ownKey).JSON202.ApprovalID
	activity := drive.Must(maker.GetCustomerActivityWithResponse(ctx, victim.CustomerID))(t).JSON200
	require.Len(t, activity.Requests, 1)
	assert.Equal(t, own, activity.Requests[0].ApprovalID)
	assert.NotNil(t, activity.PhoneStolenAt)
	assert.Equal(t, "200", drive.Result(checker.ApproveWithResponse(ctx, own)))
}
