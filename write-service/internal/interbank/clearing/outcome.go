package clearing

import (
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// ApplyOutcome is the command that applies what a payment or an inquiry showed. It evaluates the
// transfer as it stands under its lock. So when two answers race, the second finds that the
// attempt already has a result, and moves no money.
type ApplyOutcome struct {
	Network *routing.Network
	Origin  audit.Origin
	About   transfer.Transfer // as read before the call; only the fields that never change are used
	Report  Report
	Call    rail.CallRecord // for the audit trail
}

// needToEndHold declares every row that posting or releasing a transfer to another bank touches.
func needToEndHold(needs *book.Needs, t transfer.Transfer) {
	payment.Need(needs, t)
	book.NeedBankAccounts(needs, t.Currency, ledger.ClearingAccount)
}

// Need implements book.Command.
func (c *ApplyOutcome) Need(needs *book.Needs) {
	if c.Report.Outcome.Kind != rail.Settled {
		needToEndHold(needs, c.About)
		return
	}
	payment.NeedToPostHeld(needs, c.About)
	book.NeedBankAccounts(needs, c.About.Currency, ledger.ClearingAccount)
}

// Decide implements book.Command.
func (c *ApplyOutcome) Decide(b *book.Book) (Result, error) {
	before, report := book.Transfers.Get(b, c.About.ID), c.Report
	if attempts := before.NetworkState.Attempts; len(attempts) < report.Attempt || !attempts[report.Attempt-1].SendBy.Equal(report.SendBy) {
		// The report is about an escrow's attempt that has since been replaced, and says nothing about the new one.
		c.auditCall(b)
		return Result{Transfer: before}, nil
	}
	if !b.Terms.AcceptsResultsFrom(before.Destination.BankCode) {
		return Result{}, problem.ErrRecovering // a later inquiry will find the outcome again
	}
	report.noNewAttempts = !b.Terms.SendsTo(before.Destination.BankCode)
	after, err := evaluate(c.Network, before, report, b.Now)
	if err != nil {
		return Result{}, err
	}
	if after, err = payment.EndHold(b, before, after); err != nil {
		return Result{}, err
	}
	c.auditCall(b)
	result := save(b, c.Origin, before, after)
	if after.Reference() != before.Reference() {
		result.Order = payment.OrderOf(b, after)
	}
	return result, nil
}

// auditCall leaves out inquiries that the bank held back, of which an outage causes very many.
func (c *ApplyOutcome) auditCall(b *book.Book) {
	if !c.Report.isInquiry() || c.Report.Outcome.Kind != rail.NotSent {
		b.Record(c.Origin.Does("rail."+string(c.Call.Kind), audit.On(c.About.ID)).Allowed(c.Call))
	}
}
