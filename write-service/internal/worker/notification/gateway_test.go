package notification

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
)

const key = "thirty-two bytes of a test's key"

var secret = "whsec_" + base64.StdEncoding.EncodeToString([]byte(key))

func fileOf(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "push.secret")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func gatewayOf(t *testing.T, secretText string, timeout time.Duration, handle http.HandlerFunc) *Gateway {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	signer, err := ReadSecret(fileOf(t, secretText))
	require.NoError(t, err)
	gateway, err := NewGateway(server.URL, signer, timeout)
	require.NoError(t, err)
	return gateway
}

func TestACallIsSignedHoweverTheSecretWasSaved(t *testing.T) {
	for _, saved := range []string{secret, "\uFEFF" + secret + "\r\n\r\n", " " + strings.TrimPrefix(secret, "whsec_") + "\n"} {
		gateway := gatewayOf(t, saved, time.Minute, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			mac := hmac.New(sha256.New, []byte(key))
			fmt.Fprintf(mac, "ntf_0c000000000000000000000000_sent.%s.%s", r.Header.Get("webhook-timestamp"), body)
			assert.Equal(t, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), r.Header.Get("webhook-signature"))
			w.WriteHeader(http.StatusAccepted)
		})
		assert.True(t, gateway.push(t.Context(), ID{id.Transfer{3}, Sent}, []byte(`{}`)).accepted())
	}
}

func TestABadSecretIsRefusedAndNotQuoted(t *testing.T) {
	for _, bad := range []string{"", "whsec_", secret[:34], secret + "\n" + secret, `"` + secret + `"`, strings.Join(strings.Split(secret, ""), "\x00")} {
		_, err := ReadSecret(fileOf(t, bad))
		require.ErrorContains(t, err, "24 to 64", "%q", bad)
		assert.NotContains(t, err.Error(), secret[6:20])
	}
}

func TestOnlyA2xxIsADelivery(t *testing.T) {
	for want, handle := range map[string]http.HandlerFunc{
		"http_302":          func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/sign-in", http.StatusFound) },
		"connection_failed": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"timeout":           func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		timeout := time.Minute
		if want == "timeout" {
			timeout = 50 * time.Millisecond
		}
		got := gatewayOf(t, secret, timeout, handle).push(t.Context(), ID{}, nil)
		assert.Equal(t, want, got.String())
		assert.False(t, got.accepted())
	}
}
