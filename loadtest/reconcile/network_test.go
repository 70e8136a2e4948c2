package reconcile_test

import (
	"encoding/xml"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func theSimulatorsStatementsAreFetched(s scene) {
	t := s.t
	spender := s
	spender.payer = s.NewCustomer(9000)
	denied, deniedAndSpent := s.send("0008", 300), spender.send("0008", 9000)
	paid, rejected, returned := s.pay(1000), s.send("0001", 2000), s.send("0006", 4000)
	for reference, account := range map[string]string{"taken": s.payer.AccountNumber, "refused": "1"} {
		drive.Must(s.SendCredit(t.Context(), sandboxclient.NetworkCredit{AccountNumber: account, Amount: 700, Reference: reference}))(t)
	}
	for transfer, status := range map[sent]string{denied: "FAILED", deniedAndSpent: "FAILED", rejected: "FAILED", returned: "REVERSED"} {
		s.becomes(transfer, status)
	}
	spender.payer.Pay(s.payer, 8000)
	pastGrace()

	// This would skip every line, if it had a say in what is fetched.
	require.Equal(t, "200", s.setLayout(opsclient.Layout{Accounts: []string{"another account"}}))
	// The worker has been away for three days.
	drive.Must(s.Ledger().Exec(t.Context(), `UPDATE statement_routes SET first_day = first_day - 3 WHERE route = 'primary'`))(t)
	s.fetch()
	const wholeDays = `SELECT count(*) FROM statements WHERE route = 'primary' AND (periods -> 0 ->> 'to')::timestamptz < now() - interval '24 hours'`
	assert.GreaterOrEqual(t, s.count(wholeDays), 2)
	open := s.breaks("open")
	require.Equal(t, []string{"urgent missing_on_our_side 9000", "urgent missing_on_our_side 300"}, told(open))
	assert.Equal(t, []string{deniedAndSpent.id, denied.id}, []string{open[0].TransferID, open[1].TransferID})
	assert.Contains(t, s.story(denied), "rail break.open")
	assert.NotContains(t, s.story(paid), "rail break.open")

	days := s.count(wholeDays)
	s.fetch()
	assert.Equal(t, days, s.count(wholeDays), "a whole day is fetched once")
	assert.Equal(t, open, s.breaks("open"))
	require.Equal(t, "200", s.setLayout(opsclient.Layout{}))
	assert.Regexp(t, `^201 \d+/\d+/0$`, s.upload(string(drive.Must(s.NetworkStatement(t.Context(), "primary"))(t))))

	assert.Equal(t, "200", s.confirm(open[0], "missing_on_our_side", ""))
	s.becomes(deniedAndSpent, "FAILED")
	assert.EqualValues(t, 1000, spender.payer.Account().LedgerBalance, "confirming moves no money")

	s.resolve(denied, "posted")
	s.resolve(deniedAndSpent, "posted")
	assert.Zero(t, spender.payer.Account().LedgerBalance)
	assert.Equal(t, -8000, s.count(`SELECT ledger_balance FROM accounts WHERE number = 'receivable-KRW'`))
	s.awaitBreaks("cleared", "urgent missing_on_our_side 9000 transfer_corrected", "urgent missing_on_our_side 300 transfer_corrected")
	assert.Subset(t, s.story(deniedAndSpent), []string{"operator break.confirm", "rail break.clear transfer_corrected"})
	pastGrace()
	s.fetch()
	assert.Empty(t, append(s.breaks("open"), s.breaks("confirmed")...))

	// A credit whose memo quotes a payment is that credit still, and no return of the payment.
	today := time.Now().In(time.FixedZone("Seoul", 9*60*60)).Format(time.DateOnly)
	assert.Equal(t, "201 1/1/0", s.upload("Date,Reference,Amount,적요\n"+today+",taken,700,"+paid.reference+"\n"))
}

func aStatementDecidesAnUnknown(s scene) {
	t, started := s.t, time.Now()
	exact, charged, lost := s.send("0008", 1000), s.send("0008", 2000), s.send("0003", 4000)
	for _, each := range []sent{exact, charged, lost} {
		s.becomes(each, "UNKNOWN awaiting_statement")
	}

	assert.Equal(t, "201 2/0/2", s.uploadFor(started.Add(-time.Minute), pastGrace(), csvOf(line(exact.id, -1000), line(charged.reference, -2500))))
	require.Equal(t, "200", s.approve(drive.Checker, s.requestsAre(exact, "pending")[0]))
	s.becomes(exact, "POSTED")
	assert.Subset(t, s.story(exact), []string{"operator resolution.request", "state POSTED corrected", "posting"})
	s.becomes(charged, "UNKNOWN awaiting_statement")
	s.becomes(lost, "UNKNOWN awaiting_statement")
	assert.Equal(t, []string{"missing_on_their_side 4000", "fee 500"}, told(s.breaks("open")))
	account := s.payer.Account()
	assert.Equal(t, []int64{999_000, 993_000}, []int64{account.LedgerBalance, account.AvailableBalance})

	s.resolve(lost, "failed")
	s.resolve(charged, "posted")
	s.awaitBreaks("cleared", "missing_on_their_side 4000 transfer_corrected")
	assert.Equal(t, []string{"fee 500"}, told(s.breaks("open")))
}

func (s scene) resolve(t sent, outcome opsclient.Outcome) {
	s.t.Helper()
	asked := drive.Must(s.Ops(drive.Maker).RequestResolutionWithResponse(s.t.Context(), t.id,
		&opsclient.RequestResolutionParams{IdempotencyKey: t.id + string(outcome)}, opsclient.Resolution{Outcome: outcome, Reason: "The statement says so"}))(s.t)
	require.Equal(s.t, "202", drive.Outcome(asked))
	require.Equal(s.t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(s.t.Context(), asked.JSON202.ApprovalID)))
}

// clearingEqualsTheNetwork compares what the bank owes the network with the closing balances of its statements.
func (s scene) clearingEqualsTheNetwork() {
	var owed int
	for _, route := range []string{"primary", "alternate"} {
		var statement struct {
			Balances []struct {
				Amount int    `xml:"Amt"`
				Side   string `xml:"CdtDbtInd"`
			} `xml:"BkToCstmrStmt>Stmt>Bal"`
		}
		require.NoError(s.t, xml.Unmarshal(drive.Must(s.NetworkStatement(s.t.Context(), route))(s.t), &statement))
		closing := statement.Balances[1]
		owed += closing.Amount * map[string]int{"DBIT": 1, "CRDT": -1}[closing.Side]
	}
	// At midnight the day's position moves on to the settlement account. Three scenes book lines that the network never had.
	invented := s.count(`SELECT coalesce(sum(booked_amount), 0) FROM breaks WHERE route IN ('booked', 'suspense', 'either')`)
	// Two scenes send such lines back.
	invented += s.count(`SELECT coalesce(sum(amount), 0) FROM transfers WHERE rail = 'send_back' AND idempotency_key IN ('raced', 'invented', 'bounced')`)
	assert.Equal(s.t, owed-invented, s.count(`SELECT sum(ledger_balance) FROM accounts WHERE number IN ('clearing-KRW', 'settlement-KRW')`))
}
