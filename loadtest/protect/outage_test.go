package protect_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAnEscrowWaitsForABankThatCannotBeReached(t *testing.T) {
	s := own(t, func(file *sandbox.NetworkFile) {
		file.Inquiries.AlertAfter = time.Second
		route := file.Routes["primary"]
		route.GatewayTimeout, route.CallTimeout, route.FinalityWindow = time.Second, 2*time.Second, 2100*time.Millisecond
	})
	at := func(bank string) writeclient.Destination {
		return writeclient.Destination{BankCode: bank, AccountNumber: elsewhere.AccountNumber}
	}
	refusing, hanging, from, ops := at("002"), at("003"), s.NewCustomer(1000), s.Ops(drive.Maker)
	due, delayed, lost := s.hold(from, refusing, writeclient.HoldEscrow, soon), s.hold(from, refusing, writeclient.HoldDelayed, soon), s.hold(from, hanging, writeclient.HoldEscrow, soon)
	released, givenUp := s.hold(from, refusing, writeclient.HoldEscrow, time.Hour), s.hold(from, refusing, writeclient.HoldEscrow, soon)

	require.Equal(t, "200", s.release(from, released))

	s.becomes(from, delayed, "FAILED rail_unavailable")
	for _, escrow := range []string{due, released, givenUp} {
		drive.Eventually(t, func(c *assert.CollectT) {
			seen := drive.Must(ops.GetTransferWithResponse(t.Context(), escrow))(t).JSON200
			assert.Equal(c, "RESERVED unreachable", seen.Status+" "+seen.Attention)
		})
	}
	assert.Equal(t, [3]int64{1000, 600, 400}, money(from))
	assert.Equal(t, "403 forbidden", s.cancel(from, due))
	drive.Eventually(t, func(c *assert.CollectT) { // between two tries
		assert.Equal(c, "200", drive.Result(ops.CancelTransferWithResponse(t.Context(), givenUp)))
	})
	s.becomes(from, lost, "UNKNOWN")

	for _, bank := range []string{refusing.BankCode, hanging.BankCode} {
		require.NoError(t, s.SetBankMode(t.Context(), bank, "normal"))
	}
	for _, escrow := range []string{due, released, lost} {
		s.becomes(from, escrow, "POSTED")
	}
	assert.Equal(t, map[string]int{due: 1, released: 1, lost: 1}, s.atTheNetwork())
	assert.Equal(t, [3]int64{700, 700, 300}, money(from))
	s.CheckBooks()
}
