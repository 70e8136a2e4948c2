package token_test

import (
	"crypto/ed25519"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/shared/token"
)

func TestAFailedRequestCountsOnlyAgainstItsOwnSession(t *testing.T) {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	tokens, customer, device := token.NewAuthenticator(keyfile.Fixed(keyfile.OfPublic(public)), nil), id.New[id.Customer](), id.New[id.Device]()
	signIn := func() string {
		signed, err := token.Sign(private, token.Session{
			ID: id.New[id.Session](), Customer: customer, Device: device, ExpiresAt: time.Now().Add(time.Hour),
			Requests: ratelimit.Allowance{Burst: 2, Every: time.Hour},
		})
		require.NoError(t, err)
		return signed
	}
	for _, admit := range []func(string, func(token.Session) error) error{tokens.Admit, tokens.AdmitUrgent} {
		thrice := func(signed string, answer error) (codes []string, reached int) {
			for range 3 {
				codes = append(codes, problem.CodeOf(admit(signed, func(token.Session) error { reached++; return answer })))
			}
			return codes, reached
		}

		codes, _ := thrice(signIn(), problem.Field("amount", "is required"))
		assert.Equal(t, []string{"invalid_request", "invalid_request", "rate_limited"}, codes)
		codes, reached := thrice(signIn(), token.ErrSessionRevoked)
		assert.Equal(t, []string{"session_revoked", "session_revoked", "session_revoked"}, codes)
		assert.Equal(t, 1, reached, "a revocation is remembered")
		codes, _ = thrice(signIn(), nil)
		assert.Equal(t, []string{"", "", "rate_limited"}, codes)
	}
}
