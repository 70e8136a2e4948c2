package statement_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

const transferID = "trf_0123456789abcdefghjkmnpqrs"

func TestEveryRowIsAnEntryOrIsListed(t *testing.T) {
	t.Parallel()
	const header = "Date,Ref,Amount,Fee,State\n"
	r := readAs(t, `{"fee": "on_top"}`, "Activity\n\n"+header+"2026-03-04,\"a\n\",-100,3,Settled\n\n2026-03-04,b,-6,0,Pending\n"+header+
		"2026-03-04,c,-7,0,Void\n2026-03-04,d,0,0,Settled\n,e,-8,0,Failed\n2026-03-05,f,40,0,Settled\nTotal,,-60,3,\nThank you\n\n")
	require.Empty(t, r.fault)
	assert.Equal(t, "1 title_row; 2 blank_row; 6 blank_row; 7 not_booked; 8 repeated_header; 9 cancelled; 10 zero_amount; 11 not_booked; 13 total_row; 14 text_row; 15 blank_row", r.skipped())
	assert.Equal(t, "2 40 103 11", fmt.Sprintf("%d %d %d %d", r.Entries, r.MoneyIn, r.MoneyOut, r.SkippedCount))
	assert.Equal(t, "1 title_row; 2 blank_row; 7 total_row", read(t, workbook(t, sheet)).skipped())

	long := read(t, "Date,Amount,State\n"+strings.Repeat("\n", 500)+"2026-03-04,-5,Pending\n")
	assert.Equal(t, 501, long.SkippedCount)
	assert.Len(t, long.Skipped, 51)
	assert.Contains(t, long.skipped(), "502 not_booked")
}

func TestWhatIsUnderstoodNeedsNoLayout(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		"Date (UTC),Ref,Amount\n2026-03-04 15:00:00,a,-5\n2026-03-04,b,-5":                           "a -5 03-05 00:00:00; b -5 03-04",
		"Date,Time [GMT-5],Ref,Amount\n2026-03-04 00:00:00,20:00,a,-5":                               "a -5 03-05 10:00:00",
		"Date,Time,Timezone,Ref,Amount\n2026-03-04,20:00,Europe/Paris,a,-5":                          "a -5 03-05 04:00:00",
		"거래일자(Date),Ref,금액(단위: 원)\n2026-03-04,a,-5":                                                  "a -5 03-04",
		"Date,Time,Posting Date,Amount\n2026-03-03,23:00,2026-03-04,-5\n2026-03-04,09:00,20260304,6": "-5 03-04; 6 03-04 09:00:00",
		"Date,Posting Date,Amount\n2026-03-03,2026-03-04,-5\n2026-03-04,,-6":                         "-5 03-04",
		"Date,Memo,Amount\n2026-03-04,x,-5\n2026-03-04,TOTAL,-6\n2026-03-04,Total 77,-11":            "-5 03-04; -6 03-04; -11 03-04",
		"Date,Memo,Amount,Balance\n2026-03-04,Opening balance,,9\n2026-03-04,x,-5,4":                 "-5 03-04",
		"Date,Type,Amount\n2026-03-04,Payment,5\n2026-03-04,Payment,-6":                              "5 03-04; -6 03-04",
		"Date,Amount,State\n2026-03-04,-5,\n2026-03-04,-6,Failed":                                    "-5 03-04",
		"Date,적요,메모,Amount\n2026-03-04,x," + transferID + ",-5\n2026-03-04,x," + transferID + ",5":   transferID + " -5 03-04; 5 03-04",
	} {
		assert.Equal(t, want, read(t, file).lines(), file)
	}
	note := read(t, "Date,적요,메모,Amount\n2026-03-04,"+strings.Repeat("x", 200)+",for "+transferID+",-5").all[0].Note
	assert.Contains(t, note, transferID, "a long note keeps the transfer that it names")
	assert.Equal(t, "03-04 09:00 to 03-05 09:00", read(t, "Date (UTC),Amount\n2026-03-04,-5").periods())
}

func TestAFileThatIsCutShortOrMisreadIsStopped(t *testing.T) {
	t.Parallel()
	const balances = "Date,Balance,Amount\n2026-03-04,9000,100\n"
	for file, want := range map[string]string{
		english + "2026-03-04,a,\n2026-03-04,b,-5\n":              "row 2: it has a date and no amount",
		twoSided + "2026-03-04,a,-,-\n":                           "row 2: it has a date and no amount",
		english + "2026-03-04,a,-5\n2026-03-0":                    "row 3: the file ends in the middle",
		"Date,Amount,Ref\n2026-03-04,-5,a\n2026-03-04,-1":         "row 3: the file ends in the middle",
		english + "2026-03-04,a,-5\n2026-03-04;b;-6\n":            "row 3: its cells are not separated",
		balances + "2026-03-04,4700,-43\n":                        "row 3: the balance moves by -4300 and the amount is -43",
		balances + "2026-03-04,8300,700\n":                        "row 3: the balance moves by -700 and the amount is 700",
		"Date,Amount,Balance\n2026-03-04,7,900\n2026-03-04,-50,8": "row 3: the balance moves by",
		english + "Total,,-75\n2026-03-04,a,-5\n":                 "row 2: the total is -75 and the lines come to -5",
		english + "2026-03-04,a,5\nTotal,,-5\n":                   "row 3: the total is -5 and the lines come to 5",
	} {
		assert.Contains(t, read(t, file).fault, want, file)
	}
	const fees = "Date,Debit,Credit,Fee\n"
	assert.Contains(t, readAs(t, `{"fee": "on_top"}`, fees+"2026-03-04,,0,5\n").fault, "row 2: it has a date and no amount")
	assert.Equal(t, "-5 03-04", readAs(t, `{"fee": "on_top"}`, fees+"2026-03-04,0,0,5\n").lines())
	assert.Empty(t, read(t, "Date,Ref,Amount,Balance\n2026-03-04,a,-5,95\n2026-03-05,b,-5,\n2026-03-05,c,-7,83\n").Warnings, "a balance may be given once a day")
}

func BenchmarkAMillionRows(b *testing.B) {
	var text strings.Builder
	text.WriteString("거래일시,적요,출금(원),입금(원),참조번호\n")
	for i := range 1_000_000 {
		fmt.Fprintf(&text, "2026-03-04 09:%02d:%02d,점심,\"%d,000\",0,pay_%026d_1\n", i/60%60, i%60, i%900+1, i)
	}
	path := filepath.Join(b.TempDir(), "file")
	require.NoError(b, os.WriteFile(path, []byte(text.String()), 0o600))
	b.ReportAllocs()
	for b.Loop() {
		summary, err := statement.Read(path, usual, func(statement.Line) error { return nil })
		require.NoError(b, err)
		require.Equal(b, 1_000_000, summary.Entries)
	}
}
