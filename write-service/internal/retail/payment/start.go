package payment

import (
	"cmp"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

const sendAction = "transfer.send"

// Rules are the bank's settings that transfers are judged by.
type Rules struct {
	Network *routing.Network
	Policy  *risk.Policy
}

// Instruction is a payment that a customer wants made. It says nothing of how they asked for it.
type Instruction struct {
	Key     transfer.Key // its caller is the customer
	Request transfer.Request
	Rail    transfer.Rail
	Owner   id.Customer // of the source account, if the customer is only a delegate

	// A line of a batch has these.
	Batch    id.Batch
	Transfer id.Transfer // the id that was chosen for it

	// A payment of a standing order has these.
	StandingOrder id.StandingOrder
	FailsAs       transfer.Reason // if it is not to be made, and is stored only to say so
}

// draft returns as much of a transfer as the instruction gives.
func (i Instruction) draft() transfer.Transfer {
	return transfer.Transfer{Key: i.Key, Request: i.Request, Rail: i.Rail, Owner: i.Owner}
}

// ThroughAgenda returns an instruction that, if it is for another bank, is held and due at once.
// The agenda sends such payments as fast as their bank can take them, and waits out maintenance.
func (i Instruction) ThroughAgenda(now time.Time) Instruction {
	if i.Rail != transfer.Internal {
		i.Request.Hold, i.Request.ExecuteAt = transfer.Delayed, now.Add(time.Microsecond)
	}
	return i
}

// Authority is the ground on which a payment starts. Whoever gives it has checked that the
// customer may send from the account, and has had any signature that the risk policy asks for.
type Authority struct {
	Origin audit.Origin
	Risk   risk.Assessment
	Device id.Device // revoking it stops the payment, for as long as that waits

	// These go into the audit record, if the payment was asked for in a session.
	Session   id.Session
	Signature session.Signature
}

// Result is a transfer as a command has left it.
type Result struct {
	Transfer transfer.Transfer
	Replayed bool   // its key had been used before, and nothing was done
	Order    *Order // for another bank, to be sent once the command has committed
}

// Need declares the rows that Start uses.
func (i Instruction) Need(needs *book.Needs) {
	book.TransfersByKey.Need(needs, i.Key)
	needParties(needs, new(i.draft()))
}

// Replay returns the transfer that has already used the instruction's key, marked as Replayed, if there is one.
func (i Instruction) Replay(b *book.Book) (Result, error) {
	if archived, found := b.ArchivedKeys[i.Key]; found {
		return Result{}, archived.Refuse(i.Request)
	}
	earlier, found := book.TransfersByKey.Find(b, i.Key)
	if found && !i.Request.Repeats(earlier) {
		return Result{}, transfer.ErrKeyReused
	}
	return Result{Transfer: earlier, Replayed: found}, nil
}

// Check returns an error if the instruction cannot be taken now. Its key then stays free.
func (i Instruction) Check(b *book.Book) error {
	if err := i.Request.CheckExecuteAt(b.Now); err != nil {
		return err
	}
	if !ModeAllowsPaying(b, i.Rail, i.Request.Destination) {
		return problem.ErrRecovering
	}
	return nil
}

// Start is how every payment of a customer's begins. It stores one transfer for each key, with its audit
// record, and leaves it POSTED, RESERVED, waiting for a review, or FAILED. On an error it has changed nothing.
func (r Rules) Start(b *book.Book, instruction Instruction, authority Authority) (Result, error) {
	if earlier, err := instruction.Replay(b); err != nil || earlier.Replayed {
		return earlier, err
	}
	if err := instruction.Check(b); err != nil {
		return Result{}, err
	}
	t, err := instruction.receive(b)
	if err != nil {
		return Result{}, err
	}
	evidence := r.evidenceFor(b, t, authority)
	if instruction.FailsAs != "" {
		t, err = t.Apply(b.Now, instruction.FailsAs, transfer.Decline)
	} else {
		t, err = r.actOnGrade(b, t, authority.Risk.Live.Grade)
	}
	if err != nil {
		return Result{}, err
	}
	if t.Scheduled() || t.UnderReview() {
		t.Device = authority.Device
		if t.Rail == transfer.Internal {
			MarkAsExpecting(b, t.Destination.AccountNumber)
		}
	}
	openReview(b, t, authority)
	b.Record(AuditRecord(authority.Origin.Does(sendAction, audit.On(t.ID)), t, evidence))
	return Save(b, t), nil
}

func (i Instruction) receive(b *book.Book) (transfer.Transfer, error) {
	t := transfer.Receive(i.Key, i.Request, i.Rail, b.Now)
	t.ID, t.Batch, t.StandingOrder = cmp.Or(i.Transfer, t.ID), i.Batch, i.StandingOrder
	t.SourceVersion = book.Accounts.Get(b, t.Source).Version
	if i.Owner.IsZero() {
		return t, nil
	}
	delegation, inForce := b.DelegationInForce(t.Source, t.Caller())
	if !inForce {
		return t, errDelegationRevoked
	}
	t.Owner, t.Delegation = i.Owner, delegation.ID
	return t, nil
}

// actOnGrade does what the risk policy calls for. A challenge has been passed by now.
func (r Rules) actOnGrade(b *book.Book, t transfer.Transfer, grade risk.Grade) (transfer.Transfer, error) {
	switch grade {
	case risk.Block:
		return decline(b, t, risk.ErrBlocked)
	case risk.Refer:
		// Nobody should wait for a review only to hear that they have not got the money.
		if _, err := r.priced(b, t); err != nil && book.Accounts.Get(b, t.Source).Currency == t.Currency {
			return decline(b, t, err)
		}
		return t.Awaiting(new(b.Now.Add(r.Policy.ReviewExpiresAfter)), ""), nil
	default:
		return r.Pay(b, t)
	}
}

// MarkAsExpecting notes that a waiting payment will pay a new account. Its owner
// then has something to steal, so one operator can no longer enrol their first device alone.
func MarkAsExpecting(b *book.Book, number string) {
	if payee, found := book.AccountsByNumber.Find(b, number); found && payee.Untouched() {
		book.Accounts.Put(b, payee.Touch(b.Now))
	}
}

// openReview queues a transfer that waits for an operator, or one that went ahead
// although a shadow rule would have been stricter with it.
func openReview(b *book.Book, t transfer.Transfer, authority Authority) {
	live, shadow := authority.Risk.Live, authority.Risk.Shadow
	review := risk.Review{ID: id.Review(t.ID), Device: authority.Device, Status: risk.Pending, CreatedAt: b.Now}
	switch {
	case t.UnderReview():
		review.Finding, review.ExpiresAt = live, t.NextActionAt
		review.Rules = slices.Concat(live.Rules, shadow.Rules)
	case t.Status() != transfer.Failed && shadow.Grade.Above(live.Grade):
		review.Finding = shadow
	default:
		return
	}
	book.Reviews.Put(b, review)
}

// ModeAllows reports whether the operating mode lets a customer's transfer go.
func ModeAllows(b *book.Book, t transfer.Transfer) bool {
	return ModeAllowsPaying(b, t.Rail, t.Destination)
}

// ModeAllowsPaying is ModeAllows for a payment that is not a transfer yet.
func ModeAllowsPaying(b *book.Book, rail transfer.Rail, to transfer.Destination) bool {
	if rail == transfer.Internal {
		return b.Terms.Mode.Reached(mode.SameBank)
	}
	return b.Terms.SendsTo(to.BankCode)
}
