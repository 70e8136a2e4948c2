package statement

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

// The limits of a batch. Its payments are kept in memory until its end shows whether they add up to it.
const (
	maxBatch      = 50_000
	maxBatchBytes = 16 << 20
)

// camtEntry is an Ntry element: one booking, which may be a batch of payments.
type camtEntry struct {
	writtenAmount
	status, reversal, bookingDate, valueDate, entryRef, servicerRef, text string

	payments      []camtPayment
	payment       camtPayment // the one being read
	bufferedBytes int
}

// camtPayment is a TxDtls element: one payment within an entry.
type camtPayment struct {
	writtenAmount
	txID, uetr, endToEndID, instructionID, servicerRef, text string
}

// read stores the value of an element inside the entry.
func (entry *camtEntry) read(e tablefile.Element) error {
	if path, within := bytes.CutPrefix(e.Path, []byte("NtryDtls/TxDtls")); within {
		if len(path) == 0 {
			entry.payments, entry.payment = append(entry.payments, entry.payment), camtPayment{}
		}
		if entry.bufferedBytes += len(e.Text) + len(e.Currency); len(entry.payments) > maxBatch || entry.bufferedBytes > maxBatchBytes {
			return batchTooLarge.with()
		}
		entry.payment.read(path, e)
		return nil
	}
	var field *string
	switch string(e.Path) {
	case "Amt":
		field, entry.currency = &entry.amount, e.Currency
	case "CdtDbtInd":
		field = &entry.direction
	case "Sts", "Sts/Cd", "Sts/Prtry": // plain text up to version 7, and a nested code from version 8
		field = &entry.status
	case "RvslInd":
		field = &entry.reversal
	case "BookgDt/Dt", "BookgDt/DtTm":
		field = &entry.bookingDate
	case "ValDt/Dt", "ValDt/DtTm":
		field = &entry.valueDate
	case "NtryRef":
		field = &entry.entryRef
	case "AcctSvcrRef":
		field = &entry.servicerRef
	case "AddtlNtryInf":
		entry.text = string(e.Text)
	}
	if field == nil || len(e.Text) == 0 {
		return nil
	}
	if *field != "" && *field != string(e.Text) {
		return repeatedElement.with(string(e.Path))
	}
	*field = string(e.Text)
	return nil
}

func (p *camtPayment) read(path []byte, e tablefile.Element) {
	switch string(path) {
	case "/Refs/TxId":
		p.txID = string(e.Text)
	case "/Refs/UETR":
		p.uetr = strings.ToLower(string(e.Text))
	case "/Refs/EndToEndId":
		p.endToEndID = string(e.Text)
	case "/Refs/InstrId":
		p.instructionID = string(e.Text)
	case "/Refs/AcctSvcrRef":
		p.servicerRef = string(e.Text)
	case "/Amt", "/AmtDtls/TxAmt/Amt":
		if p.amount == "" {
			p.amount, p.currency = string(e.Text), e.Currency
		}
	case "/CdtDbtInd":
		p.direction = string(e.Text)
	case "/RmtInf/Ustrd", "/AddtlTxInf":
		p.text = shortNote(joinNotes(p.text, string(e.Text)))
	}
}

func (c *camt) endEntry() error {
	err := located(c.addEntry(c.entry), c.where())
	c.entry = camtEntry{payments: c.entry.payments[:0]}
	c.entriesSeen++
	c.entries++
	return err
}

func (c *camt) addEntry(entry camtEntry) (err error) {
	if c.otherAccount != "" {
		c.leaveOut(c.where(), ofOtherAccount, c.otherAccount)
		return nil
	}
	line := Line{Row: c.entriesSeen + 1, EntryID: entry.servicerRef}
	switch status := strings.ToUpper(entry.status); status {
	case "BOOK":
	case "":
		line.Status = Unstated
		c.warn(c.where(), noStatus)
	default:
		c.leaveOut(c.where(), notBookedRow, status)
		return nil
	}
	switch strings.ToLower(entry.reversal) {
	case "true", "1":
		line.Status = Reversal
	case "false", "0", "":
	default:
		return badReversal.with(entry.reversal)
	}
	if line.Amount, line.Currency, err = c.signedAmount(entry.writtenAmount); err != nil {
		return err
	}
	date := cmp.Or(entry.bookingDate, entry.valueDate, c.from, c.created)
	if line.Day, line.At, err = c.style.parse(date); err != nil {
		return err
	}
	if entry.bookingDate == "" {
		c.warn(c.where(), noBookingDate)
	}
	c.Entries++
	c.entriesTotal.add(line.Amount)

	payments, amounts := c.splitBatch(entry, line)
	for i, p := range payments {
		line.Amount, line.Note = amounts[i], joinNotes(p.text, entry.text)
		line.References = []string{p.txID, p.uetr, p.endToEndID, p.instructionID, p.servicerRef, entry.servicerRef, entry.entryRef}
		if line.Amount == 0 {
			continue
		}
		if err := c.add(line, c.style.zone, c.where()); err != nil {
			return err
		}
	}
	return nil
}

// splitBatch returns an entry's payments with their amounts, if those add up to the entry.
// Otherwise it returns the whole entry as one payment.
func (c *camt) splitBatch(entry camtEntry, whole Line) ([]camtPayment, []money.Amount) {
	if len(entry.payments) == 1 {
		return entry.payments, []money.Amount{whole.Amount}
	}
	var amounts []money.Amount
	var together runningTotal
	for _, p := range entry.payments {
		amount, currency, err := c.signedAmount(writtenAmount{p.amount, cmp.Or(p.currency, entry.currency), cmp.Or(p.direction, entry.direction)})
		if err == nil && currency == whole.Currency {
			amounts = append(amounts, amount)
			together.add(amount)
		}
	}
	if len(amounts) == len(entry.payments) && money.Amount(together) == whole.Amount {
		return entry.payments, amounts
	}
	if len(entry.payments) > 0 {
		c.warn(c.where(), batchDiffers)
	}
	return []camtPayment{{}}, []money.Amount{whole.Amount}
}
