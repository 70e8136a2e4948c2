package api_test

import (
	"context"
	"crypto"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

// rotate has two operators give a back end another key, and returns the back end with that key.
func rotate(t *testing.T, bank drive.Bank, backEnd client.BackEnd) client.BackEnd {
	t.Helper()
	key, public := drive.NewKey(t)
	asked := drive.Must(bank.Ops(drive.Maker).AddServiceKeyWithResponse(t.Context(), backEnd.ClientID, opsclient.NewServiceKey{PublicKeyPem: public}))(t)
	require.Equal(t, "202", drive.Outcome(asked))
	backEnd.Key = key
	require.Equal(t, "401 invalid_client", askForToken(t, backEnd), "one person's word adds no key")
	require.Equal(t, "403 maker_checker_violation", drive.Result(bank.Ops(drive.Maker).ApproveWithResponse(t.Context(), asked.JSON202.ApprovalID)))
	require.Equal(t, "200", drive.Result(bank.Ops(drive.Checker).ApproveWithResponse(t.Context(), asked.JSON202.ApprovalID)))
	return backEnd
}

func askForToken(t *testing.T, backEnd client.BackEnd) string {
	t.Helper()
	_, err := backEnd.SignIn(t.Context())
	if err == nil {
		return "200"
	}
	var refusal *client.Problem
	require.ErrorAs(t, err, &refusal)
	return fmt.Sprint(refusal.Status, " ", refusal.Code)
}

// stockClient is the OAuth library that most Go programs use, with nothing of the bank's but an assertion.
func stockClient(ctx context.Context, backEnd client.BackEnd, assertion string) (*oauth2.Token, error) {
	config := clientcredentials.Config{
		ClientID: backEnd.ClientID, TokenURL: backEnd.OpsURL + "/oauth/token", Scopes: backEnd.Scopes,
		EndpointParams: url.Values{"client_assertion_type": {client.AssertionType}, "client_assertion": {assertion}},
	}
	return config.Token(context.WithValue(ctx, oauth2.HTTPClient, backEnd.HTTP))
}

func TestABackEndTakesTwoPeople(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	maker, checker := bank.Ops(drive.Maker), bank.Ops(drive.Checker)
	key, public := drive.NewKey(t)
	wanted, once := opsclient.NewService{Name: "kyc-" + rand.Text(), Scopes: []opsclient.Scope{"ledger:read", "customers"}, PublicKeyPem: public}, client.IdempotencyKey(rand.Text())

	assert.Equal(t, "403 forbidden", drive.Result(bank.OpsWith(bank.NewOperator(opsclient.RoleOperator, opsclient.RoleApprover).Token).CreateServiceWithResponse(ctx, wanted)))
	asked := drive.Must(maker.CreateServiceWithResponse(ctx, wanted, once))(t).JSON202
	require.NotNil(t, asked)
	assert.Equal(t, asked, drive.Must(maker.CreateServiceWithResponse(ctx, wanted, once))(t).JSON202)
	assert.Equal(t, []opsclient.Scope{"customers", "ledger:read"}, asked.Scopes)
	assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(drive.Must(x509.MarshalPKIXPublicKey(key.Public()))(t))), asked.KeySha256)
	assert.Empty(t, asked.ClientID)

	// The maker can work the id out, and gains nothing by it.
	backEnd := client.BackEnd{OpsURL: "http://" + bank.Addresses.Ops, ClientID: strings.Replace(asked.ApprovalID, "apr_", "svc_", 1), Key: key}
	assert.Equal(t, "403 maker_checker_violation", drive.Result(maker.ApproveWithResponse(ctx, asked.ApprovalID)))
	assert.Equal(t, "401 invalid_client", askForToken(t, backEnd))
	assert.Equal(t, "404 not_found", drive.Result(maker.GetServiceWithResponse(ctx, backEnd.ClientID)))
	assert.Equal(t, "404 not_found", drive.Result(maker.AddServiceKeyWithResponse(ctx, backEnd.ClientID, opsclient.NewServiceKey{PublicKeyPem: public})))

	assert.Equal(t, backEnd.ClientID, drive.Must(checker.ApproveWithResponse(ctx, asked.ApprovalID))(t).JSON200.ClientID)
	assert.Equal(t, "200", askForToken(t, backEnd))
	found := drive.Must(bank.Ops(drive.Support).GetServiceWithResponse(ctx, backEnd.ClientID))(t).JSON200
	assert.Equal(t, []string{wanted.Name, asked.KeySha256, "P-256"}, []string{found.Name, found.Keys[0].KeySha256, found.Keys[0].KeyType})
	assert.NotNil(t, found.LastUsedAt)
	assert.Contains(t, drive.Must(maker.ListServicesWithResponse(ctx, &opsclient.ListServicesParams{Limit: new(200)}))(t).JSON200.Items, *found)

	t.Run("one name is given once", func(t *testing.T) {
		wanted.Name = strings.ToUpper(wanted.Name)
		assert.Equal(t, "409 name_taken", drive.Result(maker.CreateServiceWithResponse(ctx, wanted)))
		wanted.Name = rand.Text()
		raced := drive.Race(t, 6, func(int) (*opsclient.CreateServiceReply, error) { return maker.CreateServiceWithResponse(ctx, wanted) })
		require.Equal(t, map[string]int{"202": 1, "409 name_taken": 5}, drive.Tally(raced))

		winner := raced[slices.IndexFunc(raced, func(r *opsclient.CreateServiceReply) bool { return r.JSON202 != nil })].JSON202.ApprovalID
		require.Equal(t, "200", drive.Result(checker.RejectWithResponse(ctx, winner)))
		backEnd.ClientID = strings.Replace(winner, "apr_", "svc_", 1)
		assert.Equal(t, "401 invalid_client", askForToken(t, backEnd))
		assert.Equal(t, "202", drive.Result(maker.CreateServiceWithResponse(ctx, wanted)), "a request that was rejected gives its name back")
	})
	for field, bad := range map[string]opsclient.NewService{
		"name":           {Name: "two words", Scopes: wanted.Scopes, PublicKeyPem: public},
		"scopes":         {Name: "a", Scopes: []opsclient.Scope{"customers", "approver"}, PublicKeyPem: public},
		"public_key_pem": {Name: "a", Scopes: wanted.Scopes, PublicKeyPem: "secret"},
	} {
		assert.Equal(t, "400 invalid_request "+field, drive.Result(maker.CreateServiceWithResponse(ctx, bad)))
	}
}

func TestAStockOAuthClientSignsIn(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	p256, _ := drive.NewKey(t)
	var backEnd client.BackEnd
	for _, key := range []crypto.Signer{p256, drive.Must(rsa.GenerateKey(rand.Reader, 2048))(t), ed25519.NewKeyFromSeed([]byte(rand.Text() + "------"))} {
		backEnd = drive.Must(bank.AddBackEnd(ctx, rand.Text(), key, "customers", "ledger:read"))(t)
		token := drive.Must(stockClient(ctx, backEnd, drive.Must(backEnd.Assertion())(t)))(t)
		assert.Equal(t, "customers ledger:read", token.Extra("scope"))
		assert.False(t, token.Expiry.IsZero())
		assert.Equal(t, "200", drive.Result(bank.OpsWith(token.AccessToken).GetTrialBalanceWithResponse(ctx)))
	}

	backEnd.Scopes = []string{"customers"}
	assert.Equal(t, "403 forbidden", drive.Result(bank.OpsAs(backEnd).GetTrialBalanceWithResponse(ctx)), "a token has only the scopes that were asked for")
	backEnd.Scopes = []string{"customers", "ledger:post"}
	_, err := stockClient(ctx, backEnd, drive.Must(backEnd.Assertion())(t))
	var refusal *oauth2.RetrieveError
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, "invalid_scope", refusal.ErrorCode)

	good := "client_assertion_type=" + client.AssertionType + "&client_assertion=" + drive.Must(backEnd.Assertion())(t)
	for _, c := range []struct{ form, want string }{
		{good, "400 invalid_request"},
		{good + "&grant_type=password", "400 unsupported_grant_type"},
		{good + "&grant_type=client_credentials&scopes=customers", "400 invalid_request"},
		{good + "&grant_type=client_credentials&scope=customers&scope=ledger:read", "400 invalid_request"},
		{good + "&grant_type=client_credentials&client_id=" + id.New[id.BackEnd]().String(), "401 invalid_client"},
		{"grant_type=client_credentials&client_secret=guess&client_id=" + backEnd.ClientID, "401 invalid_client"},
		{good + "&grant_type=client_credentials&scope=", "200 "}, // none of the others has used the assertion up
	} {
		reply := drive.Must(bank.OpsWith("").CreateTokenWithBodyWithResponse(ctx, "application/x-www-form-urlencoded", strings.NewReader(c.form)))(t)
		var told opsclient.TokenError
		require.NoError(t, json.Unmarshal(reply.Body, &told))
		assert.Equal(t, c.want, fmt.Sprint(reply.StatusCode(), " ", told.Error), told.ErrorDescription)
		assert.Equal(t, "no-store", reply.HTTPResponse.Header.Get("Cache-Control"))
	}
}

func TestAnAssertionIsGoodForOneTokenAtOneBank(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	second, backEnd := secondOps(t, bank), bank.NewBackEnd("ledger:read")

	backEnd.Audience = "urn:wonjang:097"
	assertion := drive.Must(backEnd.Assertion())(t)
	issued := drive.Race(t, 8, func(i int) (bool, error) {
		at := backEnd
		at.OpsURL = []string{backEnd.OpsURL, second}[i%2]
		_, err := stockClient(ctx, at, assertion)
		if err == nil || strings.Contains(err.Error(), "jti has been used") {
			return err == nil, nil
		}
		return false, err
	})
	assert.Len(t, slices.DeleteFunc(issued, func(got bool) bool { return !got }), 1)

	// through returns the back end behind a proxy that sends a Host of its own choosing.
	through := func(to, host, audience string) client.BackEnd {
		proxy := httptest.NewServer(&httputil.ReverseProxy{Transport: &http.Transport{DisableKeepAlives: true}, Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(drive.Must(url.Parse(to))(t))
			r.Out.Host = host
			r.Out.Header.Set("X-Forwarded-Host", host)
		}})
		t.Cleanup(proxy.Close)
		return client.BackEnd{OpsURL: proxy.URL, ClientID: backEnd.ClientID, Key: backEnd.Key, Audience: audience}
	}
	assert.Equal(t, "401 invalid_client", askForToken(t, through(backEnd.OpsURL, "other.example", "http://other.example/oauth/token")))
	assert.Equal(t, "401 invalid_client", askForToken(t, through(backEnd.OpsURL, "ops.bank.example", publicName+"/oauth/token")))
	assert.Equal(t, "200", askForToken(t, through(backEnd.OpsURL, "ops.bank.example", "urn:wonjang:097")))
	assert.Equal(t, "200", askForToken(t, through(backEnd.OpsURL, "localhost:9999", "http://localhost:9999/oauth/token")))
	assert.Equal(t, "200", askForToken(t, through(second, "upstream", publicName+"/oauth/token")), "it has that name as --ops-url")
	assert.Equal(t, "200", askForToken(t, through(second, "upstream", publicName)))
}

func TestAKeyIsRotatedWithOverlapAndTakenAwayAtOnce(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	admin, elsewhere := bank.Ops(drive.Maker), strings.TrimPrefix(secondOps(t, bank), "http://")
	reads := func(token opsclient.Token) string {
		return drive.Outcome(call(t, http.MethodGet, elsewhere+"/ops/v1/trial-balance", token.AccessToken, ""))
	}
	old := bank.NewBackEnd("ledger:read")
	renewed := rotate(t, bank, old)
	oldToken, newToken := drive.Must(old.SignIn(ctx))(t), drive.Must(renewed.SignIn(ctx))(t)
	assert.Equal(t, []string{"200", "200"}, []string{reads(oldToken), reads(newToken)})

	oldKey := drive.Must(admin.GetServiceWithResponse(ctx, old.ClientID))(t).JSON200.Keys[0].KeyID
	assert.Equal(t, "404 not_found", drive.Result(admin.RemoveServiceKeyWithResponse(ctx, bank.NewBackEnd("customers").ClientID, oldKey)))
	removed := drive.Must(admin.RemoveServiceKeyWithResponse(ctx, old.ClientID, oldKey))(t).JSON200
	assert.NotNil(t, removed.Keys[0].RemovedAt)
	assert.Equal(t, removed, drive.Must(admin.RemoveServiceKeyWithResponse(ctx, old.ClientID, oldKey))(t).JSON200)
	assert.Equal(t, []string{"401 invalid_token", "200", "401 invalid_client"}, []string{reads(oldToken), reads(newToken), askForToken(t, old)})

	addKey := func(key crypto.PrivateKey) *opsclient.AddServiceKeyReply {
		signer, _ := key.(crypto.Signer)
		return drive.Must(admin.AddServiceKeyWithResponse(ctx, old.ClientID, opsclient.NewServiceKey{PublicKeyPem: drive.Must(sandbox.PublicPEM(signer))(t)}))(t)
	}
	assert.Equal(t, "409 key_already_used", drive.Outcome(addKey(old.Key)))
	var more []*opsclient.AddServiceKeyReply
	for range 5 {
		key, _ := drive.NewKey(t)
		more = append(more, addKey(key))
	}
	require.Equal(t, map[string]int{"202": 4, "409 too_many_keys": 1}, drive.Tally(more))

	revoked := drive.Must(admin.RevokeServiceWithResponse(ctx, old.ClientID))(t).JSON200
	assert.True(t, revoked.Revoked)
	assert.Empty(t, revoked.PendingApprovalIds)
	assert.Equal(t, []string{"401 invalid_token", "401 invalid_client"}, []string{reads(newToken), askForToken(t, renewed)})
	assert.Equal(t, "409 service_revoked", drive.Result(bank.Ops(drive.Checker).ApproveWithResponse(ctx, more[0].JSON202.ApprovalID)))
	key, _ := drive.NewKey(t)
	assert.Equal(t, "409 service_revoked", drive.Outcome(addKey(key)))
}

func TestABackEndsTokenExpiresAndIsThenForgotten(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	backEnd := bank.NewBackEnd("ledger:read")
	owner, ledger := drive.Must(id.Parse[id.BackEnd](backEnd.ClientID))(t), bank.Ledger()
	age := func(by string) {
		drive.Must(ledger.Exec(ctx, `UPDATE service_tokens SET expires_at = expires_at - $2::text::interval WHERE service_id = $1`, owner, by))(t)
	}
	assertion := drive.Must(backEnd.Assertion())(t)
	byHand, helper := bank.OpsWith(drive.Must(stockClient(ctx, backEnd, assertion))(t).AccessToken), backEnd.Ops()
	require.Equal(t, "200", drive.Result(helper.GetTrialBalanceWithResponse(ctx)))

	age("62 minutes")
	assert.Equal(t, "401 token_expired", drive.Result(byHand.GetTrialBalanceWithResponse(ctx)))
	assert.Equal(t, "200", drive.Result(helper.GetTrialBalanceWithResponse(ctx)), "the Go client signs in again by itself")
	_, err := stockClient(ctx, backEnd, assertion)
	require.ErrorContains(t, err, "jti has been used", "a jti is remembered for longer than any assertion lasts")

	age("2 hours")
	require.Equal(t, "200", askForToken(t, backEnd))
	var left int
	require.NoError(t, ledger.QueryRow(ctx, `SELECT count(*) FROM service_tokens WHERE service_id = $1`, owner).Scan(&left))
	assert.Equal(t, 1, left)
}

func TestTheSandboxHasTwoBackEnds(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	address := serveSandbox(t, bank)
	list := func() []sandboxclient.Service {
		var listed sandboxclient.Services
		require.NoError(t, json.Unmarshal(call(t, http.MethodGet, address+"/sandbox/services", "", "").body, &listed))
		require.Len(t, listed.Items, 2)
		for _, each := range listed.Items {
			require.Equal(t, "200", drive.Result(bank.OpsWith(each.Token).GetTrialBalanceWithResponse(ctx)))
		}
		return listed.Items
	}
	first := list()
	assert.Equal(t, []string{"customers", "ledger:read", "ledger:post", "ledger:debit_customers"}, first[0].Scopes)
	assert.Equal(t, []string{"ledger:read"}, first[1].Scopes)

	require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).RevokeServiceWithResponse(ctx, first[1].ClientID)))
	again := list()
	assert.Equal(t, first[0].PrivateKeyPem, again[0].PrivateKeyPem)
	assert.NotEqual(t, first[1].ClientID, again[1].ClientID)
}
