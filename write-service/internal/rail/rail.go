// Package rail holds what is said to and by an interbank network, whatever its
// wire format. It does no I/O.
package rail

import (
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Payment is an order to move money from one bank to another.
type Payment struct {
	Reference  string // of this attempt
	EndToEndID string // the same for every attempt
	From, To   transfer.Party
	Amount     money.Amount
	Currency   money.Currency
	Memo       string
	SendBy     time.Time
}

// Return gives back a payment that had settled.
type Return struct {
	ID        string
	Reference string // the payment's
	Amount    money.Amount
	Currency  money.Currency
	Reason    string
}

// Recall asks for the money of a payment that has settled.
type Recall struct {
	ID                    string // the same each time that it is sent
	Reference, EndToEndID string // the payment's
	FromBank, ToBank      string
	Amount                money.Amount
	Currency              money.Currency
}

// Refusal is why this bank does not take a credit or a return, as an ISO 20022
// reason code. It is empty when the bank does.
type Refusal string

// The refusals.
const (
	NoSuchAccount  Refusal = "AC01"
	ClosedAccount  Refusal = "AC04"
	BlockedAccount Refusal = "AC06"
	AmountTooHigh  Refusal = "AM02"
	WrongCurrency  Refusal = "AM03"
	Duplication    Refusal = "AM05"
	WrongAmount    Refusal = "AM09"
	WrongBank      Refusal = "RC01"
	NoOriginal     Refusal = "NOOR"
)

// Format is a network's wire format. A reader's error says what is wrong with a
// message, and quotes none of its values.
type Format interface {
	ContentType() string

	WritePayment(Payment) []byte
	WriteInquiry(reference, endToEndID string) []byte
	// ReadStatus reads the answer to either. It never gives NotSent.
	ReadStatus(message []byte, reference string) (Outcome, error)

	WriteRecall(Recall) []byte
	// ReadRecallAnswer gives Settled if the money will be returned, and Rejected if it will not.
	ReadRecallAnswer(message []byte, reference string) (Outcome, error)

	ReadCredit(message []byte) (Payment, error)
	ReadReturn(message []byte) (Return, error)
	// WriteReceipt writes the answer to either.
	WriteReceipt(reference string, refusal Refusal) []byte
}
