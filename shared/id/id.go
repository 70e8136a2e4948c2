// Package id holds the bank's identifiers. Each is a version 7 UUID, so new rows
// land at the end of their index, and each kind is a type of its own, so an
// account id cannot be passed where a customer id belongs. PostgreSQL stores
// the UUID; everyone else sees a prefix and 26 characters, as in
// acc_06dbm3v1e9vq3c2x7k0t5w8yhr.
package id

import (
	"encoding/base32"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
)

// The kinds of identifier.
//
//nolint:revive // each name says all that a comment could
type (
	Account     = ID[account]
	Approval    = ID[approval]
	BackEnd     = ID[backEnd]
	BackEndKey  = ID[backEndKey]
	Batch       = ID[batch]
	Claim       = ID[claim]
	Break       = ID[breakKind]
	Customer    = ID[customer]
	Delegation  = ID[delegation]
	Device      = ID[device]
	Event       = ID[event]
	Import      = ID[importKind]
	Hold        = ID[hold]
	OpenItem    = ID[openItem]
	Operator    = ID[operator]
	Recall      = ID[recall]
	Review      = ID[review]
	Session     = ID[session]
	Statement   = ID[statement]
	Transaction = ID[transaction]
	Transfer    = ID[transfer]

	StandingOrder = ID[standingOrder]
	Verification  = ID[verification]
)

type (
	account     struct{}
	approval    struct{}
	backEnd     struct{}
	backEndKey  struct{}
	batch       struct{}
	claim       struct{}
	breakKind   struct{}
	customer    struct{}
	delegation  struct{}
	device      struct{}
	event       struct{}
	importKind  struct{}
	hold        struct{}
	openItem    struct{}
	operator    struct{}
	recall      struct{}
	review      struct{}
	session     struct{}
	statement   struct{}
	transaction struct{}
	transfer    struct{}

	standingOrder struct{}
	verification  struct{}
)

func (account) prefix() string     { return "acc_" }
func (approval) prefix() string    { return "apr_" }
func (backEnd) prefix() string     { return "svc_" }
func (backEndKey) prefix() string  { return "svk_" }
func (batch) prefix() string       { return "bat_" }
func (claim) prefix() string       { return "clm_" }
func (breakKind) prefix() string   { return "brk_" }
func (customer) prefix() string    { return "cus_" }
func (delegation) prefix() string  { return "dlg_" }
func (device) prefix() string      { return "dev_" }
func (event) prefix() string       { return "evt_" }
func (importKind) prefix() string  { return "imp_" }
func (hold) prefix() string        { return "hld_" }
func (openItem) prefix() string    { return "itm_" }
func (operator) prefix() string    { return "opr_" }
func (recall) prefix() string      { return "rcl_" }
func (review) prefix() string      { return "rev_" }
func (session) prefix() string     { return "ses_" }
func (statement) prefix() string   { return "stm_" }
func (transaction) prefix() string { return "txn_" }
func (transfer) prefix() string    { return "trf_" }

func (standingOrder) prefix() string { return "sto_" }
func (verification) prefix() string  { return "vrf_" }

type kind interface{ prefix() string }

// ID identifies one thing of kind K. The zero ID names nothing, and is NULL in SQL.
type ID[K kind] [16]byte

// Any is an identifier of any kind.
type Any interface {
	~[16]byte
	Prefix() string
	String() string
}

// Crockford's alphabet has no letters that look like digits.
const alphabet = "0123456789abcdefghjkmnpqrstvwxyz"

var encoding = base32.NewEncoding(alphabet).WithPadding(base32.NoPadding)

// digits has each character's value, or -1.
var digits = func() (values [256]int) {
	for character := range values {
		values[character] = strings.IndexByte(alphabet, byte(character))
	}
	return values
}()

// Parse reads an identifier's text. On error it returns the zero ID.
func Parse[T Any](text string) (T, error) {
	var none T
	bare, hasPrefix := strings.CutPrefix(text, none.Prefix())
	raw, ok := decode(bare)
	if !hasPrefix || !ok {
		return none, fmt.Errorf("must be %s and 26 letters or digits", none.Prefix())
	}
	return T(raw), nil
}

// decode accepts only the spelling that AppendBare writes, which encoding.Decode would not see to.
func decode(bare string) (raw [16]byte, ok bool) {
	if len(bare) != encoding.EncodedLen(len(raw)) {
		return raw, false
	}
	pending, bits, filled := 0, 0, 0
	for i := range len(bare) {
		digit := digits[bare[i]]
		if digit < 0 {
			return raw, false
		}
		if pending, bits = pending<<5|digit, bits+5; bits >= 8 {
			bits -= 8
			raw[filled] = byte(pending >> bits) //nolint:gosec // only eight bits are left
			pending, filled = pending&(1<<bits-1), filled+1
		}
	}
	return raw, pending == 0
}

// Strings returns the text of each identifier.
func Strings[T Any](ids []T) []string {
	texts := make([]string, len(ids))
	for i, each := range ids {
		texts[i] = each.String()
	}
	return texts
}

// AppendBare appends the 26 characters that follow an identifier's prefix.
func AppendBare(text []byte, raw [16]byte) []byte { return encoding.AppendEncode(text, raw[:]) }

// Prefix returns the text that identifiers of this kind start with.
func (ID[K]) Prefix() string {
	var k K
	return k.prefix()
}

// IsZero reports whether i names nothing.
func (i ID[K]) IsZero() bool { return i == ID[K]{} }

func (i ID[K]) String() string {
	return string(AppendBare(append(make([]byte, 0, 32), i.Prefix()...), i))
}

// AppendText implements encoding.TextAppender.
func (i ID[K]) AppendText(text []byte) ([]byte, error) {
	return AppendBare(append(text, i.Prefix()...), i), nil
}

// MarshalText implements encoding.TextMarshaler.
func (i ID[K]) MarshalText() ([]byte, error) { return i.AppendText(make([]byte, 0, 32)) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (i *ID[K]) UnmarshalText(text []byte) (err error) {
	*i, err = Parse[ID[K]](string(text))
	return err
}

// UUIDValue implements pgtype.UUIDValuer.
func (i ID[K]) UUIDValue() (pgtype.UUID, error) {
	return pgtype.UUID{Bytes: i, Valid: !i.IsZero()}, nil
}

// ScanUUID implements pgtype.UUIDScanner.
func (i *ID[K]) ScanUUID(value pgtype.UUID) error {
	*i = value.Bytes
	return nil
}
