package console_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// press sends the form of an action on a page, with its fields' names and values.
func (d desk) press(path, action string, fields ...string) page {
	d.t.Helper()
	f := d.formIn(d.get(path), action, "")
	for i := 0; i < len(fields); i += 2 {
		f = f.with(fields[i], fields[i+1])
	}
	return d.send(f)
}

func TestAReversalIsAskedForOnceAndWaitsForTheMoney(t *testing.T) {
	s := shared(t)
	payer, shop, maker, checker := s.NewCustomer(1000), s.NewCustomer(0), s.desk(drive.Maker), s.desk(drive.Checker)
	path := "/console/transfers/" + payer.Pay(shop, 300).TransferID
	reverse := maker.formIn(maker.get(path), "reverse", "")
	assert.Equal(t, 400, maker.send(reverse).status, "it needs a reason")
	for _, shown := range drive.Race(t, 3, func(int) (page, error) { return maker.trySend(reverse.with("reason", "두 번 보냄")) }) {
		assert.Equal(t, 1, shown.Find("#approvals tbody tr").Length())
	}
	assert.Contains(t, maker.send(reverse.with("reason", "Another")).notice(), "already sent with other contents")

	shop.Pay(payer, 1)
	approve := checker.formIn(checker.get(path), "approve", "")
	assert.Equal(t, "The account to be debited does not have the money.", checker.send(approve).notice())
	payer.Pay(shop, 1)
	reversed := checker.send(approve)
	assert.Contains(t, reversed.text("#tell-en"), "the money is back in your account")
	assert.Equal(t, 4, reversed.Find("#entries tbody tr").Length())
	assert.Empty(t, reversed.actions(""))
	assert.EqualValues(t, 1000, payer.Account().LedgerBalance)
}

func TestARecallIsNeverShownAsDoneBeforeTheMoneyIsBack(t *testing.T) {
	s := shared(t)
	paid := send(s.NewCustomer(1000), otherBank("088", "0009"), 300, "") // whose bank refuses recalls
	s.becomes(paid, "POSTED")
	path, maker := "/console/transfers/"+paid, s.desk(drive.Maker)
	maker.press(path, "recall", "reason", "Sent twice")

	approved := s.desk(drive.Checker).press(path, "approve")
	assert.Contains(t, approved.notice(), "has not come back yet")
	assert.Regexp(t, "^Posted Recall", approved.text("#status"))
	drive.Eventually(t, func(c *assert.CollectT) { assert.Contains(c, maker.get(path).text("#tell-en"), "and it refused") })
}

func TestAFailedTransferIsBookedAsPaidAfterTheCustomerHasSpentTheMoney(t *testing.T) {
	s := shared(t)
	payer := s.NewCustomer(1000)
	failed := send(payer, otherBank("088", "0001"), 1000, "")
	s.becomes(failed, "FAILED")
	payer.Pay(s.NewCustomer(0), 600)
	path := "/console/transfers/" + failed
	s.desk(drive.Maker).press(path, "force_paid", "forced", "posted", "reason", "The network's letter")

	shown := s.desk(drive.Checker).press(path, "approve")
	assert.Regexp(t, "first reported as failed.*The bank paid the 600 KRW", shown.text("#tell-en"))
	assert.Regexp(t, `^[^A-Z]*Advance.*receivable-KRW.*Advance.*Payment.*Payment.*clearing-KRW`, shown.text("#entries tbody"))
}

func TestAClaimGoesFromItsQueueToAReversal(t *testing.T) {
	s := shared(t)
	payer, maker := s.NewCustomer(1000), s.desk(drive.Maker)
	paid := payer.Pay(s.NewCustomer(0), 300).TransferID
	require.Equal(t, "201", drive.Result(payer.Write().OpenClaimWithResponse(t.Context(), paid, writeclient.NewClaim{Reason: "잘못 눌렀어요"})))
	path := "/console/transfers/" + paid

	maker.send(maker.formIn(maker.get("/console/claims"), "attach_evidence", paid).with("note", "One digit differs"))
	assert.Regexp(t, "잘못 눌렀어요.*maker.*One digit differs", maker.get(path).text("#claim"))
	assert.Equal(t, []string{"attach_evidence", "record_verdict"}, maker.get("/console/claims").actions(paid))
	masked := s.desk(drive.Support).get(path)
	assert.NotContains(t, string(masked.body), "잘못 눌렀어요")
	assert.Contains(t, masked.text("#tell-en"), "waiting for an answer from the recipient")

	won := maker.press(path, "record_verdict", "verdict", "won", "decided_by", "recipient", "note", "By telephone")
	assert.Contains(t, won.notice(), "a reversal waits")
	assert.Equal(t, "Reversed", s.desk(drive.Checker).press(path, "approve").text("#status"))
}

func TestAnOperatorClosesTheDay(t *testing.T) {
	s := shared(t)
	paidOn := today()
	s.becomes(send(s.NewCustomer(70_000), otherBank("092", "6789"), 70_000, ""), "POSTED") // which no other test pays
	d := s.desk(drive.Maker)
	assert.Empty(t, s.desk(drive.Support).get("/console/settlements").actions(""))

	report := d.press("/console/settlements", "close_day")
	assert.Regexp(t, `^\d{4}-\d\d-\d\d is closed.$`, report.notice())
	drive.Eventually(t, func(c *assert.CollectT) {
		report = d.get(report.path)
		assert.Equal(c, "Settled", report.text("#status"))
	})
	if !strings.HasSuffix(report.path, paidOn) {
		t.Skip("midnight passed in Seoul during the test")
	}
	assert.Empty(t, d.get("/console/settlements").actions(""))
	assert.Contains(t, string(d.get(report.Find(`a[href$=".csv"]`).AttrOr("href", "")).body), "\n'092 Toss Bank,1,70000,0,0,0,0,-70000,trf_")
	posting := d.get(report.rowsWith("Toss Bank").Find("a").Last().AttrOr("href", ""))
	assert.Regexp(t, "clearing-KRW.*settlement-KRW", posting.text("#entries"))
	assert.Contains(t, posting.text("#tell-en"), "the bank's own posting")
}

// misbook has a superuser hold money that no transfer is waiting for, until it is undone.
func (s scene) misbook(c *drive.Customer) (undo func()) {
	ledger := s.Ledger()
	hold := func(amount int) {
		drive.Must(ledger.Exec(s.t.Context(), `UPDATE accounts SET reserved_amount = $2 WHERE number = $1`, c.AccountNumber, amount))(s.t)
	}
	hold(1)
	return func() { hold(0) }
}

func (d desk) verify() (result page) {
	d.t.Helper()
	started := d.press("/console/verifications", "verify")
	drive.Eventually(d.t, func(c *assert.CollectT) {
		result = d.get(started.path)
		assert.Empty(c, result.header.Get("Refresh"), "it reloads while it runs")
	})
	return result
}

func TestAVerificationsFindingsReachTheOverview(t *testing.T) {
	s := shared(t)
	customer, d := s.NewCustomer(100), s.desk(drive.Maker)
	undo := s.misbook(customer)
	assert.Contains(t, d.verify().text("#findings"), customer.AccountID)
	assert.Contains(t, d.get("/").notice(), "found faults")

	undo()
	assert.Equal(t, "Sound", d.verify().text("#status"))
	assert.Empty(t, d.get("/").notice())

	// So do those of routine verification, until a full one finds nothing.
	ledger := s.Ledger()
	exec := func(sql string, args ...any) { drive.Must(ledger.Exec(t.Context(), sql, args...))(t) }
	exec(`UPDATE jobs SET enabled = false, fence = fence + 1, lease_until = NULL WHERE name = 'verify_new'`)
	payee := s.NewCustomer(0)
	paid := customer.Pay(payee, 1).TransferID
	const setAmount = `UPDATE transfers SET amount = $2 WHERE destination_account_number = $1`
	exec(setAmount, payee.AccountNumber, 2)
	drive.Eventually(t, func(c *assert.CollectT) {
		exec(`UPDATE jobs SET enabled = true, due_at = now() WHERE name IN ('seal', 'verify_new')`)
		assert.Contains(c, d.get("/console/verifications").text("main"), paid)
	})
	assert.Contains(t, d.get("/").notice(), "found faults")
	exec(setAmount, payee.AccountNumber, 1)
	assert.Equal(t, "Sound", d.verify().text("#status"))
	assert.Empty(t, d.get("/").notice())
}
