package networkfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/networkfile"
)

const secret = "a-secret-of-thirty-two-characters"

// load reads the sample file after replacing the first of each old text with the new one.
func load(t *testing.T, secretFile string, oldNew ...string) (*routing.Network, error) {
	t.Helper()
	sample, err := os.ReadFile("testdata/network.yaml")
	require.NoError(t, err)
	text := string(sample)
	for i := 0; i < len(oldNew); i += 2 {
		require.Contains(t, text, oldNew[i])
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "network.yaml"), []byte(text), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "route.secret"), []byte(secretFile), 0o600))
	network, _, err := networkfile.Load(filepath.Join(dir, "network.yaml"), networkfile.Connectors())
	return network, err
}

func TestAFileAddsToTheBuiltInBanks(t *testing.T) {
	network, err := load(t, "\uFEFF"+secret+"\r\n", "# Two", "\uFEFF# Two")

	require.NoError(t, err)
	assert.Equal(t, routing.Institution{Name: "KB국민은행", EnglishName: "KB Kookmin Bank", Route: "primary", Alternate: "backup", Bulkhead: routing.Bulkhead{Pool: 8, Queue: 256}},
		network.Institutions["004"])
	assert.Equal(t, []string{"primary"}, network.Institutions["088"].Routes())
	assert.Equal(t, []string{"backup"}, network.Institutions["299"].Routes())
	assert.Equal(t, network.Institutions["299"].Name, network.Institutions["299"].EnglishName, "it has only one name")
	assert.Equal(t, routing.Fail, network.Routes["backup"].NotFound)
	assert.Equal(t, secret, network.Routes["backup"].Secrets.Sign(func(read []byte) string { return string(read) }))
}

func TestARouteSpeaksISO20022UnlessItSaysOtherwise(t *testing.T) {
	network, err := load(t, secret, "not_found: alternate", "connector: iso20022")

	require.NoError(t, err)
	everything := rail.Abilities{Inquire: true, Recall: true, SendBack: true, NameHolder: true, FetchStatements: true, NotFoundIsFinal: true}
	assert.Equal(t, everything, network.Routes["primary"].Can)
	assert.Equal(t, everything, network.Routes["backup"].Can)
}

func TestWithNoFileBanksAreKnownAndOutOfReach(t *testing.T) {
	network, _, err := networkfile.Load("", networkfile.Connectors())

	require.NoError(t, err)
	assert.Equal(t, "신한은행", network.Institutions["088"].Name)
	assert.Equal(t, "Shinhan Bank", network.Institutions["088"].EnglishName)
	assert.Empty(t, network.Institutions["088"].Routes())
}

func TestAFaultyFileIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct{ old, new, complaint string }{
		{"call_timeout: 8s", "call_timeout: 5s", "routes.primary: the time limits must nest, 0 < gateway_timeout (5s) < call_timeout (5s)"},
		{"finality_window: 1m", "finality_window: 8s", "call_timeout (8s) < finality_window (8s)"},
		{"not_found: alternate", "fee: {basis_points: 10001}", "routes.primary.fee.basis_points"},
		{"not_found: alternate", "statements: {grace: -1s}", "routes.primary.statements.grace"},
		{"not_found: alternate", "statements: {encoding: latin1}", "utf-8 or cp949"},
		{"finality_window: 2m", "finality_window: 16s", "institutions.004.alternate: the time limits must nest, twice the call_timeout of backup (16s)"},
		{"    gateway_timeout: 5s\n", "", "gateway_timeout (0s)"},
		{"call_timeout: 8s", "call_timeout: 8", "line 8"},
		{"call_timeout", "call_timout", "call_timout not found"},
		{"default_route: primary", "default_route: main", `default_route: "main" is not among the routes`},
		{"alternate: backup", "alternate: primary", "must differ"},
		{"alternate: backup", "alternate: spare", `institutions.004.alternate: "spare" is not among the routes`},
		{"not_found: alternate", "not_found: resend", "routes.primary.not_found"},
		{"https://primary", "http://primary", "routes.primary.url: must be an https URL"},
		{"https://primary", "https://user:password@primary", "routes.primary.url"},
		{"  004:", "  4:", "institutions.4: a bank code is three digits"},
		{`"299"`, `"004"`, "already defined"},
		{"    name: 시험은행\n", "", "institutions.299.name"},
		{"pool: 8", "pool: -1", "institutions.004.pool"},
		{`"00:10"`, `"24:10"`, "24:10 is neither a time of day"},
		{`"00:10"`, `"23:50"`, "routes.primary.maintenance"},
		{"06:00:00+09:00", "06:00:00", "with its offset"},
		{"T00:00:00", "T07:00:00", "institutions.299.maintenance"},
		{"    secret_file: route.secret\n", "", "routes.primary.secret_file: is required"},
		{"not_found: alternate", "institution_urls: {088: 'http://shinhan.example'}", "routes.primary.institution_urls.088: must be an https URL"},
		{"not_found: alternate", "connector: swift", `routes.primary.connector: "swift" is not among the connectors: iso20022`},
		{"route.secret", "missing.secret", "routes.primary.secret_file"},
		{"institutions:", "---\ninstitutions:", "one YAML document"},
		{"# Two", strings.Repeat("#", 1<<20), "over 1 MiB"},
	} {
		_, err := load(t, secret, c.old, c.new)
		require.ErrorContains(t, err, c.complaint)
		assert.NotContains(t, err.Error(), "password")
	}
	for _, bad := range []string{"short", strings.Repeat("a\x00", 32)} {
		_, err := load(t, bad)
		require.ErrorContains(t, err, "32 or more ASCII characters")
	}
}

func TestMaintenanceIsInSeoulTime(t *testing.T) {
	network, err := load(t, secret)
	require.NoError(t, err)

	for _, c := range []struct {
		bank, route, at string
		closed          bool
	}{
		{"088", "primary", "2027-01-01T23:49:59+09:00", false},
		{"088", "primary", "2027-01-01T14:50:00Z", true},
		{"088", "primary", "2027-01-02T00:09:59+09:00", true},
		{"088", "primary", "2027-01-02T00:10:00+09:00", false},
		{"088", "primary", "2027-01-01T23:55:00Z", false},
		{"004", "backup", "2027-01-01T23:55:00+09:00", false},
		{"299", "backup", "2027-02-05T15:00:00Z", true},
		{"299", "backup", "2027-02-06T06:00:00+09:00", false},
		{"299", "backup", "2027-02-07T01:00:00+09:00", false},
	} {
		at, err := time.Parse(time.RFC3339, c.at)
		require.NoError(t, err)
		assert.Equal(t, c.closed, network.InMaintenance(c.bank, c.route, at), "%v", c)
	}
}

func TestTheAlternateIsTriedOnceWithTwiceTheTime(t *testing.T) {
	network, err := load(t, secret)
	require.NoError(t, err)
	now := time.Unix(1_800_000_000, 0)
	sent := transfer.Receive(transfer.Key{}, transfer.Request{Destination: transfer.Destination{BankCode: "004"}}, transfer.Interbank, now)

	first, _ := network.WithNextAttempt(sent, now)
	second, _ := network.WithNextAttempt(first, now)
	_, third := network.WithNextAttempt(second, now)

	assert.Equal(t, []transfer.Attempt{{Route: "primary", SendBy: now.Add(8 * time.Second)}, {Route: "backup", SendBy: now.Add(16 * time.Second)}}, second.NetworkState.Attempts)
	assert.Len(t, first.NetworkState.Attempts, 1)
	assert.False(t, third)
	assert.Equal(t, second.Reference(), transfer.ParseReference(second.Reference().String()))
	assert.Zero(t, transfer.ParseReference(second.Reference().String()+" "))
	assert.Zero(t, transfer.ParseReference(sent.Reference().String()), "there is no attempt 0")
}
