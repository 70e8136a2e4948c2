package payment

import (
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/fee"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

var (
	errRecipientNotFound = problem.New(problem.Declined, "recipient_not_found", "There is no such bank, or no account with that number.")
	errRailUnavailable   = problem.New(problem.Declined, string(transfer.RailUnavailable), "That bank cannot be reached now. No money has left the account.")
	errRailRejected      = problem.New(problem.Declined, string(transfer.RailRejected), "The other bank refused the transfer. No money has left the account.")
	errNotProcessed      = problem.New(problem.Declined, string(transfer.NotProcessed), "The network never processed the transfer. No money has left the account.")

	errDelegationRevoked = problem.New(problem.Declined, string(transfer.DelegationRevoked), "The owner no longer lets the sender send from the account.")
	errCancelled         = problem.New(problem.Declined, string(transfer.Cancelled), "The transfer was cancelled. No money has left the account.")
	errReviewRejected    = problem.New(problem.Declined, string(transfer.ReviewRejected), "The bank reviewed the transfer and stopped it. No money has left the account.")
	errMissed            = problem.New(problem.Declined, string(transfer.Missed), "The bank could not make the payment in time. No money has left the account.")
	errReviewExpired     = problem.New(problem.Declined, string(transfer.ReviewExpired), "The bank did not review the transfer in time. No money has left the account.")
)

var declines = []*problem.Error{
	errRecipientNotFound, errRailUnavailable, errRailRejected, errNotProcessed, limit.ErrExceeded,
	errDelegationRevoked, errCancelled, errReviewRejected, errReviewExpired, errMissed, risk.ErrBlocked, fee.ErrExceedsMax,
	ledger.ErrInsufficientFunds, ledger.ErrBalanceOverflow, ledger.ErrCurrencyMismatch, ledger.ErrAccountInactive, ledger.ErrSameAccount,
}

// Explain returns the problem that a FAILED transfer's reason stands for.
func Explain(reason transfer.Reason) *problem.Error {
	for _, decline := range declines {
		if decline.Code == string(reason) {
			return decline
		}
	}
	// A newer release, running beside this one, may have reasons of its own.
	return problem.New(problem.Declined, string(reason), "The transfer failed.")
}
