package api_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func postRaw(t *testing.T, from *drive.Customer, key, body string, edits ...writeclient.RequestEditorFn) sent {
	t.Helper()
	return drive.Must(from.Write().CreateTransferWithBodyWithResponse(t.Context(),
		&writeclient.CreateTransferParams{IdempotencyKey: key}, "application/json", strings.NewReader(body), edits...))(t)
}

func edit(change func(*http.Request)) func(context.Context, *http.Request) error {
	return func(_ context.Context, request *http.Request) error {
		change(request)
		return nil
	}
}

func TestABadTransferNamesItsFieldAndMovesNothing(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(10_000), bank.NewCustomer(0)
	destination := fmt.Sprintf(`{"bank_code":"097","account_number":%q}`, shop.AccountNumber)
	good := fmt.Sprintf(`{"source_account_id":%q,"destination":%s,"amount":100,"currency":"KRW","memo":"hello"}`, sender.AccountID, destination)

	for _, bad := range []struct{ from, to, field string }{
		{`:100`, `:0`, "amount"},
		{`:100`, `:-100`, "amount"},
		{`:100`, `:100.5`, "amount"},
		{`:100`, `:100.0`, "amount"},
		{`:100`, `:1e2`, "amount"},
		{`:100`, `:"100"`, "amount"},
		{`:100`, `:null`, "amount"},
		{`:100`, `:9007199254740992`, "amount"},
		{`:100`, `:99999999999999999999999`, "amount"},
		{`:100`, `:100,"amount":1`, "amount"},
		{`"amount":100,`, ``, "amount"},
		{`"amount"`, `"Amount"`, "Amount"},
		{`"memo"`, `"note"`, "note"},
		{`"hello"`, `null`, "memo"},
		{`"hello"`, `"hello","hold":""`, "hold"},
		{`"KRW"`, `"krw"`, "currency"},
		{`"KRW"`, `"WON"`, "currency"},
		{`"hello"`, `"a\u0000b"`, "memo"},
		{`"hello"`, "\"a\xffb\"", "memo"},
		{`"hello"`, `"\ud800"`, "memo"},
		{`"hello"`, `"` + strings.Repeat("가", 101) + `"`, "memo"},
		{`"hello"`, strings.Repeat("[", 9000) + strings.Repeat("]", 9000), "memo"},
		{`"097"`, `"97"`, "destination.bank_code"},
		{`"097"`, `97`, "destination.bank_code"},
		{`"097"`, `"097","branch":"1"`, "destination.branch"},
		{shop.AccountNumber, `funding-KRW`, "destination.account_number"},
		{shop.AccountNumber, strings.Repeat("1", 35), "destination.account_number"},
		{shop.AccountNumber, ``, "destination.account_number"},
		{destination, `null`, "destination"},
		{destination, `[]`, "destination"},
		{sender.AccountID, sender.CustomerID, "source_account_id"},
		{good, ``, "body"},
		{good, `[]`, "body"},
		{good, `amount=100`, "body"},
		{good, good + good, "body"},
	} {
		require.Contains(t, good, bad.from)
		reply := postRaw(t, sender, "key", strings.Replace(good, bad.from, bad.to, 1))
		assert.Equal(t, "400 invalid_request "+bad.field, drive.Outcome(reply), "%.60s: %s", bad.to, reply.Body)
	}
	for _, key := range []string{"", `""`, `"open`, strings.Repeat("k", 256), "a\tb", "a\xffb"} {
		assert.Equal(t, "400 invalid_request Idempotency-Key", drive.Outcome(postRaw(t, sender, key, good)), "%q", key)
	}
	assert.Equal(t, "400 invalid_request Idempotency-Key",
		drive.Outcome(postRaw(t, sender, "key", good, edit(func(r *http.Request) { r.Header.Add("Idempotency-Key", "other") }))))
	assert.Equal(t, "415 unsupported_encoding",
		drive.Outcome(postRaw(t, sender, "key", good, edit(func(r *http.Request) { r.Header.Set("Content-Encoding", "gzip") }))))
	assert.Contains(t, drive.Outcome(postRaw(t, sender, "key", strings.Replace(good, `"hello"`, strings.Repeat("[", 60_000), 1))), "400 invalid_request memo")
	for _, spaces := range []int{64 << 10, 4 << 20} { // the second is refused while it is still being sent
		assert.Equal(t, "413 body_too_large", drive.Outcome(postRaw(t, sender, "key", good+strings.Repeat(" ", spaces))))
	}

	assert.Empty(t, drive.Must(sender.Write().ListTransfersWithResponse(t.Context(), nil))(t).JSON200.Items)
	assert.EqualValues(t, 10_000, sender.Account().LedgerBalance)
	assert.Equal(t, "201", drive.Outcome(postRaw(t, sender, "key", strings.Replace(good, "hello", strings.Repeat("🍜", 100), 1))))
}

func TestABadParameterIsNamed(t *testing.T) {
	bank := setup(t)
	customer, ctx := bank.NewCustomer(0), t.Context()
	query := func(text string) func(context.Context, *http.Request) error {
		return edit(func(r *http.Request) { r.URL.RawQuery = text })
	}
	paging := []string{"limit=0", "limit=201", "limit=ten", "limit=", "limit=1&limit=2", "cursor=%00", "cursor=W10"}

	for name, list := range map[string]struct {
		call    func(text string) string
		queries []string
	}{
		"transfers": {
			func(text string) string {
				return drive.Result(customer.Write().ListTransfersWithResponse(ctx, nil, query(text)))
			},
			append(paging, "status=done", "account_id=7", "idempotency_key=", "idempotency_key=%00", "idempotency_key=%ff"),
		},
		"history": {
			func(text string) string {
				return drive.Result(customer.Read().ListTransactionsWithResponse(ctx, customer.AccountID, nil, query(text)))
			},
			append(paging, "from=2026-08-16", "from=2026-08-16T09:00:00", "to=", "to=yesterday", "to=2026-01-01T00:00:00Z&from=2026-02-01T00:00:00Z"),
		},
		"balance": {
			func(text string) string {
				return drive.Result(customer.Read().GetBalanceWithResponse(ctx, customer.AccountID, nil, query(text)))
			},
			[]string{"min_version=", "min_version=-1", "min_version=1.5", "min_version=99999999999999999999"},
		},
		"accounts": {func(text string) string {
			return drive.Result(customer.Read().ListAccountsWithResponse(ctx, nil, query(text)))
		}, paging},
		"approvals": {
			func(text string) string {
				return drive.Result(bank.Ops(drive.Support).ListApprovalsWithResponse(ctx, nil, query(text)))
			},
			append(paging, "status=done"),
		},
	} {
		for _, text := range list.queries {
			field, _, _ := strings.Cut(text, "=")
			assert.Equal(t, "400 invalid_request "+field, list.call(text), "%s?%s", name, text)
		}
	}
}

func TestAWrongPathOrMethodIsAProblemDocument(t *testing.T) {
	customer := setup(t).NewCustomer(0)

	assert.Equal(t, "404 not_found", drive.Result(customer.Write().GetLimitsWithResponse(t.Context(), edit(func(r *http.Request) { r.URL.Path = "/v1/nothing" }))))
	assert.Equal(t, "405 method_not_allowed", drive.Result(customer.Write().GetLimitsWithResponse(t.Context(), edit(func(r *http.Request) { r.Method = http.MethodPatch }))))
	assert.Equal(t, "404 not_found", drive.Result(customer.Write().GetTransferWithResponse(t.Context(), "trf_\x00\xff'", nil)))
}
