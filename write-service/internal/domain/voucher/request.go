package voucher

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// The sizes of a request. Those of text are in characters. A key and its value must fit in one row of an index.
const (
	LongestDescription   = 140
	MaxMetadata          = 20
	LongestMetadataKey   = 40
	LongestMetadataValue = 500
)

// Request is a transaction that a back end asks for.
type Request struct {
	Currency    money.Currency
	Description string
	Legs        []Leg
	Metadata    map[string]string
	Reverses    id.Transaction // zero unless it is a reversal
}

// LegField names a member of one of a request's legs.
func LegField(position int, member string) string { return fmt.Sprintf("legs.%d.%s", position, member) }

// Check accepts a request that is well formed, whatever its accounts hold.
func (r Request) Check() error {
	var checks problem.Checks
	_, err := money.ParseCurrency(string(r.Currency))
	checks.Field("currency", err)
	checks.Field("description", typed.CheckLine(r.Description, LongestDescription))
	if len(r.Legs) < 2 || len(r.Legs) > ledger.MaxLegs {
		checks.Field("legs", fmt.Errorf("must have 2 to %d legs, and has %d", ledger.MaxLegs, len(r.Legs)))
		return checks.Err()
	}
	totals := map[ledger.Direction]money.Amount{}
	for i, leg := range r.Legs {
		checks.Require(LegField(i, "account_id"), !leg.Account.IsZero())
		checks.Field(LegField(i, "direction"), problem.OneOf(leg.Direction, []ledger.Direction{ledger.Debit, ledger.Credit}))
		checks.Field(LegField(i, "amount"), transfer.CheckAmount(leg.Amount))
		if leg.Description != "" && typed.CheckLine(leg.Description, LongestDescription) != nil {
			checks.Field(LegField(i, "description"), fmt.Errorf("must be one line of at most %d characters, or be left out", LongestDescription))
		}
		if !leg.Hold.IsZero() && leg.Direction != ledger.Debit {
			checks.Field(LegField(i, "hold_id"), errors.New("is only for a debit"))
		}
		if leg.KeepRest && leg.Hold.IsZero() {
			checks.Field(LegField(i, "keep_rest"), errors.New("is only for a leg that has a hold_id"))
		}
		totals[leg.Direction] += leg.Amount
	}
	if totals[ledger.Debit] != totals[ledger.Credit] {
		checks.Field("legs", fmt.Errorf("must balance, and the debits come to %d and the credits to %d", totals[ledger.Debit], totals[ledger.Credit]))
	}
	if err := checks.Err(); err != nil {
		return err
	}
	return CheckMetadata(r.Metadata)
}

// CheckMetadata accepts metadata that a transaction can have.
func CheckMetadata(metadata map[string]string) error {
	if len(metadata) > MaxMetadata {
		return problem.Field("metadata", fmt.Sprintf("must have at most %d members, and has %d", MaxMetadata, len(metadata)))
	}
	var checks problem.Checks
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		// A filter puts the key in square brackets.
		if !isOneLine(key, LongestMetadataKey) || strings.TrimSpace(key) == "" || strings.ContainsAny(key, "[]") {
			checks.Field("metadata", fmt.Errorf("must have keys of 1 to %d characters, on one line and with no square brackets", LongestMetadataKey))
		}
		if !isOneLine(metadata[key], LongestMetadataValue) {
			checks.Field("metadata."+key, fmt.Errorf("must be one line of at most %d characters", LongestMetadataValue))
		}
	}
	return checks.Err()
}

func isOneLine(text string, longest int) bool {
	return utf8.ValidString(text) && utf8.RuneCountInString(text) <= longest && !strings.ContainsFunc(text, unicode.IsControl)
}
