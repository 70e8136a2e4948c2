package statement

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/shared/money"
)

// role is what a column holds.
type role int

const (
	dateTimeColumn role = iota
	dateColumn
	valueDateColumn
	timeColumn
	amountColumn
	debitColumn
	creditColumn
	balanceColumn
	currencyColumn
	statusColumn
	// Of several columns in one of the roles from here on, the first is read.
	sideColumn
	kindColumn // may give the side
	noteColumn
	referenceColumn
	endToEndColumn
	numberColumn
	roles
)

// headings are as key writes them.
//
//nolint:gosec // none is a credential
var headings = map[role]string{
	dateTimeColumn:  "거래일시 일시 처리일시 이체일시 datetime transactiondatetime bookingdatetime timestamp bookedat postedat settledat",
	dateColumn:      "거래일자 거래일 거래날짜 일자 날짜 처리일자 처리일 이체일자 이체일 date transactiondate txndate bookingdate bookeddate bookdate postingdate posteddate",
	valueDateColumn: "기산일 기산일자 정산일 정산일자 결제일 결제일자 영업일 영업일자 valuedate settlementdate",
	timeColumn:      "거래시간 거래시각 시간 시각 처리시간 처리시각 time transactiontime bookingtime",
	amountColumn:    "거래금액 거래액 금액 이체금액 정산금액 입출금액 입출금금액 amount transactionamount signedamount amt",
	debitColumn:     "출금 출금액 출금금액 찾으신금액 지급 지급액 지급금액 차변 차변금액 debit debits debitamount withdrawal withdrawals withdrawalamount paidout moneyout",
	creditColumn:    "입금 입금액 입금금액 맡기신금액 대변 대변금액 credit credits creditamount deposit deposits depositamount paidin moneyin",
	balanceColumn:   "잔액 거래후잔액 잔고 balance runningbalance balanceafter",
	currencyColumn:  "통화 통화코드 currency currencycode ccy",
	statusColumn:    "상태 거래상태 처리상태 이체상태 진행상태 결과 처리결과 거래결과 이체결과 status state result sts transactionstatus paymentstatus bookingstatus",
	sideColumn:      "입출금구분 입출구분 입출금 입지구분 차대구분 direction debitcredit creditdebit drcr crdr dc cdtdbtind",
	kindColumn:      "구분 거래구분 거래유형 type transactiontype",
	noteColumn:      "적요 내용 거래내용 기재내용 메모 비고 description memo note details narrative remarks",
	referenceColumn: "참조번호 거래참조번호 참조 reference ref refno referenceno referencenumber referenceid networkreference paymentreference transactionreference txid",
	endToEndColumn:  "이체번호 이체id endtoendid transferid",
	numberColumn:    "거래번호 거래고유번호 고유번호 거래id 전문번호 transactionid transactionno transactionnumber txnid",
}

var roleOf = func() map[string]role {
	all := map[string]role{}
	for r, names := range headings {
		for name := range strings.FieldsSeq(names) {
			all[name] = r
		}
	}
	return all
}()

// remark is the unit or the translation after a heading: 출금(원), Amount [KRW].
var remark = regexp.MustCompile(`[(\[]([^)\]]*)[)\]]`)

// key keeps a text's letters and digits, in lower case and composed.
func key(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, norm.NFKC.String(text))
}

// header says where each role's column is.
type header struct {
	place    [roles]int // from 1; 0 if there is none
	width    int
	currency money.Currency // if an amount's heading names one
	clash    error
}

// headerOf reports whether a row heads a statement: it has a date and money.
func headerOf(cells []string) (h header, found bool) {
	h.width = len(cells)
	for i, cell := range cells {
		r, known := roleOf[key(remark.ReplaceAllString(cell, ""))]
		switch {
		case !known:
		case h.place[r] == 0:
			h.place[r] = i + 1
			h.noteCurrency(r, cell)
		case r < sideColumn || r == referenceColumn:
			h.clash = fmt.Errorf("the columns %s and %s hold the same kind of value, so either could be meant; remove one", quoted(cells[h.place[r]-1]), quoted(cell))
		}
	}
	return h, h.has(dateTimeColumn, dateColumn, valueDateColumn) && h.has(amountColumn, debitColumn, creditColumn)
}

func (h *header) noteCurrency(r role, heading string) {
	unit := remark.FindStringSubmatch(heading)
	if unit == nil || r != amountColumn && r != debitColumn && r != creditColumn {
		return
	}
	if currency, err := money.ParseCurrency(strings.ToUpper(strings.TrimSpace(unit[1]))); err == nil {
		h.currency = currency
	}
	if scale := key(unit[1]); strings.HasSuffix(scale, "천원") || strings.HasSuffix(scale, "만원") {
		h.clash = fmt.Errorf("the column %s is rounded; give the amounts in won", quoted(heading))
	}
}

func (h *header) has(wanted ...role) bool {
	for _, r := range wanted {
		if h.place[r] != 0 {
			return true
		}
	}
	return false
}
