package api_test

import (
	"crypto/rand"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/monitoring"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// These have no series until something goes wrong, or a listener has a certificate. The tests that bring that about look for them.
var notAlwaysServed = []string{
	"wonjang_transfers_needing_attention", "wonjang_rail_circuit_open", "wonjang_unreconciled_breaks", "wonjang_unreconciled_amount",
	"wonjang_certificate_expiry_timestamp_seconds", "wonjang_projection_partition_records",
}

func TestTheServicesReportWhatTheAlertsAndTheDashboardUse(t *testing.T) {
	testbed.Slow(t)
	bank := setup(t)
	sender, key := bank.NewCustomer(100), rand.Text()
	request := sender.Request(writeclient.Destination{BankCode: "088", AccountNumber: "1109999"}, 10)
	sender.Send(key, request)
	require.True(t, replayed(sender.Send(key, request)))
	used := regexp.MustCompile(`wonjang_[a-z_]+|queue="[a-z_]+"`).FindAllString(monitoring.Alerts+monitoring.Dashboard, -1)
	require.NotEmpty(t, used)

	drive.Eventually(t, func(c *assert.CollectT) {
		served := drive.Metrics(c, bank.Addresses.WriteMetrics) + drive.Metrics(c, bank.Addresses.ReadMetrics)
		assert.Regexp(c, `\nwonjang_http_replays_total [1-9]`, served)
		for _, name := range used {
			assert.True(c, slices.Contains(notAlwaysServed, name) || regexp.MustCompile(`[\n{]`+name+`[ {}]`).MatchString(served), name)
		}
	})
}
