package token

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func agree(t *testing.T, public, message, signature []byte) (good bool) {
	t.Helper()
	good = ed25519.Verify(public, message, signature)
	require.Equal(t, good, signedBy(public, message, signature), "key %x, message %x, signature %x", public, message, signature)
	return good
}

func TestASignatureIsJudgedAsByTheStandardLibrary(t *testing.T) {
	t.Parallel()
	public, private, _ := ed25519.GenerateKey(nil)
	for length := range 2000 { // which leaves few of the multiples unused
		message := make([]byte, length)
		rand.Read(message)
		require.True(t, agree(t, public, message, ed25519.Sign(private, message)))
	}

	message := []byte("one message")
	signature := ed25519.Sign(private, message)
	flipped := func(text []byte, bit int) []byte {
		text = slices.Clone(text)
		text[bit/8] ^= 1 << (bit % 8)
		return text
	}
	for bit := range 8 * len(signature) {
		require.False(t, agree(t, public, message, flipped(signature, bit)))
		require.False(t, agree(t, public, flipped(message, bit%(8*len(message))), signature))
	}
	for bit := 240; bit < 256; bit++ { // about half of these are not points
		require.False(t, agree(t, flipped(public, bit), message, signature))
	}
	for _, wrongLength := range [][]byte{nil, signature[:63], append(slices.Clone(signature), 0)} {
		require.False(t, agree(t, public, message, wrongLength))
	}

	// S plus the group's order satisfies the equation, and would be a second signature of the same message.
	order, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	s := slices.Clone(signature[32:])
	slices.Reverse(s)
	order.Add(order, new(big.Int).SetBytes(s)).FillBytes(s)
	slices.Reverse(s)
	require.False(t, agree(t, public, message, slices.Concat(signature[:32], s)))

	// Verifiers are known to differ on points of small order, and on those that are written in a second way.
	zero, ones := make([]byte, 32), bytes.Repeat([]byte{0xff}, 30)
	odd := [][]byte{
		zero, flipped(zero, 0), flipped(zero, 255), flipped(flipped(zero, 0), 255),
		slices.Concat([]byte{0xec}, ones, []byte{0x7f}), slices.Concat([]byte{0xee}, ones, []byte{0x7f}),
	}
	for _, key := range append(odd, public) {
		for _, r := range odd {
			for length := range 8 {
				agree(t, key, message[:length], slices.Concat(r, zero))
			}
		}
	}
}

func BenchmarkSignature(b *testing.B) {
	public, private, _ := ed25519.GenerateKey(nil)
	var messages, signatures [1024][]byte
	for i := range messages {
		messages[i] = bytes.Repeat([]byte(rand.Text()), 10)
		signatures[i] = ed25519.Sign(private, messages[i])
	}
	for name, check := range map[string]func(ed25519.PublicKey, []byte, []byte) bool{"multiples": signedBy, "standard": ed25519.Verify} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i = (i + 1) % len(messages) {
				check(public, messages[i], signatures[i])
			}
		})
	}
}
