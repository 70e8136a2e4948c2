package statement

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/calendar"
)

const maxStatements = 1000

// camt reads the parts that every version of camt.053 shares, by their local
// names and in any order, since real files often fail their schema.
type camt struct {
	*reading
	statements, seen int // so far; seen counts entries, booked or not

	camtStatement
	balance camtBalance
	entry   camtEntry
}

type camtStatement struct {
	from, to, created, currency, claimedEntries string

	opening, closing camtBalance
	moved            total
	entries          int
}

type camtBalance struct {
	kind string
	sum
}

// sum is an amount as it is written.
type sum struct{ amount, currency, side string }

func (r *reading) readCamt(document io.Reader) error {
	c := &camt{reading: r}
	if err := walk(document, maxDepth+1, c.leave); err != nil {
		return err
	}
	if c.statements == 0 {
		return fault("", "it is XML or a web page, and has no BkToCstmrStmt/Stmt, so it is not a camt.053")
	}
	return nil
}

func (c *camt) leave(e element) error {
	_, path, inside := bytes.Cut(e.path, []byte("/BkToCstmrStmt/")) // whatever envelope it is in
	if !inside {
		return nil
	}
	if e.path, inside = bytes.CutPrefix(path, []byte("Stmt/Ntry/")); inside {
		return c.entry.note(e, c.where)
	}
	switch string(path) {
	case "GrpHdr/CreDtTm", "Stmt/CreDtTm":
		c.created = string(e.text)
	case "GrpHdr/MsgPgntn/PgNb", "Stmt/StmtPgntn/PgNb":
		c.span.partial = c.span.partial || number(string(e.text)) > 1
	case "GrpHdr/MsgPgntn/LastPgInd", "Stmt/StmtPgntn/LastPgInd":
		c.span.partial = c.span.partial || string(e.text) == "false" || string(e.text) == "0"
	case "Stmt/FrToDt/FrDtTm":
		c.from = string(e.text)
	case "Stmt/FrToDt/ToDtTm":
		c.to = string(e.text)
	case "Stmt/Acct/Ccy":
		c.currency = string(e.text)
	case "Stmt/TxsSummry/TtlNtries/NbOfNtries":
		c.claimedEntries = string(e.text)
	case "Stmt/Bal/Tp/CdOrPrtry/Cd":
		c.balance.kind = string(e.text)
	case "Stmt/Bal/Amt":
		c.balance.amount, c.balance.currency = string(e.text), e.currency
	case "Stmt/Bal/CdtDbtInd":
		c.balance.side = string(e.text)
	case "Stmt/Bal":
		c.endBalance()
	case "Stmt/Ntry":
		return c.endEntry()
	case "Stmt":
		return c.endStatement()
	}
	return nil
}

func (c *camt) where() string { return fmt.Sprintf("entry %d", c.seen+1) }

func (c *camt) endBalance() {
	switch kind := c.balance.kind; {
	case kind == "OPBD" || kind == "PRCD" && c.opening.kind == "":
		c.opening = c.balance
	case kind == "CLBD":
		c.closing = c.balance
	}
	c.balance = camtBalance{}
}

// value returns a sum in minor units, negative for a debit.
func (c *camt) value(s sum) (money.Amount, money.Currency, error) {
	currency, err := c.Currency, error(nil)
	if code := cmp.Or(s.currency, c.currency); code != "" && code != string(currency) {
		if currency, err = money.ParseCurrency(code); err != nil {
			return 0, "", fmt.Errorf("the currency %s %w", quoted(code), err)
		}
	}
	amount, err := parseDecimal(s.amount, currency)
	switch {
	case err != nil:
		return 0, "", fmt.Errorf("the amount %s %w", quoted(s.amount), err)
	case s.side == "DBIT":
		return -amount, currency, nil
	case s.side == "CRDT":
		return amount, currency, nil
	}
	return 0, "", fmt.Errorf("CdtDbtInd is %s, and must be CRDT or DBIT", quoted(s.side))
}

func (c *camt) endStatement() error {
	if c.statements++; c.statements > maxStatements {
		return fault("", "it has over 1,000 statements; split it")
	}
	where := fmt.Sprintf("statement %d", c.statements)
	c.checkBalances(where)
	if c.claimedEntries != "" && number(c.claimedEntries) != c.entries {
		c.warn(where, "its summary counts %s entries, and it has %d", quoted(c.claimedEntries), c.entries)
	}
	if created := instant(c.created); created.After(c.span.drawnAt) {
		c.span.drawnAt = created
	}
	if from, to := instant(c.from), instant(c.to); !from.IsZero() && !to.IsZero() {
		if to.Second() == 59 { // 23:59:59 means the end of the day
			to = to.Truncate(time.Second).Add(time.Second)
		}
		c.Periods = append(c.Periods, Period{from, to})
	}
	c.camtStatement = camtStatement{}
	return nil
}

func (c *camt) checkBalances(where string) {
	opening, openedIn, openingErr := c.value(c.opening.sum)
	closing, closedIn, closingErr := c.value(c.closing.sum)
	switch {
	case openingErr != nil || closingErr != nil:
		c.warn(where, "it has no opening and closing balance to check its entries against")
	case openedIn != closedIn:
		c.warn(where, "it does not add up: it opens in %s and closes in %s", openedIn, closedIn)
	case closing-opening != money.Amount(c.moved):
		c.warn(where, "it does not add up: its balance moves by %d and its entries by %d, in minor units", closing-opening, c.moved)
	}
}

// instant reads a time, and gives zero for anything else.
func instant(text string) time.Time {
	day, at, err := parseMoment(text)
	if err != nil {
		return time.Time{}
	}
	return cmp.Or(at, calendar.Midnight(day)).In(calendar.Seoul)
}
