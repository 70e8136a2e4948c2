package seal

import (
	"bufio"
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/wonjang/wonjang/shared/keyfile"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is far beyond any row that the service writes.
const maxLine = 16 << 20

// Signed is a line of JSON, and the signature of that line with its line feed.
type Signed struct {
	Statement string
	Signature []byte
}

// Sign encodes a statement and signs it.
func Sign(key ed25519.PrivateKey, statement any) (Signed, error) {
	text, err := json.Marshal(statement, jsontext.AllowInvalidUTF8(true)) // a finding may quote a folder's name
	if err != nil {
		return Signed{}, err
	}
	s := Signed{Statement: string(text)}
	s.Signature = ed25519.Sign(key, s.line())
	return s, nil
}

// Open decodes the statement, and returns the key that signed it. A statement does not name
// its key, so each is tried. An error completes a sentence about the statement.
func (s Signed) Open(keys keyfile.Ring, statement any) (signer keyfile.Key, err error) {
	at := slices.IndexFunc(keys.Keys, func(key keyfile.Key) bool { return ed25519.Verify(key.Public, s.line(), s.Signature) })
	if at < 0 {
		return signer, errors.New("has been changed, or was signed with another key")
	}
	if err := json.Unmarshal([]byte(s.Statement), statement); err != nil {
		return signer, fmt.Errorf("cannot be read: %w", err)
	}
	return keys.Keys[at], nil
}

// OpenProgress decodes a job's signed note of how far it has come, and reports whether it is genuine.
// A retired key counts only if reached, which is called after decoding, gives a checkpoint that it could sign.
func (s Signed) OpenProgress(keys keyfile.Ring, progress any, reached func() int64) bool {
	signer, err := s.Open(keys, progress)
	return err == nil && checkReach(signer, reached()) == nil
}

// checkReach fails if a key had been retired before a checkpoint. An error completes a sentence about what it signed.
func checkReach(signer keyfile.Key, number int64) error {
	if number < 0 || !signer.Covers(uint64(number)) {
		return fmt.Errorf("was signed with the key %s, which was retired after checkpoint %d", signer, signer.Last)
	}
	return nil
}

// Lines returns s as files hold it: the statement, and then the signature.
func (s Signed) Lines() []byte {
	return fmt.Appendf(s.line(), "{\"signature\":%q}\n", base64.StdEncoding.EncodeToString(s.Signature))
}

func (s Signed) line() []byte { return []byte(s.Statement + "\n") }

func (s Signed) hash() string {
	sum := sha256.Sum256(s.line())
	return hex.EncodeToString(sum[:])
}

// Reader reads a file of statements and rows. It undoes what a copy through
// another system may add: a byte order mark, carriage returns and blank lines.
type Reader struct {
	Number int // of the last line read
	lines  *bufio.Scanner
}

// NewReader returns a reader at the start of a file.
func NewReader(file io.Reader) *Reader {
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	return &Reader{lines: lines}
}

// Line returns the next line, without its end, or io.EOF. The next call overwrites it.
func (r *Reader) Line() ([]byte, error) {
	// After a failed read the scanner still gives half a line, which would look like a forgery.
	for r.lines.Scan() && r.lines.Err() == nil {
		r.Number++
		if line := bytes.TrimSpace(r.lines.Bytes()); len(line) > 0 {
			return line, nil
		}
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is longer than %d MiB", r.Number+1, maxLine>>20)
	case err != nil:
		return nil, err
	}
	return nil, io.EOF
}

// Signed reads the next two lines. If the second is no signature, the result has none.
func (r *Reader) Signed() (Signed, error) {
	line, err := r.Line()
	if err != nil {
		return Signed{}, err
	}
	statement := string(line)
	if line, err = r.Line(); err != nil {
		return Signed{}, err
	}
	var second struct {
		Signature []byte `json:"signature"`
	}
	if json.Unmarshal(line, &second, json.RejectUnknownMembers(true)) != nil {
		second.Signature = nil
	}
	return Signed{Statement: statement, Signature: second.Signature}, nil
}
