package bookkeeping

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
)

// PostAction is the action of the audit record that each transaction has, a reversal included.
const PostAction = "transaction.post"

var (
	errNoAccount    = problem.New(problem.Declined, "recipient_not_found", "There is no such account.")
	errControlled   = problem.New(problem.Declined, "account_controlled", "Only transfers post to the clearing, settlement, receivable and suspense accounts.")
	errCurrency     = problem.New(problem.Declined, ledger.ErrCurrencyMismatch.Code, "The account is not in the transaction's currency.")
	errOneAccount   = problem.New(problem.Declined, ledger.ErrSameAccount.Code, "Every leg is on the same account.")
	errMayNotDebit  = problem.New(problem.Forbidden, "forbidden", "A debit of a customer's account needs a token with the "+backend.LedgerDebitCustomers+" scope.")
	errReversedOnce = problem.New(problem.Conflict, "already_reversed", "The transaction has been reversed.")
)

// Post posts a back end's transaction, or its reversal of one: every leg, or none.
//
// A transaction that is declined is a result, not an error, and keeps its key. An error means that
// nothing was stored, and the key is still free.
type Post struct {
	Caller  Caller
	Act     audit.Act
	ID      id.Transaction  // that it gets if it is posted
	Request voucher.Request // which has passed its Check
}

// Posted is the answer to a Post.
type Posted struct {
	voucher.Answer
	Replayed bool            // its key had been used before, and nothing was done
	Voucher  voucher.Voucher // only if it was posted just now
}

// Weight implements book.Weighted. A transfer has two legs.
func (p *Post) Weight() int { return (len(p.Request.Legs) + len(p.Request.Metadata)) / 2 }

// Need implements book.Command.
func (p *Post) Need(needs *book.Needs) {
	p.Caller.Need(needs)
	for _, leg := range p.Request.Legs {
		book.Accounts.Need(needs, leg.Account)
		book.Holds.Need(needs, leg.Hold)
	}
	book.VouchersByOriginal.Need(needs, p.Request.Reverses)
}

// Decide implements book.Command.
func (p *Post) Decide(b *book.Book) (Posted, error) {
	if err := p.Caller.Admit(b); err != nil {
		return Posted{}, err
	}
	hash := p.Request.Hash()
	if earlier, found, err := p.Caller.Replay(b, hash); err != nil || found {
		return Posted{Answer: earlier, Replayed: found}, err
	}
	if err := p.checkAllowed(b); err != nil {
		return Posted{}, err
	}
	posted, outcome := p.apply(b)
	answer, err := p.Caller.Remember(b, hash, p.ID, outcome)
	return Posted{Answer: answer, Voucher: posted}, err
}

// checkAllowed returns the refusals that leave the key free.
func (p *Post) checkAllowed(b *book.Book) error {
	if !b.Terms.Mode.Reached(mode.SameBank) {
		return problem.ErrRecovering
	}
	for i, leg := range p.Request.Legs {
		account, _ := book.Accounts.Find(b, leg.Account) // one that does not exist has no owner
		if leg.Direction == ledger.Debit && !account.BelongsToBank() && !p.Caller.Has(backend.LedgerDebitCustomers) {
			return p.refuseLeg(i, errMayNotDebit, "account_id")
		}
	}
	if _, reversed := book.VouchersByOriginal.Find(b, p.Request.Reverses); reversed {
		return errReversedOnce
	}
	return nil
}

// apply posts the legs, with their voucher and its audit record, or changes nothing and returns why.
func (p *Post) apply(b *book.Book) (voucher.Voucher, error) {
	if err := p.checkAccounts(b); err != nil {
		return voucher.Voucher{}, err
	}
	v := voucher.Voucher{ID: p.ID, Key: p.Caller.Key, PostedAt: b.Now, Request: p.Request}
	v.Legs = slices.Clone(v.Legs)
	legs, entered := make([]ledger.Leg, 0, len(v.Legs)), map[id.Account]int64{}
	for _, position := range v.PostingOrder() {
		leg := &v.Legs[position]
		entered[leg.Account]++
		leg.ID, leg.Sequence = id.New[id.Transfer](), book.Accounts.Get(b, leg.Account).LastSequence+entered[leg.Account]
		legs = append(legs, ledger.Leg{Account: leg.Account, Direction: leg.Direction, Amount: leg.Amount})
	}
	captured, err := p.capture(b, legs)
	if err != nil {
		return voucher.Voucher{}, err
	}
	if err := b.Post(v.Transaction(), legs); err != nil {
		return voucher.Voucher{}, p.explain(b, legs, err)
	}
	book.Vouchers.Put(b, v)
	p.keepCaptured(b, captured)
	p.record(b)
	return v, nil
}

// checkAccounts holds each leg to the rules that a back end has besides the ledger's own.
func (p *Post) checkAccounts(b *book.Book) error {
	for i, leg := range p.Request.Legs {
		switch account, found := book.Accounts.Find(b, leg.Account); {
		case !found:
			return p.refuseLeg(i, errNoAccount, "account_id")
		case account.Controlled():
			return p.refuseLeg(i, errControlled, "account_id")
		case account.Status != ledger.Active:
			return p.refuseLeg(i, ledger.ErrAccountInactive, "account_id")
		case account.Currency != p.Request.Currency:
			return p.refuseLeg(i, errCurrency, "account_id")
		case passesMaximum(account.Balance, p.Request.NetOf(account.ID)):
			return p.refuseLeg(i, ledger.ErrBalanceOverflow, "amount")
		}
	}
	return nil
}

// passesMaximum reports whether a change takes a balance further from zero than JSON can hold exactly.
// It applies to the bank's own accounts too, which would otherwise be left with no room for a transfer.
func passesMaximum(balance, change money.Amount) bool {
	return change > 0 && balance > money.MaxAmount-change || change < 0 && balance < -money.MaxAmount-change
}

// explain words a refusal of the ledger's for a transaction, and names the leg if it is about one.
func (p *Post) explain(b *book.Book, legs []ledger.Leg, refusal error) error {
	if errors.Is(refusal, ledger.ErrSameAccount) {
		return errOneAccount
	}
	if !errors.Is(refusal, ledger.ErrInsufficientFunds) {
		return refusal
	}
	order, available := p.Request.PostingOrder(), map[id.Account]money.Amount{}
	for i, leg := range legs {
		account := book.Accounts.Get(b, leg.Account)
		if leg.Direction == ledger.Credit {
			available[account.ID] += leg.Amount
		} else if available[account.ID] += leg.Releases - leg.Amount; !account.BelongsToBank() && account.Available()+available[account.ID] < 0 {
			return p.refuseLeg(order[i], ledger.ErrInsufficientFunds, "amount")
		}
	}
	return refusal
}

// refuseLeg returns a refusal that says which leg it is about.
func (p *Post) refuseLeg(position int, why *problem.Error, member string) error {
	refusal := *why
	refusal.Detail = fmt.Sprintf("%s The leg at fault is number %d, counting from 0, on %s.", why.Detail, position, p.Request.Legs[position].Account)
	if p.Request.Reverses.IsZero() { // a reversal's body has no legs
		refusal.Field = voucher.LegField(position, member)
	}
	return &refusal
}

// record puts the transaction on record under its own id, and a reversal under its original's too.
func (p *Post) record(b *book.Book) {
	b.Record(p.Act.Does(PostAction, audit.On(p.ID)).Allowed(struct {
		Legs     int            `json:"legs"`
		Currency money.Currency `json:"currency"`
		Reverses id.Transaction `json:"reverses,omitzero"`
	}{len(p.Request.Legs), p.Request.Currency, p.Request.Reverses}))
	if !p.Request.Reverses.IsZero() {
		b.Record(p.Act.Allowed(map[string]id.Transaction{"transaction_id": p.ID}))
	}
}
