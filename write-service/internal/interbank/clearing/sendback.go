package clearing

import (
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// Why money cannot be sent back.
var (
	ErrSentBack = problem.New(problem.Conflict, "already_sent_back", "This money has been sent back, or is on its way.")

	errNotACredit    = problem.New(problem.Conflict, "not_returnable", "Only a POSTED transfer from another bank can be sent back. Money that no customer has is sent back from its break.")
	errTooManyTimes  = problem.New(problem.Conflict, "not_returnable", fmt.Sprintf("Sending money back has been tried %d times under this reference, which is the limit.", transfer.MaxSendBacks))
	errRouteCannot   = problem.New(problem.Conflict, string(transfer.GatewayCannotSendBack), "The route that brought this money is no longer in the network file, or its connector cannot send money back.")
	errBankIsUnknown = problem.New(problem.Conflict, string(transfer.GatewayCannotSendBack), "The sender's bank is not in the network file.")
)

// NoReasonGiven is ISO 20022's code for a return that the bank itself has decided on.
const NoReasonGiven = "MS03"

// Returnable is money from another bank that could be sent back, as it was read before the commit.
type Returnable struct {
	Route     string // that brought it
	Reference string
	Original  transfer.Original
	Sender    transfer.Party
	Amount    money.Amount
	Currency  money.Currency
	// Total is how much under the same keys may go back in all. It is more than Amount only
	// if the network has booked one payment several times too often.
	Total money.Amount

	keys   []transfer.Key
	credit transfer.Transfer // whose customer is debited, if one is
}

// ReturnableCredit returns a customer's credit as money to send back.
func ReturnableCredit(credit transfer.Transfer, route string) (Returnable, error) {
	if credit.Rail != transfer.Incoming || credit.Status() != transfer.Posted {
		return Returnable{}, errNotACredit
	}
	r := Returnable{
		Route: route, Reference: credit.Key.Text, Amount: credit.Amount, Total: credit.Amount, Currency: credit.Currency,
		keys: transfer.SendBackKeys(credit), credit: credit,
	}
	return r.SentAs(credit, NoReasonGiven), nil
}

// SentAs returns r with the sender and the names of the credit that brought it.
func (r Returnable) SentAs(credit transfer.Transfer, reason string) Returnable {
	r.Sender, r.Original.Reason = credit.Sender.Party, reason
	r.Original.Credit, r.Original.UETR, r.Original.SettlementDate = credit.ID, credit.Sender.UETR, credit.Sender.SettlementDate
	return r
}

// Keys returns the keys that its send-backs take in turn.
func (r Returnable) Keys() []transfer.Key {
	if r.Original.Unclaimed {
		return transfer.UnclaimedKeys(r.Reference, transfer.MaxSendBacks)
	}
	return r.keys
}

// Check returns an error unless the money can go back now, given the send-backs that have its keys.
func (r Returnable) Check(network *routing.Network, earlier []transfer.Transfer) error {
	left := r.Total
	for _, t := range earlier {
		if t.MayHaveLeft() && t.Attempt(1).Route == r.Route {
			left -= t.Amount
		}
	}
	switch _, known := network.Institutions[r.Sender.BankCode]; {
	case left < r.Amount:
		return ErrSentBack
	case len(earlier) >= transfer.MaxSendBacks:
		return errTooManyTimes
	case !network.Routes[r.Route].Can.SendBack:
		return errRouteCannot
	case !known:
		return errBankIsUnknown
	}
	return nil
}

// Need declares the rows that Start uses. The clearing account's lock guards the keys.
func (r Returnable) Need(needs *book.Needs) {
	if r.Amount == 0 {
		return
	}
	book.NeedBankAccounts(needs, r.Currency, ledger.ClearingAccount, ledger.SuspenseAccount)
	book.Accounts.Need(needs, r.credit.DestinationAccount)
	book.TransfersByKey.Need(needs, r.Keys()...)
	book.TransfersByKey.Need(needs, r.firstCreditKey())
}

// firstCreditKey is the key that the sender's first credit under the reference has, or will have.
func (r Returnable) firstCreditKey() transfer.Key {
	return keysOf(rail.Payment{PaymentName: rail.PaymentName{Reference: r.Reference}, From: r.Sender})[0]
}

// Start holds the money, and returns the send-back with its attempt, to be sent once the command has committed.
func (r Returnable) Start(b *book.Book, network *routing.Network) (t transfer.Transfer, err error) {
	earlier := transfersWith(b, r.Keys())
	if err := r.Check(network, earlier); err != nil {
		return t, err
	}
	_, received := book.TransfersByKey.Find(b, r.firstCreditKey())
	_, archived := b.ArchivedKeys[r.firstCreditKey()] // so a later credit under the reference has another key
	if (received || archived) && r.Original.Credit.IsZero() {
		return t, errJustReceived
	}
	if !b.Terms.SendsTo(r.Sender.BankCode) {
		return t, problem.ErrRecovering
	}
	source := r.credit.DestinationAccount
	if r.Original.Unclaimed {
		source = b.BankAccount(ledger.SuspenseAccount, r.Currency).ID
	}
	t = transfer.Receive(r.Keys()[len(earlier)], transfer.Request{
		Source: source, Destination: r.Sender.Destination, Amount: r.Amount, Currency: r.Currency,
	}, transfer.SendBack, b.Now)
	t.Sender, t.NetworkState.Original = &transfer.Sender{Party: r.Sender}, &r.Original
	if t, err = payment.Hold(b, network.WithAttemptOn(t, r.Route, b.Now)); err != nil {
		return t, err
	}
	book.Transfers.Put(b, t)
	return t, nil
}

var errJustReceived = problem.New(problem.Conflict, "not_returnable", "The bank has a credit from that bank under this reference, which may be this money.")

func transfersWith(b *book.Book, keys []transfer.Key) (found []transfer.Transfer) {
	for _, key := range keys {
		if t, taken := book.TransfersByKey.Find(b, key); taken {
			found = append(found, t)
		}
	}
	return found
}

// UnclaimedSendBacks returns the send-backs of money that came under a reference and that no customer
// has. The command must hold the clearing account's lock, and have declared the first of their keys.
func UnclaimedSendBacks(b *book.Book, reference string) ([]transfer.Transfer, error) {
	if len(transfersWith(b, transfer.UnclaimedKeys(reference, 1))) == 0 {
		return nil, nil
	}
	keys := transfer.UnclaimedKeys(reference, transfer.MaxSendBacks)
	if err := b.NeedAlso(func(needs *book.Needs) { book.TransfersByKey.Need(needs, keys...) }); err != nil {
		return nil, err
	}
	return transfersWith(b, keys), nil
}

// mayHaveBeenSentBack reports whether a payment's message may have come so late that its money has gone back already.
func mayHaveBeenSentBack(b *book.Book, p rail.Payment) (bool, error) {
	sentBack, err := UnclaimedSendBacks(b, referenceOf(p))
	return slices.ContainsFunc(sentBack, func(t transfer.Transfer) bool {
		settlesLater := p.SettlementDate > calendar.DayOf(t.CreatedAt).Format(time.DateOnly)
		return t.MayHaveLeft() && t.NetworkState.Original.Credit.IsZero() && t.Amount == p.Amount && !settlesLater
	}), err
}
