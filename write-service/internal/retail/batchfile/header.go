package batchfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// role is what a column holds.
type role int

const (
	bankColumn role = iota
	bankCodeColumn
	accountColumn
	amountColumn
	memoColumn
	nameColumn
	currencyColumn
	roles
)

// headings lists each role's, folded. A heading of an earlier group wins over one of a later group, which
// is then not used: a payroll's "net pay" over its "salary". Two of one group leave it unclear which is meant.
var headings = [roles][]string{
	bankColumn: {
		"입금은행 입금은행명 수취은행 받는은행 받는분은행 입금기관 급여은행 recipientbank payeebank beneficiarybank destinationbank",
		"은행 은행명 은행이름 거래은행 금융기관 금융기관명 bank bankname",
	},
	bankCodeColumn: {"입금은행코드 수취은행코드 destinationbankcode", "은행코드 금융기관코드 기관코드 bankcode"},
	accountColumn: {
		"입금계좌 입금계좌번호 수취계좌 수취계좌번호 수취인계좌번호 받는계좌 받는분계좌 받는분계좌번호 급여계좌 급여계좌번호 " +
			"recipientaccount payeeaccount beneficiaryaccount destinationaccount destinationaccountnumber",
		"계좌 계좌번호 account accountnumber accountno acctno acno bankaccount bankaccountnumber",
	},
	amountColumn: {
		"이체금액 이체액 입금액 입금금액 송금액 송금금액 transferamount paymentamount",
		"실지급액 실지급금액 실수령액 차인지급액 차감지급액 netpay netamount netsalary",
		"금액 지급액 지급금액 급여 급여액 amount pay salary",
	},
	memoColumn: {
		"받는분통장표시 받는분통장표시내용 받는통장표시 받는분통장메모 받는통장메모 입금통장표시 입금통장표시내용 입금통장인쇄내용 입금계좌메모 통장표시 통장표시내용",
		"메모 적요 memo", "비고 내용 note notes description reference remarks",
	},
	nameColumn: {
		"예금주 예금주명 예상예금주 수취인 수취인명 받는분 받는사람 accountholder accountname payee recipient beneficiary",
		"성명 이름 사원명 직원명 name employee employeename",
	},
	currencyColumn: {"통화 통화코드 currency ccy"},
}

// meaning is a heading's role, and its group.
type meaning struct {
	role role
	rank int
}

var meanings = func() map[string]meaning {
	all := map[string]meaning{}
	for r, groups := range headings {
		for rank, group := range groups {
			for heading := range strings.FieldsSeq(group) {
				all[heading] = meaning{role(r), rank}
			}
		}
	}
	return all
}()

// aside is what a heading may have in brackets and still mean the same. A unit such as 천원 is not among them.
var aside = regexp.MustCompile(`(?i)[(\[]\s*(단위\s*:?\s*)?(원|₩|krw|won|필수|선택|required|optional)\s*[)\]]`)

func meaningOf(heading string) (_ meaning, known bool) {
	m, known := meanings[fold(aside.ReplaceAllString(norm.NFKC.String(heading), ""))]
	return m, known
}

// fold returns only the letters and digits of a text, in lower case.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}

// header is a row of headings, and which column has each role.
type header struct {
	row     int
	cells   []string
	columns [roles]int // from 1; zero if there is none
	rivals  [roles]int // another column that has as good a claim
}

func headerOf(row int, cells []string) *header {
	h := &header{row: row, cells: slices.Clone(cells)}
	var ranks [roles]int
	for i, cell := range cells {
		m, known := meaningOf(cell)
		switch {
		case !known:
		case h.columns[m.role] == 0 || m.rank < ranks[m.role]:
			h.columns[m.role], h.rivals[m.role], ranks[m.role] = i+1, 0, m.rank
		case m.rank == ranks[m.role]:
			h.rivals[m.role] = i + 1
		}
	}
	if h.columns[bankColumn]+h.columns[bankCodeColumn] == 0 || h.columns[accountColumn] == 0 || h.columns[amountColumn] == 0 {
		return nil
	}
	return h
}

func isHeader(cells []string) bool { return headerOf(0, cells) != nil }

// cell returns a row's value for a role, or "" if it has none.
func (h *header) cell(cells []string, r role) string {
	if column := h.columns[r]; column > 0 && column <= len(cells) {
		return strings.TrimSpace(cells[column-1])
	}
	return ""
}
