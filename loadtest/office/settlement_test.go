package office_test

import (
	_ "embed"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

//go:embed credits.sql
var creditsSQL string

var errorLine = regexp.MustCompile(`"level":"ERROR".*`)

// office is a bank of the test's own, whose days have not been settled.
type office struct {
	scene
	ledger  *pgx.Conn
	payee   *drive.Customer
	workers []*sandbox.Part
}

func newOffice(t *testing.T) *office {
	t.Helper()
	t.Parallel()
	o := &office{scene: scene{drive.On(t, testbed.NewBank(t)), t}}
	o.ledger, o.payee = o.Ledger(), o.NewCustomer(0)
	o.Broker.Kill() // nothing here needs it, or the read service
	o.ReadService.Kill()
	o.WriteService.Kill()
	o.exec(`DELETE FROM settlement_days; UPDATE jobs SET enabled = false, lease_until = NULL`)
	return o
}

func (o *office) exec(sql string) { drive.Must(o.ledger.Exec(o.t.Context(), sql))(o.t) }

func (o *office) count(query string) (n int64) {
	require.NoError(o.t, o.ledger.QueryRow(o.t.Context(), query).Scan(&n))
	return n
}

func (o *office) await(query string, want int64) {
	o.t.Helper()
	drive.Eventually(o.t, func(c *assert.CollectT) { assert.Equal(c, want, o.count(query), query) })
}

func (o *office) credit(items, daysAgo int) {
	o.exec(strings.NewReplacer("ITEMS", strconv.Itoa(items), "DAYS", strconv.Itoa(daysAgo), "NUMBER", o.payee.AccountNumber).Replace(creditsSQL))
}

func (o *office) addWorker() *sandbox.Part {
	worker := drive.Must(o.AddService(o.t.Context(), sandbox.WriteProgram, "--roles=worker", "--job-lease=2s"))(o.t)
	o.workers = append(o.workers, worker)
	return worker
}

func (o *office) makeDue() {
	o.exec(`UPDATE jobs SET enabled = true, due_at = now() WHERE name = 'settlement'`)
}

// settledOnce waits for every day up to yesterday, of which two banks had business on one.
func (o *office) settledOnce() {
	o.t.Helper()
	o.await(`SELECT count(*) FROM settlement_days WHERE settled_at IS NOT NULL AND last_sequence_no > after_sequence_no`, 1)
	o.await(`SELECT count(*) FROM jobs WHERE name = 'settlement' AND lease_until IS NULL`, 1)
	for _, worker := range o.workers {
		worker.Stop()
		assert.Empty(o.t, errorLine.FindAllString(string(drive.Must(os.ReadFile(worker.LogPath))(o.t)), -1))
	}
	assert.Equal(o.t, o.count(`SELECT count(*) FROM settlement_days`), o.count(`SELECT count(*) FROM audit_events WHERE action = 'settlement.compute' AND written_by > (SELECT max(written_by) FROM audit_events WHERE action = 'rail.credit')`))
	assert.EqualValues(o.t, 2, o.count(`SELECT count(*) FROM ledger_transactions WHERE kind = 'settlement'`))
	assert.EqualValues(o.t, 2, o.count(`SELECT count(transfer_id) FROM settlement_positions`))
	assert.Zero(o.t, o.count(`SELECT ledger_balance FROM accounts WHERE number = 'clearing-KRW'`))
	o.CheckBooks()
}

func TestTwoWorkersSettleMissedDaysOnce(t *testing.T) {
	o := newOffice(t)
	o.credit(20_000, 3)
	o.addWorker()
	o.addWorker()

	o.makeDue()

	o.settledOnce()
	for _, worker := range o.workers {
		assert.NotContains(t, string(drive.Must(os.ReadFile(worker.LogPath))(t)), `"job":"settlement"`, "neither has anything to report")
	}
	assert.GreaterOrEqual(t, o.count(`SELECT count(*) FROM settlement_days WHERE settled_at IS NOT NULL`), int64(3))
	assert.EqualValues(t, 10_000*10_000, o.count(`SELECT received FROM settlement_positions WHERE bank_code = '088' AND received_count = 10000`))
	assert.EqualValues(t, 10_000*10_001, o.count(`SELECT received FROM settlement_positions WHERE bank_code = '020' AND received_count = 10000`))
}

func TestASettlementOutlivesItsOwner(t *testing.T) {
	const byHand = "killed while it runs once by hand"
	for name, paused := range map[string]bool{"killed": false, "paused past its lease": true, byHand: false} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t)
			o.credit(100, 1)
			owner := o.addWorker()
			// A lock on the account that it posts to holds the owner between computing and posting.
			obstacle := drive.Must(o.Ledger().Begin(t.Context()))(t)
			drive.Must(obstacle.Exec(t.Context(), `SELECT FROM accounts WHERE number = 'settlement-KRW' FOR UPDATE`))(t)
			if name == byHand { // as the API does, which this bank does not serve
				o.exec(`UPDATE jobs SET due_at = now(), once_after_fence = fence WHERE name = 'settlement'`)
			} else {
				o.makeDue()
			}
			o.await(`SELECT count(*) FROM settlement_positions`, 2)

			if owner.Pause(); !paused {
				owner.Kill()
			}
			require.NoError(t, obstacle.Rollback(t.Context()))
			o.addWorker()
			o.await(`SELECT count(transfer_id) FROM settlement_positions`, 2)
			if paused {
				owner.Resume()
				drive.Eventually(t, func(c *assert.CollectT) {
					assert.Contains(c, string(drive.Must(os.ReadFile(owner.LogPath))(t)), "another worker has taken a job over")
				})
			}

			o.settledOnce()
			assert.Zero(t, o.count(`SELECT count(once_after_fence) FROM jobs`))
			assert.Equal(t, name == byHand, o.count(`SELECT count(*) FROM jobs WHERE enabled`) == 0)
		})
	}
}

func TestAnOperatorClosesTheDayAndItTakesNoMore(t *testing.T) {
	s := shared(t)
	const bank = "092"
	from := s.NewCustomer(1000)
	kept, returned := s.sendAbroad(from, bank, "5555"), s.sendAbroad(from, bank, "5555")
	s.becomes(kept, "POSTED")
	s.becomes(returned, "POSTED")
	s.resolve(returned, opsclient.OutcomeReturned)
	now := time.Now().In(time.FixedZone("Seoul", 9*60*60))
	today := now.Format(time.DateOnly)
	closeDay := func(operator int, day string) string {
		return drive.Result(s.Ops(operator).CloseDayWithResponse(t.Context(), day))
	}
	// It adds up every closed day, in case midnight came in between.
	settled := func(c *assert.CollectT) {
		var total [4]int64
		for _, day := range drive.Must(s.Ops(drive.Support).ListSettlementsWithResponse(t.Context(), nil))(t).JSON200.Items {
			require.Equal(c, "settled", day.Status)
			for _, p := range drive.Must(s.Ops(drive.Support).GetSettlementWithResponse(t.Context(), day.Day))(t).JSON200.Positions {
				if p.BankCode == bank {
					total = [4]int64{total[0] + p.SentCount, total[1] + p.Sent, total[2] + p.Returned, total[3] + p.Net}
				}
			}
		}
		assert.Equal(c, "[2 600 300 -300]", fmt.Sprint(total))
	}

	assert.Equal(t, "403 forbidden", closeDay(drive.Support, today))
	assert.Equal(t, "400 invalid_request day", closeDay(drive.Maker, now.AddDate(0, 0, 2).Format(time.DateOnly)))
	assert.Equal(t, "400 invalid_request day", closeDay(drive.Maker, "today"))
	require.Equal(t, "202", closeDay(drive.Maker, today))
	drive.Eventually(t, settled)

	s.becomes(s.sendAbroad(from, bank, "5555"), "POSTED")
	require.Equal(t, "202", closeDay(drive.Maker, today))
	drive.Eventually(t, settled)
	var afterTheClose int
	require.NoError(t, s.Ledger().QueryRow(t.Context(), `
		SELECT count(*) FROM transfers t JOIN ledger_entries e ON e.transaction_id = t.transaction_id, settlement_days d
		WHERE t.destination_bank_code = $1 AND t.rail = 'interbank' AND d.day = $2 AND e.account_id = d.clearing_id AND e.sequence_no > d.last_sequence_no`,
		bank, now).Scan(&afterTheClose))
	assert.Equal(t, 1, afterTheClose)
	s.CheckBooks()
}
