package readmodel

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wonjang/wonjang/contracts/events"
)

// Account returns the state of an account's record.
func (r Record) Account() (events.Account, error) {
	if account, ok := cutAccount(r.State); ok {
		return account, nil
	}
	var account events.Account
	err := r.Decode(&account)
	return account, err
}

// cutAccount reads a state that is laid out as both services write it, and has no escapes. Nearly every
// one is, and cutting its text takes a tenth of the time of decoding it. It refuses any other.
func cutAccount(state string) (events.Account, bool) {
	c := cutter{rest: state}
	account := events.Account{
		OwnerID: c.text(`{"owner_id":"`), AccountNumber: c.text(`,"account_number":"`),
		Currency: c.text(`,"currency":"`), Status: c.text(`,"status":"`),
		LedgerBalance: c.number(`,"ledger_balance":`), AvailableBalance: c.number(`,"available_balance":`),
	}
	if c.skip(`,"name":"`) {
		account.Name = c.text("")
	}
	account.Pot = c.skip(`,"pot":true`)
	return account, !c.failed && c.rest == "}" && !strings.Contains(state, `\`)
}

// cutter takes members off the front of a JSON object.
type cutter struct {
	rest   string
	failed bool
}

func (c *cutter) skip(text string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, text)
	return found
}

func (c *cutter) text(before string) string {
	found := c.skip(before)
	value, rest, closed := strings.Cut(c.rest, `"`)
	c.rest, c.failed = rest, c.failed || !found || !closed || !utf8.ValidString(value)
	return value
}

func (c *cutter) number(before string) int64 {
	found, end := c.skip(before), 0
	for end < len(c.rest) && '0' <= c.rest[end] && c.rest[end] <= '9' {
		end++
	}
	value, err := strconv.ParseInt(c.rest[:end], 10, 64)
	leadingZero := end > 1 && c.rest[0] == '0'
	c.rest, c.failed = c.rest[end:], c.failed || !found || err != nil || leadingZero
	return value
}
