// Package iso20022 is the rail's wire format: the ISO 20022 messages for
// payments, statuses, inquiries, returns and recalls, each with one transaction.
package iso20022

import (
	"cmp"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/calendar"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

const (
	paymentMessage = "pacs.008.001.08"
	statusMessage  = "pacs.002.001.10"
	inquiryMessage = "pacs.028.001.03"
	returnMessage  = "pacs.004.001.09"

	accountPath = "Acct/Id/Othr/Id"
	bankPath    = "Agt/FinInstnId/ClrSysMmbId/MmbId"
)

// The lengths of the schemas' text types.
const (
	maxCode    = 4
	maxAccount = 34
	maxID      = 35
	maxText    = 140
)

// Format implements rail.Format.
type Format struct{}

// ContentType implements rail.Format.
func (Format) ContentType() string { return "application/xml" }

func header(messageID string, more ...element) element {
	return group("GrpHdr", append([]element{
		leaf("MsgId", messageID), leaf("CreDtTm", clock.Now().UTC().Format("2006-01-02T15:04:05.000Z")),
	}, more...)...)
}

// WritePayment implements rail.Format.
func (Format) WritePayment(p rail.Payment) []byte {
	sendBy := p.SendBy.In(calendar.Seoul)
	return write(paymentMessage, group("FIToFICstmrCdtTrf",
		header(p.Reference, leaf("NbOfTxs", "1"), leaf("SttlmInf/SttlmMtd", "CLRG")),
		group("CdtTrfTxInf",
			group("PmtId", leaf("EndToEndId", p.EndToEndID), leaf("TxId", p.Reference), leaf("UETR", string(p.UETR))),
			amountElement("IntrBkSttlmAmt", p.Amount, p.Currency),
			leaf("IntrBkSttlmDt", sendBy.Format(time.DateOnly)),
			leaf("SttlmTmReq/RjctTm", sendBy.Format("15:04:05.000Z07:00")),
			leaf("ChrgBr", "SLEV"),
			leaf("Dbtr/Nm", p.From.Name),
			leaf("Dbtr"+accountPath, p.From.AccountNumber),
			leaf("Dbtr"+bankPath, p.From.BankCode),
			leaf("Cdtr"+bankPath, p.To.BankCode),
			nest("Cdtr", element{}), // the schema needs one, and the sender gave only a number
			leaf("Cdtr"+accountPath, p.To.AccountNumber),
			leaf("RmtInf/Ustrd", p.Memo),
		)))
}

// ReadCredit implements rail.Format.
func (Format) ReadCredit(message []byte) (p rail.Payment, err error) {
	r := read(message, paymentMessage, "FIToFICstmrCdtTrf")
	ofGroup := r.date("GrpHdr/IntrBkSttlmDt")
	r.enter("CdtTrfTxInf")
	p.Name, p.EndToEndID = r.requiredName("PmtId/TxId", "PmtId/UETR"), r.optional("PmtId/EndToEndId", maxID)
	p.SettlementDate = cmp.Or(r.date("IntrBkSttlmDt"), ofGroup)
	p.Amount, p.Currency = r.amount("IntrBkSttlmAmt")
	p.From.Name, p.From.BankCode = r.optional("Dbtr/Nm", maxText), r.bankCode("Dbtr"+bankPath)
	p.From.AccountNumber = r.optional("Dbtr"+accountPath, maxAccount)
	p.To.BankCode, p.To.AccountNumber = r.bankCode("Cdtr"+bankPath), r.required("Cdtr"+accountPath, maxAccount)
	var lines []string
	for _, line := range r.all("RmtInf/Ustrd") {
		lines = append(lines, line.Text)
	}
	memo := []rune(strings.Join(lines, "\n"))
	p.Memo = string(memo[:min(len(memo), maxText)])
	return p, r.err
}

// date drops the offset that the schema allows after a date.
func (r *reader) date(path string) string {
	text := r.optional(path, len("2006-01-02+09:00"))
	for _, layout := range []string{time.DateOnly, time.DateOnly + "Z07:00"} {
		if day, err := time.Parse(layout, text); err == nil {
			return day.Format(time.DateOnly)
		}
	}
	if text != "" {
		r.fail(path, "must be a date, such as 2026-03-04")
	}
	return ""
}

func (r *reader) bankCode(path string) string {
	code := r.required(path, maxID)
	if err := transfer.CheckBankCode(code); err != nil {
		r.fail(path, err.Error())
	}
	return code
}

// ReadReturn implements rail.Format.
func (Format) ReadReturn(message []byte) (back rail.Return, err error) {
	r := read(message, returnMessage, "PmtRtr/TxInf")
	back.ID, back.Name = r.optional("RtrId", maxID), r.requiredName("OrgnlTxId", "OrgnlUETR")
	back.Amount, back.Currency = r.amount("RtrdIntrBkSttlmAmt")
	if reasons := r.codes("RtrRsnInf/Rsn/Cd"); len(reasons) > 0 {
		back.Reason = reasons[0]
	}
	return back, r.err
}
