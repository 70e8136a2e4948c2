package simulator

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

func TestASilentBankSettlesAndSaysNothing(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	b.setMode("088", "silent")
	mode, err := b.api.GetBankModeWithResponse(t.Context(), "088")
	require.NoError(t, err)
	assert.Equal(t, &sandboxclient.BankMode{Mode: "silent"}, mode.JSON200)

	_, giveUp := b.begin("088", "payments", paymentXML("r", "1234"))
	b.await(func() bool { return b.payment("r").Settled })
	assert.Equal(t, 200, b.call("088", "recipient-checks", `{"bank_code": "088", "account_number": "1234"}`).status)
	require.ErrorIs(t, giveUp().err, context.Canceled)

	b.setMode("088", "normal")
	assert.Equal(t, "ACSC", b.inquire("088", "r"))
}
