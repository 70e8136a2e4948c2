package console_test

import (
	"bytes"
	"encoding/csv"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestEveryPageComesInBothLanguagesWithNothingFromOutside(t *testing.T) {
	s := shared(t)
	d := s.desk(drive.Checker)
	for _, link := range d.get("/console").Find("nav a").EachIter() {
		path := link.AttrOr("href", "")
		english, korean := d.get(path), d.withHeader("Accept-Language", "ko-KR,en;q=0.5").get(path)
		require.Equal(t, [2]int{200, 200}, [2]int{english.status, korean.status}, path)
		assert.Regexp(t, `^[A-Za-z ]+$`, english.text("h1"))
		assert.Regexp(t, `^[\p{Hangul} ]+$`, korean.text("h1"))
		assert.Zero(t, english.Find(`[style], script:not([src]), [src]:not([src^="/console/"]), [href]:not([href^="/console/"]):not([href^="#"])`).Length(), path)
		if export, has := korean.Find(`a[href*=".csv"]`).Attr("href"); has {
			assert.NotEmpty(t, sheetIn(t, d.get(export)), export)
		}
	}

	d.get(d.get("/console/jobs").Find("#language").AttrOr("href", ""))
	assert.Equal(t, "현황", d.get("/").text("h1"), "the choice is remembered")
	for path, status := range map[string]int{
		"/console/nowhere": 404, "/console/transfers/trf_nothing": 404, "/console/reviews?status=odd": 400, "/console/transfers?cursor=x": 400,
		"/console/transfers?q=%00": 400, "/console/transfers?q=%ff": 400, "/console/transfers?q=nothing": 200, "/console/jobs?done=%00": 200,
	} {
		shown := d.get(path)
		assert.Equal(t, status, shown.status, path)
		assert.NotEmpty(t, shown.text("[role=alert], .empty, table"), path)
	}
}

func TestALongListComesInPagesThatKeepTheirFilter(t *testing.T) {
	s := shared(t)
	payer, shop, d := s.NewCustomer(100), s.NewCustomer(0), s.desk(drive.Support)
	oldest := payer.Pay(shop, 1).TransferID
	for range 50 {
		payer.Pay(shop, 1)
	}

	first := d.get("/console/transfers?status=POSTED&q=" + shop.AccountID)
	assert.Equal(t, 50, first.Find("#transfers tbody tr").Length())
	assert.Zero(t, first.rowsWith(oldest).Length())
	next := first.Find("a[rel=next]").AttrOr("href", "")
	second := d.get(next)
	assert.Equal(t, [3]int{1, 1, 0}, [3]int{second.Find("#transfers tbody tr").Length(), second.rowsWith(oldest).Length(), second.Find("a[rel=next]").Length()})
	assert.Len(t, sheetIn(t, d.get(second.Find(`a[href*=".csv"]`).AttrOr("href", ""))), 2, "the headings, and the rest of the list")

	refused := d.get(strings.Replace(next, "POSTED", "FAILED", 1))
	assert.Equal(t, 400, refused.status)
	assert.Contains(t, refused.text("[role=alert]"), "status is not what it was")
}

func TestAnAgentWithOnlyAnIDCanSayWhatHappened(t *testing.T) {
	s := shared(t)
	payer, shop, agent := s.named("홍길동", 1_000_000), s.named("김가게", 0), s.desk(drive.Support)
	lookUp := func(text string) page { return agent.get("/console/transfers?q=" + url.QueryEscape(" "+text+" ")) }
	silent, garbled := send(payer, otherBank("003", "6789"), 7000, ""), send(payer, otherBank("088", "0007"), 50_000, "")
	s.becomes(silent, "UNKNOWN")
	s.becomes(garbled, "POSTED")
	drive.Must(s.SendCredit(t.Context(), sandboxclient.NetworkCredit{AccountNumber: shop.AccountNumber, Amount: 900, Reference: "in-" + shop.AccountNumber}))(t)

	for text, told := range map[string]string{
		send(payer, shop.Destination(), 1200, ""):         `^Your transfer of 1,200 KRW to \*+\d{4} \(김\*게\) was completed at \d\d:\d\d KST`,
		send(payer, shop.Destination(), 5_000_000, ""):    `did not go through. The available balance was too low. No money left your account.$`,
		send(payer, otherBank("088", "0001"), 1, ""):      `to Shinhan Bank \*+0001 did not go through. The other bank refused it`,
		send(s.suspect(payer), shop.Destination(), 1, ""): `^The bank is checking`,
		delay(payer, shop.Destination(), 1):               `will go at .* you can cancel it.$`,
		"in-" + shop.AccountNumber:                        `^900 KRW from .* arrived in your account`,
		silent:                                            `waiting for the other bank to confirm it.* do not send it again.$`,
	} {
		shown := lookUp(text)
		assert.Regexp(t, told, shown.text("#tell-en"))
		assert.Regexp(t, `\d원`, shown.text("#tell-ko"))
		for _, private := range []string{"홍길동", "김가게", payer.AccountNumber, shop.AccountNumber, "00112345"} {
			assert.NotContains(t, string(shown.body), private)
		}
	}

	shown := lookUp(garbled)
	assert.Regexp(t, `Payment.*HTTP 500.*Unknown Error status.*their processing.*Inquiry.*Settled`, shown.text("#calls tbody"))
	assert.Regexp(t, `홍\*동.*50,000 KRW.*950,000 KRW.*clearing-KRW.*50,000 KRW`, shown.text("#entries tbody"))
	assert.Regexp(t, `Sent by the customer.*Within limits.*Reserved.*Unknown.*Posted`, shown.text("#timeline"))

	assert.Regexp(t, `^[1-9]`, agent.get("/").text("#queue-unknown b"))
	maker := s.desk(drive.Maker)
	assert.Contains(t, maker.send(maker.formIn(maker.get("/console/unknown"), "inquire", silent)).notice(), "being asked again")
}

func TestADeadLetterIsResentFromItsQueue(t *testing.T) {
	s := shared(t)
	failed, d := send(s.NewCustomer(1), otherBank("088", "0001"), 1, ""), s.desk(drive.Maker)
	var queue page
	drive.Eventually(t, func(c *assert.CollectT) {
		queue = d.get("/console/notifications")
		for next := queue.Find("[rel=next]"); len(queue.actions(failed)) == 0 && next.Length() > 0; next = queue.Find("[rel=next]") {
			queue = d.get(next.AttrOr("href", ""))
		}
		assert.Equal(c, []string{"resend"}, queue.actions(failed))
	})
	d.send(d.formIn(queue, "resend", failed))
	assert.Equal(t, []any{"requested", "allowed"}, s.audited(failed, "notification.resend"))
}

// sheetIn returns a download's rows.
func sheetIn(t *testing.T, p page) [][]string {
	t.Helper()
	require.Equal(t, "text/csv; charset=utf-8", p.header.Get("Content-Type"))
	require.Contains(t, p.header.Get("Content-Disposition"), "attachment")
	text, marked := bytes.CutPrefix(p.body, []byte("\uFEFF"))
	require.True(t, marked, "Excel needs the byte order mark to read Korean")
	return drive.Must(csv.NewReader(bytes.NewReader(text)).ReadAll())(t)
}

func TestAMemoStaysTextInAPageAndInASpreadsheet(t *testing.T) {
	s := shared(t)
	const markup, formula = `"><script>alert(1)</script><b id=x>{1}`, `=SUM(1,2)`
	payer, d := s.named(markup, 1000), s.desk(drive.Checker)
	paid := send(payer, otherBank("088", "6789"), 10, markup)
	send(s.suspect(payer), otherBank("088", "6789"), 20, formula)
	send(payer, otherBank("088", "6789"), 30, "점심, \"국밥\"\n110-123-456789")
	s.adjust(payer, 1, markup)

	assert.Equal(t, markup, d.get("/console/transfers/"+paid).text("#memo"))
	for _, path := range []string{"/console/transfers/" + paid, "/console/transfers?q=" + payer.AccountID, "/console/approvals", "/console/transfers?q=" + url.QueryEscape(markup)} {
		shown := d.get(path)
		assert.Contains(t, shown.text("main")+shown.Find("#q").AttrOr("value", ""), markup, path)
		assert.Zero(t, shown.Find("#x, body script").Length(), path)
	}

	columns := func(d desk) (rows [][]string) {
		for _, row := range sheetIn(t, d.get("/console/transfers.csv?q="+payer.AccountNumber))[1:4] {
			rows = append(rows, row[7:12])
		}
		return rows
	}
	assert.Equal(t, [][]string{
		{"'088", "'001123456789", "30", "KRW", "점심, \"국밥\"\n110-123-456789"},
		{"'088", "'001123456789", "20", "KRW", "'" + formula},
		{"'088", "'001123456789", "10", "KRW", "'" + markup},
	}, columns(d))
	assert.Equal(t, []string{"'088", "'********6789", "30", "KRW", "'***"}, columns(s.desk(drive.Support))[0])
	assert.Contains(t, string(d.get("/console/reviews.csv").body), `,Shinhan Bank (088 001123456789),20,KRW,"'=SUM(1,2)",`)
}
