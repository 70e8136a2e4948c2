package api_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
)

func TestAWrongSettingIsNamedAtStartUp(t *testing.T) {
	testbed.Slow(t)
	bank := setup(t)
	both := []string{
		"WONJANG_DATABASE_URL=postgres://bank:hunter2@[", "WONJANG_KAFKA_BROKERS=kafka", "WONJANG_KAFKA_BROKERS=kafka://bank:hunter2@127.0.0.1:1",
		"WONJANG_DRAIN_DELAY=5s", "WONJANG_DRAIN_DELAY=3", "WONJANG_ROLES=api,clerk", "WONJANG_LOG_LEVEL=loud", "WONJANG_LISTEN=8080",
		"WONJANG_METRICS_LISTEN=" + bank.Addresses.Write, "WONJANG_TRACE_SAMPLE_RATIO=2", "WONJANG_TOPIC=no spaces",
	}
	for program, own := range map[string][]string{
		sandbox.WriteProgram: {"WONJANG_BANK_CODE=97", "WONJANG_POLICY_FILE=/no/such/file", "WONJANG_TRUSTED_PROXIES=proxy", "WONJANG_TOPIC_RETENTION=-1h"},
		sandbox.ReadProgram:  {"WONJANG_REDIS_URL=http://:hunter2@127.0.0.1:1", "WONJANG_FRESHNESS_BOUND=1ms", "WONJANG_CONSUMER_GROUP=", "WONJANG_HISTORY_DATABASE_URL=postgres://bank:hunter2@["},
	} {
		for _, wrong := range append(own, both...) {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
			cmd := bank.Command(ctx, program, "serve")
			for _, listener := range []string{"", "METRICS_", "OPS_", "NETWORK_"} {
				cmd.Env = append(cmd.Env, "WONJANG_"+listener+"LISTEN="+testbed.FreeAddress(t))
			}
			cmd.Env = append(cmd.Env, wrong, "WONJANG_TOPICK=misspelt")
			said, err := cmd.CombinedOutput()
			require.NoError(t, ctx.Err(), "%s started with %s", program, wrong)
			cancel()

			variable, _, _ := strings.Cut(strings.TrimPrefix(wrong, "WONJANG_"), "=")
			require.Error(t, err, wrong)
			assert.Contains(t, string(said), "--"+strings.ToLower(strings.ReplaceAll(variable, "_", "-")), program)
			assert.NotContains(t, string(said), "hunter2")
			if variable == "METRICS_LISTEN" { // which gets as far as running
				assert.Contains(t, string(said), "WONJANG_TOPICK")
			}
		}
	}
}
