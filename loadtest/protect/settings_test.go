package protect_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestTheBankKeepsItsDaysInOneZoneAndLetsOnlyItsOwnSitesCall(t *testing.T) {
	s := own(t)
	const site = "https://app.bank.example"
	ctx, zone := t.Context(), drive.Must(time.LoadLocation("Pacific/Pago_Pago"))(t)
	s.RestartWith(s.WriteService, "WONJANG_TIME_ZONE="+zone.String(), "WONJANG_ALLOWED_ORIGINS=https://APP.bank.example:443/")
	s.RestartWith(s.ReadService, "WONJANG_ALLOWED_ORIGINS="+site)
	from, to := s.NewCustomer(10), s.NewCustomer(0)
	paid := from.Pay(to, 1)
	assert.Equal(t, zone.String(), drive.Must(from.Write().GetMeWithResponse(ctx))(t).JSON200.TimeZone)
	assert.Equal(t, []string{paid.CreatedAt.In(zone).Format(time.DateOnly)}, drive.Column[string](s.Bank, `SELECT usage_day::text FROM transfers WHERE usage_day IS NOT NULL`))
	morning := from.SendOrder("morning", from.Order(to.Destination(), 1, time.Hour, "FREQ=DAILY;BYHOUR=9;BYMINUTE=0"), "").JSON201
	assert.Equal(t, "09:00", morning.NextRunAt.In(zone).Format("15:04"))

	for name, complaint := range map[string]string{"Asia/Seoul": "this ledger keeps its days in Pacific/Pago_Pago", "KST": "--time-zone must be UTC, or an IANA name"} {
		said, err := s.Command(ctx, sandbox.WriteProgram, "serve", "--roles", "worker", "--metrics-listen", "127.0.0.1:0", "--time-zone", name).CombinedOutput()
		require.Error(t, err)
		assert.Contains(t, string(said), complaint)
	}

	ask := func(method, url, origin string) http.Header {
		request := drive.Must(http.NewRequestWithContext(ctx, method, "http://"+url, nil))(t)
		request.Header = http.Header{"Origin": {origin}, "Access-Control-Request-Method": {"POST"}, "Access-Control-Request-Headers": {"authorization,idempotency-key"}}
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, reply.Body.Close())
		return reply.Header
	}
	const allows = "Access-Control-Allow-Origin"
	for _, url := range []string{s.Addresses.Write + "/v1/transfers", s.Addresses.Read + "/v1/accounts"} {
		assert.Contains(t, ask(http.MethodOptions, url, site).Get("Access-Control-Allow-Headers"), "idempotency-key")
		assert.Equal(t, site, ask(http.MethodGet, url+"?unknown=1", site).Get(allows), "a page can read a refusal too")
		assert.Contains(t, ask(http.MethodGet, url, site).Get("Access-Control-Expose-Headers"), "Retry-After")
		assert.Empty(t, ask(http.MethodOptions, url, site+".evil.example").Get(allows))
	}
	assert.Empty(t, ask(http.MethodOptions, s.Addresses.Ops+"/ops/v1/customers", site).Get(allows))
}
