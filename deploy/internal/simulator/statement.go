package simulator

import (
	"encoding/json"
	"errors"
	"math/big"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fasthttp"
)

type entryKind int

const (
	paymentEntry entryKind = iota
	returnEntry
	creditEntry
)

// entry is a movement on the bank's account with a route.
type entry struct {
	*transfer
	kind   entryKind
	number int // of its record, so it is the same on every statement
	at     time.Time
}

func (e entry) change() *big.Int {
	if e.kind == paymentEntry {
		return big.NewInt(-e.Amount)
	}
	return big.NewInt(e.Amount)
}

func side(value *big.Int) string {
	if value.Sign() < 0 {
		return "DBIT"
	}
	return "CRDT"
}

type statementBalance struct {
	Type   string `xml:"Tp>CdOrPrtry>Cd"`
	Amount amount `xml:"Amt"`
	Side   string `xml:"CdtDbtInd"`
	Date   string `xml:"Dt>Dt"`
}

func balanceOf(code string, value *big.Int, day time.Time) statementBalance {
	return statementBalance{code, amount{currency, new(big.Int).Abs(value).String()}, side(value), date(day)}
}

type statementEntry struct {
	Number      string           `xml:"NtryRef"`
	Amount      amount           `xml:"Amt"`
	Side        string           `xml:"CdtDbtInd"`
	Status      string           `xml:"Sts>Cd"`
	Booked      string           `xml:"BookgDt>DtTm"`
	ValueDate   string           `xml:"ValDt>Dt"`
	ServicerRef string           `xml:"AcctSvcrRef"`
	Domain      string           `xml:"BkTxCd>Domn>Cd"`
	Family      string           `xml:"BkTxCd>Domn>Fmly>Cd"`
	SubFamily   string           `xml:"BkTxCd>Domn>Fmly>SubFmlyCd"`
	Details     statementDetails `xml:"NtryDtls>TxDtls"`
}

type statementDetails struct {
	EndToEndID   string  `xml:"Refs>EndToEndId"`
	Reference    string  `xml:"Refs>TxId"`
	Amount       amount  `xml:"Amt"`
	Side         string  `xml:"CdtDbtInd"`
	DebtorBank   string  `xml:"RltdAgts>DbtrAgt>FinInstnId>ClrSysMmbId>MmbId"`
	CreditorBank string  `xml:"RltdAgts>CdtrAgt>FinInstnId>ClrSysMmbId>MmbId"`
	Memo         *string `xml:"RmtInf>Ustrd"`
	ReturnReason *string `xml:"RtrInf>Rsn>Cd"`
}

func (e entry) onStatement() statementEntry {
	number, direction := strconv.Itoa(e.number), side(e.change())
	s := statementEntry{
		Number: number, Amount: won(e.Amount), Side: direction, Status: "BOOK", Booked: dateTime(e.at), ValueDate: date(e.at),
		ServicerRef: number, Domain: "PMNT", Family: "ICDT", SubFamily: "DMCT",
		Details: statementDetails{
			EndToEndID: e.EndToEndID, Reference: e.Reference, Amount: won(e.Amount), Side: direction,
			DebtorBank: ourBank, CreditorBank: e.Bank, Memo: optional(e.Memo),
		},
	}
	switch e.kind {
	case returnEntry:
		s.SubFamily, s.Details.ReturnReason = "RRTN", optional(returnReason)
	case creditEntry:
		s.Family, s.Details.DebtorBank, s.Details.CreditorBank = "RCDT", e.Bank, ourBank
	case paymentEntry:
		if e.Original != "" {
			s.Family, s.SubFamily, s.Details.ReturnReason = "RCDT", "RRTN", optional(e.Reason)
		}
		if strings.HasSuffix(e.Original, bookedUnderOriginal) {
			s.Details.Reference, s.Details.EndToEndID = e.Original, e.Original
		}
	}
	return s
}

// statement answers the bank's request for the statement of a day.
func (g gateway) statement(body []byte) fasthttp.RequestHandler {
	var wanted struct {
		Date  string    `json:"date"`
		Since time.Time `json:"since"`
	}
	if err := json.Unmarshal(body, &wanted); err != nil {
		return unreadable(err)
	}
	entries, now, err := g.books.entriesSoFar()
	if err != nil {
		return failure(err)
	}
	day, err := time.ParseInLocation(time.DateOnly, wanted.Date, seoul)
	if err != nil || day.After(now) {
		return unreadable(errors.New("it needs a date, such as 2026-03-04, that has begun in Seoul"))
	}
	if wanted.Since.IsZero() {
		wanted.Since = day
	} else if date(wanted.Since) != wanted.Date {
		return unreadable(errors.New("since must be a time on that date"))
	}
	return send(http.StatusOK, xmlType, writeStatementSince(g.route, entries, wanted.Since, now))
}

// writeStatement covers a route for a day in Seoul, or as much of it as has passed.
// The account starts at nothing, so its balance is the bank's net position.
func writeStatement(route string, entries []entry, day, now time.Time) []byte {
	day = day.In(seoul)
	return writeStatementSince(route, entries, time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, seoul), now)
}

// writeStatementSince is writeStatement for the rest of a day.
func writeStatementSince(route string, entries []entry, since, now time.Time) []byte {
	day, now := since.In(seoul), now.In(seoul)
	next := time.Date(day.Year(), day.Month(), day.Day()+1, 0, 0, 0, 0, seoul)
	end := now
	if next.Before(now) {
		end = next
	}
	var opening, closing big.Int
	var today []statementEntry
	for _, e := range entries {
		if e.Route != route || !e.at.Before(next) {
			continue
		}
		closing.Add(&closing, e.change())
		if e.at.Before(since) {
			opening.Add(&opening, e.change())
		} else {
			today = append(today, e.onStatement())
		}
	}

	type statement struct {
		ID       string             `xml:"Id"`
		Created  string             `xml:"CreDtTm"`
		From     string             `xml:"FrToDt>FrDtTm"`
		To       string             `xml:"FrToDt>ToDtTm"`
		Account  string             `xml:"Acct>Id>Othr>Id"`
		Currency string             `xml:"Acct>Ccy"`
		Balances []statementBalance `xml:"Bal"`
		Entries  []statementEntry   `xml:"Ntry"`
	}
	id := route + now.Format("-20060102-150405.000000")
	return writeDocument("camt.053.001.08", struct {
		XMLName   struct{}  `xml:"BkToCstmrStmt"`
		ID        string    `xml:"GrpHdr>MsgId"`
		Created   string    `xml:"GrpHdr>CreDtTm"`
		Statement statement `xml:"Stmt"`
	}{ID: id, Created: dateTime(now), Statement: statement{
		ID: id, Created: dateTime(now), From: dateTime(since), To: dateTime(end), Account: ourBank + "-" + route, Currency: currency,
		Balances: []statementBalance{balanceOf("OPBD", &opening, day), balanceOf("CLBD", &closing, day)}, Entries: today,
	}})
}
