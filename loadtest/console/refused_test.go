package console_test

import (
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) salary(number string) string {
	return s.TakeCredit(sandboxclient.NetworkCredit{AccountNumber: number, Amount: 2_500_000, Reference: rand.Text(), SenderName: "Hanbit Ltd"})
}

func TestARefusedCreditIsFoundByTheNumberThatItWasFor(t *testing.T) {
	s := shared(t)
	payer, ops, ctx := s.named("Hanbit Ltd", 3_000_000), s.Ops(drive.Maker), t.Context()
	closed, frozen := s.NewCustomer(0), s.NewCustomer(0)
	require.Equal(t, "200", drive.Result(ops.CloseAccountWithResponse(ctx, closed.AccountID)))
	require.Equal(t, "200", drive.Result(ops.FreezeAccountWithResponse(ctx, frozen.AccountID)))

	for number, reasons := range map[string][2]string{
		closed.AccountNumber: {"AC04", "account_inactive"}, frozen.AccountNumber: {"AC06", "account_inactive"},
		s.NewCustomer(0).WithNewAccount("USD", 0).AccountNumber: {"AM03", "currency_mismatch"},
		fmt.Sprintf("%013d", mathrand.Int64N(1e13)):             {"AC01", "recipient_not_found"},
	} {
		want := []string{s.salary(number), send(payer, writeclient.Destination{BankCode: payer.BankCode, AccountNumber: number}, 2_500_000, ""), s.salary(number)}
		slices.Reverse(want)
		for _, limit := range []int{1, 50} {
			assert.Equal(t, want, s.search(number, "FAILED", limit), reasons)
		}
		found := drive.Must(ops.SearchTransfersWithResponse(ctx, &opsclient.SearchTransfersParams{Q: &number}))(t).JSON200.Items
		for i, reason := range reasons {
			assert.Equal(t, []string{reason, "Hanbit Ltd"}, []string{found[i].Reason, found[i].From.Name})
		}
		assert.Contains(t, found[0].Tell[0].En, "We could not accept 2,500,000 KRW from")
		shown := s.desk(drive.Support).get("/console/transfers?q=" + number)
		assert.Equal(t, 3, shown.Find("#refused-credits tbody tr").Length(), reasons)
		assert.NotContains(t, string(shown.body), "Hanbit")
	}

	// What failed on the sender's side was never the recipient's to see.
	shop := s.NewCustomer(0)
	send(payer, shop.Destination(), 3_000_001, "")
	assert.Empty(t, s.search(shop.AccountID, "", 50))
	assert.Len(t, s.search(closed.AccountID, "", 50), 3)
	assert.Zero(t, s.desk(drive.Support).get("/console/transfers?q="+payer.AccountID).Find("#refused-credits").Length())
}
