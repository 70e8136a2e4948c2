package iso20022_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/iso20022"
)

const (
	reference = "pay_06dbm3v1e9vq3c2x7k0t5w8yhr_1"
	uetr      = "97ed4827-7b6f-4491-a06f-b548d5a7512d"
)

var name = rail.PaymentName{Reference: reference, UETR: uetr}

func payment(memo string) rail.Payment {
	return rail.Payment{
		PaymentName: name, EndToEndID: "trf_06dbm3v1e9vq3c2x7k0t5w8yhr", Amount: 50_000, Currency: money.KRW, Memo: memo,
		From:   transfer.Party{Name: `보내는 <분> & "🍜"`, Destination: transfer.Destination{BankCode: "097", AccountNumber: "100020003000"}},
		To:     transfer.Party{Destination: transfer.Destination{BankCode: "088", AccountNumber: "110123456789"}},
		SendBy: time.Date(2026, 8, 16, 15, 0, 1, 250e6, time.UTC),
	}
}

func status(inside string) string {
	return `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.002.001.10"><FIToFIPmtStsRpt>` +
		`<GrpHdr><MsgId>1</MsgId><CreDtTm>2026-08-16T09:00:00Z</CreDtTm></GrpHdr>` +
		`<TxInfAndSts><OrgnlTxId>` + reference + `</OrgnlTxId>` + inside + `</TxInfAndSts></FIToFIPmtStsRpt></Document>`
}

func rejected(reasons ...string) string {
	inside := `<TxSts>RJCT</TxSts>`
	for _, reason := range reasons {
		inside += `<StsRsnInf><Rsn><Cd>` + reason + `</Cd></Rsn></StsRsnInf>`
	}
	return status(inside)
}

const aReturn = `<?xml version="1.0" encoding="UTF-8"?>
<p:Document xmlns:p="urn:iso:std:iso:20022:tech:xsd:pacs.004.001.09"><p:PmtRtr>
  <p:GrpHdr><p:MsgId>1</p:MsgId><p:CreDtTm>2026-08-16T09:00:00Z</p:CreDtTm><p:NbOfTxs>1</p:NbOfTxs><p:SttlmInf><p:SttlmMtd>CLRG</p:SttlmMtd></p:SttlmInf></p:GrpHdr>
  <p:TxInf>
    <p:RtrId>r-1</p:RtrId>
    <p:OrgnlTxId>` + reference + `</p:OrgnlTxId>
    <p:RtrdIntrBkSttlmAmt Ccy="KRW">50000</p:RtrdIntrBkSttlmAmt>
    <p:RtrRsnInf><p:Rsn><p:Cd>AC04</p:Cd></p:Rsn></p:RtrRsnInf>
  </p:TxInf>
</p:PmtRtr></p:Document>
`

var memos = []string{"", " ", "점심", `<Ustrd>&amp; ]]> "'`, strings.Repeat("🍜", 100), "two\r\nlines\tand a tab"}

func TestEveryMessageWrittenPassesItsOfficialSchema(t *testing.T) {
	for _, memo := range append(memos, "\x01\x1b\uFFFE\uFFFF") {
		testbed.ValidateISO20022(t, "pacs.008.001.08", iso20022.WritePayment(payment(memo)))
	}
	largest := payment("")
	largest.Amount, largest.Currency, largest.To.AccountNumber, largest.From.Name = money.MaxAmount, "USD", strings.Repeat("9", 34), strings.Repeat("가", 100)
	testbed.ValidateISO20022(t, "pacs.008.001.08", iso20022.WritePayment(largest))
	testbed.ValidateISO20022(t, "pacs.028.001.03", iso20022.WriteInquiry(rail.Inquiry{PaymentName: name, EndToEndID: largest.EndToEndID}))
	testbed.ValidateISO20022(t, "pacs.002.001.10", iso20022.WriteStatus(name, ""))
	testbed.ValidateISO20022(t, "pacs.002.001.10", iso20022.WriteStatus(rail.PaymentName{Reference: "<&🍜"}, rail.ClosedAccount))

	// So that the readers below are tried on real messages.
	testbed.ValidateISO20022(t, "pacs.004.001.09", []byte(aReturn))
	testbed.ValidateISO20022(t, "pacs.002.001.10", []byte(status("")))
	testbed.ValidateISO20022(t, "pacs.002.001.10", []byte(rejected("AC01", "AM05")))
}

func TestAPaymentReadsBackAsItWasWritten(t *testing.T) {
	for _, memo := range memos {
		sent := payment(memo)
		message := iso20022.WritePayment(sent)
		assert.Contains(t, string(message), "<IntrBkSttlmDt>2026-08-17</IntrBkSttlmDt><SttlmTmReq><RjctTm>00:00:01.250+09:00</RjctTm>")

		read, err := iso20022.ReadPayment(message)

		require.NoError(t, err)
		sent.SendBy, sent.SettlementDate = time.Time{}, "2026-08-17"
		assert.Equal(t, sent, read)
	}
}

func TestALongMemoIsCutAndItsMoneyStillArrives(t *testing.T) {
	read, err := iso20022.ReadPayment(iso20022.WritePayment(payment(strings.Repeat("가", 5000))))

	require.NoError(t, err)
	assert.Equal(t, strings.Repeat("가", 140), read.Memo)
}

func TestOnlyADefiniteStatusDecidesAPayment(t *testing.T) {
	settled := status(`<TxSts>ACSC</TxSts>`)
	for message, want := range map[string]rail.Outcome{
		settled: {Kind: rail.Settled},
		"\uFEFF<?xml version='1.0'?>\r\n" + status("<TxSts>\r\n ACCC </TxSts>") + "<!-- end -->\r\n": {Kind: rail.Settled},
		status(`<TxSts>ACSP</TxSts>`): {Kind: rail.Unknown, Code: rail.Pending},
		status(`<TxSts>PDNG</TxSts>`): {Kind: rail.Unknown, Code: rail.Pending},
		status(`<TxSts>NEWS</TxSts>`): {Kind: rail.Unknown, Code: rail.Pending},
		rejected("AC01"):              {Kind: rail.Rejected, Code: "AC01"},
		rejected("DU03"):              {Kind: rail.Unknown, Code: rail.Duplicate},
		rejected("TM01"):              {Kind: rail.Rejected, Code: rail.TooLate},
		rejected("AG09"):              {Kind: rail.Unknown, Code: rail.NotFound},
		rejected("NOOR"):              {Kind: rail.Unknown, Code: rail.NotFound},
		rejected("AC01", "AM05"):      {Kind: rail.Unknown, Code: rail.Duplicate},
		rejected("DUPL"):              {Kind: rail.Unknown, Code: rail.Duplicate},
	} {
		got, err := iso20022.ReadStatus([]byte(message), name)
		require.NoError(t, err, message)
		assert.Equal(t, want, got, message)
	}

	for message, complaint := range map[string]string{
		status(""): "TxSts is required",
		status(`<TxSts>RJCT</TxSts><TxSts>ACSC</TxSts>`):                  "TxSts appears more than once",
		status(`<TxSts xmlns="urn:other">ACSC</TxSts>`):                   "TxSts is required",
		status(`<TxSts>ACSC</TxSts></TxInfAndSts><TxInfAndSts>`):          "TxInfAndSts appears more than once",
		strings.Replace(settled, "_1<", "_2<", 1):                         "not the reference",
		strings.Replace(settled, "pacs.002.001.10", "pacs.002.001.03", 1): "not the Document of a pacs.002.001.10",
		rejected("110123456789"):                                          "four capitals",
		settled + settled:                                                 "second root",
		settled + "trailing":                                              "outside its root",
		settled[:len(settled)-11]:                                         "EOF",
		status("<TxSts>AC\xffC</TxSts>"):                                  "not well-formed",
		status("<TxSts>&110123456789;</TxSts>"):                           "not well-formed",
		`<!DOCTYPE d [<!ENTITY a "ACSC">]>` + settled:                     "DOCTYPE",
		`<?xml version="1.0" encoding="EUC-KR"?>` + settled:               "EUC-KR",
		status(strings.Repeat("<a>", 20_000)):                             "over 32 elements deep",
		status(strings.Repeat(" ", 64<<10)):                               "over 64 KiB",
		`{"status":"ok"}`:                                                 "outside its root",
		"":                                                                "no XML element",
	} {
		_, err := iso20022.ReadStatus([]byte(message), name)
		require.ErrorContains(t, err, complaint, "%.400s", message)
		assert.NotContains(t, err.Error(), "110123456789")
	}
}

func TestAnAmountIsExactOrRefused(t *testing.T) {
	read := func(amount string) (rail.Return, error) {
		currency, number, _ := strings.Cut(amount, " ")
		return iso20022.ReadReturn([]byte(strings.Replace(aReturn, `"KRW">50000`, fmt.Sprintf("%q>%s", currency, number), 1)))
	}
	for text, want := range map[string]money.Amount{
		"KRW 50000": 50_000, "KRW 050000.00": 50_000, "KRW 7.": 7, "USD 12.3": 1230, "USD .01": 1, "JPY +5": 5, "USD 90071992547409.91": money.MaxAmount,
	} {
		back, err := read(text)
		require.NoError(t, err, text)
		assert.Equal(t, rail.Return{ID: "r-1", PaymentName: rail.PaymentName{Reference: reference}, Amount: want, Currency: money.Currency(text[:3]), Reason: "AC04"}, back)
	}
	for _, text := range []string{
		"KRW 0", "KRW -1", "KRW 0.5", "USD 0.001", "KRW 1e3", "KRW 1/1", "KRW 0x10", "KRW 50,000", "KRW ", "KRW .", "won 1", " 1",
		"KRW 9007199254740992", "KRW 18446744073709551617",
	} {
		_, err := read(text)
		require.ErrorContains(t, err, "RtrdIntrBkSttlmAmt", text)
	}
}

// FuzzReaders checks that whatever a reader accepts can be stored and answered.
func FuzzReaders(f *testing.F) {
	for _, seed := range []string{aReturn, recallAnswer("RJCR", "CUST"), rejected("AC01"), status(`<TxSts>ACSC</TxSts>`), string(iso20022.WritePayment(payment("<점심>")))} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		if outcome, err := iso20022.ReadStatus(message, name); err == nil {
			assert.Contains(t, []rail.OutcomeKind{rail.Settled, rail.Rejected, rail.Unknown}, outcome.Kind)
		}
		if outcome, err := iso20022.ReadRecallAnswer(message, name); err == nil {
			assert.Regexp(t, `^([A-Z0-9]{0,4}|pending)$`, outcome.Code)
		}
		if back, err := iso20022.ReadReturn(message); err == nil {
			assert.True(t, back.Amount.Movable())
			_, err := iso20022.ReadStatus(iso20022.WriteStatus(back.PaymentName, ""), back.PaymentName)
			require.NoError(t, err)
		}
		if credit, err := iso20022.ReadPayment(message); err == nil {
			assert.True(t, credit.Amount.Movable())
			assert.NotContains(t, credit.Reference+credit.Memo+credit.From.Name+credit.From.AccountNumber, "\x00")
			again, err := iso20022.ReadPayment(iso20022.WritePayment(credit))
			require.NoError(t, err)
			again.SettlementDate = credit.SettlementDate // the bank's own payments settle when they are sent
			assert.Equal(t, credit, again)
		}
	})
}
