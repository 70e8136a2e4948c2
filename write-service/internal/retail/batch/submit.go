package batch

import (
	"context"
	"encoding/hex"
	"fmt"
	"net/netip"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/fee"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	// SubmitAction is the audit action of sending a batch.
	SubmitAction = "batch.submit"
	// maxWaiting bounds the work that one account can leave for the bank.
	maxWaiting = 10
)

var errTooManyWaiting = problem.New(problem.Conflict, "too_many_batches",
	fmt.Sprintf("The account has %d batches whose lines have not all started. Wait for one, or cancel it.", maxWaiting))

// Submission is a batch as a customer's session has sent it.
type Submission struct {
	Caller    session.Caller
	Address   netip.Addr
	Key       string
	Request   bulk.Request
	Signature session.Signature // of ToSign
}

func (s Submission) key() transfer.Key { return payment.KeyOf(s.Caller.Customer, s.Key) }

// ToSign returns the text that the caller's device signs to pass a challenge.
func (s Submission) ToSign() string { return s.Request.ToSign(s.key()) }

// Submitted is a batch as Submit has left it.
type Submitted struct {
	bulk.Batch
	Replayed bool // its key had been used before, and nothing was done
}

// Submit takes a batch. A declined one is a result, not an error: it is stored,
// and keeps its key. An error means that nothing was stored, and the key is still free.
func (s *Service) Submit(ctx context.Context, submission Submission) (Submitted, error) {
	command, err := s.prepare(ctx, submission)
	if err != nil {
		return Submitted{}, err
	}
	submitted, err := groupcommit.Do(ctx, s.Committer, command)
	if err == nil && !submitted.Replayed {
		countSubmitted(submitted.Batch)
		s.Wake()
	}
	return submitted, err
}

// prepare does the work that grows with the lines, so that no row is locked meanwhile.
func (s *Service) prepare(ctx context.Context, submission Submission) (*Submit, error) {
	request := submission.Request
	request.Lines = slices.Clone(request.Lines)
	payees := queries.DescribePayeesParams{Customer: submission.Caller.Customer}
	for i := range request.Lines {
		line := &request.Lines[i]
		line.Number, line.Transfer = i+1, id.New[id.Transfer]()
		payees.Accounts = append(payees.Accounts, line.Destination.BankCode+line.Destination.AccountNumber)
		if line.Destination.BankCode == s.BankCode {
			payees.OwnNumbers = append(payees.OwnNumbers, line.Destination.AccountNumber)
		}
	}
	known, err := queries.On(s.Pool).DescribePayees(ctx, payees)
	return &Submit{
		Bank: s.Bank, Submission: submission, NewRecipient: known.AnyNew, Untouched: known.Untouched,
		Draft: bulk.Batch{
			ID: id.New[id.Batch](), Key: submission.key(), Hash: request.Hash(), MoneyDigest: request.MoneyDigest(),
			Request: request, LineCount: len(request.Lines), Device: submission.Caller.Device, Session: submission.Caller.ID,
		},
	}, err
}

// Submit is the command that grades a batch as one payment of its total, and holds that total.
type Submit struct {
	Bank
	Submission
	Draft bulk.Batch

	// These were read earlier.
	NewRecipient bool     // the customer has never paid one of the accounts
	Untouched    []string // the numbers of the payees to whose accounts nothing has happened yet
}

// Weight implements book.Weighted. Storing a line is much less work than paying it.
func (c *Submit) Weight() int { return 1 + c.Draft.LineCount/20 }

// Need implements book.Command.
func (c *Submit) Need(needs *book.Needs) {
	payment.NeedSessionFacts(needs, c.Policy, c.Caller, c.Address)
	book.Accounts.Need(needs, c.Draft.Source)
	book.DelegationsByAccount.Need(needs, c.Draft.Source)
	book.BatchesByKey.Need(needs, c.Draft.Key)
	book.BatchesByAccount.Need(needs, c.Draft.Source)
}

// Decide implements book.Command.
func (c *Submit) Decide(b *book.Book) (Submitted, error) {
	sender, err := c.Caller.Admit(b)
	if err != nil {
		return c.refuse(b, err, nil)
	}
	if earlier, found := book.BatchesByKey.Find(b, c.Draft.Key); found {
		if !c.Draft.SameRequest(earlier) {
			return c.refuse(b, transfer.ErrKeyReused, nil)
		}
		return Submitted{Batch: earlier, Replayed: true}, nil
	}
	batch := c.Draft
	if batch.Owner, err = payment.OwnerIfDelegated(b, sender, batch.Source); err != nil {
		return c.refuse(b, err, nil)
	}
	if err := b.NeedAlso(func(needs *book.Needs) { book.Customers.Need(needs, batch.Owner) }); err != nil {
		return Submitted{}, err
	}
	if err := c.checkRoom(b); err != nil { // before the customer is asked to sign anything
		return Submitted{}, err
	}
	assessment := c.assess(b, sender, batch)
	if assessment.NeedsSignature && c.Signature != session.ValidSignature {
		return c.refuse(b, risk.ErrStepUp, assessment.Live.Rules)
	}
	if assessment.Live.Grade == risk.Refer {
		if err := b.NeedAlso(func(needs *book.Needs) { book.AccountsByNumber.Need(needs, c.Untouched...) }); err != nil {
			return Submitted{}, err
		}
	}
	payment.KeepRiskCounters(b, sender, assessment)
	batch, err = c.take(b, batch, assessment)
	return Submitted{Batch: batch}, err
}

// checkRoom returns an error if the batch cannot be taken now.
func (c *Submit) checkRoom(b *book.Book) error {
	if c.allowedByMode(b, c.Draft.Lines) < c.Draft.LineCount {
		return problem.ErrRecovering
	}
	waiting := slices.DeleteFunc(book.BatchesByAccount.All(b, c.Draft.Source), func(other bulk.Batch) bool { return !other.Waiting() })
	if len(waiting) >= maxWaiting {
		return errTooManyWaiting
	}
	return nil
}

func (c *Submit) assess(b *book.Book, sender customer.Customer, batch bulk.Batch) risk.Assessment {
	facts := payment.SessionFacts(b, c.Caller, c.Address, sender)
	facts.Request = transfer.Request{Source: batch.Source, Amount: batch.Total, Currency: batch.Currency}
	facts.Payer, facts.NewRecipient, facts.Lines = batch.Payer(), c.NewRecipient, batch.LineCount
	return c.Policy.Assess(facts)
}

// take stores a batch that has been authorised, with its total held or with the reason why it is declined.
func (c *Submit) take(b *book.Book, batch bulk.Batch, assessment risk.Assessment) (bulk.Batch, error) {
	batch.CreatedAt, batch.Rules = b.Now, assessment.Live.Rules
	var delegation customer.Delegation
	if !batch.Owner.IsZero() {
		delegation, _ = b.DelegationInForce(batch.Source, batch.Sender())
		batch.Delegation = delegation.ID
	}
	source, err := c.hold(b, batch, delegation, assessment.Live.Grade)
	act, evidence := c.Caller.Origin().Does(SubmitAction, audit.On(batch.ID)), c.evidence(batch, assessment)
	if reason := problem.CodeOf(err); reason != "" {
		batch.StopReason = transfer.Reason(reason)
		b.Record(act.Declined(reason, evidence))
		return save(b, batch), nil
	}
	if err != nil {
		return batch, err
	}
	book.Accounts.Put(b, source)
	batch.Held = batch.Total
	if assessment.Live.Grade == risk.Refer {
		batch.Review, batch.ExpiresAt = risk.Pending, new(b.Now.Add(c.Policy.ReviewExpiresAfter))
		for _, number := range c.Untouched {
			payment.MarkAsExpecting(b, number)
		}
	}
	b.Record(act.Allowed(evidence))
	return save(b, batch), nil
}

// hold returns the source account with the total held, or the reason why the whole batch is declined.
func (c *Submit) hold(b *book.Book, batch bulk.Batch, delegation customer.Delegation, grade risk.Grade) (ledger.Account, error) {
	source := book.Accounts.Get(b, batch.Source)
	switch fees, agreed := c.feesOf(b, batch); {
	case grade == risk.Block:
		return source, risk.ErrBlocked
	case source.Status != ledger.Active:
		return source, ledger.ErrAccountInactive
	case source.Currency != batch.Currency:
		return source, ledger.ErrCurrencyMismatch
	case !c.fitsToday(b, batch, delegation, fees):
		return source, limit.ErrExceeded
	case !agreed:
		return source, fee.ErrExceedsMax
	case batch.Total+fees > source.Available():
		return source, ledger.ErrInsufficientFunds
	}
	return source.Hold(batch.Total, b.Now)
}

// feesOf returns what a batch's fees come to now, and whether its sender has agreed to each. Checking them also
// spares a customer a payroll that is half paid. Each line is priced again as it starts, and pays its fee then.
func (c *Submit) feesOf(b *book.Book, batch bulk.Batch) (sum money.Amount, agreed bool) {
	if len(c.Policy.Fees) == 0 {
		return 0, true
	}
	payer := book.Customers.Get(b, batch.Payer())
	freeUsed := payer.Free.At(b.Now).Used
	for _, line := range batch.Lines {
		quote := c.Policy.Fees.Quote(c.RailTo(line.Destination), payer.Limits.Tier, line.Amount, batch.Currency, freeUsed)
		if quote.Fee > batch.MaxFee {
			return sum, false
		}
		if quote.Waived {
			freeUsed++
		}
		sum = min(sum+quote.Fee, money.MaxAmount)
	}
	return sum, true
}

// fitsToday spares a customer a payroll that is half paid. It counts nothing: each line meets the limits again as it starts.
func (c *Submit) fitsToday(b *book.Book, batch bulk.Batch, delegation customer.Delegation, fees money.Amount) bool {
	limits, used := book.Customers.Get(b, batch.Payer()).Allowance().In(batch.Currency, c.Policy.Tiers)
	room := limits.Daily - used.At(b.Now).Amount
	if !batch.Owner.IsZero() {
		room = min(room, delegation.DailyCap-delegation.Usage.At(b.Now).Amount-fees)
	}
	var sum money.Amount
	for _, earlier := range book.BatchesByAccount.All(b, batch.Source) {
		sum += earlier.Held
	}
	for _, line := range batch.Lines {
		if line.Amount <= limits.PerTransfer { // a larger one fails alone
			sum += line.Amount
		}
	}
	return sum <= room
}

// Evidence is what a batch was judged on, for its audit record. It puts the lines' digest under the seal.
type Evidence struct {
	Session     id.Session        `json:"session_id"`
	Delegation  id.Delegation     `json:"delegation_id,omitzero"`
	Signature   session.Signature `json:"signature,omitzero"`
	Total       money.Amount      `json:"total"`
	Lines       int               `json:"lines"`
	MoneyDigest string            `json:"lines_sha256"`
	risk.Finding
	Shadow risk.Finding `json:"shadow,omitzero"`
}

func (c *Submit) evidence(batch bulk.Batch, assessment risk.Assessment) Evidence {
	return Evidence{
		Session: batch.Session, Delegation: batch.Delegation, Signature: c.Signature, Total: batch.Total, Lines: batch.LineCount,
		MoneyDigest: hex.EncodeToString(batch.MoneyDigest), Finding: assessment.Live, Shadow: assessment.Shadow,
	}
}

func (c *Submit) refuse(b *book.Book, why error, rules []string) (Submitted, error) {
	return Submitted{}, payment.RefuseRequest(b, c.Caller, SubmitAction, c.Signature, why, rules)
}
