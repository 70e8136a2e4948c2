package statement_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/korean"

	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/charset"
)

const page = `<!DOCTYPE html><html><head><title>조회</title><style>td { color: red }</style></head><body><h1>거래내역</h1>
<TABLE><tr><th>계좌번호<td>11-1</table>
<table><tr><th>거래<br>일자<th>참조번호<th>적요<th>출금<th>입금
<tr><td rowspan=2>2026.03.04<td><b>a</b><td>R&amp;D<td>1,250,000<td>&nbsp;
<tr><td>b</td><td></td><td></td><td>700</td></tr>
<tr><td colspan="3">합계<td>1,250,000<td>700</table></body></html>`

func TestAWebPageSavedAsXlsIsRead(t *testing.T) {
	t.Parallel()
	r := read(t, page)
	require.Equal(t, "a -1250000 03-04; b 700 03-04", r.lines())
	assert.Equal(t, "html", r.Format)
	assert.Equal(t, "R&D", r.all[0].Note)
	assert.Equal(t, []string{"11-1"}, r.Accounts)
	assert.Equal(t, "1 title_row; 2 title_row; 6 total_row", r.skipped())
	assert.Empty(t, r.Warnings)

	inCP949, err := korean.EUCKR.NewEncoder().String(page)
	require.NoError(t, err)
	assert.Equal(t, statement.CodeNotUTF8, read(t, inCP949).refusal.Message.Code)
	told := usual
	told.Encoding = charset.CP949
	assert.Equal(t, r.lines(), readWith(t, told, inCP949).lines())

	for want, file := range map[string]string{
		"row 5: the file ends in the middle": page[:strings.Index(page, "700")+1],
		"row 4: it has a table inside it":    strings.Replace(page, "R&amp;D", "<table><tr><td>x</table>", 1),
		"row 4: it is over 1 MiB":            strings.Replace(page, "R&amp;D", strings.Repeat("x", 2<<20), 1),
		"1,000 columns":                      strings.Replace(page, "R&amp;D", strings.Repeat("<td>", 2000), 1),
	} {
		assert.Contains(t, read(t, file).fault, want)
	}
}
