package risk_test

import (
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/policyfile"
)

var noon = time.Date(2026, 8, 16, 3, 0, 0, 0, time.UTC)

func load(t *testing.T, text string) (*risk.Policy, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "policy.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return policyfile.Load(path)
}

func withRule(rule string) string { return "profiles: {standard: {rules: [" + rule + "]}}" }

func facts(amount money.Amount) risk.Facts {
	return risk.Facts{
		Request: transfer.Request{Amount: amount, Currency: money.KRW}, Now: noon, Profile: risk.Standard,
		AddressDrainsAt: func(risk.AddressRule) time.Time { return time.Time{} },
	}
}

func TestTheDefaultPolicy(t *testing.T) {
	policy, err := policyfile.Load("")
	require.NoError(t, err)
	standard, err := policy.Tiers.Limits("standard")
	require.NoError(t, err)
	assert.Equal(t, limit.Default, standard)

	const day = 24 * time.Hour
	for _, c := range []struct {
		amount       money.Amount
		newRecipient bool
		deviceAge    time.Duration
		signal       string
		grade        risk.Grade
		signed       bool
	}{
		{999_999, false, 0, "", "", false},
		{1, true, day, "", risk.Challenge, true},
		{1_000_000, false, day, "", risk.Challenge, true},
		{10_000_000, false, day, "", risk.Challenge, true},
		{10_000_000, false, day - 1, "", risk.Refer, true},
		{1, false, day, "remote_control", risk.Refer, false},
		{1, true, day, "malware", risk.Block, false},
	} {
		f := facts(c.amount)
		f.NewRecipient, f.EnrolledAt, f.Signals, f.Profile = c.newRecipient, noon.Add(-c.deviceAge), []string{c.signal}, "one that has left the file"
		got := policy.Assess(f)
		assert.Equal(t, c.grade, got.Live.Grade, "%+v", c)
		assert.Equal(t, c.signed, got.NeedsSignature, "%+v", c)
	}
}

func TestAVelocityIsABucketThatDrains(t *testing.T) {
	type step struct {
		minute    time.Duration
		amount    money.Amount
		overflows bool
	}
	for velocity, steps := range map[string][]step{
		"transfers: 3": {{0, 1, false}, {0, 1, false}, {0, 1, false}, {0, 1, true}, {19, 1, true}, {39, 1, false}, {39, 1, true}, {999, 1, false}},
		"amount: 300":  {{0, 100, false}, {0, 200, false}, {0, 1, true}, {30, 150, false}, {999, money.MaxAmount, true}, {1059, 300, false}},
	} {
		policy, err := load(t, withRule("{name: fast, grade: block, velocity: {by: customer, within: 1h, "+velocity+"}}"))
		require.NoError(t, err)
		var counters risk.Counters
		for i, s := range steps {
			f := facts(s.amount)
			f.Now, f.Counters = noon.Add(s.minute*time.Minute), counters
			got := policy.Assess(f)
			assert.Equal(t, s.overflows, got.Live.Grade == risk.Block, "%s, step %d", velocity, i)
			counters = got.Counters
		}
	}
}

func TestARuleCanBeForOneCurrency(t *testing.T) {
	policy, err := load(t, withRule("{name: dollars, grade: review, currency: USD, amount_from: 100}"))
	require.NoError(t, err)
	f := facts(100)

	assert.Empty(t, policy.Assess(f).Live)
	f.Currency = "USD"
	assert.Equal(t, risk.Finding{Grade: risk.Refer, Rules: []string{"dollars"}}, policy.Assess(f).Live)
}

func TestAFileChangesOnlyWhatItNames(t *testing.T) {
	policy, err := load(t, "\ufefftiers:\r\n  teen: {daily: 50_000}\r\n")
	require.NoError(t, err)

	teen, err := policy.Tiers.Limits("teen")
	require.NoError(t, err)
	assert.Equal(t, limit.Limits{Tier: "teen", PerTransfer: 100_000_000, Daily: 50_000, PerRecipient: limit.None}, teen)
	assert.Contains(t, policy.Tiers, "restricted")
	assert.Equal(t, risk.Challenge, policy.Assess(facts(1_000_000)).Live.Grade)
}

func TestAFaultyPolicyIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "it has no settings",
		"blocklist: {}":            "field blocklist not found",
		"profiles:":                "neither can be empty",
		"profiles: {standard: {}}": "profiles.standard: it must list its rules",
		"review_expires_after: 30": "cannot unmarshal",
		"tiers: {a: {daily: -1}}":  "tiers.a: daily must be an integer from 0",

		"profiles: {a: {rules: [], requests: {burst: 5}}}":                        "profiles.a.requests: needs a burst",
		"block_list: {recipients: [{bank_code: 88, account_number: 1}]}":          "block_list.recipients, entry 1: bank_code must be three digits",
		"block_list: {addresses: [192.0.2.1, 192.0.2.0-192.0.2.9]}":               "block_list.addresses, entry 2: must be an IP address",
		"block_list: {devices: [cus_06dbm3v1e9vq3c2x7k0t5w8yhr]}":                 "block_list.devices, entry 1: must be dev_",
		withRule("{name: a, grade: allow, signals: [trusted]}"):                   "rule 1 (a): grade must be challenge, review or block",
		withRule("{name: a, grade: block, new_recipient: false}"):                 "it has no condition",
		withRule("{name: a, grade: block, amount_from: '1,000'}"):                 "cannot unmarshal",
		withRule("{name: a, grade: block, velocity: {by: ip, within: 1m}}"):       "velocity.by must be",
		withRule("{name: a, grade: block, velocity: {by: device, within: 1m}}"):   "transfers or amount",
		withRule("{name: a, grade: block, amount_from: 1}, {name: a, grade: no}"): "rule 2 (a): the name is taken",
	} {
		_, err := load(t, text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestOnlyProxiesAreBelievedAboutAnAddress(t *testing.T) {
	proxies, err := risk.Networks{}.With("10.0.0.0/8")
	require.NoError(t, err)
	for _, c := range []struct {
		peer  string
		lines []string
		want  string
	}{
		{"192.0.2.1", []string{"192.0.2.9"}, "192.0.2.1"},
		{"10.0.0.1", nil, "10.0.0.1"},
		{"::ffff:10.0.0.1", []string{"192.0.2.9, 192.0.2.1, 10.0.0.2"}, "192.0.2.1"},
		{"10.0.0.1", []string{"192.0.2.9", "192.0.2.1"}, "192.0.2.1"},
		{"10.0.0.1", []string{"192.0.2.9, unknown"}, "10.0.0.1"},
		{"10.0.0.1", []string{"192.0.2.9, 192.0.2.1:50123, 10.0.0.2:443"}, "192.0.2.1"},
		{"10.0.0.1", []string{"[2001:db8:0:1::1]:50123"}, "2001:db8:0:1::/64"},
		{"10.0.0.1", []string{"[2001:db8:0:1::1]"}, "2001:db8:0:1::/64"},
		{"10.0.0.1", []string{"2001:db8:0:1::1:50123"}, "2001:db8:0:1::/64"},
		{"10.0.0.1", []string{"192.0.2.1,, 10.0.0.2,"}, "192.0.2.1"},
		{"10.0.0.1", []string{"2001:db8:0:1:aaaa::1"}, "2001:db8:0:1::/64"},
	} {
		var lines [][]byte
		for _, line := range c.lines {
			lines = append(lines, []byte(line))
		}
		assert.Equal(t, c.want, risk.Subscriber(risk.ClientAddress(netip.MustParseAddr(c.peer), lines, proxies)), "%+v", c)
	}
}
