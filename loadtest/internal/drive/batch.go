package drive

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

// Line returns one line of a batch.
func Line(to writeclient.Destination, amount int64) writeclient.BatchItem {
	return writeclient.BatchItem{Destination: to, Amount: amount}
}

// Batch returns a request to pay some lines in won from the customer's account.
func (c Customer) Batch(lines ...writeclient.BatchItem) writeclient.BatchRequest {
	request := writeclient.BatchRequest{SourceAccountID: c.AccountID, Currency: "KRW", Items: lines}
	for _, line := range lines {
		request.Total += line.Amount
	}
	return request
}

// SendBatch posts a batch, with a signature unless that is empty, and returns whatever the answer is.
func (c Customer) SendBatch(key string, request writeclient.BatchRequest, signature string) *writeclient.CreateBatchReply {
	t := c.bank.t
	t.Helper()
	params := &writeclient.CreateBatchParams{IdempotencyKey: key}
	if signature != "" {
		params.TransferSignature = &signature
	}
	return Must(c.Write().CreateBatchWithResponse(t.Context(), params, request))(t)
}

// StartBatch sends some lines under a new key, signs if it is asked to, and fails the test unless they are taken. It returns the batch's id.
func (c Customer) StartBatch(lines ...writeclient.BatchItem) string {
	t, key := c.bank.t, rand.Text()
	t.Helper()
	sent := c.SendBatch(key, c.Batch(lines...), "")
	if challenge := sent.ApplicationProblemJSON403; challenge != nil {
		sent = c.SendBatch(key, c.Batch(lines...), Must(c.Device().SignStepUp(challenge.ToSign))(t))
	}
	require.Equal(t, "202", Outcome(sent), "%s", sent.Body)
	return sent.JSON202.BatchID
}

// AwaitBatch waits until an operator sees a batch's status, its counts of lines that
// are posted, failed and open, and any reason why it stopped: "done 2/1/0 cancelled".
func (b Bank) AwaitBatch(batch, want string) {
	b.t.Helper()
	Eventually(b.t, func(c *assert.CollectT) {
		read, err := b.Ops(Support).GetBatchWithResponse(b.t.Context(), batch)
		require.Equal(c, "200", Result(read, err))
		seen := read.JSON200
		assert.Equal(c, want, strings.TrimSpace(fmt.Sprintf("%s %d/%d/%d %s", seen.Status, seen.Posted, seen.Failed, seen.Open, seen.Reason)))
	})
}
