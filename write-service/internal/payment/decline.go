package payment

import (
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/limit"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var (
	errRecipientNotFound = problem.New(problem.Declined, "recipient_not_found", "There is no account with that number.")
	errRailUnavailable   = problem.New(problem.Declined, "rail_unavailable", "There is no route to that bank now. Nothing was sent.")
)

var declines = []*problem.Error{
	errRecipientNotFound, errRailUnavailable, limit.ErrExceeded,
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
