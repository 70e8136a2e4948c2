package payment

import (
	"errors"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Pay checks a RECEIVED transfer's accounts, limits and funds. It moves or holds the money
// and counts it against the limits, or changes nothing and returns the transfer FAILED.
func (r Rules) Pay(b *book.Book, received transfer.Transfer) (transfer.Transfer, error) {
	received = received.Awaiting(nil, "")
	t, err := r.pay(b, received)
	if problem.CodeOf(err) != "" {
		return decline(b, received, err)
	}
	return t, err
}

// decline returns a RECEIVED transfer FAILED, for the problem in why.
func decline(b *book.Book, received transfer.Transfer, why error) (transfer.Transfer, error) {
	t, err := received.Apply(b.Now, transfer.Reason(problem.CodeOf(why)), transfer.Decline)
	if exceeded, isLimit := errors.AsType[limit.Exceeded](why); isLimit && err == nil {
		t.Steps[len(t.Steps)-1].Limit = exceeded.Limit
	}
	return t, err
}

// isOwnMove reports whether a transfer's sender owns both of its accounts. The money then stays
// theirs, so it has no fee, counts against no limit, and needs no step-up.
func isOwnMove(b *book.Book, t transfer.Transfer) bool {
	if t.Rail != transfer.Internal || !t.Owner.IsZero() {
		return false
	}
	payee, found := book.AccountsByNumber.Find(b, t.Destination.AccountNumber)
	return found && payee.Owner == t.Caller()
}

// afford checks a transfer against its sender's limits and funds. It returns the transfer with its
// fee, and the usage with the transfer counted, which is nil if it counts against no limit. It saves nothing.
func (r Rules) afford(b *book.Book, t transfer.Transfer) (_ transfer.Transfer, counted *usage, err error) {
	if !isOwnMove(b, t) {
		used, err := r.usageAfter(b, t)
		if err != nil {
			return t, nil, err
		}
		counted = &used
	}
	t, err = r.priced(b, t)
	return t, counted, err
}

func (r Rules) pay(b *book.Book, t transfer.Transfer) (transfer.Transfer, error) {
	if !delegationStands(b, t) {
		return t, errDelegationRevoked
	}
	payee, err := r.checkParties(b, t)
	if err != nil {
		return t, err
	}
	t, used, err := r.afford(b, t)
	if err != nil {
		return t, err
	}
	switch {
	case t.Hold != "":
		t, err = Hold(b, schedule(t, payee))
	case t.Rail == transfer.Internal:
		t, err = payAtOnce(b, t, payee)
	default:
		t, _ = r.Network.WithNextAttempt(t, b.Now) // the first attempt commits together with the hold
		t, err = Hold(b, t)
	}
	if err != nil {
		return t, err
	}
	if used != nil {
		used.save(b)
		t = used.noteOn(t)
	}
	countFreeTransfer(b, t)
	if t.Hold == "" {
		countKnownRecipient(b, t, +1)
	}
	return t, nil
}

func payAtOnce(b *book.Book, t transfer.Transfer, payee ledger.Account) (transfer.Transfer, error) {
	t, err := postPayment(b, t, paymentLegs(t, t.Source, payee.ID))
	if err != nil {
		return t, err
	}
	t.DestinationAccount = payee.ID
	return t.Apply(b.Now, "", transfer.Validate, transfer.Post)
}

// delegationStands reports whether a transfer's sender may still send from its account. An owner always may.
func delegationStands(b *book.Book, t transfer.Transfer) bool {
	delegation, inForce := delegationOf(b, t)
	return t.Owner.IsZero() || inForce && delegation.Access == customer.Send
}

// delegationOf returns the delegation under which a transfer was sent, if there was one and it is still in force.
func delegationOf(b *book.Book, t transfer.Transfer) (customer.Delegation, bool) {
	if !t.Delegation.IsZero() {
		if delegation, inForce := b.DelegationInForce(t.Source, t.Caller()); inForce && delegation.ID == t.Delegation {
			return delegation, true
		}
	}
	return customer.Delegation{}, false
}

// CheckParties returns the reason why no money could go between an instruction's accounts now, if there is one.
func (r Rules) CheckParties(b *book.Book, instruction Instruction) error {
	_, err := r.checkParties(b, instruction.draft())
	return err
}

// checkParties returns the reason why no money can go from a transfer's source to its destination
// now, if there is one. Otherwise it returns the payee's account, which is zero at another bank.
func (r Rules) checkParties(b *book.Book, t transfer.Transfer) (payee ledger.Account, err error) {
	source := book.Accounts.Get(b, t.Source)
	switch {
	case r.deviceStops(b, t) || r.Policy.BlockList.Has(t.Caller(), t.Payer(), t.Destination):
		return payee, risk.ErrBlocked
	case source.Status != ledger.Active:
		return payee, ledger.ErrAccountInactive
	case source.Currency != t.Currency:
		return payee, ledger.ErrCurrencyMismatch
	case t.Rail == transfer.Internal:
		return findPayee(b, t)
	}
	return payee, r.checkOtherBank(t)
}

// deviceStops reports whether a transfer may not go because of the device that sent it.
func (r Rules) deviceStops(b *book.Book, t transfer.Transfer) bool {
	if t.Hold == transfer.Escrow && t.Scheduled() {
		if details, _ := book.DeviceDetails.Find(b, t.Device); details.EscrowsStand {
			return r.Policy.BlockList.HasDevice(t.Device)
		}
	}
	return r.Blocks(b, t.Device)
}

// Blocks reports whether a device has been revoked, or is on the block list. The zero id is neither.
func (r Rules) Blocks(b *book.Book, wanted id.Device) bool {
	device, found := book.Devices.Find(b, wanted)
	return found && device.Revoked || r.Policy.BlockList.HasDevice(wanted)
}

func findPayee(b *book.Book, t transfer.Transfer) (ledger.Account, error) {
	payee, found := book.AccountsByNumber.Find(b, t.Destination.AccountNumber)
	switch {
	case !found || payee.BelongsToBank():
		return payee, errRecipientNotFound
	case payee.Status != ledger.Active:
		return payee, ledger.ErrAccountInactive
	case payee.ID == t.Source:
		return payee, ledger.ErrSameAccount
	case payee.Currency != t.Currency:
		return payee, ledger.ErrCurrencyMismatch
	}
	return payee, nil
}

func (r Rules) checkOtherBank(t transfer.Transfer) error {
	switch institution, known := r.Network.Institutions[t.Destination.BankCode]; {
	case !known:
		return errRecipientNotFound
	case len(institution.Routes()) == 0:
		return errRailUnavailable
	case t.Currency != r.Network.Currency:
		return ledger.ErrCurrencyMismatch
	}
	return nil
}
