package api_test

import (
	"crypto/rand"
	"encoding/hex"
	"net/http"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func TestEveryDecisionIsAuditedUnderItsCorrelationID(t *testing.T) {
	bank := setup(t)
	sender, shop, ctx := bank.NewCustomer(1000), bank.NewCustomer(0), t.Context()
	correlation := rand.Text()
	tagged := edit(func(r *http.Request) { r.Header.Set("X-Correlation-Id", correlation) })

	for _, try := range []struct {
		key    string
		amount int64
	}{{"a", 600}, {"b", 600}, {"a", 1}} {
		reply := drive.Must(sender.Write().CreateTransferWithResponse(ctx,
			&writeclient.CreateTransferParams{IdempotencyKey: try.key}, sender.Request(shop.Destination(), try.amount), tagged))(t)
		assert.Equal(t, correlation, reply.HTTPResponse.Header.Get("X-Correlation-Id"))
	}
	drive.Must(bank.Ops(drive.Support).FreezeAccountWithResponse(ctx, sender.AccountID, tagged))(t)
	drive.Must(bank.Ops(drive.Maker).FreezeAccountWithResponse(ctx, sender.AccountID, tagged))(t)

	rows, _ := bank.Ledger().Query(ctx, `
		SELECT trim(concat_ws(' ', actor_type, action, decision, reason_code)) FROM audit_events WHERE correlation_id = $1 ORDER BY occurred_at`, correlation)
	assert.Equal(t, []string{
		"customer transfer.send allowed",
		"customer transfer.send declined insufficient_funds",
		"customer transfer.send declined idempotency_key_reused",
		"operator account.freeze requested",
		"operator account.freeze declined forbidden",
		"operator account.freeze requested",
		"operator account.freeze allowed",
	}, drive.Must(pgx.CollectRows(rows, pgx.RowTo[string]))(t))
}

func TestNoSecretOrAccountNumberIsAuditedOrLogged(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(1000), bank.NewCustomer(0)
	request := sender.Request(shop.Destination(), 600)
	request.Memo = "a private memo"
	transfer := drive.Must(id.Parse[id.Transfer](drive.TransferIn(sender.Send("a private key", request)).TransferID))(t)
	sender.Send("declined", request)
	sender.Balance(0)

	var trail, record string
	require.NoError(t, bank.Ledger().QueryRow(t.Context(), `
		SELECT string_agg(a::text, ''), string_agg(a::text, '') FILTER (WHERE object_id = $1) FROM audit_events a`, transfer).Scan(&trail, &record))
	written := map[string]string{"the audit trail": trail}
	for _, part := range bank.Parts() {
		written[part.Name] = string(drive.Must(os.ReadFile(part.LogPath))(t))
	}
	for place, text := range written {
		for _, secret := range []string{sender.Token, sender.AccountNumber, shop.AccountNumber, request.Memo, "a private key", bank.Operators[drive.Maker].Token} {
			assert.NotContains(t, text, secret, place)
		}
	}
	actor := drive.Must(id.Parse[id.Customer](sender.CustomerID))(t)
	assert.NotContains(t, record, hex.EncodeToString(actor[10:]), "the actor is tokenised")
}
