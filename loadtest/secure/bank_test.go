package secure_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// call returns a reply's status and body, or the error's words.
func call(ctx context.Context, web *http.Client, url, token, body string) string {
	method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""]
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return err.Error()
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Idempotency-Key", "key")
	reply, err := web.Do(request)
	if err != nil {
		return err.Error()
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(reply.Body)
	return fmt.Sprintf("%d %s", reply.StatusCode, text)
}

func TestATransferGoesAllTheWayOverTLS(t *testing.T) {
	t.Parallel()
	ctx, identity := t.Context(), newIdentity(t)
	bank := drive.On(t, testbed.NewBank(t, func(file *sandbox.NetworkFile) {
		urls := file.Routes["primary"].InstitutionURLs
		urls["088"] = "https://" + identity.inFrontOf(strings.TrimPrefix(urls["088"], "http://"))
	}))
	sender, at, ledger := bank.NewCustomer(100), bank.Addresses, bank.Ledger()
	bank.WriteService.Stop()
	bank.ReadService.Stop()

	cert, key := identity.saveIn(filepath.Join(bank.Dir, "postgres", "data"))
	drive.Must(ledger.Exec(ctx, `ALTER SYSTEM SET ssl = on`))(t)
	drive.Must(ledger.Exec(ctx, `SELECT pg_reload_conf()`))(t)
	asWindowsSaves := filepath.Join(t.TempDir(), "chain.pem")
	require.NoError(t, os.WriteFile(asWindowsSaves, []byte("\uFEFF"+strings.ReplaceAll(string(identity.cert), "\n", "\r\n")), 0o600))
	var notified atomic.Bool
	push := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "transfer.sent") {
			notified.Store(true)
		}
	}))
	t.Cleanup(push.Close)
	web := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: identity.roots}, DisableKeepAlives: true}}
	broker, redis := identity.broker("SCRAM-SHA-512"), identity.inFrontOf(bank.Redis.Address)

	restart := func(service *sandbox.Part, metrics, databaseUser string, flags ...string) {
		plain := service.Command
		service.Command = func() *exec.Cmd {
			cmd := plain()
			cmd.Args = append(append(cmd.Args, flags...), "--tls-cert", asWindowsSaves, "--tls-key", key,
				"--kafka-brokers", broker, "--kafka-tls", "--kafka-sasl", "scram-sha-512", "--kafka-user", user)
			cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+cert, "WONJANG_KAFKA_PASSWORD="+password,
				"WONJANG_DATABASE_URL="+strings.Replace(bank.Postgres.URL(databaseUser, "wonjang"), "sslmode=disable", "sslmode=verify-full", 1))
			return cmd
		}
		service.Ready = readyOverTLS(web, metrics)
		require.NoError(t, service.Start(ctx))
	}
	restart(bank.WriteService, at.WriteMetrics, "write_service", "--push-url", push.URL)
	restart(bank.ReadService, at.ReadMetrics, "read_service", "--redis-url", "rediss://"+redis)

	assert.Regexp(t, `^20[12] `, call(ctx, web, "https://"+at.Write+"/v1/transfers", sender.Token,
		`{"source_account_id": "`+sender.AccountID+`", "destination": {"bank_code": "088", "account_number": "1109999"}, "amount": 30, "currency": "KRW"}`))
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Regexp(c, `"ledger_balance":70,.*"source":"projection"`, call(ctx, web, "https://"+at.Read+"/v1/accounts/"+sender.AccountID+"/balance", sender.Token, ""))
		assert.True(c, notified.Load())
	})
	var inTheClear []string
	require.NoError(t, ledger.QueryRow(ctx, `SELECT array_agg(application_name) FROM pg_stat_activity JOIN pg_stat_ssl USING (pid)
		WHERE usename LIKE '%\_service' AND NOT ssl`).Scan(&inTheClear))
	assert.Empty(t, inTheClear)

	for _, address := range []string{at.Write, at.Ops, at.Network, at.WriteMetrics, at.Read, at.ReadMetrics} {
		assert.Regexp(t, `^200 `, call(ctx, web, "https://"+address+"/healthz", "", ""))
		assert.NotRegexp(t, `^200 `, call(ctx, web, "http://"+address+"/healthz", "", ""))
	}
	assert.Regexp(t, `^413 `, call(ctx, web, "https://"+at.Write+"/v1/transfers", sender.Token, strings.Repeat(" ", 8<<20)), "a refusal is not lost to a reset")
}
