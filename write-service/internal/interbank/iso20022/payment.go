package iso20022

import (
	"cmp"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

const (
	paymentMessage = "pacs.008.001.08"
	statusMessage  = "pacs.002.001.10"
	inquiryMessage = "pacs.028.001.03"
	returnMessage  = "pacs.004.001.09"

	accountPath = "Acct/Id/Othr/Id"
	bankPath    = "Agt/FinInstnId/ClrSysMmbId/MmbId"
)

// The most characters that the schemas' text types may have.
const (
	maxCode    = 4
	maxAccount = 34
	maxID      = 35
	maxText    = 140
)

func groupHeader(messageID string, more ...element) element {
	return group("GrpHdr", append([]element{
		leaf("MsgId", messageID), leaf("CreDtTm", clock.Now().UTC().Format("2006-01-02T15:04:05.000Z")),
	}, more...)...)
}

// WritePayment writes a pacs.008.
func WritePayment(p rail.Payment) []byte {
	sendBy := p.SendBy.In(calendar.Zone())
	return write(paymentMessage, group("FIToFICstmrCdtTrf",
		groupHeader(p.Reference, leaf("NbOfTxs", "1"), leaf("SttlmInf/SttlmMtd", "CLRG")),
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
			nest("Cdtr", element{}), // the schema requires a creditor, and the sender gave only an account number
			leaf("Cdtr"+accountPath, p.To.AccountNumber),
			leaf("RmtInf/Ustrd", p.Memo),
		)))
}

// ReadPayment reads a pacs.008.
func ReadPayment(message []byte) (p rail.Payment, err error) {
	r := read(message, paymentMessage, "FIToFICstmrCdtTrf")
	groupDate := r.date("GrpHdr/IntrBkSttlmDt")
	r.enter("CdtTrfTxInf")
	p.PaymentName, p.EndToEndID = r.requiredName("PmtId/TxId", "PmtId/UETR"), r.optional("PmtId/EndToEndId", maxID)
	p.SettlementDate = cmp.Or(r.date("IntrBkSttlmDt"), groupDate)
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

// date reads an optional date, and drops the time zone that the schema allows after it.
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

// ReadReturn reads a pacs.004.
func ReadReturn(message []byte) (returned rail.Return, err error) {
	r := read(message, returnMessage, "PmtRtr/TxInf")
	returned.ID, returned.PaymentName = r.optional("RtrId", maxID), r.requiredName("OrgnlTxId", "OrgnlUETR")
	returned.Amount, returned.Currency = r.amount("RtrdIntrBkSttlmAmt")
	if reasons := r.codes("RtrRsnInf/Rsn/Cd"); len(reasons) > 0 {
		returned.Reason = reasons[0]
	}
	return returned, r.err
}
