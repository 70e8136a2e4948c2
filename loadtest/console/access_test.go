package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) hire(roles ...opsclient.Role) opsclient.Operator {
	return s.NewOperator(roles...)
}

func TestSigningInLeadsToThePageThatWasAskedFor(t *testing.T) {
	s := shared(t)
	d, token := s.stranger(), s.Operators[drive.Support].Token
	door := d.get("/console/jobs")
	require.Equal(t, "/console/sign-in", door.path)
	assert.Contains(t, door.header.Get("Content-Security-Policy"), "default-src 'none'")
	assert.Equal(t, "/console/sign-in", d.get("/console/transfers.csv").path)
	signIn := d.formIn(door, "sign-in", "")

	refused := d.send(signIn.with("token", "opk_nobody"))
	assert.Equal(t, 401, refused.status)
	assert.Contains(t, refused.notice(), "No operator has that token")
	assert.Equal(t, 403, s.stranger().send(signIn.with("token", token)).status, "another browser's form")
	assert.Equal(t, "/console/jobs", d.send(signIn.with("token", " "+token+"\n")).path)

	d.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	reply := d.withHeader("X-Forwarded-Proto", "https").send(signIn.with("token", token).with("back", "//elsewhere.invalid/console/"))
	assert.Equal(t, "/console/overview", reply.header.Get("Location"))
	cookie := drive.Must(http.ParseSetCookie(reply.header.Get("Set-Cookie")))(t)
	assert.True(t, cookie.HttpOnly && cookie.Secure && cookie.SameSite == http.SameSiteStrictMode, cookie.Raw)
	assert.WithinDuration(t, time.Now().Add(8*time.Hour), cookie.Expires, 5*time.Minute)
	assert.NotContains(t, cookie.Value, strings.TrimPrefix(token, "opk_"))
	assert.Equal(t, "401 invalid_token", drive.Result(s.OpsWith(cookie.Value).ListJobsWithResponse(t.Context())))
}

func TestASessionWorksOnEveryInstanceUntilItEnds(t *testing.T) {
	s := shared(t)
	second := testbed.FreeAddress(t)
	t.Cleanup(drive.Must(s.AddService(t.Context(), sandbox.WriteProgram, "--roles=ops", "--ops-listen", second))(t).Kill)

	for ending, end := range map[string]func(desk, opsclient.Operator){
		"signing out": func(d desk, _ opsclient.Operator) { d.send(d.formIn(d.get("/console/jobs"), "sign-out", "")) },
		"being disabled": func(_ desk, who opsclient.Operator) {
			drive.Must(s.Ops(drive.Maker).DisableOperatorWithResponse(t.Context(), who.OperatorID))(t)
		},
		"its time": func(_ desk, who opsclient.Operator) {
			drive.Must(s.Ledger().Exec(t.Context(), `UPDATE console_sessions SET expires_at = now() WHERE operator_id = (SELECT id FROM operators WHERE name = $1)`, who.Name))(t)
		},
	} {
		who := s.hire("support")
		d, elsewhere := s.deskWith(who.Token), s.stranger()
		site := &url.URL{Scheme: "http", Host: d.address, Path: "/console/"}
		elsewhere.address = second
		elsewhere.client.Jar.SetCookies(site, d.client.Jar.Cookies(site))
		assert.Equal(t, who.Name, elsewhere.get("/console/jobs").text(".who b"))
		end(d, who)
		assert.Equal(t, "/console/sign-in", elsewhere.get("/console/jobs").path, ending)
	}
}

func TestAFormWorksOnlyFromItsOwnSessionsPage(t *testing.T) {
	s := shared(t)
	held := delay(s.NewCustomer(100), s.NewCustomer(0).Destination(), 100)
	d := s.desk(drive.Maker)
	cancel := d.formIn(d.get("/console/transfers/"+held), "cancel", "")

	assert.Equal(t, 403, d.send(cancel.with("csrf", "")).status)
	assert.Equal(t, 403, s.desk(drive.Maker).send(cancel).status, "the same operator's other session")
	for _, site := range []string{"cross-site", "same-site"} {
		assert.Equal(t, 403, d.withHeader("Sec-Fetch-Site", site).send(cancel).status, site)
	}
	assert.Contains(t, s.stranger().send(cancel).notice(), "nothing was done")
	assert.Equal(t, 404, d.get(cancel.action+"?"+cancel.values.Encode()).status)
	assert.Equal(t, 400, d.send(cancel.with("key", "")).status)
	assert.Empty(t, s.audited(held, "transfer.cancel"))

	clicks := drive.Race(t, 4, func(int) (page, error) { return d.withHeader("Sec-Fetch-Site", "same-origin").trySend(cancel) })
	for _, shown := range clicks {
		assert.Equal(t, "The transfer is cancelled.", shown.notice())
		assert.Equal(t, "Failed Cancelled", shown.text("#status"))
	}
	assert.Equal(t, []any{"requested", "allowed"}, s.audited(held, "transfer.cancel"), "four clicks are one request")
}

func TestARoleSeesItsOwnButtonsAndIsRefusedTheRest(t *testing.T) {
	s := shared(t)
	payer, shop := s.NewCustomer(1000), s.NewCustomer(0)
	held, reviewed, approval := delay(payer, shop.Destination(), 1), send(s.suspect(payer), shop.Destination(), 2, ""), s.adjust(shop, 3, "Goodwill")
	checker := s.desk(drive.Checker)

	for _, place := range []struct {
		path, row, action string
		role              opsclient.Role
	}{
		{"/console/transfers/" + held, "", "cancel", "operator"},
		{"/console/reviews", reviewed, "pass_review", "operator"},
		{"/console/approvals", approval, "approve", "approver"},
		{"/console/jobs", "forget_addresses", "run_job", "admin"},
	} {
		borrowed := checker.formIn(checker.get(place.path), place.action, place.row)
		var entitled desk
		for _, role := range []opsclient.Role{"support", "operator", "approver", "admin"} {
			d := s.deskWith(s.hire(role).Token)
			if role == place.role {
				entitled = d
				continue
			}
			shown := d.get(place.path)
			assert.Empty(t, shown.actions(""), "%s on %s", role, place.path)
			refused := d.send(borrowed.with("csrf", d.formIn(shown, "sign-out", "").values.Get("csrf")))
			assert.Equal(t, 403, refused.status)
			assert.Equal(t, "Your roles do not allow this.", refused.notice())
		}
		assert.Equal(t, 200, entitled.send(entitled.formIn(entitled.get(place.path), place.action, place.row)).status, place.action)
	}
	assert.Equal(t, []any{"requested", "declined", "requested", "declined", "requested", "declined", "requested", "allowed"}, s.audited(held, "transfer.cancel"))
	assert.EqualValues(t, 5, shop.Account().LedgerBalance)
}

func TestTheRequesterCannotApprove(t *testing.T) {
	s := shared(t)
	shop, maker, checker := s.NewCustomer(0), s.desk(drive.Maker), s.desk(drive.Checker)
	approval := s.adjust(shop, 500, "Goodwill")

	own := maker.get("/console/approvals")
	assert.Equal(t, []string{"withdraw_request"}, own.actions(approval))
	approve := checker.formIn(checker.get("/console/approvals"), "approve", approval)
	refused := maker.send(approve.with("csrf", maker.formIn(own, "sign-out", "").values.Get("csrf")))
	assert.Equal(t, "Someone else has to decide a request that you made.", refused.notice())
	assert.Zero(t, shop.Account().LedgerBalance)

	checker.send(approve)
	assert.EqualValues(t, 500, shop.Account().LedgerBalance)
}
