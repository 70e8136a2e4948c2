package payment

import (
	"net/netip"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

var errViewOnly = problem.New(problem.Forbidden, "forbidden", "The owner lets you view this account, and not send from it.")

// Send is the command behind the Send button. It establishes that a customer's session
// may make a payment, and leaves the payment itself to Start.
//
// A declined transfer is a result, not an error: it is stored as FAILED, and keeps
// its key. An error means that nothing was stored, and the key is still free.
type Send struct {
	Rules
	Caller    session.Caller
	Address   netip.Addr
	Key       string
	Request   transfer.Request
	Rail      transfer.Rail
	Signature session.Signature // of ToSign
}

func (s *Send) instruction() Instruction {
	return Instruction{Key: KeyOf(s.Caller.Customer, s.Key), Request: s.Request, Rail: s.Rail}
}

// KeyOf returns one of a customer's idempotency keys.
func KeyOf(caller id.Customer, text string) transfer.Key {
	return transfer.Key{Caller: uuid.UUID(caller), Text: text}
}

// ToSign returns the text that the caller's device signs to pass a challenge.
func (s *Send) ToSign() string { return s.Request.ToSign(s.instruction().Key) }

// Need implements book.Command.
func (s *Send) Need(needs *book.Needs) {
	NeedSessionFacts(needs, s.Policy, s.Caller, s.Address)
	s.instruction().Need(needs)
}

// Decide implements book.Command.
func (s *Send) Decide(b *book.Book) (Result, error) {
	sender, err := s.Caller.Admit(b)
	if err != nil {
		return s.refuse(b, err, nil)
	}
	// A repeat gets the first answer, even if the payment could not be authorised again.
	instruction := s.instruction()
	switch earlier, err := instruction.Replay(b); {
	case err != nil:
		return s.refuse(b, err, nil)
	case earlier.Replayed:
		return earlier, nil
	}
	if instruction.Owner, err = OwnerIfDelegated(b, sender, s.Request.Source); err != nil {
		return s.refuse(b, err, nil)
	}
	if !instruction.Owner.IsZero() {
		if err := b.NeedAlso(instruction.Need); err != nil { // it counts against the owner's limits
			return Result{}, err
		}
	}
	if err := instruction.Check(b); err != nil { // before the customer is asked to sign anything
		return Result{}, err
	}
	assessment := s.assess(b, sender, instruction)
	if assessment.NeedsSignature && s.Signature != session.ValidSignature {
		return s.refuse(b, risk.ErrStepUp, assessment.Live.Rules)
	}
	KeepRiskCounters(b, sender, assessment)

	return s.Start(b, instruction, Authority{
		Origin: s.Caller.Origin(), Session: s.Caller.ID, Device: s.Caller.Device, Signature: s.Signature, Risk: assessment,
	})
}

// OwnerIfDelegated checks that the sender may send from the source account. It returns
// the account's owner if the sender is a delegate, and the zero id if the account is their own.
func OwnerIfDelegated(b *book.Book, sender customer.Customer, from id.Account) (id.Customer, error) {
	source, found := book.Accounts.Find(b, from)
	switch access := sender.Delegated[source.ID]; {
	case found && source.Owner == sender.ID:
		return id.Customer{}, nil
	case access == "":
		return id.Customer{}, problem.Missing("account")
	case access == customer.View:
		return id.Customer{}, errViewOnly
	}
	return source.Owner, nil
}

func (s *Send) refuse(b *book.Book, why error, rules []string) (Result, error) {
	return Result{}, RefuseRequest(b, s.Caller, sendAction, s.Signature, why, rules)
}

// RefuseRequest records a refusal that stores nothing else, with the risk rules that caused it, if any did. It returns why.
func RefuseRequest(b *book.Book, caller session.Caller, action string, signature session.Signature, why error, rules []string) error {
	b.Record(caller.Origin().Does(action, audit.On(caller.Customer)).Declined(problem.CodeOf(why), struct {
		Session   id.Session        `json:"session_id"`
		Signature session.Signature `json:"signature,omitzero"`
		Rules     []string          `json:"rules,omitzero"`
	}{caller.ID, signature, rules}))
	return why
}
