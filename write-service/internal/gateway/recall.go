package gateway

import (
	"context"
	"net/http"

	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Recall asks for a POSTED transfer's money, on the route that carried it.
func (c *Client) Recall(ctx context.Context, t transfer.Transfer, ourBank string) rail.Trace {
	paid := t.Paying()
	route := t.Network.Attempts[paid.Attempt-1].Route
	recall := rail.Recall{
		ID: t.RecallID(), Name: rail.NameOf(paid), EndToEndID: t.ID.String(),
		FromBank: ourBank, ToBank: t.Destination.BankCode, Amount: t.Amount, Currency: t.Currency,
	}
	return c.do(ctx, request{
		path: path{recall.ToBank, route}, call: "recall", resource: "recalls", transfer: t.ID, reference: recall.Reference,
		contentType: c.format.ContentType(), body: c.format.WriteRecall(recall), timeout: c.network.Routes[route].CallTimeout,
		understand: func(status int, body []byte) (rail.Outcome, error) {
			if status != http.StatusOK {
				return rail.Outcome{}, errBadStatus
			}
			return c.format.ReadRecallAnswer(body, recall.Name)
		},
	})
}
