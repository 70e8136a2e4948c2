package payment_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

func TestThePublishedSignatureVectorHolds(t *testing.T) {
	var vector struct {
		Scalar    string      `json:"private_scalar_hex"`
		PublicKey string      `json:"public_key_pem"`
		Customer  id.Customer `json:"customer_id"`
		Key       string      `json:"idempotency_key"`
		Request   struct {
			transfer.Request
			Source id.Account `json:"source_account_id"`
		}
		ToSign            string `json:"to_sign"`
		Digest            string `json:"to_sign_sha256_hex"`
		Accepted, Refused map[string]string
	}
	text, err := os.ReadFile("../../../../contracts/signature-vector.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &vector))

	send := payment.Send{Key: vector.Key, Request: vector.Request.Request}
	send.Caller.Customer, send.Request.Source = vector.Customer, vector.Request.Source
	assert.Equal(t, vector.ToSign, send.ToSign())
	assert.Equal(t, vector.Digest, fmt.Sprintf("%x", sha256.Sum256([]byte(vector.ToSign))))

	scalar, err := hex.DecodeString(vector.Scalar)
	require.NoError(t, err)
	private, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar)
	require.NoError(t, err)
	vector.Accepted["the Go client's"], err = client.Device{Key: private}.Sign(vector.ToSign)
	require.NoError(t, err)

	public, err := customer.ParseDeviceKey(vector.PublicKey)
	require.NoError(t, err)
	require.NotEmpty(t, vector.Refused)
	for want, signatures := range map[bool]map[string]string{true: vector.Accepted, false: vector.Refused} {
		for name, signature := range signatures {
			assert.Equal(t, want, public.Signed(vector.ToSign, signature), name)
		}
	}
}
