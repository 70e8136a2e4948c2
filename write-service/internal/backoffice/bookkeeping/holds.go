package bookkeeping

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/hold"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

var (
	errMayNotHold   = problem.New(problem.Forbidden, "forbidden", "A hold on a customer's account needs a token with the "+backend.LedgerDebitCustomers+" scope.")
	errHoldCurrency = problem.New(problem.Declined, ledger.ErrCurrencyMismatch.Code, "The account is not in the hold's currency.")
	errHoldCaptured = problem.New(problem.Conflict, "hold_captured", "The hold has been captured, so there is nothing to release.")
)

// PlaceHold sets money aside in an account. As with Post, a hold that is declined is a result, and keeps its key.
type PlaceHold struct {
	Caller  Caller
	Act     audit.Act    // whose object has the id that the hold gets
	Request hold.Request // which has passed its Check
}

// Placed is the answer to a PlaceHold.
type Placed struct {
	voucher.Answer
	Replayed bool
	Hold     hold.Hold // only if it was placed just now
}

// Need implements book.Command.
func (p *PlaceHold) Need(needs *book.Needs) {
	p.Caller.Need(needs)
	book.Accounts.Need(needs, p.Request.Account)
}

// Decide implements book.Command.
func (p *PlaceHold) Decide(b *book.Book) (Placed, error) {
	if err := p.Caller.Admit(b); err != nil {
		return Placed{}, err
	}
	hash := p.Request.Hash()
	if earlier, found, err := p.Caller.Replay(b, hash); err != nil || found {
		return Placed{Answer: earlier, Replayed: found}, err
	}
	if err := p.Caller.mayHold(b, p.Request.Account); err != nil {
		return Placed{}, err
	}
	if err := p.Request.CheckExpiry(b.Now); err != nil {
		return Placed{}, err
	}
	placed, outcome := p.apply(b)
	answer, err := p.Caller.Remember(b, hash, placed.ID, outcome)
	return Placed{Answer: answer, Hold: placed}, err
}

// mayHold returns why the caller cannot place or release a hold on an account now, whatever the account has.
func (c Caller) mayHold(b *book.Book, on id.Account) error {
	if !b.Terms.Mode.Reached(mode.SameBank) {
		return problem.ErrRecovering
	}
	if account, found := book.Accounts.Find(b, on); found && !account.BelongsToBank() && !c.Has(backend.LedgerDebitCustomers) {
		return errMayNotHold
	}
	return nil
}

func (p *PlaceHold) apply(b *book.Book) (_ hold.Hold, err error) {
	account, found := book.Accounts.Find(b, p.Request.Account)
	switch {
	case !found:
		err = errNoAccount
	case account.Controlled():
		err = errControlled
	case account.Status != ledger.Active:
		err = ledger.ErrAccountInactive
	case account.Currency != p.Request.Currency:
		err = errHoldCurrency
	case account.BelongsToBank() && passesMaximum(account.Reserved, p.Request.Amount): // no balance bounds what it can hold
		err = ledger.ErrBalanceOverflow
	default:
		account, err = account.Hold(p.Request.Amount, b.Now)
	}
	if err != nil {
		return hold.Hold{}, err
	}
	placed := hold.Hold{ID: id.Hold(p.Act.Object.ID), Key: p.Caller.Key, Request: p.Request, Status: hold.Open, PlacedAt: b.Now}
	book.Accounts.Put(b, account)
	book.Holds.Put(b, placed)
	b.Record(p.Act.Allowed(map[string]any{"account_id": account.ID, "amount": placed.Amount}))
	return placed, nil
}

// ReleaseHold frees what is left of a hold. It changes nothing if that is free already, and refuses a hold that has been captured.
type ReleaseHold struct {
	Caller Caller
	Act    audit.Act
	About  hold.Hold // as it was read, for its id and its account
}

// Ending is a hold after a command that may have ended it.
type Ending struct {
	hold.Hold
	Freed money.Amount // by this command
}

// Need implements book.Command.
func (r *ReleaseHold) Need(needs *book.Needs) {
	r.Caller.Need(needs)
	needHold(needs, r.About)
}

// Decide implements book.Command.
func (r *ReleaseHold) Decide(b *book.Book) (Ending, error) {
	if err := r.Caller.Admit(b); err != nil {
		return Ending{}, err
	}
	if err := r.Caller.mayHold(b, r.About.Account); err != nil {
		return Ending{}, err
	}
	switch h := book.Holds.Get(b, r.About.ID); {
	case h.Status == hold.Captured:
		return Ending{}, errHoldCaptured
	case h.Status != hold.Open:
		b.Record(r.Act.Allowed(nil))
		return Ending{Hold: h}, nil
	case h.Overdue(b.Now):
		return free(b, h, hold.Expired, r.Act)
	default:
		return free(b, h, hold.Released, r.Act)
	}
}

// ExpireHold frees what is left of a hold whose time is up. It changes nothing otherwise.
type ExpireHold struct{ About hold.Hold }

// Need implements book.Command.
func (e ExpireHold) Need(needs *book.Needs) { needHold(needs, e.About) }

// Decide implements book.Command.
func (e ExpireHold) Decide(b *book.Book) (Ending, error) {
	h := book.Holds.Get(b, e.About.ID)
	if !h.Overdue(b.Now) || !b.Terms.Mode.Reached(mode.SameBank) {
		return Ending{Hold: h}, nil
	}
	return free(b, h, hold.Expired, audit.BySystem("holds").Does("hold.expire", audit.On(h.ID)))
}

func needHold(needs *book.Needs, h hold.Hold) {
	book.Accounts.Need(needs, h.Account)
	book.Holds.Need(needs, h.ID)
}

// free ends an open hold. It works on a frozen account too, since no money leaves that.
func free(b *book.Book, h hold.Hold, status hold.Status, act audit.Act) (Ending, error) {
	ending := Ending{Hold: h.End(status, b.Now), Freed: h.Held()}
	account, err := book.Accounts.Get(b, h.Account).Release(ending.Freed, b.Now)
	if err != nil {
		return Ending{}, err
	}
	book.Accounts.Put(b, account)
	book.Holds.Put(b, ending.Hold)
	b.Record(act.Allowed(map[string]money.Amount{"amount": ending.Freed}))
	return ending, nil
}
