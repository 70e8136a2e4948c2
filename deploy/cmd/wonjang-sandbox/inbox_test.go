package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

func (p *program) testInbox(t *testing.T) {
	inbox := p.url("sandbox") + "/sandbox/inbox"
	set := func(mode string) request { return request{method: "PUT", url: inbox, body: `{"mode": "` + mode + `"}`} }
	assert.Equal(t, "mode", ask[map[string]any](t, 400, set("broken"))["field"])

	ask[any](t, 200, set("fail"))
	funded := ask[sandboxclient.Customers](t, 201, p.newCustomers(`{"balance": 4200}`)).Items[0]
	for accepted, mode := range []string{"fail", "normal"} {
		ask[any](t, 200, set(mode))
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			read := ask[sandboxclient.Inbox](c, 200, request{url: inbox + "?customer_id=" + funded.CustomerID})
			var arrived []string
			for _, item := range read.Items {
				arrived = append(arrived, fmt.Sprint(item.Type, " ", item.Data.Amount))
				assert.Equal(c, accepted, item.TimesAccepted)
			}
			assert.Equal(c, mode, read.Mode)
			assert.ElementsMatch(c, []string{"device.enrolled 0", "transfer.received 4200"}, arrived)
		}, patience, pollEvery)
	}
	assert.Empty(t, ask[sandboxclient.Inbox](t, 200, request{url: inbox + "?transfer_id=trf_none"}).Items)
}
