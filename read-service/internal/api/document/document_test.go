package document

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
)

var (
	noon   = time.Date(2026, 8, 16, 12, 0, 0, 0, time.FixedZone("Asia/Seoul", 9*60*60))
	holder = history.Counterparty{Name: "홍길동", BankCode: "097", AccountNumber: "100012345678"}
)

const awkward = `똠방각하 뷁 金 José Nguyễn 🎉 مرحبا ) Tj (\`

func statementOf(currency money.Currency, entries ...history.Entry) history.Statement {
	s := history.Statement{Holder: holder, Currency: currency, Zone: noon.Location(), From: noon, To: noon.AddDate(0, 1, 0), AsOf: noon, Opening: 5_000_000}
	s.Closing = s.Opening
	for i, e := range entries {
		s.Closing += e.Change()
		e.SequenceNo, e.BalanceAfter, e.PostedAt = int64(i+1), s.Closing, noon
		s.Entries = append(s.Entries, e)
	}
	return s
}

// textOf reads a PDF as another program does.
func textOf(t *testing.T, file []byte) string {
	t.Helper()
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	reader := exec.CommandContext(t.Context(), "pdftotext", "-raw", "-", "-")
	reader.Stdin = bytes.NewReader(file)
	text, err := reader.CombinedOutput()
	require.NoError(t, err, "%s", text)
	return strings.Join(strings.Fields(string(text)), " ")
}

func TestNoTextVanishesOrOverflows(t *testing.T) {
	p, err := newPaper(Korean, "", noon)
	require.NoError(t, err)
	for syllable := '가'; syllable <= '힣'; syllable++ {
		require.NotNil(t, p.fontOf(syllable), "%c", syllable)
	}
	assert.Equal(t, "a b[U+0000][U+202E] 한 é[U+1F389]", p.printable("a\nb\x00\u202e \u1112\u1161\u11ab e\u0301🎉"))

	for _, text := range []string{strings.Repeat(awkward, 5), strings.Repeat("가", 200), strings.Repeat("[W ", 70)} {
		lines := p.wrap(text, 8, 100)
		for _, line := range lines {
			assert.LessOrEqual(t, p.width(line, 8), 100.0)
		}
		assert.Equal(t, strings.ReplaceAll(p.printable(text), " ", ""), strings.ReplaceAll(strings.Join(lines, ""), " ", ""))
	}
}

func TestAStatementHasEveryEntryOnNumberedPages(t *testing.T) {
	var entries []history.Entry
	for i := range 100 {
		entries = append(entries, history.Entry{Kind: "payment", Direction: "debit", Amount: 1000, Counterparty: holder, Memo: fmt.Sprintf("<%d>", i)})
	}
	entries[50].Description = strings.Repeat("🎉", 500) // which is taller than a page
	for language, wanted := range map[Language][]string{
		Korean:  {"거래내역서", "기초 잔액 5,000,000원", "출금 합계 100,000원 (100건)", "기말 잔액 4,900,000원", "유니코드 번호"},
		English: {"Account statement", "Opening balance 5,000,000 KRW", "Closing balance 4,900,000 KRW", "Unicode number"},
	} {
		file, err := StatementPDF(statementOf(money.KRW, entries...), language)
		require.NoError(t, err)
		assert.Less(t, len(file), 300<<10, "it has only the glyphs that it uses")
		text, pages := textOf(t, file), bytes.Count(file, []byte("/Type /Page\n"))
		for _, e := range entries {
			wanted = append(wanted, e.Memo)
		}
		for _, each := range append(wanted, fmt.Sprint("1 / ", pages), fmt.Sprint(pages, " / ", pages)) {
			assert.Contains(t, text, each)
		}
		assert.Equal(t, 500, strings.Count(text, "[U+1F389]"))
	}
}

func TestAReceiptSaysThatTheMoneyCameBack(t *testing.T) {
	file, err := ReceiptPDF(history.Receipt{
		TransferID: id.New[id.Transfer](), Role: history.Source, Amount: 123_456, Fee: new(money.Amount(50)), Currency: "USD",
		Sender: holder, Recipient: history.Counterparty{BankCode: "088", AccountNumber: "****6789"}, Memo: awkward,
		Zone: noon.Location(), PostedAt: noon, ReversedAt: noon.Add(time.Hour), AsOf: noon,
	}, English)
	require.NoError(t, err)
	text := textOf(t, file)
	for _, wanted := range []string{
		"Transfer receipt (returned)", "1,234.56 USD", "0.50 USD (refunded)", "Returned at 2026-08-16 13:00:00 (UTC+09:00)",
		"(name not known)", "똠방각하 뷁 金 José Nguyễn [U+1F389] [U+0645]", `) Tj (\`,
	} {
		assert.Contains(t, text, wanted)
	}
}

func TestACSVFileHasNumbersAndNoFormulas(t *testing.T) {
	entry := history.Entry{Kind: "payment", Direction: "debit", Amount: 123_456, Returned: true, Memo: `=HYPERLINK("a","b")`, Counterparty: holder}
	entry.Counterparty.Name = "@cmd"
	rows := strings.Split(string(StatementCSV(statementOf("USD", entry), English)), "\r\n")
	assert.Equal(t, `1,2026-08-16 12:00:00,Transfer (returned),1234.56,,48765.44,USD,'@cmd,'097,'100012345678,"'=HYPERLINK(""a"",""b"")",,`+entry.TransferID.String(), rows[1])
}

func TestKoreanIsTheLanguageUnlessEnglishFitsBetter(t *testing.T) {
	for header, want := range map[string]Language{"": Korean, "ko-KR,en;q=0.8": Korean, "en-GB": English, "fr, en;q=0.5": English, "*": Korean, "!": Korean} {
		assert.Equal(t, want, Accepted(header), header)
	}
}
