package token

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha512"
	"sync"

	"filippo.io/edwards25519"
	lru "github.com/hashicorp/golang-lru/v2"
)

// signedBy answers as ed25519.Verify does, in about a third of the time.
//
// Both check that R = [S]B - [k]A, where B is the curve's base point and A is the public key
// (RFC 8032, 5.1.7). ed25519.Verify meets each key anew, and spends most of its time doubling points.
// A bank has the same few keys for months, so their multiples are worked out once.
// Everything here is public, so it need not take constant time.
func signedBy(public ed25519.PublicKey, message, signature []byte) bool {
	if len(public) != ed25519.PublicKeySize || len(signature) != ed25519.SignatureSize {
		return false
	}
	r, minusA := signature[:32], negatedMultiplesOf(public)
	s, err := edwards25519.NewScalar().SetCanonicalBytes(signature[32:])
	if err != nil || minusA == nil {
		return false
	}
	digest := sha512.Sum512(append(append(append(make([]byte, 0, 512), r...), public...), message...))
	k, _ := edwards25519.NewScalar().SetUniformBytes(digest[:]) // fails only on another length

	sum := edwards25519.NewIdentityPoint()
	baseMultiples().add(sum, s)
	minusA.add(sum, k)
	return bytes.Equal(r, sum.Bytes())
}

// multiples holds [digit × 256^place]P for a point P, in 1.3 MB.
type multiples [32][256]edwards25519.Point

func multiplesOf(point *edwards25519.Point) *multiples {
	m, unit := new(multiples), new(edwards25519.Point).Set(point)
	for place := range m {
		m[place][0].Set(edwards25519.NewIdentityPoint())
		for digit := 1; digit < 256; digit++ {
			m[place][digit].Add(&m[place][digit-1], unit)
		}
		unit.Add(&m[place][255], unit)
	}
	return m
}

// add adds [scalar]P to sum.
func (m *multiples) add(sum *edwards25519.Point, scalar *edwards25519.Scalar) {
	// The terms are gathered first, so that the processor waits for all their memory at once.
	var terms [32]edwards25519.Point
	for place, digit := range scalar.Bytes() {
		terms[place].Set(&m[place][digit])
	}
	for place := range terms {
		sum.Add(sum, &terms[place])
	}
}

var (
	baseMultiples = sync.OnceValue(func() *multiples { return multiplesOf(edwards25519.NewGeneratorPoint()) })
	// keyMultiples has room for twice the keys that a file can accept.
	keyMultiples, _ = lru.New[[ed25519.PublicKeySize]byte, *multiples](16)
)

// negatedMultiplesOf returns those of -A, or nil if the key is not a point of the curve.
func negatedMultiplesOf(public ed25519.PublicKey) *multiples {
	name := [ed25519.PublicKeySize]byte(public)
	if m, known := keyMultiples.Peek(name); known {
		return m
	}
	a, err := new(edwards25519.Point).SetBytes(public)
	if err != nil {
		return nil
	}
	m := multiplesOf(a.Negate(a))
	keyMultiples.Add(name, m)
	return m
}
