package statement

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
)

// A batch's payments are held until its end shows whether they add up to it.
const (
	maxBatch      = 50_000
	maxBatchBytes = 16 << 20
)

type camtEntry struct {
	sum
	status, reversal, booked, valued, number, servicerRef, text string

	payments []camtPayment
	payment  camtPayment // the one being read
	held     int         // bytes
}

type camtPayment struct {
	sum
	txID, uetr, endToEndID, instructionID, servicerRef, text string
}

func (n *camtEntry) note(e element, where func() string) error {
	if path, inside := bytes.CutPrefix(e.path, []byte("NtryDtls/TxDtls")); inside {
		if len(path) == 0 {
			n.payments, n.payment = append(n.payments, n.payment), camtPayment{}
		}
		if n.held += len(e.text) + len(e.currency); len(n.payments) > maxBatch || n.held > maxBatchBytes {
			return fault(where(), "a batch may have 50,000 payments, and 16 MiB of text")
		}
		n.payment.note(path, e)
		return nil
	}
	var field *string
	switch string(e.path) {
	case "Amt":
		field, n.currency = &n.amount, e.currency
	case "CdtDbtInd":
		field = &n.side
	case "Sts", "Sts/Cd", "Sts/Prtry": // text up to version 7, and then a choice
		field = &n.status
	case "RvslInd":
		field = &n.reversal
	case "BookgDt/Dt", "BookgDt/DtTm":
		field = &n.booked
	case "ValDt/Dt", "ValDt/DtTm":
		field = &n.valued
	case "NtryRef":
		field = &n.number
	case "AcctSvcrRef":
		field = &n.servicerRef
	case "AddtlNtryInf":
		n.text = string(e.text)
	}
	if field == nil || len(e.text) == 0 {
		return nil
	}
	if *field != "" && *field != string(e.text) {
		return fault(where(), "%s appears twice, with different values", e.path)
	}
	*field = string(e.text)
	return nil
}

func (p *camtPayment) note(path []byte, e element) {
	switch string(path) {
	case "/Refs/TxId":
		p.txID = string(e.text)
	case "/Refs/UETR":
		p.uetr = strings.ToLower(string(e.text))
	case "/Refs/EndToEndId":
		p.endToEndID = string(e.text)
	case "/Refs/InstrId":
		p.instructionID = string(e.text)
	case "/Refs/AcctSvcrRef":
		p.servicerRef = string(e.text)
	case "/Amt", "/AmtDtls/TxAmt/Amt":
		if p.amount == "" {
			p.amount, p.currency = string(e.text), e.currency
		}
	case "/CdtDbtInd":
		p.side = string(e.text)
	case "/RmtInf/Ustrd", "/AddtlTxInf":
		p.text = cmp.Or(p.text, string(e.text))
	}
}

func (c *camt) endEntry() error {
	err := c.addEntry(c.entry)
	c.entry = camtEntry{payments: c.entry.payments[:0]}
	c.seen++
	c.entries++
	return err
}

func (c *camt) addEntry(n camtEntry) (err error) {
	line := Line{Row: c.seen + 1, EntryID: n.servicerRef}
	switch status := strings.ToUpper(n.status); status {
	case "BOOK":
	case "":
		line.Standing = Unstated
		c.warn(c.where(), "it has no status, and is taken as booked")
	default:
		c.warn(c.where(), "its status is %s and not BOOK, so it is left out", quoted(status))
		return nil
	}
	switch strings.ToLower(n.reversal) {
	case "true", "1":
		line.Standing = Reversal
	case "false", "0", "":
	default:
		return fault(c.where(), "RvslInd is %s, and must be true or false", quoted(n.reversal))
	}
	if line.Amount, line.Currency, err = c.value(n.sum); err != nil {
		return fault(c.where(), "%s", err)
	}
	date := cmp.Or(n.booked, n.valued, c.from, c.created)
	if line.Day, line.At, err = parseMoment(date); err != nil {
		return fault(c.where(), "the booking date %s %s", quoted(date), err)
	}
	if n.booked == "" {
		c.warn(c.where(), "it has no booking date, so its value date or the statement's is used")
	}
	c.Entries++
	c.moved.add(line.Amount)

	payments, amounts := c.split(n, line)
	for i, p := range payments {
		line.Amount, line.Note = amounts[i], cmp.Or(p.text, n.text)
		line.References = []string{p.txID, p.uetr, p.endToEndID, p.instructionID, p.servicerRef, n.servicerRef, n.number}
		if line.Amount == 0 {
			continue
		}
		if err := c.add(line, c.where); err != nil {
			return err
		}
	}
	return nil
}

// split returns a batch's payments if they add up to it, and otherwise the entry as one.
func (c *camt) split(n camtEntry, whole Line) ([]camtPayment, []money.Amount) {
	if len(n.payments) == 1 {
		return n.payments, []money.Amount{whole.Amount}
	}
	var amounts []money.Amount
	var together total
	for _, p := range n.payments {
		amount, currency, err := c.value(sum{p.amount, cmp.Or(p.currency, n.currency), cmp.Or(p.side, n.side)})
		if err == nil && currency == whole.Currency {
			amounts = append(amounts, amount)
			together.add(amount)
		}
	}
	if len(amounts) == len(n.payments) && money.Amount(together) == whole.Amount {
		return n.payments, amounts
	}
	if len(n.payments) > 0 {
		c.warn(c.where(), "its payments do not add up to it, so it is read as one line")
	}
	return []camtPayment{{}}, []money.Amount{whole.Amount}
}
