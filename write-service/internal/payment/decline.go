package payment

import (
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var (
	errRecipientNotFound = problem.New(problem.Declined, "recipient_not_found", "There is no such bank, or no account with that number.")
	errRailUnavailable   = problem.New(problem.Declined, string(transfer.RailUnavailable), "That bank cannot be reached now. No money has left the account.")
	errRailRejected      = problem.New(problem.Declined, string(transfer.RailRejected), "The other bank refused the transfer. No money has left the account.")
	errNotProcessed      = problem.New(problem.Declined, string(transfer.NotProcessed), "The network never processed the transfer. No money has left the account.")
)

var declines = []*problem.Error{
	errRecipientNotFound, errRailUnavailable, errRailRejected, errNotProcessed, limit.ErrExceeded,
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
