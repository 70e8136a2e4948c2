package statement_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

func statusesOf(r result) (statuses []statement.Status) {
	for _, line := range r.all {
		statuses = append(statuses, line.Status)
	}
	return statuses
}

func TestARowCountsOnlyIfItsStateSaysThatItWasPaid(t *testing.T) {
	t.Parallel()
	for _, heading := range []string{"State", "status", "Result", "Payment Status", "이체상태", "처리 결과"} {
		r := read(t, "Date,Reference,Amount,"+heading+"\n2026-03-04,a,-5,COMPLETED\n2026-03-04,b,-6,PENDING\n2026-03-04,c,-7,Cancelled\n2026-03-04,d,-8,REVERTED\n")
		assert.Equal(t, "a -5 03-04; c -7 03-04; d -8 03-04", r.lines(), heading)
		assert.Equal(t, []statement.Status{statement.Booked, statement.Cancelled, statement.Cancelled}, statusesOf(r), heading)
		assert.Equal(t, 1, r.Entries, heading)
	}
	assert.Equal(t, "state REQUESTED", read(t, "Date,Reference,Amount,State\n2026-03-04,a,-5,REQUESTED\n").asked())

	const kinds = "거래일,참조번호,출금액,입금액,구분\n"
	assert.Equal(t, "kind 취소; kind 출금취소", read(t, kinds+"2026-03-04,a,5,0,취소\n2026-03-04,b,5,0,출금취소\n").asked())
	assert.Equal(t, []statement.Status{statement.Reversal, statement.Reversal}, statusesOf(read(t, kinds+"2026-03-04,a,0,5,출금취소\n2026-03-04,b,5,0,입금취소\n")))
}

func TestAnEntrySaysWhetherItUndoesAnother(t *testing.T) {
	t.Parallel()
	entry := func(marks string) result {
		return read(t, `<Document><BkToCstmrStmt><Stmt><Ntry><Amt Ccy="KRW">5</Amt><CdtDbtInd>DBIT</CdtDbtInd>`+marks+`<BookgDt><Dt>2026-03-04</Dt></BookgDt>
			<NtryDtls><TxDtls><Refs><EndToEndId>e</EndToEndId><UETR>97ED4827-7B6F-4491-A06F-B548D5A7512D</UETR></Refs></TxDtls></NtryDtls></Ntry></Stmt></BkToCstmrStmt></Document>`)
	}
	for marks, want := range map[string]statement.Status{
		`<Sts>BOOK</Sts>`:                         statement.Booked,
		`<RvslInd>false</RvslInd><Sts>BOOK</Sts>`: statement.Booked,
		`<RvslInd>true</RvslInd><Sts>BOOK</Sts>`:  statement.Reversal,
		`<RvslInd>1</RvslInd><Sts>BOOK</Sts>`:     statement.Reversal,
		``:                                        statement.Unstated,
	} {
		r := entry(marks)
		require.Equal(t, "97ed4827-7b6f-4491-a06f-b548d5a7512d|e -5 03-04", r.lines(), marks)
		assert.Equal(t, want, r.all[0].Status, marks)
	}
	assert.Empty(t, entry(`<Sts><Cd>PDNG</Cd></Sts>`).lines())
	assert.Contains(t, entry(`<RvslInd>yes</RvslInd><Sts>BOOK</Sts>`).fault, "RvslInd")
}
