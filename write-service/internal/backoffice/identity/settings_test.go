package identity

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const soundFile = "issuer: https://id.bank.example/staff\nclient_id: wonjang\nroles: {tellers: [operator]}\n"

func read(t *testing.T, text, consoleURL, secret string) error {
	path := filepath.Join(t.TempDir(), "oidc.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	_, err := ReadSettings(path, consoleURL, secret, []string{"operator"})
	return err
}

func TestAWrongSettingIsNamed(t *testing.T) {
	const console = "https://ops.bank.example/"
	require.NoError(t, read(t, soundFile, console, "secret"))
	for complaint, text := range map[string]string{
		"issuer must be an https URL": strings.Replace(soundFile, "https", "http", 1),
		"client_id is required":       strings.Replace(soundFile, "wonjang", "", 1),
		`the group "tellers"`:         strings.Replace(soundFile, "operator", "teller", 1),
		"at least one group":          strings.Replace(soundFile, "tellers: [operator]", "", 1),
		"secret once":                 soundFile + "client_secret_file: secret",
		"recheck_every":               soundFile + "recheck_every: 9h",
		"operator_tokens must be":     soundFile + "operator_tokens: sometimes",
		"a way round second_factor":   soundFile + "operator_tokens: accepted\nsecond_factor: {amr: [otp]}",
		"no empty value":              soundFile + `api_clients: [""]`,
		"field second_factors":        soundFile + "second_factors: {amr: [otp]}",
	} {
		require.ErrorContains(t, read(t, text, console, "secret"), complaint)
	}
	require.ErrorContains(t, read(t, soundFile, console, ""), "secret once")
	require.ErrorContains(t, read(t, soundFile+"client_secret_file: absent", console, ""), "client_secret_file")
	for _, wrong := range []string{"", "http://ops.bank.example", console + "console"} {
		require.ErrorContains(t, read(t, soundFile, wrong, "secret"), "--ops-url")
	}
}

func TestOnlyLoopbackMayDoWithoutTLS(t *testing.T) {
	for address, protected := range map[string]bool{
		"https://id.bank.example": true, "http://127.0.0.1:8180/realms/staff": true, "http://[::1]": true, "http://localhost:8180": true,
		"http://id.bank.example": false, "http://127.0.0.1.bank.example": false, "http://localhost@bank.example": false, "https:///staff": false, "id.bank.example": false,
	} {
		assert.Equal(t, protected, isProtected(address), address)
	}
}

func TestGroupsAreFoundByNameOrByPath(t *testing.T) {
	c := claims{all: map[string]any{
		"https://bank.example/groups": []any{"a", 7, "b"}, "realm_access": map[string]any{"roles": []any{"c"}}, "team": "d",
	}}
	assert.Equal(t, []string{"a", "b"}, c.list("https://bank.example/groups"))
	assert.Equal(t, []string{"c"}, c.list("realm_access.roles"))
	assert.Equal(t, []string{"d"}, c.list("team"))
	assert.Empty(t, c.list("team.roles"))
}
