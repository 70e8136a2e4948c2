package statement

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
)

// Words, as key writes them.
var (
	outWords  = regexp.MustCompile(`(출금|지급)$|^(출|차변|debit|dbit|dr|d|withdrawal|out)$`)
	inWords   = regexp.MustCompile(`입금$|^(입|대변|credit|crdt|cr|c|deposit|in)$`)
	booked    = []string{"", "정상", "완료", "성공", "정상처리", "처리완료", "이체완료", "정산완료", "book", "booked", "posted", "settled", "completed", "success", "ok", "acsc"}
	notBooked = []string{"실패", "불능", "거절", "오류", "대기", "처리중", "예정", "pdng", "pending", "failed", "rejected", "rjct", "declined", "processing", "scheduled"}
	cancelled = []string{"cancelled", "canceled", "reverted", "void", "voided"}
	// A row of such a kind may be the booking that was cancelled, or the one that undoes it.
	undoWords = regexp.MustCompile(`취소|정정|cancel|revers|revert`)
)

var rounded = regexp.MustCompile(`^\d\.\d+E\+\d+$`)

// readLine completes a row that has a date.
func (t *table) readLine(line Line) (err error) {
	if err := t.checkShape(line); err != nil {
		return fault(t.where(), "%s", err)
	}
	switch status := t.cell(statusColumn); {
	case slices.Contains(notBooked, key(status)):
		t.warn(t.where(), "its status is %s, so it is left out", quoted(status))
		return nil
	case slices.Contains(cancelled, key(status)):
		t.warn(t.where(), "its status is %s, so it is left out", quoted(status))
		line.Standing = Cancelled
	case !slices.Contains(booked, key(status)):
		return fault(t.where(), "the status %s does not say whether it was booked; write 완료 or 실패, or Booked or Failed", quoted(status))
	}
	line.Currency = t.currencyOr()
	if code := strings.ToUpper(t.cell(currencyColumn)); code != "" && code != string(line.Currency) {
		if line.Currency, err = money.ParseCurrency(strings.Replace(code, "원", "KRW", 1)); err != nil {
			return fault(t.where(), "the currency %s %s", quoted(code), err)
		}
	}
	if line.Amount, err = t.amount(line.Currency); err != nil {
		return fault(t.where(), "%s", err)
	}
	if line.Standing == Cancelled {
		if line.Amount == 0 {
			return nil
		}
		return t.add(line, t.where) // another row, or an earlier file, may have it as booked
	}
	if kind := t.cell(kindColumn); undoWords.MatchString(key(kind)) {
		if line.Standing = Reversal; line.Amount < 0 && !strings.HasPrefix(key(kind), "입금") {
			return fault(t.where(), "it is money out of the kind %s, so it may never have been paid; remove the row, or write the money that came back as money in", quoted(kind))
		}
	}
	if text := t.cell(balanceColumn); text != "" {
		if balance, _, err := parseAmount(text, line.Currency); err == nil {
			t.balances.note(t.row, line.Amount, balance)
		}
	}
	if line.Amount == 0 {
		t.warn(t.where(), "it has no amount, so it is left out")
		return nil
	}
	t.in.add(max(line.Amount, 0))
	t.out.add(max(-line.Amount, 0))
	t.Entries++
	return t.add(line, t.where)
}

// checkShape finds the damage that saving as CSV does.
func (t *table) checkShape(line Line) error {
	if t.sheet != "" {
		return nil
	}
	width := len(t.cells)
	t.lineWidth = cmp.Or(t.lineWidth, width)
	if width > t.width && (width != t.lineWidth || cmp.Or(t.cells[t.width:]...) != "") {
		return fmt.Errorf("it has %d cells and the header has %d; a value with a comma in it, such as 1,250,000, needs quotes", width, t.width)
	}
	if width < t.width && width < t.lineWidth {
		t.warn(t.where(), "it has fewer cells than the rows above, so it may be cut short")
	}
	if reference := cmp.Or(line.References...); strings.Contains(reference, "E+") && rounded.MatchString(reference) {
		return fmt.Errorf("a spreadsheet has rounded the reference to %s; save that column as text", quoted(reference))
	}
	return nil
}

func (t *table) amount(currency money.Currency) (money.Amount, error) {
	var amounts [creditColumn + 1]money.Amount
	var signed bool
	for _, r := range []role{debitColumn, creditColumn, amountColumn} {
		var err error
		if amounts[r], signed, err = parseAmount(t.cell(r), currency); err != nil {
			return 0, fmt.Errorf("the amount %s %w", quoted(t.cell(r)), err)
		}
	}
	debit, credit, amount := amounts[debitColumn], amounts[creditColumn], amounts[amountColumn]
	if !t.has(debitColumn, creditColumn) {
		return t.withSide(amount, signed)
	}
	t.hasOwnSigning = true
	switch {
	case debit != 0 && credit != 0:
		return 0, errors.New("both its debit and its credit are filled; keep one, or make two rows")
	case debit < 0 || credit < 0:
		return 0, errors.New("a negative debit or credit may be a sign or a cancellation; write it as a positive amount, in the column of the way that the money went")
	case amount != 0 && max(amount, -amount) != debit+credit:
		return 0, errors.New("its amount differs from its debit or credit, so either could be meant")
	}
	return credit - debit, nil
}

// withSide gives an amount from a single column its sign.
func (t *table) withSide(amount money.Amount, signed bool) (money.Amount, error) {
	side := t.cell(sideColumn, kindColumn)
	t.hasOwnSigning = t.hasOwnSigning || signed || side != ""
	switch word := key(side); {
	case amount == 0 || !t.has(sideColumn) && side == "":
		return amount, nil
	case outWords.MatchString(word) && (amount < 0 || !signed):
		return min(amount, -amount), nil
	case inWords.MatchString(word) && amount > 0:
		return amount, nil
	case outWords.MatchString(word) || inWords.MatchString(word):
		return 0, fmt.Errorf("the amount's sign contradicts %s", quoted(side))
	case signed:
		return amount, nil
	}
	return 0, fmt.Errorf("neither the amount nor %s says which way the money went; write 입금 or 출금, or give the amount a + or a -", quoted(side))
}
