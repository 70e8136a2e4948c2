// Package rail holds what is said to and by an interbank network, whatever its
// wire format. It does no I/O.
package rail

import (
	"cmp"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Payment is an order to move money from one bank to another.
type Payment struct {
	Name              // of this attempt
	EndToEndID string // the same for every attempt
	From, To   transfer.Party
	Amount     money.Amount
	Currency   money.Currency
	Memo       string
	SendBy     time.Time

	SettlementDate string // of a credit that gives one, as 2026-03-04
}

// Name is what a message calls a payment. It has either part, or both.
type Name struct {
	Reference string
	UETR      transfer.UETR
}

// Attempt returns the attempt of this bank's that n names, if such a transfer exists.
// The reference comes first, since a gateway may give a payment a UETR of its own.
func (n Name) Attempt() transfer.Reference {
	return cmp.Or(transfer.ParseReference(n.Reference), n.UETR.Reference())
}

// NameOf returns both names of an attempt.
func NameOf(attempt transfer.Reference) Name { return Name{attempt.String(), attempt.UETR()} }

// Return gives back a payment that had settled.
type Return struct {
	ID       string
	Name     // the payment's
	Amount   money.Amount
	Currency money.Currency
	Reason   string
}

// Recall asks for the money of a payment that has settled.
type Recall struct {
	ID               string // the same each time that it is sent
	Name                    // the payment's
	EndToEndID       string
	FromBank, ToBank string
	Amount           money.Amount
	Currency         money.Currency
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
	WriteInquiry(about Name, endToEndID string) []byte
	// ReadStatus reads the answer to either. It never gives NotSent.
	ReadStatus(message []byte, about Name) (Outcome, error)

	WriteRecall(Recall) []byte
	// ReadRecallAnswer gives Settled if the money will be returned, and Rejected if it will not.
	ReadRecallAnswer(message []byte, about Name) (Outcome, error)

	ReadCredit(message []byte) (Payment, error)
	ReadReturn(message []byte) (Return, error)
	// WriteReceipt writes the answer to either.
	WriteReceipt(about Name, refusal Refusal) []byte
}
