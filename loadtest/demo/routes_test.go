package demo_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

var web = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func (s site) get(t *testing.T, path string, header http.Header) (status int, replied http.Header, body string) {
	t.Helper()
	request := drive.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+path, nil))(t)
	request.Header = header
	reply, err := web.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	return reply.StatusCode, reply.Header, string(drive.Must(io.ReadAll(reply.Body))(t))
}

func (s site) forwardedWriteAPI(t *testing.T) *writeclient.ClientWithResponses {
	t.Helper()
	return drive.Must(writeclient.NewClientWithResponses(s.url+"/sandbox/forward/write", writeclient.WithHTTPClient(web)))(t)
}

func TestALostReplyIsLostAfterTheMoneyMoved(t *testing.T) {
	s := serve(t, testbed.SharedBank(t))
	sender, shop := s.NewCustomer(1000), s.NewCustomer(0)
	api, key, request := s.forwardedWriteAPI(t), &writeclient.CreateTransferParams{IdempotencyKey: "lost"}, sender.Request(shop.Destination(), 300)
	lose := func(_ context.Context, r *http.Request) error {
		r.Header.Set("Sandbox-Lose-Reply", "true")
		return nil
	}
	assert.Equal(t, "401 invalid_token", drive.Result(api.CreateTransferWithResponse(t.Context(), key, request, lose)), "a refusal gets through")

	ctx, giveUp := context.WithCancel(t.Context())
	failed := make(chan error, 1)
	go func() {
		_, err := api.CreateTransferWithResponse(ctx, key, request, client.Bearer(sender.Token), lose)
		failed <- err
	}()
	drive.Eventually(t, func(c *assert.CollectT) { assert.EqualValues(c, 300, shop.Balance(0).AvailableBalance) })
	giveUp()
	require.Error(t, <-failed)

	again := drive.Must(api.CreateTransferWithResponse(t.Context(), key, request, client.Bearer(sender.Token)))(t)
	require.Equal(t, "201", drive.Outcome(again))
	assert.Equal(t, "true", again.HTTPResponse.Header.Get("Idempotent-Replayed"))
	assert.EqualValues(t, 700, sender.Balance(again.JSON201.SourceVersion).AvailableBalance)
}

func TestOnlyTheCustomerAPIsAreForwardedAndOnlyForThisSite(t *testing.T) {
	s := serve(t, testbed.SharedBank(t))
	for path, want := range map[string]int{
		"write/healthz": 200, "read/healthz": 200, "read/v1%2Faccounts": 401,
		"ops/healthz": 404, "write/ops/v1/approvals": 404, "write/@" + s.Addresses.Ops + "/healthz": 404, "write//" + s.Addresses.Ops + "/healthz": 404,
	} {
		status, header, _ := s.get(t, "/sandbox/forward/"+path, http.Header{"Origin": {s.url}})
		assert.Equal(t, want, status, path)
		assert.Empty(t, header.Get("Access-Control-Allow-Origin"), path)
		status, _, _ = s.get(t, "/sandbox/forward/"+path, http.Header{"Origin": {"http://" + s.Addresses.Ops}})
		assert.Equal(t, 403, status, path)
	}
}

func TestAPhoneSignsInWithItsOwnKeyAndIsChallenged(t *testing.T) {
	s := serve(t, testbed.SharedBank(t))
	api := drive.Must(sandboxclient.NewClientWithResponses(s.url, sandboxclient.WithHTTPClient(web)))(t)
	enrol := func(curve elliptic.Curve) (*ecdsa.PrivateKey, *sandboxclient.EnrolPhoneReply) {
		key := drive.Must(ecdsa.GenerateKey(curve, rand.Reader))(t)
		public := pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: drive.Must(x509.MarshalPKIXPublicKey(key.Public()))(t)})
		return key, drive.Must(api.EnrolPhoneWithResponse(t.Context(), sandboxclient.NewPhone{PublicKeyPem: string(public)}))(t)
	}
	_, refused := enrol(elliptic.P384())
	assert.Equal(t, "400 invalid_request public_key_pem", drive.Outcome(refused))
	assert.Equal(t, "400 invalid_request public_key_pem", drive.Result(api.EnrolPhoneWithResponse(t.Context(), sandboxclient.NewPhone{})))

	key, enrolled := enrol(elliptic.P256())
	require.Equal(t, "201", drive.Outcome(enrolled))
	phone := enrolled.JSON201
	session := drive.Must(client.Device{ID: phone.DeviceID, Key: key}.SignIn(t.Context(), s.forwardedWriteAPI(t)))(t)
	assert.Equal(t, "403 step_up_required", drive.Result(s.forwardedWriteAPI(t).CreateTransferWithResponse(t.Context(),
		&writeclient.CreateTransferParams{IdempotencyKey: "first"}, writeclient.TransferRequest{
			SourceAccountID: phone.AccountID, Amount: 1, Currency: "KRW",
			Destination: writeclient.Destination{BankCode: phone.BankCode, AccountNumber: phone.ShopAccountNumber},
		}, client.Bearer(session.Token))))
}

func TestThePagesHaveAPolicyAndTheDocumentsNameThisSandbox(t *testing.T) {
	s := serve(t, testbed.SharedBank(t))
	for _, path := range []string{"/", "/demo", "/reference", "/reference/"} {
		status, header, body := s.get(t, path, http.Header{})
		assert.Equal(t, 200, status, path)
		assert.Contains(t, body, "<title>Wonjang", path)
		assert.True(t, strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none';"), path)
		assert.NotContains(t, header.Get("Content-Security-Policy"), "unsafe", path)
	}
	for name, server := range map[string]string{
		"write": "/sandbox/forward/write", "read": "/sandbox/forward/read", "sandbox": "/",
		"ops": "http://" + s.Addresses.Ops, "network": "http://" + s.Addresses.Network,
	} {
		_, _, body := s.get(t, "/reference/"+name+".yaml", http.Header{})
		document := drive.Must(openapi3.NewLoader().LoadFromData([]byte(body)))(t)
		assert.JSONEq(t, `[{"url": "`+server+`"}]`, string(drive.Must(json.Marshal(document.Servers))(t)), name)
	}
}
