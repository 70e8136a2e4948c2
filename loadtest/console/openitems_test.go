package console_test

import (
	"crypto/rand"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// owing returns a customer with nothing left, and their payment of 10,000 for which they owe 6,000.
func (s scene) owing() (payer *drive.Customer, transfer string) {
	payer = s.NewCustomer(10_000)
	transfer = send(payer, otherBank("088", "0001"), 10_000, "")
	s.becomes(transfer, "FAILED")
	payer.Pay(s.NewCustomer(0), 6000)
	path := "/console/transfers/" + transfer
	s.desk(drive.Maker).press(path, "force_paid", "forced", "posted", "reason", "The network's letter")
	s.desk(drive.Checker).press(path, "approve")
	return payer, transfer
}

func TestAnAdvanceIsCollectedFromItsQueueAndTheRestWrittenOff(t *testing.T) {
	s := shared(t)
	payer, transfer := s.owing()
	maker, checker, path := s.desk(drive.Maker), s.desk(drive.Checker), "/console/transfers/"+transfer
	approveAll := func() {
		pending := checker.get("/console/approvals")
		require.Equal(t, 200, checker.send(checker.formIn(pending, "approve", payer.AccountID)).status)
	}
	require.NoError(t, s.Fund(t.Context(), payer.AccountID, 5000))
	assert.Contains(t, maker.get(path).text("#tell-en"), "You still owe 6,000 KRW")
	assert.Empty(t, s.desk(drive.Support).get("/console/open-items").actions(transfer))

	collect := maker.formIn(maker.get("/console/open-items"), "collect", transfer).with("reason", "First instalment")
	for _, unclear := range []string{"4.5", "4,5", "-1", "all"} {
		assert.Equal(t, 400, maker.send(collect.with("part", unclear)).status, unclear)
	}
	require.Equal(t, 200, maker.send(collect.with("part", "4,500")).status)
	approveAll()
	assert.Contains(t, maker.get(path).text("#tell-en"), "You still owe 1,500 KRW")
	maker.press(path, "write_off", "reason", "Goodwill")
	approveAll()

	assert.Contains(t, maker.get(path).text("#open-items"), "1,500 KRW written off")
	assert.Zero(t, maker.get("/console/open-items").rowsWith(transfer).Length())
	assert.EqualValues(t, 500, payer.Account().LedgerBalance)
}

func TestAnApproverSeesWhichKeyOrPersonTheyLetIn(t *testing.T) {
	s := shared(t)
	c, name, checker, ops := s.NewCustomer(0), rand.Text(), s.desk(drive.Checker), s.Ops(drive.Maker)
	_, public := drive.NewKey(t)
	device := drive.Must(ops.EnrolDeviceWithResponse(t.Context(), c.CustomerID, opsclient.NewDevice{PublicKeyPem: public}))(t).JSON202
	invited := drive.Must(ops.CreateOperatorWithResponse(t.Context(), opsclient.NewOperator{Name: name, Roles: []opsclient.Role{"approver"}}))(t).JSON202
	pending := checker.get("/console/approvals")
	assert.Contains(t, strings.ReplaceAll(pending.rowsWith(c.CustomerID).Text(), " ", ""), device.KeySha256)

	approved := checker.send(checker.formIn(pending, "approve", name))

	assert.NotContains(t, string(approved.body), invited.InvitationHalf)
	half := regexp.MustCompile(`inv_[0-9a-z]{26}_[0-9a-f]{32}`).FindString(approved.rowsWith(name).Text())
	exported := string(checker.get("/console/approvals.csv?status=approved").body)
	assert.Contains(t, exported, name)
	assert.NotContains(t, exported, half)
	assert.Equal(t, "201", drive.Result(ops.AcceptInvitationWithResponse(t.Context(), opsclient.Invitation{Halves: []string{invited.InvitationHalf, half}})))
}
