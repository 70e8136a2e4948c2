package batchfile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/retail/batchfile"
)

// read sums a file up: its payments and then what was left out, or else its faults.
func read(content string) string {
	network := routing.Defaults()
	network.CompleteInstitutions()
	file, err := batchfile.Reader{BankCode: "097", Network: network, Currency: money.KRW}.Read([]byte(content))
	var parts []string
	for _, item := range file.Items {
		parts = append(parts, strings.TrimSpace(fmt.Sprint(item.Destination.BankCode, " ", item.Destination.AccountNumber, " ", item.Amount, " ", item.Memo)))
	}
	notes := file.Skipped
	if refusal, refused := errors.AsType[*batchfile.Refusal](err); refused {
		parts, notes = []string{"refused"}, refusal.Faults
	}
	for _, note := range notes {
		parts = append(parts, fmt.Sprint(note.Code, "@", note.Row))
	}
	return strings.Join(parts, "; ")
}

const paid = "004 01234567890123 2500000 3월 급여; 088 110123456789 1800000"

func TestAPayrollReadsTheSameHoweverItIsSaved(t *testing.T) {
	const plain = "입금은행,입금계좌번호,이체금액,받는분 통장표시\r\n국민은행,012345-67-890123,\"2,500,000\",3월 급여\r\n신한,110-123-456789,1800000원,\r\n"
	inCP949, err := korean.EUCKR.NewEncoder().String(plain)
	require.NoError(t, err)
	inUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(strings.ReplaceAll(plain, "2,500,000", "2500000"), ",", "\t"))
	require.NoError(t, err)
	for _, content := range []string{
		plain, inCP949, inUTF16, "\uFEFF" + plain, strings.ReplaceAll(plain, "\r\n", "\r"),
		"Amount (KRW);Memo;Bank code;Bank;Account No.\n2500000.00;3월 급여;4;KB Kookmin Bank;'01234567890123\n\n₩1,800,000;;;088 신한은행;110 123 456789",
	} {
		assert.Equal(t, paid, read(content), content)
	}
}

func TestWhatIsLeftOutIsListed(t *testing.T) {
	assert.Equal(t, paid+"; title@1; column@3; column@3; total@4; total@6; headings@7; total@9; total@10; remark@11", read(`2026년 3월 급여

은행,계좌번호,성명,급여,실지급액,부서,메모
총 2건,,,,4300000
KB,012345-67-890123,가,2700000,2500000,개발,3월 급여
소계,,,,2500000
은행,계좌번호,성명,급여,실지급액,부서,메모
신한은행,110-123-456789,나,2000000,1800000,합계팀
,합 계,,,"4,300,000"
,,,,4300000
※ 25일 지급
`))
}

func TestARowThatCouldBeMisreadIsRefused(t *testing.T) {
	for row, want := range map[string]string{
		"신한,1.10123E+11,1000":         "mangled_account_number",
		"신한,1101234567890120,1000":    "mangled_account_number",
		"신한,110123456789.0,1000":      "mangled_account_number",
		`신한,"110,123,456,789",1000`:   "mangled_account_number",
		"신한,2011-02-03,1000":          "mangled_account_number",
		"신한,45123,1000":               "mangled_account_number",
		"신한,110-***-456789,1000":      "bad_account_number",
		"신한,,1000":                    "missing",
		",110123456789,1000":          "missing",
		"신한,110123456789,":            "missing",
		"신한,110123456789,0":           "amount_not_positive",
		"신한,110123456789,(1000)":      "amount_not_positive",
		"신한,110123456789,1.250":       "ambiguous_amount",
		"신한,110123456789,1000.5":      "too_many_places",
		"신한,110123456789,2.5E+06":     "not_an_amount",
		"신한,110123456789,1,250":       "extra_cells",
		"신한,110123456789,₩500,000":    "extra_cells",
		"신한,110123456789,KRW 500,000": "extra_cells",
		"신한,110123456789,1000,a,b":    "extra_cells",
		"신안,110123456789,1000":        "unknown_bank",
		"004 신한,110123456789,1000":    "unknown_bank",
		"합계,,999":                     "wrong_total",
		"계좌번호,은행,금액":                  "other_headings",
		`신한,110123456789,1000,"open`:  "stray_quote",
	} {
		assert.Equal(t, "refused; "+want+"@3", read("은행,계좌번호,금액,메모\n신한,110123456789,1000\n"+row+"\n"), row)
	}
}

func TestAFileThatIsNotAPayrollIsRefused(t *testing.T) {
	const header, row = "은행,계좌번호,금액\n", "신한,110123456789,1\n"
	for content, want := range map[string]string{
		"":                             "empty@0",
		"%PDF-1.7":                     "not_a_table@0",
		"<html><table></table></html>": "not_a_table@0",
		"PK\x03\x04 and no more":       "damaged_zip@0",
		header:                         "no_payments@0",
		row:                            "no_headings@0",
		"은행,계좌번호,금액(천원)\n" + row:                    "other_unit@1",
		"(단위: 천원)\n" + header + row:                 "other_unit@1",
		header + row + "Amounts are in thousands\n": "other_unit@3",
		"bank,account,Amount ($)\n" + row:           "other_unit@1",
		"은행,계좌번호,급여,실지급액(천원)\n" + row:               "two_columns@1",
		"bank,account,Salary,Net Pay (USD)\n" + row: "two_columns@1",
		"은행,계좌번호,금액,지급액\n" + row:                    "two_columns@1",
		"bank,account,amount\n\xff\xff,1,1":         "bad_text@2",
		header + strings.Repeat(row, 10_001):        "too_many_rows@10002",
	} {
		assert.Equal(t, "refused; "+want, read(content))
	}
	assert.Equal(t, 10_000, strings.Count(read(header+strings.Repeat(row, 10_000)), "088"))
}

func TestAWorkbookIsReadAsItIsStoredAndCheckedAsItIsShown(t *testing.T) {
	payroll := [][]any{{"은행코드", "계좌번호", "금액", "적요"}, {4, "012345-67-890123", nil, "3월 급여"}, {88, 110123456789, 1.8e6}}
	fill := func(book *excelize.File, sheet string, rows [][]any) (err error) {
		_, err = book.NewSheet(sheet)
		for i, row := range rows {
			err = errors.Join(err, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
		}
		return err
	}
	for want, change := range map[string]func(*excelize.File) error{
		paid + "; sheet@0":                  func(book *excelize.File) error { return fill(book, "안내", [][]any{{"작성 방법"}}) },
		"refused; several_sheets@0":         func(book *excelize.File) error { return fill(book, "4월", payroll) },
		"refused; hidden_row@3":             func(book *excelize.File) error { return book.SetRowVisible("Sheet1", 3, false) },
		"refused; mangled_account_number@2": func(book *excelize.File) error { return book.SetCellFloat("Sheet1", "B2", 1.23456789012345e17, -1, 64) },
		"refused; mangled_account_number@3": func(book *excelize.File) error {
			padded, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("00000000000000")})
			return errors.Join(err, book.SetCellStyle("Sheet1", "B3", "B3", padded))
		},
	} {
		book := excelize.NewFile()
		require.NoError(t, errors.Join(fill(book, "Sheet1", payroll), book.SetCellDefault("Sheet1", "C2", "2499999.9999999995"), change(book)))
		saved, err := book.WriteToBuffer()
		require.NoError(t, err)
		assert.Equal(t, want, read(saved.String()))
	}
}
