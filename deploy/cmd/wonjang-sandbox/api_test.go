package main

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5"
	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
)

// web keeps no connections, since the tests kill what it talks to.
var web = &http.Client{Timeout: 3 * patience, Transport: &http.Transport{DisableKeepAlives: true}}

type request struct{ method, url, token, body, host, origin string }

// ask sends a request, requires a status, and returns the decoded reply.
func ask[Reply any](t require.TestingT, status int, r request) (reply Reply) {
	sent, err := http.NewRequest(r.method, r.url, strings.NewReader(r.body)) //nolint:noctx // web has a timeout
	require.NoError(t, err)
	sent.Host = r.host
	sent.Header.Set("Authorization", "Bearer "+r.token)
	sent.Header.Set("Origin", r.origin)
	answer, err := web.Do(sent)
	require.NoError(t, err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	require.NoError(t, err)
	require.Equal(t, status, answer.StatusCode, "%s %s %s: %s", r.method, r.url, r.body, body)
	require.NoError(t, json.Unmarshal(body, &reply))
	return reply
}

func (s setup) newCustomers(body string) request {
	return request{method: "POST", url: s.url("sandbox") + "/sandbox/customers", body: body}
}

func (s setup) switchPart(name, action string) request {
	return request{method: "POST", url: s.url("sandbox") + "/sandbox/parts/" + name + "/" + action}
}

func (s setup) awaitBalance(t *testing.T, of sandboxclient.Customer, want int64) {
	t.Helper()
	read := request{url: s.url("read") + "/v1/accounts/" + of.AccountID + "/balance", token: of.Token}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.Equal(c, want, ask[readclient.Balance](c, 200, read).AvailableBalance)
	}, patience, pollEvery)
}

func (s setup) parts(t *testing.T) map[string]sandboxclient.Part {
	t.Helper()
	parts := map[string]sandboxclient.Part{}
	for _, part := range ask[sandboxclient.Parts](t, 200, request{url: s.url("sandbox") + "/sandbox/parts"}).Items {
		parts[part.Name] = part
	}
	return parts
}

// The steps share one sandbox, and the last ones break it.
func TestSandboxAPI(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	p := newSetup(t).start(t)
	t.Run("customers", p.testCustomers)
	t.Run("bad customers", p.testBadCustomers)
	t.Run("operators", p.testOperators)
	t.Run("inbox", p.testInbox)
	t.Run("other sites", p.testOtherSites)
	t.Run("switches", p.testSwitches)
	t.Run("Ctrl-C with parts paused", func(t *testing.T) {
		ask[any](t, 200, p.switchPart("postgres", "pause"))
		ask[any](t, 200, p.switchPart("read-service", "pause"))
		started := p.descendants(t)
		p.pressCtrlC(t)
		assert.Empty(t, survivors(started))
	})
}

func (p *program) testCustomers(t *testing.T) {
	asked := time.Now()
	customers := ask[sandboxclient.Customers](t, 201, p.newCustomers(
		`{"balance": 7000, "count": 2, "name": "시험 고객", "per_transfer_limit": 100, "daily_limit": 300, "token_ttl_seconds": 86400}`)).Items
	require.Len(t, customers, 2)
	assert.NotEqual(t, customers[0].AccountID, customers[1].AccountID)

	api, err := writeclient.NewClientWithResponses(p.url("write"), writeclient.WithHTTPClient(web))
	require.NoError(t, err)
	for _, c := range customers {
		p.awaitBalance(t, c, 7000)
		assert.Equal(t, writeclient.Limits{Tier: "standard", PerTransfer: 100, Daily: 300},
			ask[writeclient.Limits](t, 200, request{url: p.url("write") + "/v1/limits", token: c.Token}))

		var claims jwt.RegisteredClaims
		_, _, err := jwt.NewParser().ParseUnverified(c.Token, &claims)
		require.NoError(t, err)
		assert.WithinRange(t, claims.ExpiresAt.Time, asked.Add(24*time.Hour), time.Now().Add(24*time.Hour+time.Second))

		device, err := sandbox.DeviceOf(c)
		require.NoError(t, err)
		_, err = device.SignIn(t.Context(), api)
		require.NoError(t, err, "the device's key signs in")
	}
	assert.Len(t, ask[sandboxclient.Customers](t, 201, p.newCustomers(`{"balance": 0}`)).Items, 1)
}

func (p *program) testBadCustomers(t *testing.T) {
	conn, err := pgx.Connect(t.Context(), p.parts(t)["postgres"].URL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	count := func() (customers int) {
		require.NoError(t, conn.QueryRow(t.Context(), `SELECT count(*) FROM customers`).Scan(&customers))
		return customers
	}

	before := count()
	for body, field := range map[string]string{
		``:                              "body",
		`[]`:                            "body",
		`{}`:                            "balance",
		`{"balance": null}`:             "balance",
		`{"balance": -1}`:               "balance",
		`{"balance": 1.5}`:              "balance",
		`{"balance": "1"}`:              "balance",
		`{"balance": 9007199254740992}`: "balance",
		`{"balance": 1, "balance": 2}`:  "balance",

		`{"balance": 1, "count": 0}`:                                 "count",
		`{"balance": 1, "count": 10001}`:                             "count",
		`{"balance": 1, "colour": "red"}`:                            "colour",
		`{"balance": 1, "name": " "}`:                                "name",
		`{"balance": 1, "name": "a\nb"}`:                             "name",
		`{"balance": 1, "name": "a\u0000"}`:                          "name",
		`{"balance": 1, "name": "` + strings.Repeat("가", 101) + `"}`: "name",
		`{"balance": 1, "per_transfer_limit": -1}`:                   "per_transfer_limit",
		`{"balance": 1, "daily_limit": -1}`:                          "daily_limit",
		`{"balance": 1, "token_ttl_seconds": 0}`:                     "token_ttl_seconds",
		`{"balance": 1, "trusted": "yes"}`:                           "trusted",
	} {
		problem := ask[struct{ Code, Field string }](t, 400, p.newCustomers(body))
		assert.Equal(t, "invalid_request", problem.Code, body)
		assert.Equal(t, field, problem.Field, body)
	}
	assert.Equal(t, before, count())
}

func (p *program) testOperators(t *testing.T) {
	operators := ask[sandboxclient.Operators](t, 200, request{url: p.url("sandbox") + "/sandbox/operators"}).Items
	require.Len(t, operators, 3)
	everyRole := []string{"support", "operator", "approver", "admin"}
	for i, want := range []struct {
		roles   []string
		creates int
	}{{everyRole, 201}, {everyRole, 201}, {[]string{"support"}, 403}} {
		assert.ElementsMatch(t, want.roles, operators[i].Roles)
		ask[opsclient.Operators](t, 200, request{url: p.url("ops") + "/ops/v1/operators", token: operators[i].Token})
		ask[any](t, want.creates, request{method: "POST", url: p.url("ops") + "/ops/v1/customers", token: operators[i].Token, body: `{"name": "Test"}`})
	}
}

func (p *program) testOtherSites(t *testing.T) {
	url := p.url("sandbox") + "/sandbox/operators"
	ask[any](t, 403, request{url: url, origin: "https://site.example"})
	ask[any](t, 403, request{url: url, host: "site.example:8090"})
	ask[any](t, 200, request{url: url, origin: p.url("sandbox")})
	ask[any](t, 200, request{url: url, host: "localhost:8090"})
}

func (p *program) testSwitches(t *testing.T) {
	customer := ask[sandboxclient.Customers](t, 201, p.newCustomers(`{"balance": 7000}`)).Items[0]
	ready := request{url: p.url("sandbox") + "/readyz"}
	ask[any](t, 404, p.switchPart("mainframe", "kill"))
	ask[any](t, 400, p.switchPart("redis", "restart"))

	// Twice, because each switch is safe to repeat.
	flip := func(name, action, state string) int {
		part := ask[sandboxclient.Part](t, 200, p.switchPart(name, action))
		require.EqualValues(t, state, part.State, "%s after %s", name, action)
		require.Equal(t, part, ask[sandboxclient.Part](t, 200, p.switchPart(name, action)))
		require.Equal(t, part, p.parts(t)[name])
		return part.Pid
	}
	for name, end := range map[string]string{
		"postgres": "kill", "redis": "stop", "kafka": "kill", "write-service": "stop", "read-service": "kill",
	} {
		ask[any](t, 200, ready)
		pid := p.parts(t)[name].Pid
		running, err := process.NewProcess(int32(pid))
		require.NoError(t, err, name)
		frozen := func() bool {
			status, err := running.Status()
			return err == nil && status[0] == process.Stop
		}

		assert.Equal(t, pid, flip(name, "pause", "paused"))
		require.Eventually(t, frozen, patience, pollEvery, name)
		ask[any](t, 503, ready)
		assert.Equal(t, pid, flip(name, "resume", "running"))
		require.Eventually(t, func() bool { return !frozen() }, patience, pollEvery, name)

		assert.Zero(t, flip(name, end, "stopped"))
		assert.Empty(t, survivors([]*process.Process{running}))
		ask[any](t, 503, ready)
		if name == "write-service" {
			assert.Equal(t, "unavailable", ask[sandboxclient.Problem](t, 503, p.newCustomers(`{"balance": 1}`)).Code)
		}
		assert.NotEqual(t, pid, flip(name, "start", "running"))
	}
	p.awaitBalance(t, customer, 7000)
	require.EventuallyWithT(t, func(c *assert.CollectT) { ask[any](c, 201, p.newCustomers(`{"balance": 1}`)) }, patience, pollEvery)
}
