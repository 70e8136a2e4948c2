package notification

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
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
		assert.True(t, gateway.push(t.Context(), []delivery{{id: ID{id.Transfer{3}, Sent}, body: []byte(`{}`)}}).accepted())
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
		got := gatewayOf(t, secret, timeout, handle).push(t.Context(), []delivery{{}})
		assert.Equal(t, want, got.String())
		assert.False(t, got.accepted())
	}
}

func TestABatchHasEachBodyWithItsIDAndItsRefusalKillsNone(t *testing.T) {
	gateway := gatewayOf(t, secret, time.Minute, func(w http.ResponseWriter, r *http.Request) {
		var batch struct {
			Type string
			Data []map[string]any
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&batch))
		assert.Regexp(t, "^ntb_[0-9a-z]{26}$", r.Header.Get("webhook-id"))
		assert.Equal(t, "notifications", batch.Type)
		assert.Equal(t, []map[string]any{
			{"id": "ntf_0c000000000000000000000000_sent", "type": "a"}, {"id": "ntf_0c000000000000000000000000_received", "type": "b"},
		}, batch.Data)
		w.WriteHeader(http.StatusUnprocessableEntity)
	})
	got := gateway.push(t.Context(), []delivery{
		{id: ID{id.Transfer{3}, Sent}, body: []byte(`{"type":"a"}`)}, {id: ID{id.Transfer{3}, Received}, body: []byte(`{"type":"b"}`)},
	})
	assert.Equal(t, "http_422", got.String())
	assert.NotNil(t, Backoff{time.Second}.after(1, got, 0))
}
