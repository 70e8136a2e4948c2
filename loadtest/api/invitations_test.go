package api_test

import (
	"crypto/rand"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func invite(t *testing.T, as *opsclient.ClientWithResponses) *opsclient.CreateOperatorReply {
	t.Helper()
	requested := drive.Must(as.CreateOperatorWithResponse(t.Context(), opsclient.NewOperator{Name: rand.Text(), Roles: []opsclient.Role{"approver"}}))(t)
	require.Equal(t, "202", drive.Outcome(requested))
	return requested
}

func accept(t *testing.T, bank drive.Bank, halves ...string) (*opsclient.AcceptInvitationReply, error) {
	return bank.OpsWith("").AcceptInvitationWithResponse(t.Context(), opsclient.Invitation{Halves: halves})
}

func TestAnOperatorTakesTwoPeopleAndNeitherHoldsTheToken(t *testing.T) {
	bank := setup(t)
	maker, checker, ctx := bank.Ops(drive.Maker), bank.Ops(drive.Checker), t.Context()
	requested := invite(t, maker)
	approval, makers := requested.JSON202.ApprovalID, requested.JSON202.InvitationHalf
	assert.Equal(t, "401 invalid_invitation", drive.Result(accept(t, bank, makers, makers)))
	assert.Equal(t, "403 maker_checker_violation", drive.Result(maker.ApproveWithResponse(ctx, approval)))
	assert.Empty(t, drive.Must(checker.GetApprovalWithResponse(ctx, approval))(t).JSON200.InvitationHalf)

	approved := drive.Must(checker.ApproveWithResponse(ctx, approval))(t)

	checkers := approved.JSON200.InvitationHalf
	for _, text := range regexp.MustCompile(`[\w-]{16,}`).FindAllString(string(requested.Body)+string(approved.Body), -1) {
		assert.Equal(t, "401 invalid_token", drive.Result(bank.OpsWith(text).ListOperatorsWithResponse(ctx, nil)))
	}
	assert.Equal(t, makers, drive.Must(maker.GetApprovalWithResponse(ctx, approval))(t).JSON200.InvitationHalf)
	third := bank.OpsWith(bank.NewOperator("approver").Token)
	assert.Empty(t, drive.Must(third.ApproveWithResponse(ctx, approval))(t).JSON200.InvitationHalf, "approving again shows nobody a half")
	ownOther := drive.Must(maker.ApproveWithResponse(ctx, invite(t, checker).JSON202.ApprovalID))(t).JSON200.InvitationHalf
	for _, alone := range [][]string{{makers, makers}, {checkers, checkers}, {makers, ownOther}, {makers, ""}, {"", ""}} {
		assert.Equal(t, "401 invalid_invitation", drive.Result(accept(t, bank, alone...)))
	}

	joined := drive.Must(accept(t, bank, checkers, " "+makers+"\n"))(t)
	require.Equal(t, "201", drive.Outcome(joined))
	assert.Equal(t, []opsclient.Role{"approver"}, joined.JSON201.Roles)
	assert.Equal(t, "200", drive.Result(bank.OpsWith(joined.JSON201.Token).ListOperatorsWithResponse(ctx, nil)))
	assert.Equal(t, "409 invitation_ended", drive.Result(accept(t, bank, makers, checkers)))
}

func TestAnInvitationEndsWithTimeOrWithEitherOfItsAuthors(t *testing.T) {
	bank := setup(t)
	ctx := t.Context()
	for name, end := range map[string]func(approval string, maker, checker opsclient.Operator){
		"too old": func(approval string, _, _ opsclient.Operator) {
			drive.Must(bank.Ledger().Exec(ctx, `UPDATE approvals SET decided_at = now() - interval '73 hours' WHERE id = $1`,
				drive.Must(id.Parse[id.Approval](approval))(t)))(t)
		},
		"its maker is disabled": func(_ string, maker, _ opsclient.Operator) {
			require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).DisableOperatorWithResponse(ctx, maker.OperatorID)))
		},
		"its checker is disabled": func(_ string, _, checker opsclient.Operator) {
			require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).DisableOperatorWithResponse(ctx, checker.OperatorID)))
		},
	} {
		maker, checker := bank.NewOperator("admin"), bank.NewOperator("approver")
		requested := invite(t, bank.OpsWith(maker.Token)).JSON202
		approved := drive.Must(bank.OpsWith(checker.Token).ApproveWithResponse(ctx, requested.ApprovalID))(t).JSON200

		end(requested.ApprovalID, maker, checker)

		assert.Equal(t, "409 invitation_ended", drive.Result(accept(t, bank, requested.InvitationHalf, approved.InvitationHalf)), name)
	}
}

func TestAKeyCreatesOneCustomerAccountDeviceOrInvitation(t *testing.T) {
	bank := setup(t)
	ops, ctx := bank.Ops(drive.Maker), t.Context()
	key := client.IdempotencyKey(rand.Text())
	created := drive.Race(t, 10, func(int) (*opsclient.CreateCustomerReply, error) {
		return ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "Once"}, key)
	})
	require.Equal(t, map[string]int{"201": 10}, drive.Tally(created))
	customer, replays := created[0].JSON201.CustomerID, 0
	for _, reply := range created {
		assert.Equal(t, customer, reply.JSON201.CustomerID)
		replays += len(reply.HTTPResponse.Header.Values("Idempotent-Replayed"))
	}
	assert.Equal(t, 9, replays)
	assert.Equal(t, "409 idempotency_key_reused", drive.Result(ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "Twice"}, key)))
	assert.Equal(t, "409 idempotency_key_reused", drive.Result(ops.OpenAccountWithResponse(ctx, customer, opsclient.NewAccount{}, key)))
	others := drive.Must(bank.Ops(drive.Checker).CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "Once"}, key))(t)
	assert.NotEqual(t, customer, others.JSON201.CustomerID, "operators do not share keys")

	accountKey, deviceKey, operatorKey := client.IdempotencyKey(rand.Text()), client.IdempotencyKey(rand.Text()), client.IdempotencyKey(rand.Text())
	_, public := drive.NewKey(t)
	newcomer, invitations := opsclient.NewOperator{Name: rand.Text(), Roles: []opsclient.Role{"support"}}, map[string]bool{}
	assert.Equal(t, map[string]int{"201": 10}, drive.Tally(drive.Race(t, 10, func(int) (*opsclient.OpenAccountReply, error) {
		return ops.OpenAccountWithResponse(ctx, customer, opsclient.NewAccount{}, accountKey)
	})))
	for range 2 {
		enrolled := drive.Must(ops.EnrolDeviceWithResponse(ctx, customer, opsclient.NewDevice{PublicKeyPem: public}, deviceKey))(t)
		require.Equal(t, "201", drive.Outcome(enrolled))
		require.Equal(t, "200", drive.Result(ops.RevokeDeviceWithResponse(ctx, customer, enrolled.JSON201.DeviceID)))
		invitations[drive.Must(ops.CreateOperatorWithResponse(ctx, newcomer, operatorKey))(t).JSON202.ApprovalID] = true
	}
	profile := drive.Must(ops.GetCustomerWithResponse(ctx, customer))(t).JSON200
	assert.Len(t, profile.Accounts, 1)
	assert.Len(t, profile.Devices, 1)
	assert.Len(t, invitations, 1)
}
