package statement_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
)

const (
	english  = "Date,Reference,Amount\n"
	twoSided = "거래일자,참조번호,출금,입금\n"
	saved    = "<거래내역 조회>\r\n계좌번호,\"097-\"\"primary\"\"\"\r\n\r\nNo,거래일자,적요,출금(원),입금(원),잔액,거래번호\r\n" +
		"1,2026.03.04,똠방각하,\"1,250,000\",0,\"-1,250,000\",a\r\n,,,,,,\r\n2,2026.03.05,합계,,700,\"-1,249,300\",b\r\n,합 계,,\"1,250,000\",700,,\r\n출력일시: 2026.03.06\r\n"
	twoLines = "a -1250000 03-04; b 700 03-05"
)

func TestEveryLayoutGivesTheSameLines(t *testing.T) {
	t.Parallel()
	inUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Date\tRef\tAmount\r\n2026-03-04\ta\t-1,250,000\r\n2026-03-05\tb\t700\r\n")
	require.NoError(t, err)
	for name, file := range map[string]string{
		"as a back office saves it": saved,
		"with a BOM":                "\uFEFF" + saved,
		"from a Mac":                norm.NFD.String(strings.ReplaceAll(saved, "\r\n", "\r")),
		"Excel's Unicode text":      inUTF16,
		"any order and case":        " AMOUNT , booking_date,Reference No.\n-1250000, 2026-03-04 ,a\n+700,2026-03-05,b",
		"semicolons":                "sep=;\nDate;Ref;Debit;Credit\n2026-03-04;a;1,250,000;-\n2026-03-05;b;;700\n",
		"a column for the side":     "거래일,입출금구분,거래금액,참조번호\n20260304,출금,1250000,a\n20260305,타행입금,700,b\n",
		"text kept as text":         english + "2026-03-04,\"=\"\"a\"\"\",-1250000\n2026-03-05,'b,700\n",
		"a header on each page":     twoSided + "2026-03-04,a,1250000,\n2026-03-04,소계,1250000,\n" + twoSided + "2026-03-05,b,,700\n",
		"a trailing comma":          english + "2026-03-04,a,-1250000,\n2026-03-05,b,700,\nTotal,,-1249300\n",
	} {
		r := read(t, file)
		assert.Equal(t, twoLines, r.lines(), name)
		assert.Empty(t, r.Warnings, name)
		assert.Equal(t, 2, r.Entries, name)
	}
}

func TestCP949IsReadOnlyWhenSomeoneSaysSo(t *testing.T) {
	t.Parallel()
	file, err := korean.EUCKR.NewEncoder().String(saved)
	require.NoError(t, err)
	told := usual
	told.Encoding = charset.CP949

	assert.Contains(t, read(t, file).fault, "row 1: it is not UTF-8; if the file is CP949")
	assert.Equal(t, statement.CodeNotUTF8, read(t, file).refusal.Message.Code)
	assert.Equal(t, twoLines, readWith(t, told, file).lines())
	assert.Equal(t, "똠방각하", readWith(t, told, file).all[0].Note, "which EUC-KR proper lacks")
	assert.Contains(t, readWith(t, told, saved).fault, "encoding=utf-8")
}

func TestSpellings(t *testing.T) {
	t.Parallel()
	for want, amounts := range map[string][]string{
		"1250000":  {"1250000", "1,250,000", "₩1,250,000", "￦ 1,250,000", `\1,250,000`, "1,250,000원", "KRW 1250000.00", "1 250 000", "1.250.000", "１２５００００"},
		"-1250000": {"-1,250,000", "(1,250,000)", "1,250,000-", "−1250000", "△1,250,000", "-₩1,250,000", "-1.250.000,00"},
	} {
		for _, amount := range amounts {
			assert.Equal(t, "a "+want+" 03-04", read(t, english+`2026-03-04,a,"`+amount+`"`).lines(), amount)
		}
	}
	for want, dates := range map[string][]string{
		"03-14": {
			"2026-03-14", "2026.3.14", "2026. 3. 14.", "2026/03/14", "20260314", "2026년 3월 14일", "2026.03.14(토)", "2026년 3월 14일 토요일",
			"14/03/2026", "3/14/2026", "14 Mar 2026", "March 14, 2026", "2026-03-14 0:00",
		},
		"03-14 15:04:05": {
			"2026-03-14 15:04:05", "2026.03.14 15:04:05.123", "20260314150405", "20260314 150405", "2026. 3. 14. 오후 3:04:05", "2026-03-14 3:04:05 PM",
			"2026-03-14T06:04:05Z", "2026-03-13T21:04:05-09:00", "2026-03-14T15:04:05", "2026년 3월 14일 15시 4분 5초",
		},
		"03-14 00:30:00": {"2026-03-14 오전 12:30", "2026-03-13 15:30:00 UTC"},
	} {
		for _, date := range dates {
			assert.Equal(t, "a 5 "+want, read(t, english+`"`+date+`",a,5`).lines(), date)
		}
	}
	assert.Equal(t, "a 5 03-14 09:30:00", read(t, "거래일자,거래시간,거래번호,입금\n2026.03.14,093000,a,5").lines())
	assert.Equal(t, "a -1250 03-14", read(t, "Date,Ref,Amount,Currency\n2026-03-14,a,-12.5,usd").lines())
}

func TestAnAmbiguousFileNamesTheCauseAndTheRow(t *testing.T) {
	t.Parallel()
	encrypted := "\xD0\xCF\x11\xE0" + strings.Join(strings.Split("EncryptedPackage", ""), "\x00")
	for file, want := range map[string]string{
		"title\nDate,Amount,거래금액\n2026-03-04,5,5":                `What does the column "거래금액" hold?`,
		"Date,Amount,Debit\n2026-03-04,5,5":                      `column "Debit" hold`,
		"Date,Date,Amount\n2026-03-04,2026-03-05,5":              `column "Date #2" hold`,
		"(단위: 천원)\n거래일자,출금,입금\n2026-03-04,50,0\n":                "the amounts are rounded",
		"Date,Amount\n2026-03-04,50\nAmounts are in thousands\n": "the amounts are rounded",
		"거래일자,출금(천원),입금(천원)\n":                                   "is rounded",
		english + "\n03/04/2026,a,5":                             `Row 3: the date "03/04/2026" is ambiguous`,
		english + "26.03.04,a,5":                                 "is ambiguous",
		english + "2026-02-30,a,5":                               "is not a date",
		english + "2026-03-04 25:00,a,5":                         "time of day",
		english + ",a,5":                                         "row 2: it has an amount and no date",
		english + "2026-03-04,a,1.250":                           `row 2: the amount "1.250" is ambiguous`,
		english + "2026-03-04,a,10.5":                            "more decimal places than KRW",
		english + "2026-03-04,a,1.25E+06":                        "is not an amount",
		english + `2026-03-04,a,"12,50,000"`:                     "is not an amount",
		english + "2026-03-04,a,9007199254740992":                "is too large",
		english + "2026-03-04,a,1,250,000":                       "row 2: it has 5 cells and the header has 3",
		english + "2026-03-04,1.23457E+11,5":                     "rounded the reference",
		english + "2026-03-04,\"a,5\n2026-03-04,b,5":             "row 2: a quotation mark",
		english + "2026-03-04," + strings.Repeat("a", 2<<20):     "row 2: it is over 1 MiB long",
		twoSided + "2026-03-04,a,5,5":                            "row 2: both its debit and its credit are filled",
		twoSided + "2026-03-04,a,-5,":                            `Row 2: the column "출금" has a negative amount`,
		"Date,구분,Amount\n2026-03-04,입금취소,5":                      `what is a row whose "구분" is "입금취소"?`,
		"Date,구분,Amount\n2026-03-04,입금,-5":                       "sign contradicts",
		"Date,Status,Amount\n2026-03-04,취소,-5":                   `was a row booked if its "Status" is "취소"?`,

		"Name,Amount\nKim,5":         "no header was found",
		" \r\n":                      "it is empty",
		"\xD0\xCF\x11\xE0 and so on": "old .xls",
		"<html><body><table></table></body></html>": "no header was found",
		"<a><b/></a>":         "not a camt.053",
		"%PDF-1.7\n%\xE2\xE3": "it is a PDF",
		encrypted:             "it has a password",
		"\x1F\x8B\x08\x00":    "it is not text",

		`<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"/>`: "XML Spreadsheet 2003",
	} {
		assert.Contains(t, read(t, file).fault, want, file[:min(len(file), 80)])
	}
}

func TestAnUntidyFileIsReadWithAWarning(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		twoSided + "2026-03-04,a,5,\n합계,,6,":                                "row 3: it does not add up: the total is 6 and the lines come to 5",
		"Date,Ref,Amount,Balance\n2026-03-04,a,-5,95\n2026-03-04,b,-5,80\n": "row 3: it does not add up: the balance",
		english + "2026-03-04,a,5":                                          "no amount is negative",
		english + "2026-03-04,a,-5\n2026-03-04,b,0\n2026-03-04,c,0":         "row 3: its amount is zero, so it is left out (and 1 more like it)",
		"Date,Memo,Amount\n2026-03-04,a,-5":                                 "there is no reference column",
		"Date,Ref,Amount,상태\n2026-03-04,a,-5,완료\n2026-03-04,b,-5,실패":        `row 3: its status is "실패"`,
		"Date,Ref,Amount (USD)\n2026-03-04,a,-5":                            "the currency is USD",
		english + "2026-03-04,a,-5\n2025-03-04,b,-5":                        "more than 92 days",
	} {
		r := read(t, file)
		assert.Contains(t, r.warnings(), want, "%s: %s", file, r.fault)
	}
	assert.Empty(t, read(t, "Date,Ref,Amount,Balance\n2026-03-05,b,-15,80\n2026-03-04,a,-5,95").Warnings, "the newest row may come first")
}

func TestAFileCoversNoMoreThanItShows(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "03-04 00:00 to 03-06 00:00", read(t, saved).periods())
	assert.Equal(t, "03-04 09:00 to 03-04 10:30", read(t, english+"2026-03-04 10:30,a,-5\n2026-03-04 09:00,b,-5").periods())
	assert.Empty(t, read(t, english).periods())

	const toToday = english + "2026-03-19,a,-5\n2026-03-20,b,-5"
	assert.Equal(t, "03-19 00:00 to 03-20 00:00", read(t, toToday).periods())
	assert.Contains(t, read(t, toToday).warnings(), "how much of today")
	told := usual
	told.Period.To = usual.Now.Add(time.Hour)
	assert.Equal(t, "03-19 00:00 to 03-20 12:00", readWith(t, told, toToday).periods(), "and never the future")
}
