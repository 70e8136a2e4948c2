package payment

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Need declares the rows that a later step of a customer's transfer uses.
func Need(needs *book.Needs, t transfer.Transfer) {
	needParties(needs, &t)
	book.Transfers.Need(needs, t.ID)
	book.Devices.Need(needs, t.Device)
	book.Batches.Need(needs, t.Batch)
	if t.Hold == transfer.Escrow {
		book.DeviceDetails.Need(needs, t.Device)
	}
}

// NeedToPostHeld is Need for a step that can only post a transfer to another bank. That gives no limit back, so it needs no customer.
func NeedToPostHeld(needs *book.Needs, t transfer.Transfer) {
	book.Accounts.Need(needs, t.Source)
	book.Transfers.Need(needs, t.ID)
	book.Batches.Need(needs, t.Batch)
	needFeeIncome(needs, &t)
}

// NeedWithReview is Need for a step that may end the transfer's risk review.
func NeedWithReview(needs *book.Needs, t transfer.Transfer) {
	Need(needs, t)
	book.Reviews.Need(needs, id.Review(t.ID))
}

// needParties declares the accounts that a transfer's money moves between, and the rows that hold its limits.
func needParties(needs *book.Needs, t *transfer.Transfer) {
	book.Customers.Need(needs, t.Payer())
	book.Accounts.Need(needs, t.Source)
	book.Recipients.Need(needs, pairOf(t.Payer(), t.Destination))
	if t.Rail == transfer.Internal {
		book.AccountsByNumber.Need(needs, t.Destination.AccountNumber)
	}
	needFeeIncome(needs, t)
	if !t.Owner.IsZero() { // a delegate sent it
		book.Customers.Need(needs, t.Caller())
		book.Recipients.Need(needs, pairOf(t.Caller(), t.Destination))
		book.DelegationsByAccount.Need(needs, t.Source)
	}
}

// needFeeIncome goes by max_fee, which never changes, and which no fee is above.
func needFeeIncome(needs *book.Needs, t *transfer.Transfer) {
	if t.MaxFee > 0 {
		book.NeedFeeIncome(needs, t.Currency)
	}
}

// NeedToReverse declares the rows that Reverse uses.
func NeedToReverse(needs *book.Needs, t transfer.Transfer) {
	book.Accounts.Need(needs, t.Source, t.DestinationAccount)
	book.Transfers.Need(needs, t.ID)
	needFeeIncome(needs, &t)
	if t.Rail == transfer.Internal {
		book.Customers.Need(needs, t.Payer())
	}
}
