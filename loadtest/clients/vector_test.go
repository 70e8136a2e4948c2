//go:build clients

package clients_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"io"
	"math/big"
	"net/http"
	"os"
	"path/filepath"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// The vector's customer is at no bank, so the road gives its challenge, and takes the signature.
func signatureVector(s scene) {
	var vector struct {
		Scalar    string `json:"private_scalar_hex"`
		PublicKey string `json:"public_key_pem"`
		Key       string `json:"idempotency_key"`
		Request   json.RawMessage
		ToSign    string `json:"to_sign"`
		Digest    string `json:"to_sign_sha256_hex"`
	}
	t := s.t
	require.NoError(t, json.Unmarshal(drive.Must(os.ReadFile(filepath.Join(contracts, "signature-vector.json")))(t), &vector))
	key := drive.Must(ecdsa.ParseRawPrivateKey(elliptic.P256(), drive.Must(hex.DecodeString(vector.Scalar))(t)))(t)
	require.Equal(t, vector.PublicKey, drive.Must(sandbox.PublicPEM(key))(t))

	s.start(map[string]any{"stepUpKey": s.encode(key)})
	s.plan(transfers, refuse(http.StatusForbidden, "step_up_required", vector.ToSign), func(w http.ResponseWriter, r *http.Request, bank http.Handler) {
		body, _ := io.ReadAll(r.Body)
		assert.JSONEq(t, string(vector.Request), string(body))
		refuse(http.StatusNotFound, "not_found", "")(w, r, bank)
	})
	s.expect("refused not_found ; asked 1; saved 0", s.ask(map[string]any{"do": "send", "key": vector.Key, "request": vector.Request}))

	signed := s.seen(transfers)[1]
	assert.Equal(t, vector.Key, signed.Get("Idempotency-Key"))
	digest, signature := drive.Must(hex.DecodeString(vector.Digest))(t), drive.Must(base64.StdEncoding.DecodeString(signed.Get("Transfer-Signature")))(t)
	raw := len(signature) == 64 && ecdsa.Verify(&key.PublicKey, digest, new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:]))
	assert.True(t, raw || ecdsa.VerifyASN1(&key.PublicKey, digest, signature))
}
