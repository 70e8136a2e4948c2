package keyring

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/wonjang/wonjang/shared/keyfile"
)

func setup(t *testing.T) (string, Keys) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "keys")
	keys, err := Create(dir)
	require.NoError(t, err)
	return dir, keys
}

func secretOf(file *keyfile.File) []byte { return file.Ring().Active().Secret }

func TestCreateMakesPrivateKeysOnce(t *testing.T) {
	t.Parallel()
	dir, keys := setup(t)
	again, err := Create(dir)
	require.NoError(t, err)
	for i, file := range keys.Files() {
		assert.Equal(t, file.Ring(), again.Files()[i].Ring())
	}

	for _, name := range []string{".", signingFile, auditFile, sealFile} {
		info, err := os.Stat(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, "others can read %s", name)
	}
	_, others := setup(t)
	assert.NotEqual(t, secretOf(keys.Token), secretOf(others.Token))
	assert.NotEqual(t, secretOf(keys.Audit), secretOf(others.Audit))
}

func TestReplacingTheSigningKeyKeepsTheAuditKey(t *testing.T) {
	t.Parallel()
	dir, old := setup(t)
	require.NoError(t, os.Remove(filepath.Join(dir, signingFile)))
	keys, err := Create(dir)
	require.NoError(t, err)
	public, err := keyfile.Open("", filepath.Join(dir, PublicFile), keyfile.PublicPEM)
	require.NoError(t, err)

	assert.Equal(t, secretOf(old.Audit), secretOf(keys.Audit))
	assert.NotEqual(t, secretOf(old.Token), secretOf(keys.Token))
	assert.Equal(t, keys.Token.Ring().Active().Public, public.Ring().Active().Public)
}

func TestAFolderWithNoSealKeyGetsOneOfItsOwn(t *testing.T) {
	t.Parallel()
	dir, old := setup(t)
	require.NoError(t, os.Remove(filepath.Join(dir, sealFile)))
	keys, err := Create(dir)
	require.NoError(t, err)
	public, err := keyfile.Open("", filepath.Join(dir, sealPublicFile), keyfile.PublicPEM)
	require.NoError(t, err)

	assert.Equal(t, secretOf(old.Token), secretOf(keys.Token))
	assert.Equal(t, secretOf(old.Audit), secretOf(keys.Audit))
	assert.NotEqual(t, secretOf(keys.Token), secretOf(keys.Seal))
	assert.Equal(t, keys.Seal.Ring().Active().Public, public.Ring().Active().Public)
}

func TestAMissingOrDamagedKeyIsNamedAndNeverReplaced(t *testing.T) {
	t.Parallel()
	for _, name := range []string{signingFile, auditFile, sealFile} {
		dir, _ := setup(t)
		path := filepath.Join(dir, name)
		for _, damaged := range []string{"", "c0ffee", strings.Repeat("c0ffee", 11), strings.Repeat("c0ffeez!", 8)} {
			require.NoError(t, os.WriteFile(path, []byte(damaged), 0o600))
			_, err := Create(dir)
			require.ErrorContains(t, err, path)
			assert.NotContains(t, err.Error(), "c0ffee", "the message quotes a secret")
		}
		require.NoError(t, os.Remove(path))
		_, err := Load(dir)
		require.ErrorContains(t, err, path)
	}
}

func TestTheAuditKeyAsEditorsSaveIt(t *testing.T) {
	t.Parallel()
	const digits = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
	want := make([]byte, secretBytes)
	for i := range want {
		want[i] = byte(i)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(digits + "\r\n")
	require.NoError(t, err)

	dir, _ := setup(t)
	for name, text := range map[string]string{
		"no line end":       digits,
		"CRLF":              digits + "\r\n",
		"blank around":      "\n " + digits + " \n\n",
		"capitals":          strings.ToUpper(digits),
		"a byte order mark": "\ufeff" + digits + "\r\n",
		"PowerShell's >":    wide,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, auditFile), []byte(text), 0o600))
		keys, err := Load(dir)
		require.NoError(t, err, name)
		assert.Equal(t, want, secretOf(keys.Audit), name)
	}
}
