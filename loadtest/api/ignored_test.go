package api_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/httpapi"
)

// rawReply is the answer to a request that no generated client would make.
type rawReply struct {
	status int
	header http.Header
	body   []byte
}

func (r rawReply) StatusCode() int { return r.status }
func (r rawReply) GetBody() []byte { return r.body }

func (r rawReply) member(t *testing.T, name string) string {
	t.Helper()
	var members map[string]any
	require.NoError(t, json.Unmarshal(r.body, &members))
	require.NotNil(t, members[name], "%s", r.body)
	return fmt.Sprint(members[name])
}

func call(t *testing.T, method, address, token, body string, keys ...string) rawReply {
	t.Helper()
	request := drive.Must(http.NewRequestWithContext(t.Context(), method, "http://"+address, strings.NewReader(body)))(t)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header["Idempotency-Key"] = keys
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	return rawReply{reply.StatusCode, reply.Header, drive.Must(io.ReadAll(reply.Body))(t)}
}

func serveSandbox(t *testing.T, bank drive.Bank) string {
	t.Helper()
	app := httpapi.New(httpapi.Config{Log: slog.Default(), OpenAPI: openapi.Sandbox, Ready: func(context.Context) error { return nil }})
	bank.Register(app)
	listener := drive.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	go func() { _ = httpapi.Serve(t.Context(), app, listener) }()
	return listener.Addr().String()
}

func pathsOf(t *testing.T, documents ...[]byte) map[string]*openapi3.PathItem {
	t.Helper()
	paths := map[string]*openapi3.PathItem{}
	for _, document := range documents {
		maps.Copy(paths, drive.Must(openapi3.NewLoader().LoadFromData(document))(t).Paths.Map())
	}
	require.NotEmpty(t, paths)
	return paths
}

func TestEveryOperationRefusesWhatItsDocumentLacks(t *testing.T) {
	bank := setup(t)
	at, pathParameter := bank.Addresses, regexp.MustCompile(`\{\w+\}`)

	for address, documents := range map[string][][]byte{
		at.Write: {openapi.Write}, at.Read: {openapi.Read}, at.Ops: {openapi.Ops, openapi.Ledger}, at.Network: {openapi.Network}, serveSandbox(t, bank): {openapi.Sandbox},
	} {
		for template, path := range pathsOf(t, documents...) {
			for method, operation := range path.Operations() {
				target := address + pathParameter.ReplaceAllString(template, "none")
				outcome := func(suffix, body string) string { return drive.Outcome(call(t, method, target+suffix, "", body)) }
				name := method + " " + template

				assert.Equal(t, "400 invalid_request as_of", outcome("?as_of=2026-01-01", ""), name)
				assert.Equal(t, "400 invalid_request dry-run", outcome("/?dry-run", ""), name)
				if operation.RequestBody == nil {
					assert.Equal(t, "400 invalid_request amount", outcome("", `{"amount": 42000}`), name)
					assert.Equal(t, "400 invalid_request body", outcome("", `amount=42000`), name)
					assert.Equal(t, outcome("", ""), outcome("", " { }\n"), name)
				}
				for _, parameter := range operation.Parameters {
					if p := *parameter.Value; p.In == openapi3.ParameterInQuery {
						p.Name += map[string]string{"deepObject": "[order]"}[p.Style]
						assert.Contains(t, string(call(t, method, fmt.Sprintf("%s?%s=1&%[2]s=2", target, p.Name), "", "").body), p.Name+" appears twice", name)
						assert.Equal(t, "400 invalid_request "+p.Name, outcome("?"+p.Name+"=%ff", ""), name)
					}
				}
			}
		}
	}
}

func TestAReleaseOfPartOfAnEscrowPaysNothing(t *testing.T) {
	bank := setup(t)
	buyer, seller := bank.NewCustomer(50_000), bank.NewCustomer(0)
	request := buyer.Request(seller.Destination(), 50_000)
	request.Hold, request.ExecuteAt = new(writeclient.HoldEscrow), new(time.Now().Add(time.Hour))
	release := bank.Addresses.Write + "/v1/transfers/" + drive.TransferIn(buyer.Send("key", request)).TransferID + "/release"

	assert.Equal(t, "400 invalid_request amount", drive.Outcome(call(t, http.MethodPost, release, buyer.Token, `{"amount": 42000}`)))
	assert.Zero(t, seller.Account().LedgerBalance)
	assert.Equal(t, "200", drive.Outcome(call(t, http.MethodPost, release, buyer.Token, `{}`)))
	assert.EqualValues(t, 50_000, seller.Account().LedgerBalance)
}

func TestACursorKeepsItsFilter(t *testing.T) {
	bank := setup(t)
	customer, shop, ctx := bank.NewCustomer(1000), bank.NewCustomer(0), t.Context()
	var posted []writeclient.Transfer
	for i := range 3 {
		posted = append(posted, customer.Pay(shop, 1))
		require.Equal(t, 422, customer.Send(fmt.Sprint(i), customer.Request(shop.Destination(), 5000)).StatusCode())
	}

	t.Run("of transfers", func(t *testing.T) {
		list := func(status writeclient.ListTransfersParamsStatus, cursor *string, limit int) *writeclient.ListTransfersReply {
			params := &writeclient.ListTransfersParams{Cursor: cursor, Limit: &limit}
			if status != "" {
				params.Status = &status
			}
			return drive.Must(customer.Write().ListTransfersWithResponse(ctx, params))(t)
		}
		second := list("POSTED", nil, 1).JSON200.NextCursor
		third := list("", second, 1).JSON200.NextCursor
		assert.Equal(t, []writeclient.Transfer{posted[1], posted[0]}, list("", second, 10).JSON200.Items)
		assert.Equal(t, []writeclient.Transfer{posted[1], posted[0]}, list("POSTED", second, 10).JSON200.Items)
		assert.Equal(t, posted[:1], list("", third, 10).JSON200.Items)
		assert.Equal(t, "400 invalid_request status", drive.Outcome(list("FAILED", second, 10)))
		assert.Equal(t, "400 invalid_request status", drive.Outcome(list("FAILED", list("", nil, 1).JSON200.NextCursor, 10)))
	})
	t.Run("of history", func(t *testing.T) {
		list := func(account string, params readclient.ListTransactionsParams) *readclient.ListTransactionsReply {
			return drive.Must(customer.Read().ListTransactionsWithResponse(ctx, account, &params))(t)
		}
		cursor := list(customer.AccountID, readclient.ListTransactionsParams{From: &posted[1].CreatedAt, Limit: new(1)}).JSON200.NextCursor
		assert.Len(t, list(customer.AccountID, readclient.ListTransactionsParams{Cursor: cursor}).JSON200.Items, 1)
		other := customer.WithNewAccount("KRW", 1)
		other.Balance(1)
		assert.Equal(t, "400 invalid_request cursor", drive.Outcome(list(other.AccountID, readclient.ListTransactionsParams{Cursor: cursor})))
		position, _, _ := strings.Cut(*cursor, ".")
		assert.Equal(t, "400 invalid_request cursor", drive.Outcome(list(customer.AccountID, readclient.ListTransactionsParams{Cursor: &position})), "it names no account")
	})
	t.Run("of an operator's search", func(t *testing.T) {
		search := func(params opsclient.SearchTransfersParams) *opsclient.SearchTransfersReply {
			return drive.Must(bank.Ops(drive.Support).SearchTransfersWithResponse(ctx, &params))(t)
		}
		cursor := search(opsclient.SearchTransfersParams{Q: &shop.AccountNumber, Limit: new(1)}).JSON200.NextCursor
		assert.Len(t, search(opsclient.SearchTransfersParams{Cursor: cursor}).JSON200.Items, 2)
		assert.Equal(t, "400 invalid_request q", drive.Outcome(search(opsclient.SearchTransfersParams{Q: new(""), Cursor: cursor})))
	})
	t.Run("of a check for notifications", func(t *testing.T) {
		check := func(params opsclient.FindMissingNotificationsParams) *opsclient.FindMissingNotificationsReply {
			return drive.Must(bank.Ops(drive.Support).FindMissingNotificationsWithResponse(ctx, &params))(t)
		}
		to := time.Now().Add(time.Minute)
		cursor := check(opsclient.FindMissingNotificationsParams{To: &to, Examine: new(1)}).JSON200.NextCursor
		assert.Equal(t, "200", drive.Outcome(check(opsclient.FindMissingNotificationsParams{Cursor: cursor, Examine: new(2)})))
		assert.Equal(t, "400 invalid_request to", drive.Outcome(check(opsclient.FindMissingNotificationsParams{Cursor: cursor, To: new(to.Add(time.Hour))})))
	})
}

func TestWhatCannotTakeEffectIsRefused(t *testing.T) {
	bank := setup(t)
	customer, maker := bank.NewCustomer(1000), bank.Operators[drive.Maker].Token
	write, ops := bank.Addresses.Write+"/v1/", bank.Addresses.Ops+"/ops/v1/"
	claims := write + "transfers/" + customer.Pay(bank.NewCustomer(0), 1).TransferID + "/claims"
	claim := ops + "claims/" + call(t, http.MethodPost, claims, customer.Token, `{"reason": "A wrong number"}`).member(t, "claim_id")
	const verdict = `{"verdict": "lost", "decided_by": "bank", "note": "By letter"}`

	for _, step := range []struct{ method, address, token, body, want string }{
		{"GET", write + "transfers?role=owner&idempotency_key=key", customer.Token, "", "400 invalid_request role"},
		{"PUT", ops + "mode", maker, `{"mode": "normal", "reason": "x", "transfers_per_second": 100}`, "400 invalid_request transfers_per_second"},
		{"PUT", ops + "mode", maker, `{"mode": "normal", "reason": "x", "open": ["088"]}`, "400 invalid_request open"},
		{"PUT", ops + "mode", maker, `{"mode": "normal", "reason": "x", "inquiring": ["088"]}`, "400 invalid_request inquiring"},
		{"POST", claims, customer.Token, `{"reason": "A wrong number"}`, "200"},
		{"POST", claims, customer.Token, `{"reason": "A wrong amount"}`, "409 already_claimed"},
		{"POST", claim + "/evidence", maker, `{"note": "One digit differs"}`, "200"},
		{"POST", claim + "/verdict", maker, verdict, "200"},
		{"POST", claim + "/verdict", maker, verdict, "200"},
		{"POST", claim + "/verdict", maker, strings.Replace(verdict, "letter", "telephone", 1), "409 already_decided"},
		{"POST", claim + "/verdict", maker, strings.Replace(verdict, "bank", "recipient", 1), "409 already_decided"},
	} {
		assert.Equal(t, step.want, drive.Outcome(call(t, step.method, step.address, step.token, step.body)), "%s %s", step.address, step.body)
	}
}
