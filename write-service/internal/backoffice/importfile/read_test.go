package importfile_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/importfile"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
	"github.com/wonjang/wonjang/write-service/internal/retail/policyfile"
)

const (
	headings = "external_id,name,account_number,currency,balance\n"
	sample   = headings + "c2,김똠방,110234567890,KRW,1500000\nc1,Ann Lee,0042,KRW,0\nc2,김똠방,7,USD,12.50\n"
)

type sums = map[money.Currency]money.Amount

func read(t *testing.T, text string, options importfile.Options) (file *importfile.File, faults []string) {
	t.Helper()
	var err error
	options.Policy, err = policyfile.Load("")
	require.NoError(t, err)
	if options.Currencies = []money.Currency{"KRW", "USD"}; options.Control.Accounts == 0 {
		options.Control = importfile.Control{Accounts: 3, Balances: sums{"KRW": 1_500_000, "USD": 1250}}
	}
	file, err = importfile.Read(iotest.HalfReader(strings.NewReader(text)), options, func(f importfile.Fault) { faults = append(faults, f.String()) })
	require.NoError(t, err)
	require.Equal(t, file == nil, len(faults) > 0)
	return file, faults
}

func TestAFileIsReadHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	inKorean := strings.Replace(sample, headings, "고객번호,성명,계좌 번호,통화,잔액\n", 1)
	cp949, err := korean.EUCKR.NewEncoder().String(inKorean)
	require.NoError(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(inKorean, ",", "\t"))
	require.NoError(t, err)
	hashes := map[string]bool{}
	for name, text := range map[string]string{
		"plain":         sample,
		"Excel":         "\uFEFF" + strings.ReplaceAll(inKorean, "\n", "\r\n"),
		"Excel for Mac": strings.ReplaceAll(sample, "\n", "\r"),
		"cp949":         cp949,
		"Unicode text":  utf16,
		"untidy":        "Accounts at the cut-over\n\n" + strings.ReplaceAll(strings.ReplaceAll(sample, ",", " ; "), "\n", ";\n;;\n"),
		"by hand": "Balance,Account No.,Customer Name,External ID,Currency\n" +
			"\"1,500,000원\",110-234-567890,\"김똠방\",c2,\n0.00,=\"0042\",Ann Lee,c1,krw\n12.5,'7,\u1100\u1175\u11b7똠방,c2,USD",
	} {
		file, faults := read(t, text, importfile.Options{Encoding: map[string]charset.Encoding{"cp949": charset.CP949}[name]})
		require.Empty(t, faults, name)
		var got []string
		for _, c := range file.Customers(imports.Tally{}, 10) {
			for _, a := range c.Accounts {
				got = append(got, fmt.Sprintf("%s %s %s %s %d %s %s", c.ExternalID, c.Name, c.Limits.Tier, a.Number, a.Balance, a.Currency, a.Status))
			}
		}
		assert.Equal(t, []string{
			"c1 Ann Lee standard 0042 0 KRW active", "c2 김똠방 standard 110234567890 1500000 KRW active", "c2 김똠방 standard 7 1250 USD active",
		}, got, name)
		assert.Equal(t, 2, file.Total.Customers, name)
		assert.False(t, hashes[file.SHA256], name)
		hashes[file.SHA256] = true
	}
}

func TestEachFaultIsNamedWithItsRow(t *testing.T) {
	t.Parallel()
	for row, want := range map[string]string{
		"c3,Bo,1.10235E+11,KRW,1":          "row 5: account_number has been turned into a number",
		"c3,Bo,1234567890123450,KRW,1":     "row 5: account_number has only zeros after digit 15",
		"c3,Bo,\"110,234,567\",KRW,1":      "row 5: account_number must be 1 to 34 digits",
		"c3,Bo,funding-KRW,KRW,1":          "row 5: account_number must be 1 to 34 digits",
		"c3,Bo,00-42,KRW,1":                "row 5: the account number is also in row 3",
		"1.2E+12,Bo,8,KRW,1":               "row 5: external_id has been turned into a number",
		",Bo,8,KRW,1":                      "row 5: external_id is required",
		"c3, ,8,KRW,1":                     "row 5: name is required",
		"c3,B\uFFFD,8,KRW,1":               "row 5: cell 2 has a character that was lost",
		"c2,김민준,8,KRW,1":                   "row 5: row 2 has the same external id, and another name",
		"c3,Bo,8,CHF,1":                    "row 5: currency must be one that the bank keeps",
		"c3,Bo,8,KRW":                      "row 5: balance must be an amount of KRW",
		"c3,Bo,8,KRW,1.000":                "row 5: balance must be an amount of KRW",
		"c3,Bo,8,KRW,1.5":                  "row 5: balance has more decimal places",
		"c3,Bo,8,KRW,1.5E+11":              "row 5: balance has been turned into a number",
		"c3,Bo,8,KRW,-1":                   "row 5: balance must not be negative",
		"c3,Bo,8,KRW,9007199254740992":     "row 5: balance must be at most",
		"c3,Bo,8,KRW,9007199254740991":     "row 5: with it, the balances in KRW pass",
		"c3,Bo,8,KRW,1,000":                "row 5: cell 6 has no heading",
		"c3,\"Bo,8,KRW,1\nc4,Cy,9,KRW,0":   "row 5: cell 2 goes on to the next line",
		"c3,\xb1\xe8,8,KRW,1":              "row 5: it is not UTF-8",
		"c3," + strings.Repeat("o", 2<<20): "row 5: it is too long",
		"c3,Bo,8,KRW,0":                    "the file has 4 accounts, and the control count is 3",
	} {
		_, faults := read(t, sample+row+"\n", importfile.Options{})
		if assert.Len(t, faults, 1, want) {
			assert.Contains(t, faults[0], want)
		}
	}
}

func TestAFileIsRefusedAsAWhole(t *testing.T) {
	t.Parallel()
	var crowded strings.Builder
	for n := range 101 {
		fmt.Fprintf(&crowded, "c1,Ann,%d,KRW,0\n", n)
	}
	for want, c := range map[string]struct {
		text    string
		options importfile.Options
	}{
		`row 1: the column "phone" is unknown`:                           {text: strings.Replace(sample, "balance", "balance,phone", 1)},
		`row 1: the columns "balance" and "잔액" are both balance`:         {text: strings.Replace(sample, "balance", "balance,잔액", 1)},
		"row 1: the column name is missing":                              {text: strings.Replace(sample, "name", "", 1)},
		"the file does not start with a row of headings":                 {text: strings.TrimPrefix(sample, headings)},
		"the file has no accounts":                                       {text: headings},
		"row 1: this is not text":                                        {text: "PK\x03\x04"},
		"row 102: the customer of row 2 has 101 accounts":                {text: headings + crowded.String()},
		"row 2: status must be active or frozen":                         {text: "external_id,name,account_number,balance,status\nc1,Ann,1,0,closed"},
		"row 2: tier must be one of":                                     {text: "external_id,name,account_number,balance,tier\nc1,Ann,1,0,gilt"},
		"the balances come to 12.51 USD, and the control total is 12.50": {text: strings.Replace(sample, "12.50", "12.51", 1)},
		"row 2: it is not CP949":                                         {options: importfile.Options{Encoding: charset.CP949}},
		"row 4: account_number has 1 digits":                             {options: importfile.Options{NumberLengths: []int{4, 12}}},
		"the file has accounts in USD, and no control total":             {options: importfile.Options{Control: importfile.Control{Accounts: 3, Balances: sums{"KRW": 1_500_000}}}},
	} {
		_, faults := read(t, cmp.Or(c.text, sample), c.options)
		if assert.Len(t, faults, 1, want) {
			assert.Contains(t, faults[0], want)
		}
	}
}

func TestALongNumberMayEndInZeroBesideOneThatDoesNot(t *testing.T) {
	t.Parallel()
	_, faults := read(t, strings.NewReplacer("110234567890", "1234567890123450", "0042", "1234567890123457", ",7,", ",1234-5678901230000,").Replace(sample), importfile.Options{})
	assert.Empty(t, faults)
}

// The rows fill several pages, and every customer's are far apart.
func TestCustomersComeWholeAndOnce(t *testing.T) {
	t.Parallel()
	const customers, each = 10_000, 3
	text := []string{headings}
	for n := range customers * each {
		text = append(text, fmt.Sprintf("c%d,%s,%d,KRW,1\n", n%customers, strings.Repeat("가", 30), n))
	}
	file, faults := read(t, strings.Join(text, ""), importfile.Options{Control: importfile.Control{Accounts: customers * each, Balances: sums{"KRW": customers * each}}})
	require.Empty(t, faults)
	var done imports.Tally
	for last := ""; done.Customers < customers; {
		for _, c := range file.Customers(done, 100) {
			require.Greater(t, c.ExternalID, last)
			require.Len(t, c.Accounts, each)
			require.Equal(t, []any{"c" + c.Accounts[0].Number, c.Accounts[0].Row + customers}, []any{c.ExternalID, c.Accounts[1].Row})
			last, done = c.ExternalID, done.Plus(imports.Tally{Customers: 1, Accounts: each})
		}
	}
	assert.Empty(t, file.Customers(done, 100))
}
