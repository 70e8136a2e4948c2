// Package payment decides customers' transfers, and finds them again.
package payment

import (
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

const sendAction = "transfer.send"

// Send is the command behind the Send button. A declined transfer is a result,
// not an error: it is stored as FAILED, and keeps its key. An error means that
// nothing was stored, and the key is still free.
type Send struct {
	Caller  session.Caller
	Key     string
	Request transfer.Request
	Rail    transfer.Rail
	Network *routing.Network

	Transfer transfer.Transfer
	Replayed bool
	Order    *Order // for another bank, to be sent once this has committed
}

func (s *Send) key() transfer.Key {
	return transfer.Key{Caller: uuid.UUID(s.Caller.Customer), Text: s.Key}
}

// Need implements book.Command.
func (s *Send) Need(needs *book.Needs) {
	s.Caller.Need(needs)
	needs.Keys = append(needs.Keys, s.key())
	needs.Accounts = append(needs.Accounts, s.Request.Source)
	if s.Rail == transfer.Internal {
		needs.AccountNumbers = append(needs.AccountNumbers, s.Request.Destination.AccountNumber)
	}
}

// Decide implements book.Command.
func (s *Send) Decide(b *book.Book) error {
	s.Order = nil // a batch that was retried may have left one
	sender, err := s.Caller.Admit(b)
	if err != nil {
		return s.refuse(b, err)
	}
	if s.Transfer, s.Replayed = b.TransferKeyed(s.key()); s.Replayed {
		if s.Transfer.Hash != s.Request.Hash() {
			return s.refuse(b, transfer.ErrKeyReused)
		}
		return nil
	}
	source, found := b.Accounts.Get(s.Request.Source)
	if !found || source.Owner != sender.ID {
		return s.refuse(b, problem.Missing("account"))
	}

	received := transfer.Receive(s.key(), s.Request, s.Rail, b.Now)
	received.SourceVersion = source.Version
	judged := evidence{s.Caller.ID, sender.Limits.PerTransfer, sender.Limits.Daily, sender.Usage.At(b.Now).Amount}
	record := s.Caller.Origin().Does(sendAction, audit.On(received.ID)).Allowed(judged)

	s.Transfer, err = s.pay(b, received, sender, source)
	if reason := problem.CodeOf(err); reason != "" {
		record.Decision, record.Reason = audit.Declined, reason
		s.Transfer, err = received.Apply(b.Now, transfer.Reason(reason), transfer.Decline)
	}
	if err != nil {
		return err
	}
	if s.Transfer.Status() == transfer.Reserved {
		s.Order = OrderOf(b, s.Transfer)
	}
	b.Transfers.Put(s.Transfer)
	b.Record(record)
	return nil
}

// evidence is what a transfer was judged on.
type evidence struct {
	Session     id.Session   `json:"session_id"`
	PerTransfer money.Amount `json:"per_transfer"`
	Daily       money.Amount `json:"daily"`
	UsedBefore  money.Amount `json:"used"`
}

func (s *Send) refuse(b *book.Book, why error) error {
	details := map[string]id.Session{"session_id": s.Caller.ID}
	b.Record(s.Caller.Origin().Does(sendAction, audit.On(s.Caller.Customer)).Declined(problem.CodeOf(why), details))
	return why
}

// pay moves or holds the money and takes the limit usage, or changes nothing and says why not.
func (s *Send) pay(b *book.Book, t transfer.Transfer, sender customer.Customer, source ledger.Account) (transfer.Transfer, error) {
	switch {
	case source.Status != ledger.Active:
		return t, ledger.ErrAccountInactive
	case source.Currency != t.Currency:
		return t, ledger.ErrCurrencyMismatch
	}
	var destination ledger.Account
	var err error
	if t.Rail == transfer.Internal {
		destination, err = findRecipient(b, t)
	} else {
		t, err = s.route(t, b.Now)
	}
	if err != nil {
		return t, err
	}
	usage, err := sender.Limits.Take(sender.Usage, t.Amount, b.Now)
	if err != nil {
		return t, err
	}
	if t.Rail == transfer.Internal {
		t, err = Post(b, t, ledger.Payment, source, destination)
	} else {
		t, err = hold(b, t, source)
	}
	if err != nil {
		return t, err
	}
	sender.Usage, t.UsageDay = usage, &usage.Day
	b.Customers.Put(sender)
	return t, nil
}

func findRecipient(b *book.Book, t transfer.Transfer) (ledger.Account, error) {
	destination, found := b.AccountNumbered(t.Destination.AccountNumber)
	switch {
	case !found || destination.BelongsToBank():
		return destination, errRecipientNotFound
	case destination.Status != ledger.Active:
		return destination, ledger.ErrAccountInactive
	}
	return destination, nil
}

// route returns a transfer to another bank with its first attempt, which commits with its hold.
func (s *Send) route(t transfer.Transfer, now time.Time) (transfer.Transfer, error) {
	_, known := s.Network.Institutions[t.Destination.BankCode]
	t, routed := s.Network.NextAttempt(t, now)
	switch {
	case !known:
		return t, errRecipientNotFound
	case !routed:
		return t, errRailUnavailable
	case t.Currency != s.Network.Currency:
		return t, ledger.ErrCurrencyMismatch
	}
	return t, nil
}

// Post enters a RECEIVED transfer in the ledger, and returns it POSTED.
func Post(b *book.Book, t transfer.Transfer, kind ledger.Kind, from, to ledger.Account) (transfer.Transfer, error) {
	posting, err := enter(b, t, ledger.Transaction{Kind: kind}, from, to)
	if err != nil {
		return t, err
	}
	t.DestinationAccount, t.Transaction, t.SourceVersion = to.ID, posting.Transaction.ID, posting.From.Version
	return t.Apply(b.Now, "", transfer.Validate, transfer.Post)
}

// enter moves a transfer's amount, in a transaction of which the caller gives the kind.
func enter(b *book.Book, t transfer.Transfer, transaction ledger.Transaction, from, to ledger.Account) (ledger.Posting, error) {
	transaction.ID, transaction.Transfer, transaction.Currency, transaction.At = id.New[id.Transaction](), t.ID, t.Currency, b.Now
	posting, err := ledger.Post(transaction, from, to, t.Amount)
	if err == nil {
		b.Post(posting)
	}
	return posting, err
}
