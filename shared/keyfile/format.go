package keyfile

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is how one kind of key is written.
type Format struct {
	Fault  string // completes a sentence about a file whose key cannot be read
	Decode func(text string) (Key, bool)
	Encode func(Key) string
	// Retired is how a retired key is written. If it is nil, nothing is kept but the key's id.
	Retired *Format
}

// The formats of Ed25519 keys, which are PKCS #8 and SPKI in PEM.
var (
	PrivatePEM = Format{Fault: "is not an Ed25519 private key in PEM", Decode: decodePrivate, Encode: encodePrivate, Retired: &publicPEM}
	PublicPEM  = publicPEM.KeepingRetired()

	publicPEM = Format{Fault: "is not an Ed25519 public key in PEM", Decode: decodePublic, Encode: encodePublic}
)

// KeepingRetired returns the format of keys that are kept whole after they retire, to check what they signed.
func (f Format) KeepingRetired() Format {
	kept := f
	f.Retired = &kept
	return f
}

// Line returns the format of shared secrets that are one line of text, and are used as they are written.
func Line(fault string, valid func(secret string) bool) Format {
	return Format{
		Fault:  fault,
		Decode: func(text string) (Key, bool) { return OfSecret([]byte(text)), valid(text) },
		Encode: func(k Key) string { return string(k.Secret) + "\n" },
	}
}

func decodePrivate(text string) (Key, bool) {
	parsed, _ := x509.ParsePKCS8PrivateKey(firstBlock(text))
	if private, ok := parsed.(ed25519.PrivateKey); ok {
		return OfPrivate(private), true
	}
	return Key{}, false
}

func decodePublic(text string) (Key, bool) {
	parsed, _ := x509.ParsePKIXPublicKey(firstBlock(text))
	public, ok := parsed.(ed25519.PublicKey)
	return OfPublic(public), ok
}

func firstBlock(text string) []byte {
	if block, _ := pem.Decode([]byte(text)); block != nil {
		return block.Bytes
	}
	return nil
}

func encodePrivate(k Key) string {
	der, _ := x509.MarshalPKCS8PrivateKey(k.Private) // fails only on a type that it does not know
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

func encodePublic(k Key) string {
	der, _ := x509.MarshalPKIXPublicKey(k.Public) // fails only on a type that it does not know
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
}

// A file that has never been rotated is one bare key. Any other has a header, a line before
// each key, and a last line, without which it may have been cut short between two keys.
const (
	header    = "# wonjang-keys-1 step "
	keyPrefix = "\n# key "
	trailer   = "\n# end"
)

var keyLine = regexp.MustCompile(`^([0-9a-f]{24}) (next|active|previous|retired)(?: after (\d{1,19}))?\s*$`)

// Write returns the text of a ring's file.
func (f Format) Write(r Ring) []byte {
	if r.Step == 0 {
		return []byte(f.Encode(r.Active()))
	}
	text := fmt.Appendf(nil, "%s%d\n", header, r.Step)
	for _, key := range r.Keys {
		text = fmt.Appendf(text, "%s%s %s", keyPrefix, key.ID, key.State)
		if key.Last > 0 {
			text = fmt.Appendf(text, " after %d", key.Last)
		}
		text = append(text, '\n')
		if format := f.of(key.State); format != nil {
			text = append(text, format.Encode(key)...)
		}
	}
	return append(text, trailer+"\n"...)
}

func (f Format) of(state State) *Format {
	if state == Retired {
		return f.Retired
	}
	return &f
}

// Parse reads the text of a file. An error completes a sentence about the file, and quotes nothing from it.
func (f Format) Parse(file []byte) (r Ring, err error) {
	file, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), file) // as Windows saves it; a bad file fails below
	text, rotated := strings.CutPrefix(strings.TrimSpace(string(file)), header)
	if !rotated {
		if key, ok := f.Decode(text); ok {
			return RingOf(key), nil
		}
		return r, errors.New(f.Fault)
	}
	text, whole := strings.CutSuffix(text, trailer)
	if !whole {
		return r, errors.New(`is cut short: its last line is not "# end"`)
	}
	parts := strings.Split(text, keyPrefix)
	if r.Step, err = strconv.Atoi(strings.TrimSpace(parts[0])); err != nil || r.Step < 1 {
		return r, errors.New("has a damaged first line")
	}
	for i, part := range parts[1:] {
		key, err := f.parseKey(part)
		if err == nil && r.Lists(key.ID) {
			err = errors.New("is listed twice")
		}
		if err != nil {
			return r, fmt.Errorf("is damaged: its key number %d %w", i+1, err)
		}
		r.Keys = append(r.Keys, key)
	}
	if len(r.In(Active)) != 1 || r.Active().State != Active || len(r.Accepted()) > maxAccepted {
		return r, fmt.Errorf("must start with its only active key, and have at most %d that are not retired", maxAccepted)
	}
	return r, nil
}

func (f Format) parseKey(part string) (Key, error) {
	line, material, _ := strings.Cut(part, "\n")
	said := keyLine.FindStringSubmatch(line)
	if said == nil {
		return Key{}, errors.New("has no id and state")
	}
	key, state := Key{ID: said[1]}, State(said[2])
	if format := f.of(state); format != nil {
		decoded, ok := format.Decode(strings.TrimSpace(material))
		if !ok {
			return key, errors.New(format.Fault)
		}
		if decoded.ID != key.ID {
			return key, errors.New("does not match its id")
		}
		key = decoded
	}
	key.State = state
	key.Last, _ = strconv.ParseUint(said[3], 10, 64) // zero if there is none
	return key, nil
}
