package drive

import (
	"crypto/rand"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

// TakeCredit has the simulator send a credit, and returns the id of the transfer that it becomes.
func (b Bank) TakeCredit(credit sandboxclient.NetworkCredit) string {
	b.t.Helper()
	Must(b.SendCredit(b.t.Context(), credit))(b.t)
	found := Must(b.Ops(Maker).SearchTransfersWithResponse(b.t.Context(), &opsclient.SearchTransfersParams{Q: &credit.Reference}))(b.t)
	require.NotNil(b.t, found.JSON200, "%s", found.Body)
	require.NotEmpty(b.t, found.JSON200.Items)
	return found.JSON200.Items[0].TransferID
}

// AskToSendBack makes a request to send a credit back.
func (b Bank) AskToSendBack(credit string) *opsclient.RequestSendBackReply {
	b.t.Helper()
	return Must(b.Ops(Maker).RequestSendBackWithResponse(b.t.Context(), credit,
		&opsclient.RequestSendBackParams{IdempotencyKey: rand.Text()}, opsclient.Reversal{Reason: "Not meant for this customer"}))(b.t)
}
