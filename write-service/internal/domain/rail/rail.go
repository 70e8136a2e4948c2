// Package rail describes what the bank and an interbank network say to each other,
// in terms that hold for every network. A connector translates them for one network.
package rail

import (
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Abilities says what a route's connector can do besides sending a payment. The zero
// value can do nothing more, so a rule that is given it errs on the safe side.
type Abilities struct {
	Inquire         bool // ask what became of a payment
	Recall          bool // ask for a settled payment's money back
	SendBack        bool // return a payment from another bank
	NameHolder      bool // ask whose account a number is
	FetchStatements bool

	// NotFoundIsFinal means that a payment which the network cannot find, once the
	// route's finality window has passed, will never be paid.
	NotFoundIsFinal bool
}

// PaymentName is what a network's messages call a payment. It has either part, or both.
type PaymentName struct {
	Reference string
	UETR      transfer.UETR
}

// Payment is an order to move money from one bank to another, in either direction.
type Payment struct {
	PaymentName        // differs for each attempt to send a transfer
	EndToEndID  string // the sending bank's id for the transfer, which is the same for every attempt
	From, To    transfer.Party
	Amount      money.Amount
	Currency    money.Currency
	Memo        string

	SendBy         time.Time // of an outgoing payment: the network must refuse it if it arrives later
	SettlementDate string    // of an incoming payment that states one, written like 2026-03-04
}

// Inquiry asks what became of a payment. It must never cause one.
type Inquiry struct {
	PaymentName // of the payment
	EndToEndID  string
	ToBank      string
	OfSendBack  bool // it is about a SendBack, and not a payment
}

// Recall asks another bank to send back a payment that has settled.
type Recall struct {
	ID               string // stays the same when the recall is sent again
	PaymentName             // of the payment
	EndToEndID       string
	FromBank, ToBank string
	Amount           money.Amount
	Currency         money.Currency
}

// SendBack is this bank returning a payment from another bank.
type SendBack struct {
	ID         string // the attempt's reference, by which inquiries and statements name the return
	EndToEndID string
	Original   PaymentName
	// SettlementDate is the original's, if it stated one. A bank may use a reference again on another day.
	SettlementDate   string
	FromBank, ToBank string
	Amount           money.Amount
	Currency         money.Currency
	Reason           string
	SendBy           time.Time // the network must refuse it if it arrives later
}

// Return is another bank sending back all or part of one of this bank's payments.
type Return struct {
	ID          string
	PaymentName // of the payment
	Amount      money.Amount
	Currency    money.Currency
	Reason      string
}

// Refusal is why this bank does not accept an incoming payment or a return. It is empty
// when the bank accepts. The values are ISO 20022's reason codes, and are stored; the
// connector of a network with other codes translates them.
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
	NoOriginal     Refusal = "NOOR" // a return names no payment that this route carried
)
