package console_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const statementHeadings = "거래일자,참조번호,금액\n"

// today is the day in Seoul.
func today() string { return time.Now().UTC().Add(9 * time.Hour).Format(time.DateOnly) }

func statementLine(reference string, amount int64) string {
	return fmt.Sprintf("%s,%s,%d\n", today(), reference, amount)
}

// upload sends the form as a browser does, with the file last.
func (d desk) upload(f form, file string) page {
	d.t.Helper()
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for name := range f.values {
		if name != "file" {
			require.NoError(d.t, parts.WriteField(name, f.values.Get(name)))
		}
	}
	drive.Must(io.WriteString(drive.Must(parts.CreateFormFile("file", "명세서.csv"))(d.t), file))(d.t)
	require.NoError(d.t, parts.Close())
	return drive.Must(d.withHeader("Content-Type", parts.FormDataContentType()).try(http.MethodPost, f.action, &body))(d.t)
}

func (d desk) uploadForm() form {
	return d.formIn(d.get("/console/statements"), "statements", "").with("route", "primary")
}

func TestALargeStatementIsTriedAndABadOneNamesItsRow(t *testing.T) {
	s := shared(t)
	d, support := s.desk(drive.Maker), s.desk(drive.Support)
	upload, reference := d.uploadForm(), rand.Text()
	dryRun := form{upload.action + "?dry_run=true", upload.values}
	var large strings.Builder // far past the limit of any other form
	for i := range 5000 {
		large.WriteString(statementLine(fmt.Sprint(reference, i), 1))
	}

	tried := d.upload(dryRun, statementHeadings+large.String())
	assert.Equal(t, "Entries 5,000 Would match 0 Breaks to open 5,000", tried.text("#result"))
	assert.Contains(t, tried.notice(), "Nothing was stored")
	refused := d.upload(upload, statementHeadings+"yesterday,x,1\n"+large.String())
	assert.Equal(t, 400, refused.status)
	assert.Contains(t, refused.text("[role=alert]"), "row 2")

	small := statementHeadings + statementLine(reference, 1)
	assert.Equal(t, 403, d.upload(upload.with("csrf", ""), small).status)
	assert.Equal(t, 400, d.upload(upload.with("from", "soon"), small).status)
	assert.Equal(t, 400, d.send(upload).status, "not a multipart form")
	assert.Equal(t, "/console/sign-in", s.stranger().upload(upload, small).path)
	shown := support.get("/console/statements")
	assert.Zero(t, shown.Find("[type=file]").Length())
	assert.Equal(t, "Your roles do not allow this.", support.upload(upload.with("csrf", support.formIn(shown, "sign-out", "").values.Get("csrf")), small).notice())
	assert.NotContains(t, d.get("/console/breaks").text("main"), reference)
}

func TestAStatementsLinesComeInPagesAndAreMasked(t *testing.T) {
	s := shared(t)
	d, agent, file := s.desk(drive.Maker), s.desk(drive.Support), "거래일자,참조번호,금액,적요\n"
	reference := rand.Text() // one for all the lines, so that they make one break
	for amount := range 51 {
		file += fmt.Sprintf("2001-02-03,%s,%d,홍길동\n", reference, amount+1)
	}

	first := d.upload(d.uploadForm(), file)
	assert.Equal(t, "51", first.text("#in-breaks b"))
	assert.Equal(t, 50, first.Find("#entries tbody tr").Length())
	assert.Regexp(t, "^52.*51 KRW.*홍길동$", d.get(first.Find("[rel=next]").AttrOr("href", "")).text("#entries tbody"))
	masked := agent.get(first.path)
	assert.NotRegexp(t, `홍길동|명세서\.csv`, string(masked.body))
	assert.Empty(t, masked.actions(""))
	assert.Empty(t, agent.get("/console/layouts/primary").actions(""))
	assert.Equal(t, 404, agent.get("/console/layouts/nowhere").status)

	inKorean := d.withHeader("Accept-Language", "ko")
	refused := inKorean.send(d.formIn(d.get("/console/layouts/primary"), "correct_layout", "").with("topic", "zone").with("subject", "").with("was", "").with("choice", "Mars"))
	assert.Equal(t, 400, refused.status)
	assert.Zero(t, refused.Find("[role=alert] [lang=en]").Length())
}

func TestAFailureThatTheNetworkPaidGoesFromAStatementToItsCorrection(t *testing.T) {
	s := shared(t)
	failed, d, agent := send(s.NewCustomer(5000), otherBank("088", "0001"), 5000, ""), s.desk(drive.Maker), s.desk(drive.Support)
	s.becomes(failed, "FAILED")
	path, file := "/console/transfers/"+failed, statementHeadings+statementLine(s.transfer(drive.Support, failed).Attempts[0].Reference, -5000)

	first := d.upload(d.uploadForm(), file)
	assert.Equal(t, "Entries 1 Matched 0 Breaks 1", first.text("#result"))
	again := d.upload(d.uploadForm(), file)
	assert.Equal(t, first.path, again.path)
	assert.Contains(t, again.notice(), "taken in before")
	assert.Contains(t, agent.get(path).text("#tell-en"), "differs from the other bank's", "and not that no money left")
	assert.Regexp(t, `^[1-9]`, agent.get("/").text("#queue-breaks b"))

	breakPath := d.get("/console/breaks").rowsWith(failed).Find("a").AttrOr("href", "")
	assert.Contains(t, agent.get(breakPath).text("#lines"), "-5,000 KRW")
	assert.Equal(t, 400, d.press(breakPath, "confirm_break", "cause", "other").status, "which needs a note")
	confirmed := d.press(breakPath, "confirm_break", "cause", "other", "note", "Paid despite its refusal")
	assert.Equal(t, "Urgent · Confirmed", confirmed.text("#status"))
	assert.Contains(t, d.get("/console/breaks").text("#agreement"), "Other 1")

	d.press(path, "force_paid", "forced", "posted", "reason", "The statement has it")
	assert.Contains(t, s.desk(drive.Checker).press(path, "approve").text("#tell-en"), "it did reach the other bank")
}
