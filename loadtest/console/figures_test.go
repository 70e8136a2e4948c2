package console_test

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// closedDay returns a bank of the test's own, in which nothing moves any more. Today has been settled, with
// payments, credits and a return, and the route primary, which is not fetched, has had no statement for three days.
func closedDay(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	testbed.AwaitNewDay(3 * time.Minute)
	s := scene{drive.On(t, testbed.NewBank(t, func(file *sandbox.NetworkFile) {
		for _, route := range file.Routes {
			route.Statements.UploadOnly, route.Statements.DueAfter = true, time.Nanosecond
		}
	})), t}
	payer := s.named("홍길동", 9_000_000)
	payer.WithNewAccount("USD", 125_050)
	for i, bank := range []string{"088", "020", "088", "088"} {
		s.becomes(send(payer, otherBank(bank, "6789"), int64(i+1)*110_000, ""), "POSTED")
		payer.Pay(s.NewCustomer(0), 700)
		delay(payer, otherBank(bank, "6789"), int64(i+1)*1000)
	}
	s.becomes(send(payer, otherBank("020", "0006"), 45_000, ""), "REVERSED")
	for _, reference := range []string{"salary", "rent", "gift"} {
		drive.Must(s.SendCredit(t.Context(), sandboxclient.NetworkCredit{AccountNumber: payer.AccountNumber, Amount: 300_000, Reference: reference}))(t)
	}
	s.runOnce("fetch_statements")
	require.Empty(t, s.missing(), "a day that has not ended needs no statement")
	moved := drive.Must(s.Ledger().Exec(t.Context(), `UPDATE route_traffic SET first_day = first_day - 3 WHERE first_day = $1`, today()))(t)
	require.EqualValues(t, 1, moved.RowsAffected(), "only one route has carried money")
	return s
}

func (s scene) settleToday() (report opsclient.SettlementReport) {
	s.t.Helper()
	require.Equal(s.t, "202", drive.Result(s.Ops(drive.Maker).CloseDayWithResponse(s.t.Context(), today())))
	drive.Eventually(s.t, func(c *assert.CollectT) {
		report = *drive.Must(s.Ops(drive.Support).GetSettlementWithResponse(s.t.Context(), today()))(s.t).JSON200
		assert.Equal(c, "settled", report.Status)
	})
	return report
}

// runOnce switches a job off, and waits for one run of it.
func (s scene) runOnce(name string) {
	s.t.Helper()
	admin := s.Ops(drive.Maker)
	require.Equal(s.t, "200", drive.Result(admin.DisableJobWithResponse(s.t.Context(), name)))
	require.True(s.t, drive.Must(admin.RunJobWithResponse(s.t.Context(), name))(s.t).JSON200.RunsOnce)
	s.awaitRunOf(name)
}

func (s scene) awaitRunOf(name string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		for _, job := range drive.Must(s.Ops(drive.Support).ListJobsWithResponse(s.t.Context()))(s.t).JSON200.Items {
			assert.False(c, job.Name == name && (job.RunsOnce || job.Enabled || job.Failures > 0), "%+v", job)
		}
	})
}

func (s scene) missing() (days []string) {
	s.t.Helper()
	for _, m := range drive.Must(s.Ops(drive.Support).GetOverviewWithResponse(s.t.Context()))(s.t).JSON200.MissingStatements {
		days = append(days, m.Route+" "+m.Day)
	}
	return days
}

func daysAgo(days int) string {
	return time.Now().UTC().Add(9*time.Hour).AddDate(0, 0, -days).Format(time.DateOnly)
}

func (s scene) getJSON(path string, into any) (status int) {
	s.t.Helper()
	request := drive.Must(http.NewRequestWithContext(s.t.Context(), http.MethodGet, "http://"+s.Addresses.Ops+path, nil))(s.t)
	request.Header.Set("Authorization", "Bearer "+s.Operators[drive.Support].Token)
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	require.NoError(s.t, err)
	defer reply.Body.Close()
	require.NoError(s.t, json.Unmarshal(drive.Must(io.ReadAll(reply.Body))(s.t), into))
	return reply.StatusCode
}

// addUp follows a figure's link through pages of two, and returns the number of its parts and their sum.
func (s scene) addUp(link string) (total [2]int64) {
	s.t.Helper()
	link += map[bool]string{true: "&", false: "?"}[strings.Contains(link, "?")] + "limit=2"
	for path := link; ; {
		var page opsclient.Parts
		require.Equal(s.t, http.StatusOK, s.getJSON(path, &page), path)
		require.LessOrEqual(s.t, len(page.Items), 2)
		for _, part := range page.Items {
			total = [2]int64{total[0] + 1, total[1] + part.Amount}
		}
		if page.NextCursor == nil {
			return total
		}
		path = link + "&cursor=" + *page.NextCursor
	}
}

func TestADaysClose(t *testing.T) {
	s := closedDay(t)
	t.Run("each figure is the sum of its parts", func(t *testing.T) { eachFigureIsTheSumOfItsParts(scene{s.Bank, t}) })
	t.Run("a day with no statement is overdue", func(t *testing.T) { aDayWithNoStatementIsOverdue(scene{s.Bank, t}) })
}

func eachFigureIsTheSumOfItsParts(s scene) {
	t, report, api := s.t, s.settleToday(), s.Bookkeeper()
	for range 3 { // more than a page
		drive.PlaceHold(t, api, drive.HoldOf(drive.NewChartAccount(t, api, "asset", "KRW"), 7))
	}
	trial := drive.Must(s.Ops(drive.Support).GetTrialBalanceWithResponse(t.Context()))(t).JSON200
	var inUse []string
	for _, c := range trial.Currencies {
		for _, line := range c.Lines {
			assert.Equal(t, line.Credit-line.Debit, s.addUp(line.Parts)[1], line.Parts)
			assert.Equal(t, line.Held, s.addUp(cmp.Or(line.HeldParts, c.HeldParts+"?line="+line.Code))[1], line.Name)
		}
		assert.Equal(t, c.Held, s.addUp(c.HeldParts)[1], c.HeldParts)
		if c.InUse {
			inUse = append(inUse, c.Currency)
		}
	}
	assert.Equal(t, []string{"KRW", "USD"}, inUse)
	assert.EqualValues(t, 10_021, trial.Currencies[0].Held)

	// What is posted later is in neither report.
	s.becomes(send(s.NewCustomer(5), otherBank("088", "6789"), 5, ""), "POSTED")
	for _, line := range trial.Currencies[0].Lines[1:] {
		assert.Equal(t, line.Credit-line.Debit, s.addUp(line.Parts)[1], line.Parts)
	}
	all := report.Totals
	assert.Equal(t, []int64{1_145_000, 900_000, 45_000, -200_000}, []int64{all.Sent, all.Received, all.Returned, all.Net})
	for _, p := range append(report.Positions, opsclient.Position{
		SentCount: all.SentCount, Sent: all.Sent, ReceivedCount: all.ReceivedCount, Received: all.Received,
		ReturnedCount: all.ReturnedCount, Returned: all.Returned, Net: all.Net, Links: &all.Links,
	}) {
		for link, want := range map[string][2]int64{
			p.Links.SentParts: {p.SentCount, p.Sent}, p.Links.ReceivedParts: {p.ReceivedCount, p.Received},
			p.Links.ReturnedParts: {p.ReturnedCount, p.Returned}, p.Links.NetParts: {p.SentCount + p.ReceivedCount + p.ReturnedCount, p.Net},
		} {
			assert.Equal(t, want, s.addUp(link), link)
		}
	}

	d := s.desk(drive.Support)
	sheet := sheetIn(t, d.get("/console/settlements/"+today()+"/report.csv"))
	assert.Equal(t, []string{"Total", "5", "1145000", "3", "900000", "1", "45000", "-200000", ""}, sheet[len(sheet)-1])
	assert.Len(t, sheetIn(t, d.get("/console/settlements/"+today()+"/parts.csv?figure=sent&bank_code=088")), 1+3)
	books := string(d.get("/console/trial-balance.csv").body)
	assert.Regexp(t, `,USD,Total,\d+,1250.50,1250.50,0.00`, books)
	assert.NotContains(t, books, "EUR")
	soon := time.Now().Add(time.Second).In(time.FixedZone("", 9*3600)).Format("2006-01-02T15:04:05")
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Regexp(c, `Credit,[^,]+,[^,]+\r\n(?s:.*),USD,Total,\d+,1250.50,1250.50,,\r`, string(d.get("/console/trial-balance.csv?at="+soon).body))
	})
	assert.NotContains(t, string(d.get("/console/trial-balance.csv?at=2001-01-01T00:00").body), "KRW")
	assert.Equal(t, 400, d.get("/console/trial-balance?at=2999-01-01T00:00").status)

	for path, status := range map[string]int{
		"/settlements/" + today() + "/parts?figure=lost": 400, "/settlements/" + today() + "/parts?bank_code=%00": 400, "/settlements/2001-01-01/parts": 404,
		"/trial-balance/KRW/nothing/parts": 404, "/trial-balance/won/held/parts": 400, "/trial-balance/KRW/held/parts?through=1": 400,
		"/trial-balance/KRW/clearing/parts?through=-1": 400, "/trial-balance/KRW/held/parts?line=nothing": 400,
	} {
		assert.Equal(t, [2]int{status, status}, [2]int{s.getJSON("/ops/v1"+path, new(any)), d.get("/console" + path).status}, path)
	}
}

func aDayWithNoStatementIsOverdue(s scene) {
	t := s.t
	upload := func(params opsclient.UploadStatementParams, lines string) string {
		params.Route = "primary"
		reply := drive.Must(s.Ops(drive.Maker).UploadStatementWithBodyWithResponse(t.Context(), &params, "text/csv", strings.NewReader("Date,Reference,Amount\n"+lines)))(t)
		require.NotNil(t, reply.JSON201, "%s", reply.Body)
		return reply.JSON201.StatementID
	}
	assert.Equal(t, []string{"primary " + daysAgo(3), "primary " + daysAgo(2), "primary " + daysAgo(1)}, s.missing())
	metrics := drive.Metrics(t, s.Addresses.WriteMetrics)
	assert.Contains(t, metrics, `wonjang_days_without_statement{route="primary"} 3`)
	assert.Contains(t, metrics, `wonjang_days_without_statement{route="alternate"} 0`)

	from := drive.Must(time.Parse(time.RFC3339, daysAgo(2)+"T00:00:00+09:00"))(t)
	upload(opsclient.UploadStatementParams{From: &from, To: new(from.Add(24 * time.Hour))}, "")
	single := upload(opsclient.UploadStatementParams{}, daysAgo(3)+" 10:30:00,interest,12\n")
	assert.Equal(t, []string{"primary " + daysAgo(1)}, s.missing())

	asked := drive.Must(s.Ops(drive.Maker).RequestWithdrawalWithResponse(t.Context(), single, opsclient.Withdrawal{Reason: "Another account's"}))(t)
	require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(t.Context(), asked.JSON202.ApprovalID)))
	assert.Equal(t, []string{"primary " + daysAgo(3), "primary " + daysAgo(1)}, s.missing())

	// A gateway's statement counts only if it is of the whole day.
	vouch := func(length string) {
		drive.Must(s.Ledger().Exec(t.Context(), `UPDATE statement_routes SET vouched = tstzmultirange(tstzrange($1, $1::timestamptz + $2::text::interval))`,
			from.Add(24*time.Hour), length))(t)
	}
	vouch("1 hour")
	assert.Len(t, s.missing(), 2)
	vouch("24 hours")
	assert.Equal(t, []string{"primary " + daysAgo(3)}, s.missing())
}
