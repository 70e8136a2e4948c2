package payment

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Need adds the rows that a later step of a customer's transfer touches.
func Need(needs *book.Needs, t transfer.Transfer) {
	needParties(needs, t)
	needs.Transfers = append(needs.Transfers, t.ID)
	if !t.Device.IsZero() {
		needs.Devices = append(needs.Devices, t.Device)
	}
}

// NeedWithReview is Need for a step that may end the transfer's risk review.
func NeedWithReview(needs *book.Needs, t transfer.Transfer) {
	Need(needs, t)
	needs.Reviews = append(needs.Reviews, id.Review(t.ID))
}

func needParties(needs *book.Needs, t transfer.Transfer) {
	needs.Customers = append(needs.Customers, t.Payer())
	needs.Accounts = append(needs.Accounts, t.Source)
	needs.Recipients = append(needs.Recipients, pairOf(t.Payer(), t))
	if t.Rail == transfer.Internal {
		needs.AccountNumbers = append(needs.AccountNumbers, t.Destination.AccountNumber)
	}
	if !t.Owner.IsZero() {
		needs.Customers = append(needs.Customers, t.Caller())
		needs.Recipients = append(needs.Recipients, pairOf(t.Caller(), t))
		needs.Delegations = append(needs.Delegations, t.Source)
	}
}

// Pay judges a RECEIVED transfer's funds and limits. It moves or holds the money
// and takes the usage, or changes nothing and returns the transfer FAILED.
func (r Rules) Pay(b *book.Book, received transfer.Transfer) (transfer.Transfer, error) {
	received = received.Awaiting(nil, "")
	t, err := r.pay(b, received)
	if reason := problem.CodeOf(err); reason != "" {
		return received.Apply(b.Now, transfer.Reason(reason), transfer.Decline)
	}
	return t, err
}

func (r Rules) pay(b *book.Book, t transfer.Transfer) (transfer.Transfer, error) {
	if !DelegationStands(b, t) {
		return t, errDelegationRevoked
	}
	source, destination, err := r.ends(b, t)
	if err != nil {
		return t, err
	}
	used, err := r.take(b, t)
	if err != nil {
		return t, err
	}
	switch {
	case t.Hold != "":
		t, err = hold(b, schedule(t, destination), source)
	case t.Rail == transfer.Internal:
		t, err = Post(b, t, ledger.Payment, source, destination)
	default:
		t, _ = r.Network.NextAttempt(t, b.Now) // it commits with the hold
		t, err = hold(b, t, source)
	}
	if err != nil {
		return t, err
	}
	used.put(b)
	if t.Hold == "" {
		acquaint(b, t, +1)
	}
	return used.noteOn(t), nil
}

// DelegationStands reports whether a transfer's sender may still send from its account.
func DelegationStands(b *book.Book, t transfer.Transfer) bool {
	delegation, found := b.Delegations.Get(t.Delegation)
	return t.Owner.IsZero() || found && delegation.RevokedAt == nil && delegation.Access == customer.Send
}

// ends returns a transfer's two accounts, or why no money can go between them
// now. The destination is zero at another bank.
func (r Rules) ends(b *book.Book, t transfer.Transfer) (source, destination ledger.Account, err error) {
	source, _ = b.Accounts.Get(t.Source)
	switch device, _ := b.Devices.Get(t.Device); {
	case device.Revoked || r.Policy.BlockList.HasDevice(t.Device) || r.Policy.BlockList.Has(t.Caller(), t.Payer(), t.Destination):
		err = risk.ErrBlocked
	case source.Status != ledger.Active:
		err = ledger.ErrAccountInactive
	case source.Currency != t.Currency:
		err = ledger.ErrCurrencyMismatch
	case t.Rail == transfer.Internal:
		destination, err = findRecipient(b, t)
	default:
		err = r.reachable(t)
	}
	return source, destination, err
}

func findRecipient(b *book.Book, t transfer.Transfer) (ledger.Account, error) {
	destination, found := b.AccountNumbered(t.Destination.AccountNumber)
	switch {
	case !found || destination.BelongsToBank():
		return destination, errRecipientNotFound
	case destination.Status != ledger.Active:
		return destination, ledger.ErrAccountInactive
	case destination.ID == t.Source:
		return destination, ledger.ErrSameAccount
	case destination.Currency != t.Currency:
		return destination, ledger.ErrCurrencyMismatch
	}
	return destination, nil
}

func (r Rules) reachable(t transfer.Transfer) error {
	switch institution, known := r.Network.Institutions[t.Destination.BankCode]; {
	case !known:
		return errRecipientNotFound
	case len(institution.Paths()) == 0:
		return errRailUnavailable
	case t.Currency != r.Network.Currency:
		return ledger.ErrCurrencyMismatch
	}
	return nil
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
