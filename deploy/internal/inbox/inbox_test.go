package inbox

import (
	"strconv"
	"testing"
	"time"

	"github.com/wonjang/wonjang/shared/keyfile"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/valyala/fasthttp"
)

const secret = "whsec_aW5ib3ggdGVzdCBzZWNyZXQgb2YgMzIgYnl0ZXMgISE="

func post(t *testing.T, in *Inbox, signedWith, id string, at time.Time) int {
	t.Helper()
	const body = `{"type": "transfer.sent"}`
	signer, err := standardwebhooks.NewWebhook(signedWith)
	require.NoError(t, err)
	signature, err := signer.Sign(id, at, []byte(body))
	require.NoError(t, err)
	var call fasthttp.RequestCtx
	request := &call.Request
	request.SetBodyString(body)
	request.Header.Set("webhook-id", id)
	request.Header.Set("webhook-timestamp", strconv.FormatInt(at.Unix(), 10))
	request.Header.Set("webhook-signature", signature)
	in.answer(&call)
	return call.Response.StatusCode()
}

func TestAWrongOrOldSignatureIsRefused(t *testing.T) {
	in, err := New(keyfile.Fixed(keyfile.OfSecret([]byte(secret))))
	require.NoError(t, err)

	assert.Equal(t, 401, post(t, in, "whsec_b3RoZXI=", "a", time.Now()))
	assert.Equal(t, 401, post(t, in, secret, "a", time.Now().Add(-time.Hour)))

	read := in.Read("", "")
	assert.Empty(t, read.Items)
	assert.Equal(t, 2, read.BadSignatures)
}

func TestOnlyTheLatestAreKept(t *testing.T) {
	in, err := New(keyfile.Fixed(keyfile.OfSecret([]byte(secret))))
	require.NoError(t, err)

	for i := range kept + 1 {
		require.Equal(t, 204, post(t, in, secret, strconv.Itoa(i), time.Now()))
	}

	items := in.Read("", "").Items
	require.Len(t, items, kept)
	assert.Len(t, in.byID, kept)
	assert.Equal(t, []string{strconv.Itoa(kept), "1"}, []string{items[0].NotificationID, items[kept-1].NotificationID})
}
