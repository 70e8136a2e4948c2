//go:build browser

package console_test

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha1"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// staffRealm has minji, who is a teller and a manager; cook, whose group has no role; and careless, who has no second factor.
//
//go:embed testdata/staff-realm.json
var staffRealm []byte

const realmPassword, realmTOTPKey = "correct horse", "twenty-byte-totp-key"

// totp returns what an authenticator app shows now (RFC 6238).
func totp() string {
	mac := hmac.New(sha1.New, []byte(realmTOTPKey))
	mac.Write(binary.BigEndian.AppendUint64(nil, uint64(time.Now().Unix()/30)))
	sum := mac.Sum(nil)
	return fmt.Sprintf("%06d", binary.BigEndian.Uint32(sum[sum[len(sum)-1]&15:])&(1<<31-1)%1_000_000)
}

type keycloak struct {
	t      *testing.T
	issuer string
}

func (k keycloak) post(endpoint string, form url.Values) (reply map[string]any) {
	k.t.Helper()
	request := drive.Must(http.NewRequestWithContext(k.t.Context(), http.MethodPost, k.issuer+"/protocol/openid-connect/"+endpoint, strings.NewReader(form.Encode())))(k.t)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	answer, err := http.DefaultClient.Do(request)
	require.NoError(k.t, err)
	defer answer.Body.Close()
	require.NoError(k.t, json.NewDecoder(answer.Body).Decode(&reply))
	require.Equal(k.t, http.StatusOK, answer.StatusCode, reply)
	return reply
}

func (k keycloak) accessToken(form url.Values) string {
	k.t.Helper()
	return fmt.Sprint(k.post("token", form)["access_token"])
}

func (k keycloak) leaveGroup(user, group string) {
	k.t.Helper()
	address := strings.Replace(k.issuer, "/realms/", "/admin/realms/", 1) + "/users/" + user + "/groups/" + group
	request := drive.Must(http.NewRequestWithContext(k.t.Context(), http.MethodDelete, address, nil))(k.t)
	request.Header.Set("Authorization", "Bearer "+k.accessToken(url.Values{"grant_type": {"client_credentials"}, "client_id": {"hr"}, "client_secret": {"hr"}}))
	answer, err := http.DefaultClient.Do(request)
	require.NoError(k.t, err)
	defer answer.Body.Close()
	require.Equal(k.t, http.StatusNoContent, answer.StatusCode)
}

func visible(selector string) step { return chromedp.WaitVisible(chromedp.CSS(selector)) }

// fillInAtKeycloak goes through Keycloak's own pages.
func (w window) fillInAtKeycloak(user string) {
	w.t.Helper()
	w.do(visible("#username"), typeIn("#username", user), typeIn("#password", realmPassword+"\r"))
	if user != "careless" {
		w.do(visible("#otp"))
		w.do(typeIn("#otp", totp()+"\r"))
	}
}

// signInAt starts from a browser that knows nobody, and ends on a page of the console's or on a refusal.
func (w window) signInAt(path, user string) {
	w.t.Helper()
	w.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, storage.ClearCookies, storage.ClearCookiesParams{})
		return err
	}))
	w.open(path)
	w.do(click("#provider"))
	w.fillInAtKeycloak(user)
	w.do(visible("header .who, .door [role=alert]"))
}

func TestStaffSignInThroughKeycloakInABrowser(t *testing.T) {
	plain, front := shared(t), testbed.FreeAddress(t)
	issuer, server := testbed.NewKeycloak(t, "staff", bytes.ReplaceAll(staffRealm, []byte("CONSOLE"), []byte(front)))
	s, k := plain.withProviderAt(front, issuer, front, "second_factor: {acr: [otp]}\noperator_tokens: when_down"), keycloak{t, issuer}
	w := s.window()

	w.signInAt("/console/operators?lang=ko", "cook")
	assert.Contains(t, w.text("[role=alert]"), "역할이 있는 그룹이 없습니다")
	w.photographTwice("provider-no-role-ko")
	w.signInAt("/console/operators", "careless")
	assert.Contains(t, w.text("[role=alert]"), "requires a second factor")
	w.photographTwice("provider-no-second-factor-en")

	for _, in := range []struct{ language, title, roles string }{{"ko", "운영자", "관리 · 승인 · 운영"}, {"en", "Operators", "admin · approver · operator"}} {
		w.signInAt("/console/operators?lang="+in.language, "minji")
		assert.Equal(t, []string{in.title, "minji", in.roles}, []string{w.text("h1"), w.text(".who b"), w.text(".who small")})
		w.photographTwice("provider-operators-" + in.language)
	}

	// The API, as the manual has a person reach it.
	asked := k.post("auth/device", url.Values{"client_id": {"wonjang-cli"}, "scope": {"openid"}, "acr_values": {"otp"}})
	w.do(chromedp.Navigate(fmt.Sprint(asked["verification_uri_complete"])), click("#kc-login"), chromedp.WaitNotPresent(chromedp.CSS("#kc-login")))
	token := k.accessToken(url.Values{"client_id": {"wonjang-cli"}, "grant_type": {"urn:ietf:params:oauth:grant-type:device_code"}, "device_code": {fmt.Sprint(asked["device_code"])}})
	assert.Equal(t, []opsclient.Role{"admin", "approver", "operator"}, s.self(token).Roles)
	byPassword := func(client string) string {
		return k.accessToken(url.Values{"client_id": {client}, "grant_type": {"password"}, "username": {"careless"}, "password": {realmPassword}})
	}
	assert.Equal(t, "403 second_factor_required", s.admits(byPassword("wonjang-cli")))
	assert.Equal(t, "401 invalid_token", s.admits(byPassword("payroll")))

	k.leaveGroup("minji", "managers")
	for range 2 { // the second time with the refresh token that the first brought
		s.ageSessions("minji")
		w.open("/console/operators")
		assert.Equal(t, "operator", w.text(".who small"))
	}
	w.follow(click(`form[action$="/sign-out"] button`))
	w.do(click("#provider"), visible("#password"))

	emergency := plain.hire("admin")
	assert.Equal(t, "403 tokens_refused", s.admits(emergency.Token))
	server.Kill()
	drive.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, "200", s.admits(emergency.Token)) })
	w.open("/")
	w.follow(click("#provider"))
	assert.Contains(t, w.text("[role=alert]"), "does not answer")
	w.follow(typeIn("[name=token]", emergency.Token+"\r"))
	assert.Equal(t, emergency.Name, w.text(".who b"))
}
