package seal

import (
	"context"
	"crypto/sha256"
	"encoding"
	"encoding/hex"
	"hash"
	"strconv"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const openingsInPage = 2000

// Opening is an account's last entry before a period.
type Opening struct {
	AccountID  id.Account `json:"account_id"`
	SequenceNo int64      `json:"sequence_no"`
	Balance    int64      `json:"balance"`
	PostedAt   time.Time  `json:"posted_at"`
}

// appendLine adds the line in which o is hashed and archived. Cuts are kept for ever, so it never changes.
func (o Opening) appendLine(line []byte) []byte {
	line = id.AppendBare(append(line, `{"table":"opening_balances","account_id":"acc_`...), o.AccountID)
	line = strconv.AppendInt(append(line, `","sequence_no":`...), o.SequenceNo, 10)
	line = strconv.AppendInt(append(line, `,"balance":`...), o.Balance, 10)
	line = o.PostedAt.UTC().AppendFormat(append(line, `,"posted_at":"`...), time.RFC3339Nano)
	return append(line, "\"}\n"...)
}

// Openings sums up opening balances, in the order of their accounts. It can be stored as JSON and taken up again.
type Openings struct {
	Accounts int64  `json:"accounts"`
	State    []byte `json:"state,omitzero"` // of the hash
}

// Add takes the next balances, and returns their lines.
func (o *Openings) Add(page []Opening) (lines []byte) {
	for _, each := range page {
		lines = each.appendLine(lines)
	}
	h := o.hash()
	_, _ = h.Write(lines) // neither can fail
	o.State, _ = h.MarshalBinary()
	o.Accounts += int64(len(page))
	return lines
}

type resumableHash interface {
	hash.Hash
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func (o Openings) hash() resumableHash {
	h, _ := sha256.New().(resumableHash)
	_ = h.UnmarshalBinary(o.State) // which leaves it at the start if there is no state yet
	return h
}

func (o Openings) sum() string { return hex.EncodeToString(o.hash().Sum(nil)) }

// ReadOpenings returns a page of a period's opening balances from an account on, and the account
// that the next page starts with. That is zero after the last page.
func ReadOpenings(ctx context.Context, db postgres.DB, period int, first id.Account) (page []Opening, next id.Account, err error) {
	rows, err := queries.On(db).ListOpeningBalances(ctx, queries.ListOpeningBalancesParams{Period: period, First: first, MaxRows: openingsInPage + 1})
	if len(rows) > openingsInPage {
		rows, next = rows[:openingsInPage], rows[openingsInPage].AccountID
	}
	for _, row := range rows {
		page = append(page, Opening(row))
	}
	return page, next, err
}
