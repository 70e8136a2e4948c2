package reconcile_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/korean"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func camtOf(day string, t sent, booking string) string {
	return fmt.Sprintf(`<Document><BkToCstmrStmt><Stmt><Ntry><Amt Ccy="KRW">%d</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts>
		<BookgDt><Dt>%s</Dt></BookgDt><AcctSvcrRef>%s</AcctSvcrRef><NtryDtls><TxDtls><Refs><TxId>%s</TxId></Refs></TxDtls></NtryDtls>
		</Ntry></Stmt></BkToCstmrStmt></Document>`, t.amount, day, booking, t.reference)
}

func overlappingFilesChangeNothingTwice(s scene) {
	t := s.t
	a, b, c := s.pay(1000), s.pay(2000), s.pay(3000)
	aLine, bLine, stranger := a.line(), b.line(), line("stranger", 9)
	day := bLine[:len(time.DateOnly)]

	replies := drive.Race(t, 5, func(int) (*opsclient.UploadStatementReply, error) {
		return s.tryUpload(csvOf(aLine, bLine, stranger), opsclient.UploadStatementParams{})
	})
	require.Equal(t, map[string]int{"201": 1, "200": 4}, drive.Tally(replies))
	for _, reply := range replies {
		assert.Equal(t, string(replies[0].Body), string(reply.Body))
	}
	assert.Equal(t, "200 3/2/1", s.upload(csvOf(aLine, bLine, stranger)))
	assert.Equal(t, "201 3/2/0", s.upload(csvOf(stranger, bLine, c.line())))
	assert.Equal(t, "201 1/1/0", s.upload(camtOf(day, b, "77")))
	assert.Equal(t, []string{"missing_on_our_side 9"}, told(s.breaks("open")))

	assert.Equal(t, "201 1/0/1", s.upload(camtOf(day, b, "78")), "the network has really booked it again")
	assert.Equal(t, "201 1/0/0", s.upload(camtOf(day, b, "78")+"\n"))
	assert.Equal(t, []string{"duplicate 2000", "missing_on_our_side 9"}, told(s.breaks("open")))
}

func filesAreReadOrRefusedWhole(s scene) {
	t := s.t
	paid := s.pay(1_000)
	text := fmt.Sprintf("거래내역 조회\r\n\r\n거래일자,적요,출금(원),입금(원),참조번호\r\n%s,똠방각하,\"1,000\",,%s\r\n", time.Now().In(seoul).Format("2006.01.02"), paid.reference)
	inCP949 := func(text string) string { return drive.Must(korean.EUCKR.NewEncoder().String(text))(t) }
	stored := func() int {
		return s.count(`SELECT (SELECT count(*) FROM statements WHERE route = $1) + (SELECT count(*) FROM uploaded_lines WHERE route = $1)`, s.route)
	}

	long := text + strings.Repeat("2026-01-05,이자,,7,stranger\r\n", 2500) // more than one batch
	assert.Regexp(t, `^400 layout_needed .*Row 2505: the date "03/04/2026" is ambiguous`, s.upload(inCP949(long+"03/04/2026,,5,,x\r\n")))
	assert.Regexp(t, `^400 .*encoding=utf-8`, s.upload(text))
	assert.Equal(t, "200 2501/1/1", resultOf(drive.Must(s.tryUpload(long, opsclient.UploadStatementParams{DryRun: new(true), Encoding: new("UTF-8")}))(t)))
	assert.Zero(t, stored())

	assert.Equal(t, "201 1/1/0", s.upload(inCP949(text+"합계,,\"1,000\",0,\r\n")))
	assert.Equal(t, "201 1/1/0", s.upload("\uFEFF"+text), "a byte order mark says more than the route does")
	assert.Equal(t, "201 1/1/0", s.upload(inCP949("거래일,거래번호,적요,금액\n"+strings.Replace(paid.line(), ",", ",0001,이체 ", 1))), "the reference is in the note")
	assert.Regexp(t, "^400 invalid_request body", s.upload(""))
	assert.Regexp(t, "^400 invalid_request encoding", resultOf(drive.Must(s.tryUpload(text, opsclient.UploadStatementParams{Encoding: new("latin1")}))(t)))
	s.route = "nowhere"
	assert.Regexp(t, "^400 invalid_request route", s.upload(text))
}

// raw sends a request as it is written, stops sending, and returns the status.
func (s scene) raw(path, token, headers, body string) int {
	s.t.Helper()
	conn := drive.Must(new(net.Dialer).DialContext(s.t.Context(), "tcp", s.Addresses.Ops))(s.t).(*net.TCPConn)
	defer conn.Close()
	drive.Must(fmt.Fprintf(conn, "POST /ops/v1/%s HTTP/1.1\r\nHost: bank\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n%s", path, token, headers, body))(s.t)
	require.NoError(s.t, conn.CloseWrite())
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(s.t, err)
	defer reply.Body.Close()
	return reply.StatusCode
}

func onlyAnOperatorsUploadMayBeLarge(s scene) {
	t, token, upload := s.t, s.Operators[drive.Maker].Token, "statements?dry_run=true&route="+s.route
	file := csvOf(strings.Repeat(line("many", -1), 4000))
	require.Greater(t, len(file), 64<<10)
	chunk := func(text string) string { return fmt.Sprintf("%x\r\n%s\r\n", len(text), text) }
	sized := func(text string) string { return fmt.Sprint("Content-Length: ", len(text)) }
	const chunked, end, name = "Transfer-Encoding: chunked", "0\r\n\r\n", `{"name": "Chunked"}`
	largeName := name + strings.Repeat(" ", 64<<10)

	for what, c := range map[string]struct {
		path, token, headers, body string
		want                       int
	}{
		"a file":               {upload, token, sized(file), file, 200},
		"a file in chunks":     {upload, token, chunked, chunk(file) + end, 200},
		"a file cut short":     {upload, token, sized(file + "more"), file, 400},
		"chunks cut short":     {upload, token, chunked, chunk(file), 400},
		"a file over 2 GiB":    {upload, token, "Content-Length: 2147483649", file, 413},
		"a compressed file":    {upload, token, sized(file) + "\r\nContent-Encoding: gzip", file, 415},
		"a form":               {upload, token, sized(file) + "\r\nContent-Type: multipart/form-data; boundary=x", file, 400},
		"a stranger's file":    {upload, "none", "Content-Length: 1000000000", file, 401},
		"support's file":       {upload, s.Operators[drive.Support].Token, "Content-Length: 1000000000", file, 403},
		"JSON in chunks":       {"customers", token, chunked, chunk(name) + end, 201},
		"large JSON":           {"customers", token, sized(largeName), largeName, 413},
		"large JSON in chunks": {"customers", token, chunked, chunk(largeName) + end, 413},
	} {
		assert.Equal(t, c.want, s.raw(c.path, c.token, c.headers, c.body), what)
	}
}

func aFileThatWasCutShortIsFinished(s scene) {
	t := s.t
	paid := s.pay(1000)
	assert.Equal(t, "201 0/0/0", s.upload(csvOf()))
	lines := []string{paid.line(), line("zz", -3)}
	for i := range 1100 { // two batches' worth, each of which comes to nothing
		lines = append(lines, line(fmt.Sprint("a", i), 5), line(fmt.Sprint("a", i), -5))
	}
	file, address := csvOf(lines...), testbed.FreeAddress(t)
	other := drive.Must(s.AddService(t.Context(), sandbox.WriteProgram, "--roles", "ops", "--ops-listen", address))(t)

	// An uncommitted rival for the break of the file's last line stops the instance after its first batch.
	rival := drive.Must(s.Ledger().Begin(t.Context()))(t)
	drive.Must(rival.Exec(t.Context(), `INSERT INTO breaks (id, opened_at, ours, theirs, urgent, reference, route, currency, suggested_cause)
		VALUES (gen_random_uuid(), now(), 0, 0, false, 'zz', $1, 'KRW', 'other')`, s.route))(t)
	request := drive.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+address+"/ops/v1/statements?route="+s.route, strings.NewReader(file)))(t)
	request.Header.Set("Authorization", "Bearer "+s.Operators[drive.Maker].Token)
	lost := make(chan error)
	go func() {
		reply, err := new(http.Transport).RoundTrip(request)
		if err == nil {
			_, _ = io.Copy(io.Discard, reply.Body)
			_ = reply.Body.Close()
		}
		lost <- err
	}()
	ledger := s.Ledger()
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.NoError(c, ledger.QueryRow(t.Context(), `SELECT FROM uploaded_lines WHERE route = $1 LIMIT 1`, s.route).Scan())
	})
	other.Kill()
	require.Error(t, <-lost)
	require.NoError(t, rival.Rollback(t.Context()))

	assert.Equal(t, "201 2202/2201/1", s.upload(file))
	assert.Equal(t, 2202, s.count(`SELECT sum(times) FROM uploaded_lines WHERE route = $1`, s.route))
	assert.Equal(t, []string{"missing_on_our_side 3"}, told(s.breaks("open")))
	assert.Empty(t, s.breaks("cleared"), "no reference was judged by half of its lines")
}
