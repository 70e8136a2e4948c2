package statement

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
)

const longestLabel = 28 // bytes

// The labels of rows that are totals or balances, in the form that normalise gives.
var (
	grandTotal   = regexp.MustCompile(`^(합계|총계|총합계|총합|총액|total|totals|grandtotal|sum)(금액|\d+건)?$`)
	subtotal     = regexp.MustCompile(`^((입금|출금|일|월|당일)?(계|소계|합계|누계)(\d+건)?|총\d+건|subtotal|total(debits?|credits?|\d+(rows|items|entries|transactions)))$`)
	balanceLabel = regexp.MustCompile(`^((전일|전월|전기|기초|기말|이월|최종)(잔액|이월)|이월|(opening|closing)balance|balance(brought|carried)forward)$`)
)

func isTotalLabel(cell string) bool {
	if len(cell) > longestLabel || cell == "" {
		return false
	}
	label := normalise(cell)
	return grandTotal.MatchString(label) || subtotal.MatchString(label) || balanceLabel.MatchString(label)
}

// sums holds the money in and out of some rows, as they are written.
type sums struct{ in, out runningTotal }

// inColumn returns what a column of those rows adds up to.
func (s sums) inColumn(r columnRole) money.Amount {
	return money.Amount(map[columnRole]runningTotal{debitColumn: s.out, creditColumn: s.in, amountColumn: s.in - s.out}[r])
}

// statedTotal is what a row says that each column of amounts adds up to.
type statedTotal struct {
	where   Place
	amounts [creditColumn + 1]money.Amount
}

// difference returns the first column in which the total is not that of some rows.
func (s statedTotal) difference(rows sums) (stated, summed money.Amount, differs bool) {
	for _, r := range amountRoles {
		stated, summed = s.amounts[r], rows.inColumn(r)
		if r != amountColumn {
			stated = magnitude(stated)
		}
		if isTurnover := r == amountColumn && runningTotal(stated) == rows.in+rows.out; stated != 0 && stated != summed && !isTurnover {
			return stated, summed, true
		}
	}
	return 0, 0, false
}

// totalsCheck adds a table up, to compare it with its own totals.
type totalsCheck struct {
	all, sinceTotal sums
	leftOut         bool        // some row with money was not booked, and a total may or may not include it
	leading         statedTotal // a grand total above the rows
}

func (c *totalsCheck) add(amount money.Amount) {
	for _, s := range []*sums{&c.all, &c.sinceTotal} {
		s.in.add(max(amount, 0))
		s.out.add(max(-amount, 0))
	}
}

func (t *table) readTotal() statedTotal {
	stated := statedTotal{where: t.where()}
	for _, r := range amountRoles {
		stated.amounts[r], _, _ = parseAmount(t.cell(r), t.defaultCurrency()) // a cell such as "3건" states no amount
	}
	return stated
}

func (t *table) skipTotal() {
	t.skip(t.where(), totalRow, t.rowText())
	t.totals.sinceTotal = sums{}
}

// skipDatedTotal reports whether a row with a date is no entry after all. A label in place of its reference or
// kind settles that. In a note it may be a payee's name, so it is asked about if the amounts fit a total.
func (t *table) skipDatedTotal() bool {
	column, label := t.find(referenceColumn, endToEndColumn, numberColumn, noteColumn, kindColumn)
	if column < 0 && len(filled(t.cells)) == 1 {
		t.skipText(textRow) // the date alone, above the rows of that day
		return true
	}
	if !isTotalLabel(label) {
		return false
	}
	stated, meaning := t.readTotal(), t.said.of(TopicKind, label)
	_, _, notOfPart := stated.difference(t.totals.sinceTotal)
	_, _, notOfAll := stated.difference(t.totals.all)
	isBalance, isEmpty := balanceLabel.MatchString(normalise(label)), stated == statedTotal{where: t.where()}
	switch {
	case meaning != "" && meaning != total:
	case meaning == total, t.columns[column].role != noteColumn, isBalance && isEmpty:
		t.skipTotal()
		return true
	case isBalance || !isEmpty && (!notOfPart || !notOfAll):
		t.askAboutWord(&t.questions, TopicKind, word{value: subjectOf(label), column: column})
	default:
		t.warn(t.where(), labelledEntry, label)
	}
	return false
}

// checkGrandTotal compares the current row, if it is a grand total, with the rows above it or else with those to come.
func (t *table) checkGrandTotal() error {
	switch {
	case !slices.ContainsFunc(t.cells, func(cell string) bool { return grandTotal.MatchString(normalise(cell)) }):
		return nil
	case t.totals.all == sums{}:
		t.totals.leading = t.readTotal()
		return nil
	}
	return t.checkTotal(t.readTotal(), false)
}

func (t *table) checkLeadingTotal() error {
	return t.checkTotal(t.totals.leading, t.isCSV && !t.totals.leftOut)
}

// checkTotal warns of a total that differs, as one does when rows were filtered out. It stops the
// file if the difference is of the kind that a misread amount leaves, or the loss of the file's end.
func (t *table) checkTotal(claim statedTotal, endMayBeLost bool) error {
	stated, summed, differs := claim.difference(t.totals.all)
	switch {
	case !differs:
	case showsMisread(stated, summed) || endMayBeLost:
		return totalShowsMisread.with(int64(stated), int64(summed)).at(claim.where)
	default:
		t.warn(claim.where, totalDiffers, int64(stated), int64(summed))
	}
	return nil
}

// showsMisread reports whether an amount differs from the true one as if it had the wrong sign, or had lost its last digits.
func showsMisread(actual, read money.Amount) bool {
	digits := func(amount money.Amount) string { return strconv.FormatInt(int64(magnitude(amount)), 10) }
	return read != 0 && strings.HasPrefix(digits(actual), digits(read))
}

// balanceCheck follows a running balance in both orders, as a file may have its newest row first.
type balanceCheck struct {
	started                  bool
	balance, amount          money.Amount // of the last row that had a balance
	between                  runningTotal // the amounts of the rows since, which had none
	oldestFirst, newestFirst balanceOrder
}

// balanceOrder is how well the balances follow in one order.
type balanceOrder struct {
	breaks, firstBreak int
	fault              error // of the first break that a missing row would not explain
}

func (o *balanceOrder) step(moved, amount money.Amount, where Place, mayBeCut bool) {
	if moved == amount {
		return
	}
	o.breaks, o.firstBreak = o.breaks+1, cmp.Or(o.firstBreak, where.Row)
	if o.fault == nil && (mayBeCut || showsMisread(moved, amount)) {
		o.fault = balanceShowsMisread.with(int64(moved), int64(amount)).at(where)
	}
}

func (t *table) followBalance(amount money.Amount, currency money.Currency) {
	if !t.has(balanceColumn) {
		return
	}
	b, text := &t.balances, t.cell(balanceColumn)
	balance, _, err := parseAmount(text, currency)
	if err != nil {
		t.warn(t.where(), balanceUnread, text)
	}
	if err != nil || !hasDigit(text) {
		b.between.add(amount)
		return
	}
	if between := money.Amount(b.between); b.started {
		b.oldestFirst.step(balance-b.balance, between+amount, t.where(), t.unterminated)
		b.newestFirst.step(b.balance-balance, between+b.amount, t.where(), t.unterminated)
	}
	b.started, b.balance, b.amount, b.between = true, balance, amount, 0
}

// checkBalances judges the balances by the order in which they break least.
func (t *table) checkBalances() error {
	best, other := t.balances.oldestFirst, t.balances.newestFirst
	if other.breaks < best.breaks || other.breaks == best.breaks && best.fault == nil {
		best = other
	}
	if best.breaks > 0 {
		t.warn(Place{Sheet: t.sheet, Row: best.firstBreak}, balanceDiffers)
	}
	return best.fault
}
