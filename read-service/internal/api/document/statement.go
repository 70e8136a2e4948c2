package document

import (
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/spreadsheet"
)

// The widths of a statement's columns.
const (
	timeWidth    = 60.0
	kindWidth    = 62.0
	amountWidth  = 72.0
	detailsWidth = right - left - timeWidth - kindWidth - 3*amountWidth
)

// StatementPDF writes a statement.
func StatementPDF(s history.Statement, l Language) ([]byte, error) {
	title := l.say("거래내역서", "Account statement")
	p, err := newPaper(l, title, s.AsOf)
	if err != nil {
		return nil, err
	}
	p.field(l.say("예금주", "Account holder"), s.Holder.Name)
	p.field(l.say("계좌", "Account"), join(l.account(s.Holder), s.AccountName))
	p.field(l.say("조회 시작", "From"), zoned(s.From))
	p.field(l.say("조회 종료 (미포함)", "Until (not included)"), zoned(s.To))
	p.field(l.say("기초 잔액", "Opening balance"), l.money(s.Opening, s.Currency))
	p.field(l.say("출금 합계", "Money out"), l.total(s, "debit"))
	p.field(l.say("입금 합계", "Money in"), l.total(s, "credit"))
	p.field(l.say("기말 잔액", "Closing balance"), l.money(s.Closing, s.Currency))
	p.field(l.say("발급 일시", "Issued at"), zoned(s.AsOf))
	if !s.Final {
		p.paragraph(faintStyle, l.say("발급 일시까지의 거래만 포함되어 있습니다.", "It has only the entries that were made before it was issued."))
	}

	p.y += 2 * rowStyle.size
	p.onPage = func() { p.headings(s.Currency) }
	p.onPage()
	for _, e := range s.Entries {
		p.entry(e, s.Currency)
	}
	p.onPage = func() {}
	if len(s.Entries) == 0 {
		p.paragraph(faintStyle, l.say("이 기간에는 거래가 없습니다.", "There are no entries in this period."))
	} else {
		p.paragraph(faintStyle, l.say("이하 여백", "End of the statement."))
	}
	return p.finish(join(title, mask.AccountNumber(s.Holder.AccountNumber), s.Zone.String()))
}

// total writes the sum of the entries in one direction, and how many they are.
func (l Language) total(s history.Statement, direction string) string {
	var sum big.Int // the same money can come and go until the sum is more than an amount holds
	count := 0
	for _, e := range s.Entries {
		if e.Direction == direction {
			sum.Add(&sum, big.NewInt(int64(e.Amount)))
			count++
		}
	}
	written := sum.String() + l.say(" (최소 화폐 단위)", " in minor units")
	if sum.IsInt64() {
		written = l.money(money.Amount(sum.Int64()), s.Currency)
	}
	return fmt.Sprintf(l.say("%s (%d건)", "%s (entries: %d)"), written, count)
}

func (p *paper) headings(currency money.Currency) {
	l, unit := p.language, " ("+string(currency)+")"
	p.rule(0)
	p.row(rowStyle.size,
		p.text(timeWidth, faintStyle, l.say("거래 일시", "Time")), p.text(kindWidth, faintStyle, l.say("구분", "Kind")),
		p.text(detailsWidth, faintStyle, l.say("내용", "Details")), p.amount(faintStyle, l.say("출금", "Out")+unit),
		p.amount(faintStyle, l.say("입금", "In")+unit), p.amount(faintStyle, l.say("잔액", "Balance")+unit))
}

func (p *paper) entry(e history.Entry, currency money.Currency) {
	details := p.text(detailsWidth, rowStyle, join(nameOf(e.Counterparty), e.Description))
	details.lines = append(details.lines, p.text(detailsWidth, faintStyle, p.language.account(e.Counterparty)).lines...)
	if e.Memo != "" { // the label keeps a memo from passing for a name or for the bank's own words
		details.lines = append(details.lines, p.text(detailsWidth, rowStyle, p.language.say("메모: ", "Memo: ")+e.Memo).lines...)
	}
	out, in := columnsOf(e, currency.Decimal(e.Amount))
	p.row(rowStyle.size,
		p.text(timeWidth, rowStyle, e.PostedAt.Format(time.DateTime)), p.text(kindWidth, rowStyle, p.language.kind(e)), details,
		p.amount(rowStyle, out), p.amount(rowStyle, in), p.amount(rowStyle, currency.Decimal(e.BalanceAfter)))
}

// columnsOf puts an entry's amount under money out or money in.
func columnsOf[T ~string](e history.Entry, amount T) (out, in T) {
	if e.Direction == "debit" {
		return amount, ""
	}
	return "", amount
}

// StatementCSV writes a row for each of a statement's entries, with amounts in major units.
func StatementCSV(s history.Statement, l Language) []byte {
	number := func(amount money.Amount) spreadsheet.Verbatim {
		return spreadsheet.Verbatim(strings.ReplaceAll(s.Currency.Decimal(amount), ",", ""))
	}
	sheet := spreadsheet.New(
		l.say("순번", "No."), l.say("거래 일시", "Time")+" ("+s.Zone.String()+")", l.say("구분", "Kind"),
		l.say("출금", "Out"), l.say("입금", "In"), l.say("잔액", "Balance"), l.say("통화", "Currency"),
		l.say("상대방", "Other party"), l.say("은행 코드", "Bank code"), l.say("계좌번호", "Account number"),
		l.say("메모", "Memo"), l.say("적요", "Description"), l.say("이체 번호", "Transfer id"))
	for _, e := range s.Entries {
		out, in := columnsOf(e, number(e.Amount))
		sheet.Add(e.SequenceNo, spreadsheet.Verbatim(e.PostedAt.Format(time.DateTime)), l.kind(e), out, in, number(e.BalanceAfter), s.Currency,
			nameOf(e.Counterparty), e.Counterparty.BankCode, e.Counterparty.AccountNumber, e.Memo, e.Description, e.TransferID)
	}
	return sheet.Bytes()
}
