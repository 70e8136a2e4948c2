package statement_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/korean"
)

const camt = `<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt><Stmt>
<CreDtTm>2026-03-05T01:00:00+09:00</CreDtTm>
<FrToDt><FrDtTm>2026-03-04T00:00:00</FrDtTm><ToDtTm>2026-03-04T23:59:59</ToDtTm></FrToDt>
<Bal><Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp><Amt Ccy="KRW">100</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>
<Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="KRW">200</Amt><CdtDbtInd>DBIT</CdtDbtInd></Bal>
<Ntry><Amt Ccy="KRW">1000.00</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts><BookgDt><DtTm>2026-03-03T15:30:00Z</DtTm></BookgDt>
  <NtryDtls><TxDtls><Refs><EndToEndId>e</EndToEndId><TxId>a</TxId></Refs><RmtInf><Ustrd>점심</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="KRW">700</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-03-04</Dt></BookgDt><NtryDtls>
  <TxDtls><Refs><EndToEndId>NOTPROVIDED</EndToEndId><TxId>b</TxId></Refs><AmtDtls><TxAmt><Amt Ccy="KRW">300</Amt></TxAmt></AmtDtls></TxDtls>
  <TxDtls><Refs><TxId>c</TxId></Refs><Amt Ccy="KRW">400</Amt></TxDtls></NtryDtls></Ntry>
</Stmt></BkToCstmrStmt></Document>`

func edited(old, with string) string { return strings.Replace(camt, old, with, 1) }

func TestACamtIsReadWithItsBatchesTakenApart(t *testing.T) {
	t.Parallel()
	inCP949, err := korean.EUCKR.NewEncoder().String(edited("UTF-8", "EUC-KR"))
	require.NoError(t, err)
	enveloped := edited("<Document", "<Envelope><AppHdr/><Document") + "</Envelope>"
	for _, file := range []string{camt, "\uFEFF" + camt, inCP949, enveloped} {
		r := read(t, file)
		require.Equal(t, "a|e -1000 03-04 00:30:00; b 300 03-04; c 400 03-04", r.lines())
		assert.Equal(t, "점심", r.all[0].Note)
		assert.Equal(t, 2, r.Entries)
		assert.Equal(t, "03-04 00:00 to 03-05 00:00", r.periods())
		assert.Empty(t, r.Warnings)
	}
}

func TestAnUntidyCamtIsReadWithAWarning(t *testing.T) {
	t.Parallel()
	pending := read(t, edited("<Cd>BOOK", "<Cd>PDNG"))
	assert.Equal(t, "b 300 03-04; c 400 03-04", pending.lines())
	assert.Equal(t, 1, pending.Entries)
	assert.Contains(t, pending.warnings(), "statement 1: it does not add up: its balance moves by -300 and its entries by 700")

	uneven := read(t, edited(">400<", ">401<"))
	assert.Equal(t, "a|e -1000 03-04 00:30:00; 700 03-04", uneven.lines())
	assert.Contains(t, uneven.warnings(), "entry 2: its payments do not add up")

	paged := read(t, edited("<CreDtTm>", "<StmtPgntn><PgNb>1</PgNb><LastPgInd>false</LastPgInd></StmtPgntn><CreDtTm>"))
	assert.Empty(t, paged.Periods)
	assert.Contains(t, paged.warnings(), "one page of several")
	assert.Equal(t, "03-04 00:00 to 03-04 14:00", read(t, edited("2026-03-05T01", "2026-03-04T14")).periods(), "it ends when it was drawn")
}

func TestABrokenCamtIsRefused(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		camt[:len(camt)-11]:                                       "cut short",
		camt[:len(camt)/2]:                                        "cut short",
		edited("</Refs>", "</Ref>"):                               "line 8: the XML is not well formed",
		edited("<Document", "<!DOCTYPE a><Document"):              "DOCTYPE",
		edited("<Ntry>", "<Ntry>"+strings.Repeat("<a>", 40)):      "over 32 elements deep",
		edited("점심", strings.Repeat("a", 2<<20)):                  "over 1 MiB",
		edited("1000.00", "1e3"):                                  `entry 1: the amount "1e3"`,
		edited("1000.00", "1000.50"):                              "more decimal places than KRW",
		edited("<Sts>BOOK", `<Amt Ccy="KRW">1</Amt><Sts>BOOK`):    "entry 2: Amt appears twice",
		edited("<CdtDbtInd>DBIT</CdtDbtInd><Sts>", "<Sts>"):       "must be CRDT or DBIT",
		strings.ReplaceAll(camt, "BkToCstmrStmt", "BkToCstmrRpt"): "not a camt.053",
	} {
		assert.Contains(t, read(t, file).fault, want)
	}
}

func TestReportsAndNotificationsHaveEntriesAndCoverNothing(t *testing.T) {
	t.Parallel()
	for format, names := range map[string][2]string{"camt.052": {"BkToCstmrAcctRpt", "Rpt>"}, "camt.054": {"BkToCstmrDbtCdtNtfctn", "Ntfctn>"}} {
		file := strings.NewReplacer("BkToCstmrStmt", names[0], "Stmt>", names[1]).Replace(camt)
		r := read(t, file)
		assert.Equal(t, read(t, camt).lines(), r.lines())
		assert.Equal(t, format, r.Format)
		assert.Empty(t, r.Periods)
		assert.Contains(t, r.warnings(), "need not have every entry")

		told := usual
		told.Period = read(t, camt).Periods[0]
		assert.Equal(t, "03-04 00:00 to 03-05 00:00", readWith(t, told, file).periods())
	}
}

func camtOf(account, day, reference string) string {
	return `<Stmt><Acct><Id><Othr><Id>` + account + `</Id></Othr></Id></Acct><FrToDt><FrDtTm>` + day + `T00:00:00</FrDtTm><ToDtTm>` + day + `T23:59:59</ToDtTm></FrToDt>
		<Ntry><NtryRef>` + reference + `</NtryRef><Amt>5</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>` + day + `</Dt></BookgDt></Ntry></Stmt>`
}

func document(statements ...string) string {
	return "<Document><BkToCstmrStmt>" + strings.Join(statements, "") + "</BkToCstmrStmt></Document>"
}

func TestAnotherAccountsLinesAreNeverMergedIn(t *testing.T) {
	t.Parallel()
	own, other := camtOf("11-1", "2026-03-04", "a"), camtOf("22-2", "2026-03-05", "b")
	for name, file := range map[string]string{
		"one camt": document(own, other),
		"a ZIP":    zipOf(t, "a.xml", document(own), "b.xml", document(other)),
		"titles":   "계좌번호,11-1\n" + english + "2026-03-04,a,-5\nAccount: 22-2\n" + english + "2026-03-05,b,-5\n",
	} {
		require.Equal(t, "account", read(t, file).asked(), name)
		assert.Equal(t, []string{"11-1", "22-2"}, read(t, file).refusal.Questions[0].Choices, name)
		r := readAs(t, `{"accounts": ["111"]}`, file)
		assert.Equal(t, "a -5 03-04", r.lines(), name)
		assert.Equal(t, "03-04 00:00 to 03-05 00:00", r.periods(), name)
		assert.Equal(t, []string{"11-1", "22-2"}, r.Accounts, name)
		assert.Contains(t, r.skipped(), "of_other_account", name)
		assert.Contains(t, readAs(t, `{"accounts": ["33"]}`, file).fault, `of the account "11-1", and the route's layout names "33"`, name)
	}
	assert.Equal(t, "b -5 03-04", readAs(t, `{"columns": {"Own": "account"}, "accounts": ["2"]}`, "Date,Ref,Amount,Own\n2026-03-04,a,-5,1\n2026-03-04,b,-5,2\n").lines())
}

// The samples are other projects' files, with a table of what each holds.
func TestOtherBanksStatements(t *testing.T) {
	t.Parallel()
	dir := os.Getenv("ISO20022_DIR")
	if dir == "" {
		t.Skip("ISO20022_DIR is not set")
	}
	sources, err := os.Open(filepath.Join(dir, "camt053", "SOURCES.tsv"))
	require.NoError(t, err)
	defer sources.Close()
	table := csv.NewReader(sources)
	table.Comma = '\t'
	rows, err := table.ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(rows), 1)

	for _, row := range rows[1:] {
		name, entries, addsUp := row[0], row[7], row[11]
		file, err := os.ReadFile(filepath.Join(dir, "camt053", name))
		require.NoError(t, err)
		r := read(t, string(file))
		if r.asked() == "account" { // the table counts the entries of all of a file's accounts
			all := usual
			all.Layout.Accounts = r.refusal.Questions[0].Choices
			r = readWith(t, all, string(file))
		}
		assert.Equal(t, entries, strconv.Itoa(r.Entries), "%s: %s", name, r.fault)
		assert.Equal(t, addsUp == "no", strings.Contains(r.warnings(), "does not add up"), "%s: %s", name, r.warnings())
	}
}
