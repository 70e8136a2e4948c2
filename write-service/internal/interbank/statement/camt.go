package statement

import (
	"bytes"
	"cmp"
	"io"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

const maxStatements = 1000

// camtMessage is one of the messages that carry entries. They differ only in the names of two elements.
type camtMessage struct {
	format          string
	root, statement []byte
}

var camtMessages = []camtMessage{
	{"camt.053", []byte("/BkToCstmrStmt/"), []byte("Stmt")},
	{"camt.052", []byte("/BkToCstmrAcctRpt/"), []byte("Rpt")},
	{"camt.054", []byte("/BkToCstmrDbtCdtNtfctn/"), []byte("Ntfctn")},
}

// camt reads the parts that every version of those messages shares, by their local
// names and in any order, since real files often fail their schema.
type camt struct {
	*fileReader
	message                     *camtMessage
	statementsSeen, entriesSeen int // so far, in the whole document; an entry counts whether or not it is booked

	camtStatement
	balance camtBalance
	entry   camtEntry
}

// camtStatement is what has been read of the current Stmt element.
type camtStatement struct {
	from, to, created, currency, statedEntries string

	otherAccount string // its account, if that is not the route's

	opening, closing camtBalance
	entriesTotal     runningTotal
	entries          int
}

type camtBalance struct {
	kind string
	writtenAmount
}

// writtenAmount is the text of an amount, with its currency and its CdtDbtInd.
type writtenAmount struct{ amount, currency, direction string }

func (r *fileReader) readCamt(document io.Reader) error {
	c := &camt{fileReader: r}
	if err := tablefile.WalkXML(document, tablefile.MaxDepth+1, c.onElementEnd); err != nil {
		return worded(err)
	}
	if c.statementsSeen == 0 {
		return notCamt.with()
	}
	r.setFormat(c.message.format)
	return nil
}

func (c *camt) onElementEnd(e tablefile.Element) error {
	for i := range camtMessages {
		_, path, within := bytes.Cut(e.Path, camtMessages[i].root) // so that any envelope around the message is ignored
		if !within {
			continue
		}
		c.message = &camtMessages[i]
		path, _ = bytes.CutPrefix(path, c.message.statement)
		if e.Path, within = bytes.CutPrefix(path, []byte("/Ntry/")); within {
			return located(c.entry.read(e), c.where())
		}
		return c.read(e)
	}
	return nil
}

// read takes an element of the group header, or of a statement, in which case its path is from there.
func (c *camt) read(e tablefile.Element) error {
	switch text := string(e.Text); string(e.Path) {
	case "GrpHdr/CreDtTm", "/CreDtTm":
		c.created = text
	case "GrpHdr/MsgPgntn/PgNb", "/StmtPgntn/PgNb":
		if atoi(text) > 1 {
			c.coverage.partial = onePageOfSeveral
		}
	case "GrpHdr/MsgPgntn/LastPgInd", "/StmtPgntn/LastPgInd":
		if text == "false" || text == "0" {
			c.coverage.partial = onePageOfSeveral
		}
	case "/FrToDt/FrDtTm":
		c.from = text
	case "/FrToDt/ToDtTm":
		c.to = text
	case "/Acct/Id/IBAN", "/Acct/Id/Othr/Id":
		return c.readAccount(text)
	case "/Acct/Ccy":
		c.currency = text
	case "/TxsSummry/TtlNtries/NbOfNtries":
		c.statedEntries = text
	case "/Bal/Tp/CdOrPrtry/Cd":
		c.balance.kind = text
	case "/Bal/Amt":
		c.balance.amount, c.balance.currency = text, e.Currency
	case "/Bal/CdtDbtInd":
		c.balance.direction = text
	case "/Bal":
		c.endBalance()
	case "/Ntry":
		return c.endEntry()
	case "":
		return c.endStatement()
	}
	return nil
}

func (c *camt) where() Place { return Place{Entry: c.entriesSeen + 1} }

func (c *camt) readAccount(name string) error {
	switch {
	case c.isOwnAccount(name):
	case c.entries > 0:
		return accountTooLate.with(name).at(Place{Statement: c.statementsSeen + 1})
	default:
		c.otherAccount = name
	}
	return nil
}

func (c *camt) endBalance() {
	switch kind := c.balance.kind; {
	case kind == "OPBD" || kind == "PRCD" && c.opening.kind == "": // the opening balance, or else the previous closing one
		c.opening = c.balance
	case kind == "CLBD": // the closing balance
		c.closing = c.balance
	}
	c.balance = camtBalance{}
}

// signedAmount returns an amount in minor units, negative for a debit.
func (c *camt) signedAmount(s writtenAmount) (money.Amount, money.Currency, error) {
	currency, err := c.Currency, error(nil)
	if code := cmp.Or(s.currency, c.currency); code != "" && code != string(currency) {
		if currency, err = parseCurrency(code); err != nil {
			return 0, "", err
		}
	}
	amount, err := parseDecimal(s.amount, currency)
	switch {
	case err != nil:
		return 0, "", err
	case s.direction == "DBIT":
		return -amount, currency, nil
	case s.direction == "CRDT":
		return amount, currency, nil
	}
	return 0, "", badDirection.with(s.direction)
}

func (c *camt) endStatement() error {
	if c.statements++; c.statements > maxStatements {
		return tooManyStatements.with()
	}
	if c.statementsSeen++; c.otherAccount == "" {
		c.checkSums(Place{Statement: c.statementsSeen})
		c.noteCoverage()
	}
	c.camtStatement = camtStatement{}
	return nil
}

func (c *camt) isStatement() bool { return c.message == &camtMessages[0] }

func (c *camt) noteCoverage() {
	if !c.isStatement() {
		c.coverage.partial = notWholePeriod
	}
	if created := c.parseInstant(c.created); created.After(c.coverage.createdAt) {
		c.coverage.createdAt = created
	}
	if from, to := c.parseInstant(c.from), c.parseInstant(c.to); !from.IsZero() && !to.IsZero() {
		if to.Second() == 59 { // 23:59:59 means the end of the day
			to = to.Truncate(time.Second).Add(time.Second)
		}
		c.coverage.stated = append(c.coverage.stated, Period{from, to})
	}
}

// checkSums only warns. XML that ends properly has not been cut, and leaves no doubt about an amount or its sign.
func (c *camt) checkSums(where Place) {
	opening, openedIn, openingErr := c.signedAmount(c.opening.writtenAmount)
	closing, closedIn, closingErr := c.signedAmount(c.closing.writtenAmount)
	switch {
	case openingErr != nil || closingErr != nil:
		if c.isStatement() {
			c.warn(where, noBalances)
		}
	case openedIn != closedIn:
		c.warn(where, balanceCurrencies, openedIn, closedIn)
	case closing-opening != money.Amount(c.entriesTotal):
		c.warn(where, balancesDiffer, int64(closing-opening), c.entriesTotal)
	}
	if c.statedEntries != "" && atoi(c.statedEntries) != c.entries {
		c.warn(where, countDiffers, c.statedEntries, c.entries)
	}
}

// parseInstant reads a time, or a date as its midnight. It returns the zero time for any other text.
func (c *camt) parseInstant(text string) time.Time {
	day, at, err := c.style.parse(text)
	if err != nil {
		return time.Time{}
	}
	return cmp.Or(at, midnightIn(c.style.zone, day))
}
