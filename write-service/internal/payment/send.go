// Package payment decides customers' transfers, and finds them again.
package payment

import (
	"net/netip"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

const sendAction = "transfer.send"

var errViewOnly = problem.New(problem.Forbidden, "forbidden", "The owner lets you view this account, and not send from it.")

// Rules are the bank's settings that transfers are judged by.
type Rules struct {
	Network *routing.Network
	Policy  *risk.Policy
}

// Send is the command behind the Send button. A declined transfer is a result,
// not an error: it is stored as FAILED, and keeps its key. An error means that
// nothing was stored, and the key is still free.
type Send struct {
	Rules
	Caller    session.Caller
	Address   netip.Addr
	Key       string
	Request   transfer.Request
	Rail      transfer.Rail
	Signature session.Signature // of ToSign

	Transfer transfer.Transfer
	Replayed bool
	Order    *Order // for another bank, to be sent once this has committed

	owner id.Customer // of the source account, once that is found to be someone else
}

func (s *Send) key() transfer.Key {
	return transfer.Key{Caller: uuid.UUID(s.Caller.Customer), Text: s.Key}
}

// ToSign returns the text that the caller's device signs to pass a challenge.
func (s *Send) ToSign() string { return s.Request.ToSign(s.key()) }

// Need implements book.Command.
func (s *Send) Need(needs *book.Needs) {
	NeedSessionFacts(needs, s.Policy, s.Caller, s.Address)
	needs.Keys = append(needs.Keys, s.key())
	needParties(needs, transfer.Transfer{Key: s.key(), Request: s.Request, Rail: s.Rail, Owner: s.owner})
}

// Decide implements book.Command.
func (s *Send) Decide(b *book.Book) error {
	s.Order = nil // a batch that was retried may have left one
	sender, err := s.Caller.Admit(b)
	if err != nil {
		return s.refuse(b, err, nil)
	}
	if s.Transfer, s.Replayed = b.TransferKeyed(s.key()); s.Replayed {
		if !s.Request.Repeats(s.Transfer) {
			return s.refuse(b, transfer.ErrKeyReused, nil)
		}
		return nil
	}
	received, err := s.receive(b, sender)
	if err != nil {
		return err
	}
	if !ModeAdmits(b, received) {
		return problem.ErrRecovering
	}
	graded := s.assess(b, sender, received)
	if graded.NeedsSignature && s.Signature != session.Genuine {
		return s.refuse(b, risk.ErrStepUp, graded.Live.Rules)
	}
	keepCounters(b, sender, graded)

	judged := s.evidence(b, received, graded)
	if s.Transfer, err = s.actOn(b, received, graded.Live); err != nil {
		return err
	}
	if s.Transfer.Scheduled() || s.Transfer.UnderReview() {
		s.Transfer.Device = s.Caller.Device
		expect(b, s.Transfer)
	}
	openReview(b, s.Transfer, s.Caller.Device, graded)
	s.Order = Store(b, s.Transfer)
	b.Record(Result(s.Caller.Origin().Does(sendAction, audit.On(received.ID)), s.Transfer, judged))
	return nil
}

// expect marks a new account that a waiting transfer will pay, so that one operator cannot enrol its first device.
func expect(b *book.Book, t transfer.Transfer) {
	if destination, found := b.AccountNumbered(t.Destination.AccountNumber); found && t.Rail == transfer.Internal && destination.Untouched() {
		b.Accounts.Put(destination.Expecting(b.Now))
	}
}

// receive returns the new transfer, if the sender may ask for it.
func (s *Send) receive(b *book.Book, sender customer.Customer) (transfer.Transfer, error) {
	source, found := b.Accounts.Get(s.Request.Source)
	t := transfer.Receive(s.key(), s.Request, s.Rail, b.Now)
	t.SourceVersion = source.Version
	switch access := sender.Delegated[source.ID]; {
	case found && source.Owner == sender.ID:
	case access == "":
		return t, s.refuse(b, problem.Missing("account"), nil)
	case access == customer.View:
		return t, s.refuse(b, errViewOnly, nil)
	case s.owner != source.Owner:
		s.owner = source.Owner // whose limits it counts against
		return t, book.ErrNeedsMore
	default:
		t.Owner, t.Delegation = source.Owner, b.DelegatesOf(source.ID)[sender.ID].ID
	}
	return t, s.Request.CheckExecuteAt(b.Now)
}

// actOn does what a grade calls for. A challenge has been passed by now.
func (s *Send) actOn(b *book.Book, t transfer.Transfer, finding risk.Finding) (transfer.Transfer, error) {
	switch finding.Grade {
	case risk.Block:
		return t.Apply(b.Now, transfer.Reason(risk.ErrBlocked.Code), transfer.Decline)
	case risk.Refer:
		return t.Awaiting(new(b.Now.Add(s.Policy.ReviewExpiresAfter)), ""), nil
	default:
		return s.Pay(b, t)
	}
}

func (s *Send) refuse(b *book.Book, why error, rules []string) error {
	b.Record(s.Caller.Origin().Does(sendAction, audit.On(s.Caller.Customer)).Declined(problem.CodeOf(why), struct {
		Session   id.Session        `json:"session_id"`
		Signature session.Signature `json:"signature,omitzero"`
		Rules     []string          `json:"rules,omitzero"`
	}{s.Caller.ID, s.Signature, rules}))
	return why
}
