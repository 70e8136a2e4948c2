package console_test

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAnAdjustmentNamesItsHolderAndIsRequestedOnce(t *testing.T) {
	s := shared(t)
	holder, reason := "<i>"+rand.Text(), rand.Text()
	dollars := s.named(holder, 0).WithNewAccount("USD", 200_000)
	maker, checker := s.desk(drive.Maker), s.desk(drive.Checker)
	for _, nobodys := range []string{"000000000000", "funding-KRW", dollars.CustomerID} {
		missing := maker.get("/console/adjustments?account=" + nobodys)
		assert.Contains(t, missing.notice(), "No customer's account", nobodys)
		assert.NotContains(t, missing.actions(""), "adjust")
	}
	assert.NotContains(t, s.desk(drive.Support).get("/console/adjustments?account="+dollars.AccountID).actions(""), "adjust")
	assert.Contains(t, maker.get("/console/transfers?q="+dollars.AccountID).actions(""), "adjust")
	found := maker.get("/console/adjustments?account=" + dollars.AccountNumber)
	assert.Contains(t, found.text(`form[action$="/adjust"] .subject`), holder)
	debit := maker.formIn(found, "adjust", "").with("adjustment", "debit").with("reason", reason)

	for _, unclear := range []string{"1.234", "1,23", "-5", "0", "5 KRW", "1e3", "99999999999999999999"} {
		assert.Equal(t, 400, maker.send(debit.with("typed_amount", unclear)).status, unclear)
	}
	assert.Equal(t, 400, maker.send(debit.with("typed_amount", "5").with("adjustment", "")).status, "a direction is never assumed")
	debit = debit.with("typed_amount", "1,234.5")
	for _, sent := range drive.Race(t, 3, func(int) (page, error) { return maker.trySend(debit) }) {
		assert.Contains(t, sent.notice(), "1,234.50 USD")
	}
	assert.Equal(t, 409, maker.send(debit.with("typed_amount", "7")).status)

	pending := checker.get("/console/adjustments?status=pending")
	require.Equal(t, 1, pending.rowsWith(reason).Length())
	require.Equal(t, 200, checker.send(checker.formIn(pending, "approve", reason)).status)
	assert.EqualValues(t, 200_000-123_450, dollars.Account().LedgerBalance)
	assert.Zero(t, maker.get("/console/adjustments?status=pending").rowsWith(reason).Length())
}
