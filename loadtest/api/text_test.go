package api_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func TestDecomposedHangulIsTakenAsItReads(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	sender := bank.NewCustomer(1000)
	shop := bank.NewCustomers(sandboxclient.NewCustomers{Name: new(norm.NFD.String("김민준"))})[0]
	assert.Equal(t, "김민준", drive.Must(bank.Ops(drive.Maker).GetCustomerWithResponse(ctx, shop.CustomerID))(t).JSON200.Name)

	request, memo := sender.Request(shop.Destination(), 1), strings.Repeat("값", 100)
	request.Memo = norm.NFD.String(memo)
	first := sender.Send("key", request)
	require.Equal(t, "201", drive.Outcome(first))
	assert.Equal(t, memo, first.JSON201.Memo)
	for form, want := range map[string]string{request.Memo: "201", memo: "201", "값": "409 idempotency_key_reused"} {
		request.Memo = form
		assert.Equal(t, want, drive.Outcome(sender.Send("key", request)))
	}
	request.Memo = norm.NFD.String(memo + "값")
	assert.Equal(t, "400 invalid_request memo", drive.Outcome(sender.Send("other", request)))
	assert.EqualValues(t, 999, sender.Account().LedgerBalance)

	sender.Send("월세-"+sender.CustomerID, sender.Request(shop.Destination(), 1))
	search := &opsclient.SearchTransfersParams{Q: new(norm.NFD.String("월세-" + sender.CustomerID))}
	assert.Len(t, drive.Must(bank.Ops(drive.Support).SearchTransfersWithResponse(ctx, search))(t).JSON200.Items, 1)
}

func TestWhatWasStoredDecomposedStillWorks(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	sender, shop := bank.NewCustomers(sandboxclient.NewCustomers{Balance: 1000, Trusted: new(false)})[0], bank.NewCustomer(0)
	ledger, decomposed := bank.Ledger(), norm.NFD.String("김민준")

	drive.Must(ledger.Exec(ctx, `UPDATE customers SET name = $2 WHERE id = $1`, drive.Must(id.Parse[id.Customer](shop.CustomerID))(t), decomposed))(t)
	assert.Equal(t, "김*준", drive.Must(sender.Write().CheckRecipientWithResponse(ctx, shop.Destination()))(t).JSON200.HolderName)

	// The hash and the text to sign are those of the bytes that were sent, as they have always been.
	request := sender.Request(shop.Destination(), 1)
	request.Memo = decomposed
	digest := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s\x001\x00KRW\x00%s", sender.AccountID, shop.BankCode, shop.AccountNumber, decomposed))
	caller := drive.Must(id.Parse[id.Customer](sender.CustomerID))(t)
	toSign := fmt.Sprintf("transfer.1.KRW.%s.%s.%x", shop.BankCode, shop.AccountNumber, sha256.Sum256(slices.Concat(caller[:], digest[:], []byte("key"))))
	require.Equal(t, "201", drive.Outcome(sender.SendSigned("key", request, drive.Must(sender.Device().Sign(toSign))(t))))
	var hash []byte
	require.NoError(t, ledger.QueryRow(ctx, `SELECT request_hash FROM transfers WHERE caller_id = $1 AND idempotency_key = 'key'`, caller).Scan(&hash))
	assert.Equal(t, digest[:16], hash)
}

func TestAnAccountNumberMayBePastedWithInvisibleCharacters(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	sender, shop := bank.NewCustomer(1000), bank.NewCustomer(0)
	pasted := shop.Destination()
	pasted.AccountNumber = "\u202a" + shop.AccountNumber[:4] + "\u200b-" + shop.AccountNumber[4:] + "\u202c\u200e"

	assert.Equal(t, "200", drive.Result(sender.Write().CheckRecipientWithResponse(ctx, pasted)))
	sent := sender.Send("key", sender.Request(pasted, 1))
	require.Equal(t, "201", drive.Outcome(sent))
	for _, text := range []string{pasted.AccountNumber, "\u200e" + shop.AccountID, sent.JSON201.TransferID + "\u200b"} {
		found := drive.Must(bank.Ops(drive.Support).SearchTransfersWithResponse(ctx, &opsclient.SearchTransfersParams{Q: &text}))(t)
		assert.Len(t, found.JSON200.Items, 1, "%q", text)
	}
}
