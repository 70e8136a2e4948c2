package sealedrows

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wonjang/wonjang/shared/id"
)

// A row is hashed, and archived, as one line of JSON. Checkpoints are kept for
// ever, so nothing in this file may change what it writes.

// table is a sealed table. Its first column is written_by, and its second a time.
type table struct {
	name    string
	key     string // orders the rows of one commit
	columns []column
}

type column struct {
	name   string
	form   form
	prefix string // of an identifier
}

type form int

const (
	asText form = iota
	asNumber
	asTime
	asID
	asHex
)

// TableCount is how many tables are sealed, and so how many digests a range has.
const TableCount = len(tables)

var tables = [...]table{
	{"ledger_transactions", "id", []column{
		{"written_by", asNumber, ""},
		{"effective_at", asTime, ""},
		{"id", asID, "txn_"},
		{"transfer_id", asID, "trf_"},
		{"kind", asText, ""},
		{"currency", asText, ""},
		{"reverses", asID, "txn_"},
	}},
	{"ledger_entries", "account_id, sequence_no", []column{
		{"written_by", asNumber, ""},
		{"posted_at", asTime, ""},
		{"account_id", asID, "acc_"},
		{"sequence_no", asNumber, ""},
		{"transaction_id", asID, "txn_"},
		{"direction", asText, ""},
		{"amount", asNumber, ""},
		{"balance_after", asNumber, ""},
	}},
	{"audit_events", "object_id, id", []column{
		{"written_by", asNumber, ""},
		{"occurred_at", asTime, ""},
		{"id", asID, "evt_"},
		{"object_type", asText, ""},
		{"object_id", asID, ""},
		{"actor_type", asText, ""},
		{"actor_token", asHex, ""},
		{"action", asText, ""},
		{"decision", asText, ""},
		{"reason_code", asText, ""},
		{"correlation_id", asText, ""},
		{"details", asText, ""},
		{"integrity_hash", asHex, ""},
	}},
}

// appendLine adds a row's line. It takes the values in PostgreSQL's binary form, which no setting of the
// server changes. It cannot fail, whatever has been put in a row.
func (t table) appendLine(line []byte, values [][]byte) []byte {
	line = append(append(append(line, `{"table":"`...), t.name...), '"')
	for i, c := range t.columns {
		line = append(append(append(line, `,"`...), c.name...), `":`...)
		line = c.appendValue(line, values[i])
	}
	return append(line, "}\n"...)
}

func (c column) appendValue(line, value []byte) []byte {
	switch {
	case value == nil:
		return append(line, "null"...)
	case c.form == asText:
		line, _ = jsontext.AppendQuote(line, value) // as RFC 8785 has it; the database holds only UTF-8
		return line
	case c.form == asNumber && len(value) == 8:
		return strconv.AppendInt(line, integer(value), 10)
	}
	line = append(line, '"')
	switch {
	case c.form == asTime && len(value) == 8:
		line = appendTime(line, integer(value))
	case c.form == asID && len(value) == 16:
		line = id.AppendBare(append(line, c.prefix...), [16]byte(value))
	default:
		line = hex.AppendEncode(line, value)
	}
	return append(line, '"')
}

func integer(value []byte) int64 {
	return int64(binary.BigEndian.Uint64(value)) //nolint:gosec // PostgreSQL sends two's complement
}

// appendTime takes microseconds since 2000, as PostgreSQL counts them.
func appendTime(line []byte, micros int64) []byte {
	const year2000 = 946_684_800
	return time.Unix(year2000+micros/1e6, micros%1e6*1e3).UTC().AppendFormat(line, time.RFC3339Nano)
}
