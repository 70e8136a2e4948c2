package sealedrows

import (
	"bytes"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/id"
)

// Entry is what a ledger entry did to its account. Change is what it added to the balance.
type Entry struct {
	Account                        id.Account
	Sequence, Change, BalanceAfter int64
}

// EachEntry is a writer that takes lines one at a time, and is called with those that are entries. What it
// learns is therefore what was hashed, which a second look at the table might not be.
type EachEntry func(Entry)

// Write passes over a line that it cannot read, since no such line matches its seal.
func (visit EachEntry) Write(line []byte) (int, error) {
	var e struct {
		Account      id.Account `json:"account_id"`
		Sequence     int64      `json:"sequence_no"`
		Direction    string     `json:"direction"`
		Amount       int64      `json:"amount"`
		BalanceAfter int64      `json:"balance_after"`
	}
	if bytes.HasPrefix(line, []byte(`{"table":"ledger_entries"`)) && json.Unmarshal(line, &e) == nil {
		if e.Direction != "credit" {
			e.Amount = -e.Amount
		}
		visit(Entry{Account: e.Account, Sequence: e.Sequence, Change: e.Amount, BalanceAfter: e.BalanceAfter})
	}
	return len(line), nil
}
