package console_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const secondFactor = "second_factor: {acr: [gold], amr: [otp, hwk]}\n"

// admits returns how the API answers a bearer token.
func (s scene) admits(token string) string {
	return drive.Result(s.OpsWith(token).GetSelfWithResponse(s.t.Context()))
}

func (s scene) self(token string) opsclient.Operator {
	s.t.Helper()
	read := drive.Must(s.OpsWith(token).GetSelfWithResponse(s.t.Context()))(s.t)
	require.Equal(s.t, "200", drive.Outcome(read))
	return *read.JSON200
}

// operatorRecords returns the actions that the audit trail has allowed on an operator.
func (s scene) operatorRecords(who opsclient.Operator) []string {
	rows, _ := s.Ledger().Query(s.t.Context(), `SELECT action FROM audit_events
		WHERE object_id = (SELECT id FROM operators WHERE name = $1) AND object_type = 'opr' AND decision = 'allowed' ORDER BY occurred_at`, who.Name)
	return drive.Must(pgx.CollectRows(rows, pgx.RowTo[string]))(s.t)
}

// ageSessions makes it an hour since the provider vouched for an operator's sessions.
func (s scene) ageSessions(name string) {
	drive.Must(s.Ledger().Exec(s.t.Context(), `UPDATE console_sessions SET vouched_at = now() - interval '1 hour'
		WHERE operator_id = (SELECT id FROM operators WHERE name = $1)`, name))(s.t)
}

func TestStaffSignInThroughAProvider(t *testing.T) {
	plain, i := shared(t), newIssuer(t)
	front := plain.withProvider(i.URL, secondFactor)
	other := plain.withProviderAt(testbed.FreeAddress(t), i.URL, front.Addresses.Ops, secondFactor)
	for name, check := range map[string]func(s scene){
		"a sign-in is bound to its browser, and not to an instance": func(s scene) { checkCodeFlow(s, other, i) },
		"only those with a role and a second factor come in":        func(s scene) { checkRefusals(s, i) },
		"a name takes over nobody":                                  func(s scene) { checkNames(s, i) },
		"the API takes only the bank's own recent tokens":           func(s scene) { checkBearers(s, i) },
		"a session follows the provider":                            func(s scene) { checkRechecks(s, i) },
		"tokens are no other way in":                                func(s scene) { checkTokensRefused(s, plain, i) },
	} {
		t.Run(name, func(t *testing.T) { check(scene{drive.On(t, front.Bank.Bank), t}) })
	}
}

func checkCodeFlow(s, other scene, i *issuer) {
	t, name := s.t, rand.Text()
	person, d := i.employ(name, "tellers", "canteen"), s.stranger()
	var back string
	d.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if next.URL.Path != "/console/sign-in/return" {
			return nil
		}
		back = next.URL.RequestURI()
		return http.ErrUseLastResponse
	}
	d.address = other.Addresses.Ops
	d.comeBackAs(i, person)
	d.address = s.Addresses.Ops
	i.change(func() {
		assert.Equal(t, []string{"S256", "gold"}, []string{i.asked.Get("code_challenge_method"), i.asked.Get("acr_values")})
		assert.JSONEq(t, `{"id_token": {"amr": {"essential": true, "values": ["otp", "hwk"]}}}`, i.asked.Get("claims"))
	})

	busy := s.stranger()
	busy.comeBackAs(i, "nobody")
	for who, stray := range map[string]page{
		"a browser with no attempt": s.stranger().get(back), "one with its own": busy.get(back),
		"another issuer": d.get(strings.Replace(back, "iss=http", "iss=https", 1)),
	} {
		assert.Equal(t, 403, stray.status, who)
		assert.Contains(t, stray.notice(), "not started in this browser", who)
	}
	assert.Equal(t, "/console/jobs", d.get(back).Find("#onward").AttrOr("href", ""))
	assert.Equal(t, name+" operator", d.get("/console/jobs").text(".who"))
	assert.Equal(t, 403, d.get(back).status, "an answer works once")
	d.address = other.Addresses.Ops
	assert.Equal(t, name, d.get("/console/jobs").text(".who b"))
	assert.Equal(t, []string{"operator.join", "console.sign_in"}, s.operatorRecords(s.self(i.token(person, nil))))
}

func checkRefusals(s scene, i *issuer) {
	for told, claims := range map[string]jwt.MapClaims{
		"None of your groups":         {"groups": []string{"canteen", "Tellers"}},
		"requires a second factor":    {"acr": "silver"},
		"Set one up":                  {"amr": []string{"pwd"}},
		"not started in this browser": {"nonce": "another sign-in's"},
		"did not sign you in":         {"aud": "payroll"},
	} {
		name := rand.Text()
		person, d := i.employ(name, "tellers"), s.stranger()
		i.change(func() { maps.Copy(i.people[person], claims) })
		refused := d.comeBackAs(i, person)
		assert.Equal(s.t, 403, refused.status, told)
		assert.Contains(s.t, refused.notice(), told)
		assert.Regexp(s.t, `^\p{Hangul}`, strings.TrimPrefix(d.withHeader("Accept-Language", "ko").comeBackAs(i, person).notice(), "2"))
		assert.Equal(s.t, "/console/sign-in", d.get("/console/jobs").path, told)
		assert.Empty(s.t, s.operatorRecords(opsclient.Operator{Name: name}), told)
	}
}

func checkNames(s scene, i *issuer) {
	var ids []string
	for called, named := range map[string]string{
		"maker": `^maker-\w{8}$`, "MAKER": `^MAKER-\w{8}$`, "": `^operator`, "<b> 홍 길동\u202e\x00": `^b\.+홍\.길동`, strings.Repeat("가", 300): `^가{55}`,
	} {
		person := i.employ(called, "helpdesk")
		s.deskOf(i, person)
		who := s.self(i.token(person, jwt.MapClaims{"preferred_username": "checker", "email": "checker"}))
		assert.Regexp(s.t, named, who.Name)
		assert.Equal(s.t, []opsclient.Role{"support"}, who.Roles)
		assert.Equal(s.t, []string{"provider", i.URL, ""}, []string{who.SignsInWith, who.Issuer, who.TokenState})
		assert.NotContains(s.t, ids, who.OperatorID)
		ids = append(ids, who.OperatorID)
	}
}

func checkBearers(s scene, i *issuer) {
	person, now := i.employ(rand.Text(), "tellers"), time.Now().Unix()
	assert.Equal(s.t, "403 not_an_operator", s.admits(i.token(person, nil)))
	s.deskOf(i, person)
	for _, c := range []struct {
		changes jwt.MapClaims
		outcome string
	}{
		{nil, "200"},
		{jwt.MapClaims{"aud": []string{"account", clientID}, "azp": "wonjang-cli", "groups": "tellers"}, "200"},
		{jwt.MapClaims{"aud": "payroll"}, "401 invalid_token"},
		{jwt.MapClaims{"aud": "wonjang-cli", "azp": "wonjang-cli"}, "401 invalid_token"},
		{jwt.MapClaims{"azp": "payroll"}, "401 invalid_token"},
		{jwt.MapClaims{"client_id": "payroll"}, "401 invalid_token"},
		{jwt.MapClaims{"aud": []string{"payroll", clientID}}, "401 invalid_token"},
		{jwt.MapClaims{"iss": i.URL + "/other"}, "401 invalid_token"},
		{jwt.MapClaims{"sub": nil}, "401 invalid_token"},
		{jwt.MapClaims{"sub": person + "\x00"}, "401 invalid_token"},
		{jwt.MapClaims{"iat": now + 3000}, "401 invalid_token"},
		{jwt.MapClaims{"nbf": now + 3000}, "401 invalid_token"},
		{jwt.MapClaims{"exp": now - 5}, "401 token_expired"},
		{jwt.MapClaims{"exp": nil}, "401 token_expired"},
		{jwt.MapClaims{"iat": now - 16*60}, "401 token_expired"},
		{jwt.MapClaims{"acr": nil}, "403 second_factor_required"},
		{jwt.MapClaims{"amr": 7}, "403 second_factor_required"},
		{jwt.MapClaims{"groups": map[string]any{"tellers": true}}, "403 no_role"},
	} {
		assert.Equal(s.t, c.outcome, s.admits(i.token(person, c.changes)), c.changes)
	}

	good := i.claims(person, jwt.MapClaims{"groups": "tellers", "acr": "gold", "amr": "otp"})
	require.Equal(s.t, "200", s.admits(signed(i.key, good)))
	_, otherKey, _ := ed25519.GenerateKey(nil)
	for _, forged := range []string{
		signed(otherKey, good), "..", "a.b.c", "",
		drive.Must(jwt.NewWithClaims(jwt.SigningMethodNone, good).SignedString(jwt.UnsafeAllowNoneSignatureType))(s.t),
		drive.Must(jwt.NewWithClaims(jwt.SigningMethodHS256, good).SignedString([]byte(clientSecret)))(s.t),
	} {
		assert.Equal(s.t, "401 invalid_token", s.admits(forged), forged)
	}
}

func checkRechecks(s scene, i *issuer) {
	t, name := s.t, rand.Text()
	person, boss := i.employ(name, "tellers"), i.employ(rand.Text(), "managers")
	d := s.deskOf(i, person)
	who := s.self(i.token(person, nil))
	move := func(groups ...string) {
		i.change(func() { i.people[person]["groups"] = groups })
		s.ageSessions(name)
	}

	move("helpdesk")
	for _, shown := range drive.Race(t, 4, func(int) (page, error) { return d.try(http.MethodGet, "/console/jobs", nil) }) {
		assert.Equal(t, "support", shown.text(".who small"), "tabs that race share one refresh")
	}
	move("canteen")
	assert.Contains(t, d.get("/console/jobs").notice(), "None of your groups")
	assert.Equal(t, []string{"operator.join", "console.sign_in", "operator.set_roles", "operator.set_roles"}, s.operatorRecords(who))

	move("tellers")
	assert.Equal(t, "/console/sign-in", d.get("/console/jobs").path, "an ended session stays ended")
	d = s.deskOf(i, person)
	i.change(func() { clear(i.grants) })
	s.ageSessions(name)
	assert.Equal(t, "/console/sign-in", d.get("/console/jobs").path, "they were signed out at the provider")

	d = s.deskOf(i, person)
	s.deskOf(i, boss)
	require.Equal(t, "200", drive.Result(s.OpsWith(i.token(boss, nil)).DisableOperatorWithResponse(t.Context(), who.OperatorID)))
	assert.Equal(t, "/console/sign-in", d.get("/console/jobs").path)
	assert.Equal(t, "401 operator_disabled", s.admits(i.token(person, nil)))
	assert.Equal(t, "You have been disabled in this bank.", d.comeBackAs(i, person).notice())
}

func checkTokensRefused(s, plain scene, i *issuer) {
	t, token, boss := s.t, s.Operators[drive.Maker].Token, i.employ(rand.Text(), "managers")
	assert.Equal(t, "403 tokens_refused", s.admits(token))
	assert.Equal(t, "403 tokens_refused", drive.Result(s.OpsWith(token).RotateTokenWithResponse(t.Context())))
	assert.Zero(t, s.stranger().get("/").Find("[name=token]").Length())
	earlier := plain.deskWith(token)
	earlier.address = s.Addresses.Ops
	assert.Contains(t, earlier.get("/console/jobs").notice(), "tokens are not accepted")

	d := s.deskOf(i, boss)
	assert.Equal(t, "409 no_invitations",
		drive.Result(s.OpsWith(i.token(boss, nil)).CreateOperatorWithResponse(t.Context(), opsclient.NewOperator{Name: rand.Text(), Roles: []opsclient.Role{"approver"}})))
	assert.NotContains(t, d.get("/console/operators").actions(""), "invite")
	d.address = plain.Addresses.Ops
	assert.Equal(t, "/console/sign-in", d.get("/console/jobs").path, "an instance with no provider cannot ask it again")
}

func TestAMakerAndACheckerSignInTheSameWay(t *testing.T) {
	plain, i := shared(t), newIssuer(t)
	s, shop, ctx := plain.withProvider(i.URL, "operator_tokens: accepted"), plain.NewCustomer(0), t.Context()
	kim, lee := i.employ(rand.Text(), "tellers", "managers"), i.employ(rand.Text(), "managers")
	s.deskOf(i, kim)
	s.deskOf(i, lee)
	asKim := s.OpsWith(i.token(kim, nil))
	byToken := s.adjust(shop, 1, "Goodwill")
	byProvider := drive.Must(asKim.RequestAdjustmentWithResponse(ctx, shop.AccountID,
		&opsclient.RequestAdjustmentParams{IdempotencyKey: rand.Text()}, opsclient.Adjustment{Amount: 20, Reason: "Goodwill"}))(t).JSON202.ApprovalID

	assert.Equal(t, "403 checker_signs_in_differently", drive.Result(asKim.ApproveWithResponse(ctx, byToken)))
	assert.Equal(t, "403 checker_signs_in_differently", drive.Result(plain.Ops(drive.Checker).ApproveWithResponse(ctx, byProvider)), "on any instance")
	assert.Equal(t, "403 maker_checker_violation", drive.Result(asKim.ApproveWithResponse(ctx, byProvider)))
	assert.Zero(t, shop.Account().LedgerBalance)

	assert.Equal(t, "200", drive.Result(asKim.RejectWithResponse(ctx, byToken)))
	assert.Equal(t, "200", drive.Result(s.OpsWith(i.token(lee, nil)).ApproveWithResponse(ctx, byProvider)))
	assert.EqualValues(t, 20, shop.Account().LedgerBalance)
}

func TestEmergencyTokensWorkOnlyWhileTheProviderIsDown(t *testing.T) {
	plain, i, name := shared(t), newIssuer(t), rand.Text()
	setDown := func(down bool) { i.change(func() { i.down = down }) }
	setDown(true)
	s := plain.withProvider(i.URL, secondFactor+"operator_tokens: when_down") // which waits until it is ready
	person, token := i.employ(name, "tellers"), plain.hire("admin").Token

	assert.Equal(t, "503 provider_unavailable", s.admits(i.token(person, nil)))
	assert.Contains(t, s.stranger().comeBackAs(i, person).notice(), "does not answer")
	emergency := s.deskWith(token)
	assert.Regexp(t, `wonjang_emergency_token_requests_total [1-9]`, drive.Metrics(t, s.Addresses.WriteMetrics))

	setDown(false)
	drive.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, "403 tokens_refused", s.admits(token)) })
	assert.Equal(t, "/console/sign-in", emergency.get("/console/jobs").path)
	assert.Equal(t, "201", drive.Result(s.OpsWith(token).RotateTokenWithResponse(t.Context())), "it can be kept from expiring")

	d := s.deskOf(i, person)
	setDown(true)
	assert.Equal(t, name, d.get("/console/jobs").text(".who b"), "until its next recheck")
	s.ageSessions(name)
	assert.Contains(t, d.get("/console/jobs").notice(), "does not answer")
	setDown(false)
	drive.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, name, d.get("/console/jobs").text(".who b")) })
}
