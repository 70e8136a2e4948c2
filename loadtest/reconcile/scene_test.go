// Package reconcile_test holds the running bank's books to statements: the simulator's, and files made to differ.
package reconcile_test

import (
	"crypto/rand"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const (
	grace    = 500 * time.Millisecond
	fetchJob = "fetch_statements"
)

var seoul = time.FixedZone("KST", 9*60*60)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "12") // these tests mostly wait for time limits to pass
	testbed.Main(m)
}

// A statement speaks for a whole route, so each test has a route, and a bank code, of its own.
var scenes = []struct {
	route string
	play  func(scene)
}{
	{"primary", func(s scene) { theSimulatorsStatementsAreFetched(s); whatIsSentBackMatchesTheSimulator(s) }},
	{"causes", eachDifferenceHasItsCause},
	{"queue", theQueueIsOrderedAndConfirmed},
	{"overlap", overlappingFilesChangeNothingTwice},
	{"cutoff", onlyWhatAStatementCoversIsMissing},
	{"waiting", aStatementDecidesAnUnknown},
	{"korean", filesAreReadOrRefusedWhole},
	{"limits", onlyAnOperatorsUploadMayBeLarge},
	{"crash", aFileThatWasCutShortIsFinished},
	{"corrected", aCorrectedFileReplacesTheWrongOne},
	{"withdrawn", aWithdrawnStatementLeavesNoLineOrBreak},
	{"misled", whatWasBookedOnAWithdrawnWordIsABreak},
	{"crowded", aReferenceWithThousandsOfLinesCanBeWithdrawn},
	{"preview", aDryRunSaysWhatTheUploadThenDoes},
	{"lines", aStatementListsItsLinesAndCountsThoseInBreaks},
	{"layout", aQuestionIsAnsweredOnce},
	{"older", anOlderStatementHasNoMadeUpTotals},
	{"account", anotherRoutesAccountIsWarnedOf},
	{"booked", aBreakIsBookedOnceAndBookedBack},
	{"suspense", whatIsBookedToSuspenseHasItsOwnWayOut},
	{"remedies", aCustomersMoneyIsNotBookedAway},
	{"either", aBreakIsBookedOrSentBackAndNeverBoth},
	{"lied", moneySentBackOnAWithdrawnWordIsABreak},
	{"recaused", aCauseIsCorrected},
	{"unbooked", aBookingOfAnAbsenceGoesWithItsStatement},
}

func bankCodeOf(scene int) string { return fmt.Sprint(900 + scene) }

func addRoutes(file *sandbox.NetworkFile) {
	delete(file.Institutions, "004")
	for i, s := range scenes {
		if s.route != "primary" {
			file.Routes[s.route] = new(*file.Routes["alternate"]) // the same gateway, under another name
		}
		route := file.Routes[s.route]
		route.FinalityWindow, route.NotFound = route.CallTimeout+100*time.Millisecond, "wait"
		route.Statements.Grace = grace
		file.Institutions[bankCodeOf(i)] = &sandbox.NetworkInstitution{Name: s.route, Route: s.route}
	}
	file.Routes["primary"].NotFound, file.Routes["primary"].Statements.UploadOnly = "fail", false
	file.Routes["korean"].Statements.Encoding = "cp949"
}

func TestReconciliation(t *testing.T) {
	bank := testbed.NewBank(t, addRoutes)
	whole := scene{Bank: drive.On(t, bank), t: t}
	whole.awaitFetch(time.Time{})
	require.Equal(t, "200", drive.Result(whole.Ops(drive.Maker).DisableJobWithResponse(t.Context(), fetchJob))) // which would also run on the hour

	t.Run("route", func(t *testing.T) {
		for i, s := range scenes {
			t.Run(s.route, func(t *testing.T) {
				t.Parallel()
				on := drive.On(t, bank)
				s.play(scene{on, t, s.route, bankCodeOf(i), on.NewCustomer(1_000_000)})
			})
		}
	})
	whole.CheckBooks()
	whole.clearingEqualsTheNetwork()
	whole.settlementCountsWhatWentBack()
	whole.verificationChecksTheBookings()
}

type scene struct {
	drive.Bank
	t               *testing.T
	route, bankCode string
	payer           *drive.Customer
}

// sent is a transfer to another bank.
type sent struct {
	id, reference string
	amount        int64
}

// send does not wait for a result. The simulator acts on the account's last digits.
func (s scene) send(lastDigits string, amount int64) sent {
	s.t.Helper()
	reply := s.payer.Send(rand.Text(), s.payer.Request(writeclient.Destination{BankCode: s.bankCode, AccountNumber: "110123" + lastDigits}, amount))
	t := drive.TransferIn(reply)
	require.NotNil(s.t, t, "%s", reply.Body)
	return sent{t.TransferID, "pay_" + strings.TrimPrefix(t.TransferID, "trf_") + "_1", amount}
}

func (s scene) pay(amount int64) sent {
	s.t.Helper()
	paid := s.send("0000", amount)
	s.becomes(paid, "POSTED")
	return paid
}

// becomes waits for a status, and any call for attention.
func (s scene) becomes(t sent, want string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		read, err := s.Ops(drive.Support).GetTransferWithResponse(s.t.Context(), t.id)
		require.NoError(c, err)
		require.NotNil(c, read.JSON200)
		assert.Equal(c, want, strings.TrimSpace(read.JSON200.Status+" "+read.JSON200.Attention))
	})
}

// line is a row of a CSV file for today, with no time.
func line(reference string, amount int64) string {
	return fmt.Sprintf("%s,%s,%d\n", time.Now().In(seoul).Format(time.DateOnly), reference, amount)
}

func (t sent) line() string { return line(t.reference, -t.amount) }

func csvOf(lines ...string) string { return "Date,Reference,Amount\n" + strings.Join(lines, "") }

// tryUpload sends a file again after a 503, as the API asks. All the scenes share one instance's queue of uploads.
func (s scene) tryUpload(file string, params opsclient.UploadStatementParams) (*opsclient.UploadStatementReply, error) {
	const tries = 5
	params.Route = s.route
	for try := 1; ; try++ {
		reply, err := s.Ops(drive.Maker).UploadStatementWithBodyWithResponse(s.t.Context(), &params, "application/octet-stream", strings.NewReader(file))
		if err != nil || reply.StatusCode() != http.StatusServiceUnavailable || try == tries {
			return reply, err
		}
		s.t.Logf("an upload is sent again after %s", reply.Body)
		time.Sleep(time.Second)
	}
}

// resultOf sums an upload up as "status entries/matched/breaks".
func resultOf(reply *opsclient.UploadStatementReply) string {
	for _, taken := range []*opsclient.Statement{reply.JSON200, reply.JSON201} {
		if taken != nil {
			return fmt.Sprintf("%d %d/%d/%d", reply.StatusCode(), taken.Entries, taken.Matched, taken.Breaks)
		}
	}
	return drive.Outcome(reply) + " " + reply.ApplicationProblemJSONDefault.Detail
}

func (s scene) upload(file string) string {
	s.t.Helper()
	return resultOf(drive.Must(s.tryUpload(file, opsclient.UploadStatementParams{}))(s.t))
}

func (s scene) uploadFor(from, to time.Time, file string) string {
	s.t.Helper()
	return resultOf(drive.Must(s.tryUpload(file, opsclient.UploadStatementParams{From: &from, To: &to}))(s.t))
}

// pastGrace returns a time by which all that has happened so far must be on a statement.
func pastGrace() time.Time {
	time.Sleep(grace + 10*time.Millisecond) // the rule under test is one of time
	return time.Now()
}

// breaks returns the route's, in the list's order.
func (s scene) breaks(status string) (found []opsclient.Break) {
	s.t.Helper()
	for params := (opsclient.ListBreaksParams{Status: &status, Limit: new(5)}); ; {
		page := drive.Must(s.Ops(drive.Support).ListBreaksWithResponse(s.t.Context(), &params))(s.t)
		require.NotNil(s.t, page.JSON200, "%s", page.Body)
		for _, b := range page.JSON200.Items {
			if b.Route == s.route {
				found = append(found, b)
			}
		}
		if params.Cursor = page.JSON200.NextCursor; params.Cursor == nil {
			return found
		}
	}
}

// told sums breaks up as "cause amount", with "urgent" or why each was cleared.
func told(breaks []opsclient.Break) (lines []string) {
	for _, b := range breaks {
		text := fmt.Sprintf("%s %d %s", b.SuggestedCause, b.Amount, b.ClearedBecause)
		if b.Urgent {
			text = "urgent " + text
		}
		lines = append(lines, strings.TrimSpace(text))
	}
	return lines
}

// awaitBreaks waits for the job that compares breaks again.
func (s scene) awaitBreaks(status string, want ...string) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		_, _ = s.Ops(drive.Maker).RunJobWithResponse(s.t.Context(), "recheck_breaks") // only sooner than it would
		assert.ElementsMatch(c, want, told(s.breaks(status)))
	})
}

func (s scene) awaitFetch(after time.Time) {
	s.t.Helper()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		jobs, err := s.Ops(drive.Support).ListJobsWithResponse(s.t.Context())
		require.NoError(c, err)
		require.NotNil(c, jobs.JSON200)
		for _, job := range jobs.JSON200.Items {
			if job.Name == fetchJob {
				require.NotNil(c, job.LastSuccessAt, job.LastError)
				assert.True(c, job.LastSuccessAt.After(after) && !job.Running && job.DueAt.After(*job.LastSuccessAt), job.LastError)
			}
		}
	})
}

func (s scene) fetch() {
	s.t.Helper()
	ops, asked := s.Ops(drive.Maker), time.Now()
	require.Equal(s.t, "200", drive.Result(ops.EnableJobWithResponse(s.t.Context(), fetchJob)))
	require.Equal(s.t, "200", drive.Result(ops.RunJobWithResponse(s.t.Context(), fetchJob)))
	s.awaitFetch(asked)
	require.Equal(s.t, "200", drive.Result(ops.DisableJobWithResponse(s.t.Context(), fetchJob)))
}

// story is a transfer's timeline, with the members that say what happened.
func (s scene) story(t sent) (lines []string) {
	s.t.Helper()
	read := drive.Must(s.Ops(drive.Support).GetTimelineWithResponse(s.t.Context(), t.id))(s.t)
	require.NotNil(s.t, read.JSON200, "%s", read.Body)
	for _, item := range read.JSON200.Items {
		words := []string{item.Kind}
		for _, member := range []string{"status", "action", "reason"} {
			if text, has := item.AdditionalProperties[member].(string); has {
				words = append(words, text)
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func (s scene) count(query string, args ...any) (count int) {
	s.t.Helper()
	require.NoError(s.t, s.Ledger().QueryRow(s.t.Context(), query, args...).Scan(&count))
	return count
}
