package iso20022

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// SignatureHeader carries a request's signature, in either direction.
const SignatureHeader = "Wonjang-Signature"

// Sign returns the signature of a request. It covers the resource, such as
// "payments", so that the bank's own payment cannot be handed back as a credit.
func Sign(secret []byte, resource string, body []byte) string {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(resource + "\n"))
	mac.Write(body)
	return hex.EncodeToString(mac.Sum(nil))
}

// Verify reports whether a signature is the right one for a request.
func Verify(secret []byte, resource string, body []byte, signature string) bool {
	return hmac.Equal([]byte(strings.ToLower(signature)), []byte(Sign(secret, resource, body)))
}
