package statement

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/shared/money"
)

const maxColumns = 1000

// columnRole is what a column holds.
type columnRole int

const (
	// The dates are in the order of preference: a statement is about the day when the money was booked.
	bookedAtColumn columnRole = iota
	bookedOnColumn
	dateTimeColumn
	dateColumn
	valueDateColumn
	timeColumn
	amountColumn
	debitColumn
	creditColumn
	feeColumn
	balanceColumn
	currencyColumn
	zoneColumn
	accountColumn
	referenceColumn
	// A header may have several columns in one of the roles below, and all are read. Two in one of those above are asked about.
	endToEndColumn
	numberColumn
	stateColumn
	kindColumn // the kind of transaction, or its direction
	noteColumn
	ignoredColumn
	unknownColumn
	columnRoles // how many there are
)

var (
	dateRoles      = []columnRole{bookedAtColumn, bookedOnColumn, dateTimeColumn, dateColumn, valueDateColumn}
	amountRoles    = []columnRole{amountColumn, debitColumn, creditColumn}
	referenceRoles = []columnRole{referenceColumn, endToEndColumn, numberColumn}
)

func (r columnRole) holdsMoney() bool { return r >= amountColumn && r <= balanceColumn }

// roles gives each role's name in a layout, and its built-in headings in the form that normalise gives.
// A name that several roles share stands for the first of them.
var roles = [columnRoles]struct{ name, headings string }{
	bookedAtColumn:  {"date", "기장일시 완료일시 bookingdatetime bookedat postedat settledat completedat"},
	bookedOnColumn:  {"date", "기장일 기장일자 완료일 완료일자 bookingdate bookeddate bookdate postingdate posteddate postdate completeddate datecompleted"},
	dateTimeColumn:  {"date", "거래일시 일시 처리일시 이체일시 datetime transactiondatetime timestamp"},
	dateColumn:      {"date", "거래일자 거래일 거래날짜 일자 날짜 처리일자 처리일 이체일자 이체일 date transactiondate txndate starteddate datestarted"},
	valueDateColumn: {"date", "기산일 기산일자 정산일 정산일자 결제일 결제일자 영업일 영업일자 valuedate settlementdate"},
	timeColumn:      {"time", "거래시간 거래시각 시간 시각 처리시간 처리시각 time transactiontime bookingtime"},
	amountColumn:    {"amount", "거래금액 거래액 금액 이체금액 정산금액 입출금액 입출금금액 amount transactionamount signedamount amt"},
	debitColumn:     {"debit", "출금 출금액 출금금액 찾으신금액 지급 지급액 지급금액 차변 차변금액 debit debits debitamount withdrawal withdrawals withdrawalamount paidout moneyout"},
	creditColumn:    {"credit", "입금 입금액 입금금액 맡기신금액 대변 대변금액 credit credits creditamount deposit deposits depositamount paidin moneyin"},
	feeColumn:       {"fee", "수수료 수수료금액 이체수수료 fee fees feeamount commission"},
	balanceColumn:   {"balance", "잔액 거래후잔액 잔고 balance runningbalance balanceafter"},
	currencyColumn:  {"currency", "통화 통화코드 currency currencycode ccy"},
	zoneColumn:      {"zone", "시간대 timezone tz"},
	accountColumn:   {"account", ""}, // a heading such as 계좌번호 is as often the other party's
	referenceColumn: {"reference", "참조번호 거래참조번호 참조 reference ref refno referenceno referencenumber referenceid networkreference paymentreference transactionreference txid"},
	endToEndColumn:  {"other_reference", "이체번호 이체id endtoendid transferid"},
	numberColumn:    {"other_reference", "거래번호 거래고유번호 고유번호 거래id 전문번호 transactionid transactionno transactionnumber txnid"},
	stateColumn:     {"state", "상태 거래상태 처리상태 이체상태 진행상태 결과 처리결과 거래결과 이체결과 status state result sts transactionstatus paymentstatus bookingstatus"},
	kindColumn:      {"kind", "구분 거래구분 거래유형 입출금구분 입출구분 입출금 입지구분 차대구분 type transactiontype direction debitcredit creditdebit drcr crdr dc cdtdbtind"},
	noteColumn: {"note", "적요 내용 거래내용 기재내용 메모 송금메모 비고 받는분 보낸분 보낸분받는분 의뢰인 수취인 입금자 입금자명 거래처 " +
		"description memo note notes details narrative remarks payee payer counterparty"},
	ignoredColumn: {"ignore", "no 번호 순번 연번 거래점 거래점명 취급점 처리점 branch"},
}

var roleOfHeading, roleOfName = func() (headings, names map[string]columnRole) {
	headings, names = map[string]columnRole{}, map[string]columnRole{}
	for r := unknownColumn - 1; r >= 0; r-- {
		names[roles[r].name] = r
		for heading := range strings.FieldsSeq(roles[r].headings) {
			headings[heading] = r
		}
	}
	return headings, names
}()

var (
	// headingRemark is the unit, the zone or the translation after a heading: 출금(원), Date [UTC].
	headingRemark = regexp.MustCompile(`[(\[]([^)\]]*)[)\]]`)
	datePattern   = regexp.MustCompile(`^[ymdhs년월일시분초]*$`)
)

// normalise keeps only a text's letters and digits, in lower case and in Unicode's composed form.
func normalise(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, norm.NFKC.String(text))
}

// column is one column of a table.
type column struct {
	name       string // its heading, as a layout names it
	role       columnRole
	said       bool   // by the layout
	suggestion string // if it is unknown
	zone       *time.Location
}

// header says what each column holds.
type header struct {
	columns     []column
	columnsOf   [columnRoles][]int
	currency    money.Currency // if an amount's heading names one
	unknownZone string         // the heading of a date or a time, if it has a remark that is not understood
}

// columnsUnder gives each heading its role, from the layout or else from the built-in headings.
func (r *fileReader) columnsUnder(headings []string) []column {
	columns, seen := make([]column, len(headings)), map[string]int{}
	for i, heading := range headings {
		c := &columns[i]
		c.name, c.role = subjectOf(heading), unknownColumn
		if role, known := roleOfHeading[normalise(headingRemark.ReplaceAllString(c.name, ""))]; known {
			c.role = role
		}
		if seen[fold(c.name)]++; c.name == "" {
			c.name = "#" + strconv.Itoa(i+1)
		} else if count := seen[fold(c.name)]; count > 1 {
			c.name = truncate(c.name, maxSubject-10) + " #" + strconv.Itoa(count)
		}
		if meaning := r.said.of(TopicColumn, c.name); meaning != "" {
			c.role, c.said = roleOfName[meaning], true
		}
	}
	return columns
}

// isHeader reports whether a row has the headings of a date and an amount.
func (r *fileReader) isHeader(cells []string) bool {
	columns := r.columnsUnder(cells[:min(len(cells), maxColumns)])
	has := func(wanted []columnRole) bool {
		return slices.ContainsFunc(columns, func(c column) bool { return slices.Contains(wanted, c.role) })
	}
	return has(dateRoles) && has(amountRoles)
}

// headerOf reads a header. A column whose meaning is in doubt becomes unknown, and is asked about once it has a value.
func (r *fileReader) headerOf(headings []string) (h header, err error) {
	if len(headings) > maxColumns {
		return h, tooWide.with()
	}
	h.columns = r.columnsUnder(headings)
	for i := range h.columns {
		if err := h.readRemarks(&h.columns[i]); err != nil {
			return h, err
		}
	}
	h.index()
	rivals := slices.Clone(h.columnsOf[:referenceColumn+1])
	if h.has(debitColumn) != h.has(creditColumn) {
		rivals = append(rivals, slices.Concat(h.columnsOf[amountColumn], h.columnsOf[debitColumn], h.columnsOf[creditColumn]))
	}
	for _, each := range rivals {
		if err := h.doubt(each); err != nil {
			return h, err
		}
	}
	h.index()
	return h, nil
}

func (h *header) index() {
	h.columnsOf = [columnRoles][]int{}
	for i, c := range h.columns {
		h.columnsOf[c.role] = append(h.columnsOf[c.role], i)
	}
}

// doubt takes their roles from columns of which only one can have it, unless the layout gave it.
func (h *header) doubt(rivals []int) error {
	if len(rivals) < 2 {
		return nil
	}
	var said []string
	for _, i := range rivals {
		if h.columns[i].said {
			said = append(said, h.columns[i].name)
		}
	}
	if len(said) > 1 {
		return layoutClash.with(said[0], said[1])
	}
	for rank, i := range rivals {
		switch c := &h.columns[i]; {
		case c.said || c.role == unknownColumn:
		case rank == 0 && len(said) == 0:
			c.role, c.suggestion = unknownColumn, roles[c.role].name
		default:
			c.role, c.suggestion = unknownColumn, roles[ignoredColumn].name
		}
	}
	return nil
}

// readRemarks reads what a heading says of a time's zone or an amount's unit.
func (h *header) readRemarks(c *column) error {
	if c.role <= timeColumn {
		c.zone = zoneNamedIn(c.name)
	}
	for _, remark := range headingRemark.FindAllStringSubmatch(c.name, -1) {
		text := strings.TrimSpace(remark[1])
		role, isHeading := roleOfHeading[normalise(text)]
		switch {
		case isHeading && roles[role].name == roles[c.role].name: // a translation
		case c.role <= timeColumn:
			if c.zone = cmp.Or(c.zone, parseZone(text)); c.zone == nil && !datePattern.MatchString(normalise(text)) {
				h.unknownZone = c.name
			}
		case c.role.holdsMoney() && c.role != balanceColumn:
			if err := h.readUnit(c, text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *header) readUnit(c *column, remark string) error {
	unit := strings.TrimPrefix(normalise(remark), "단위")
	currency, err := parseCurrency(unit)
	switch {
	case strings.HasSuffix(unit, "천원") || strings.HasSuffix(unit, "만원"):
		return roundedColumn.with(c.name)
	case err == nil && cmp.Or(h.currency, currency) == currency:
		h.currency = currency
	case !c.said && strings.Trim(remark, "₩￦+-/ ") != "":
		c.role, c.suggestion = unknownColumn, roles[c.role].name
	}
	return nil
}

// has reports whether the header has a column in any of some roles.
func (h *header) has(wanted ...columnRole) bool {
	return slices.ContainsFunc(wanted, func(r columnRole) bool { return len(h.columnsOf[r]) > 0 })
}
