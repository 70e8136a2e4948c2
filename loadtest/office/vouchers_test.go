package office_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestErasureReachesWhatBackEndsWrote(t *testing.T) {
	testbed.Slow(t)
	s := shared(t)
	api, mark, externalID := s.Bookkeeper(), "q"+strings.ToLower(rand.Text()[:12]), rand.Text()
	name := "지운이 " + mark
	leaver, shop := s.NewCustomers(sandboxclient.NewCustomers{Name: &name})[0], s.NewCustomer(0)
	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).AmendCustomerWithResponse(t.Context(), leaver.CustomerID, opsclient.CustomerChange{ExternalID: externalID})))
	own := drive.NewChartAccount(t, api, "expense", "KRW")

	alone := drive.Posting("Bonus "+mark, drive.Described(drive.Debit(own, 100), mark), drive.Credit(leaver.AccountID, 100))
	alone.Metadata = map[string]string{"email": mark + "@example.com"}
	bonus := drive.TryPost(t, api, "bonus-"+externalID, alone).JSON201
	deposit := drive.HoldOf(leaver.AccountID, 100)
	deposit.Description = "Clinic " + mark
	require.Equal(t, "200", drive.Result(api.ReleaseHoldWithResponse(t.Context(), drive.PlaceHold(t, api, deposit).HoldID)))
	together := drive.Posting("Order 7", drive.Described(drive.Debit(leaver.AccountID, 100), "Pills "+mark),
		drive.Described(drive.Credit(shop.AccountID, 60), "Sold to "+name), drive.Described(drive.Credit(shop.AccountID, 40), "Postage"))
	together.Metadata = map[string]string{"order": "7", "buyer": externalID, "address": strings.Repeat("far ", 100) + name}
	order := drive.Post(t, api, together)
	require.Equal(t, "200", s.closeCustomer(leaver))
	require.Subset(t, s.tablesWith(mark), []string{"holds", "voucher_legs", "voucher_metadata", "vouchers"})

	require.Equal(t, "200", s.approve(s.askToErase(leaver, "Asked by letter").JSON202.ApprovalID))
	drive.Eventually(t, func(c *assert.CollectT) { assert.EqualValues(c, "erased", s.customer(leaver).Status) })

	assert.Empty(t, s.tablesWith(mark, externalID))
	order.Metadata, order.Legs[0].Description, order.Legs[1].Description = map[string]string{"order": "7"}, "", ""
	assert.Equal(t, order, *drive.Must(api.GetTransactionWithResponse(t.Context(), order.TransactionID))(t).JSON200, "the shop keeps the rest")
	repeated := drive.TryPost(t, api, "bonus-"+externalID, alone)
	require.Equal(t, "201", drive.Outcome(repeated))
	assert.Equal(t, bonus.TransactionID, repeated.JSON201.TransactionID)
	alone.Legs = []ledgerclient.NewLeg{drive.Debit(own, 100), drive.Credit(shop.AccountID, 100)}
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(drive.TryPost(t, api, "bonus-"+externalID, alone)))
}
