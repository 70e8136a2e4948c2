package correction

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

var (
	errNotReversible = problem.New(problem.Conflict, "not_reversible", "Only a POSTED transfer from a customer, or an adjustment, can be reversed.")
	errReversed      = problem.New(problem.Conflict, "already_reversed", "The transfer has been reversed.")
	errRecalling     = problem.New(problem.Conflict, "recall_in_progress", "The other bank has already been asked for this money.")
)

// checkFitsTransfer accepts a reversal or a resolution that fits a transfer's state.
func checkFitsTransfer(asked approval.Request, t transfer.Transfer) error {
	switch {
	case asked.Kind == approval.Resolution:
		return clearing.CheckResolution(t, asked)
	case t.Status() == transfer.Reversed:
		return errReversed
	case t.Status() != transfer.Posted || !slices.Contains([]transfer.Rail{transfer.Internal, transfer.Interbank, transfer.Adjustment}, t.Rail):
		return errNotReversible
	case t.Recalling():
		return errRecalling
	}
	return nil
}

// Verdict is the command that approves or rejects a request. If the ledger refuses
// the money, the request stays pending, to be approved later or rejected. If its
// transfer has moved on, it becomes obsolete.
type Verdict struct {
	Act      audit.Act
	Request  approval.Approval // as read earlier; only what never changes is used
	About    transfer.Transfer // of a reversal or a resolution; likewise
	Item     openitem.Item     // that it clears, if any; likewise
	Break    BreakToBook       // that it books, if it is being approved
	SendBack MoneyToSendBack   // if it is being approved
	Verdict  approval.Status
	BankCode string
}

// Outcome is a request after a verdict.
type Outcome struct {
	Approval approval.Approval
	Transfer transfer.Transfer // of a reversal or a resolution, as it stands
	SentBack transfer.Transfer // that this verdict has started, and that is yet to be sent
}

// decision is one run of a Verdict, with the outcome so far.
type decision struct {
	*Verdict
	Outcome
}

// Need implements book.Command.
func (v *Verdict) Need(needs *book.Needs) {
	book.Approvals.Need(needs, v.Request.ID)
	switch {
	case v.Request.Kind == approval.Operator, v.Request.Kind.IsForBackEnd(), v.Request.Kind == approval.Withdrawal:
	case v.Request.Kind == approval.Import:
		book.Imports.Need(needs, v.Request.Import)
	case v.Request.Kind == approval.SendBack:
		book.Breaks.Need(needs, v.Request.Break)
		v.SendBack.Need(needs)
	case v.Request.Kind == approval.Device, v.Request.Kind == approval.Erasure:
		onboarding.NeedDevices(needs, v.Request.Access.Customer)
	case v.Request.Kind.ClearsItem():
		v.needToClear(needs)
	case v.Request.Kind == approval.Booking:
		v.needToBook(needs)
	case v.Request.Kind == approval.Adjustment:
		book.Accounts.Need(needs, v.Request.Account)
		book.NeedBankAccounts(needs, v.Request.Currency, ledger.FundingAccount)
		if v.Request.Direction == ledger.Debit {
			book.OpenItemsByCustomer.Need(needs, v.Request.AccountOwner)
		}
	case v.About.Rail == transfer.Interbank, v.About.Rail == transfer.SendBack:
		clearing.NeedToCorrect(needs, v.About)
	default:
		payment.NeedToReverse(needs, v.About)
	}
}

// Decide implements book.Command.
func (v *Verdict) Decide(b *book.Book) (_ Outcome, err error) {
	before, d := book.Approvals.Get(b, v.Request.ID), &decision{Verdict: v}
	if before.Kind.CorrectsTransfer() {
		d.Transfer = book.Transfers.Get(b, v.About.ID)
	}
	if d.Approval, err = before.Decide(v.Verdict, id.Operator(v.Act.Actor), b.Now); err != nil {
		return Outcome{}, err
	}
	switch {
	case before.Status != approval.Pending: // the same verdict was given before
	case v.Verdict == approval.Rejected && before.Kind.CorrectsTransfer():
		d.noteOnTimeline(b, string(approval.Rejected))
	case v.Verdict == approval.Rejected:
	case before.Kind == approval.Operator: // the new operator is created when they accept their invitation
	case before.Kind.IsForBackEnd(): // it was stored with its request, and counts from now on
		d.noteBackEndKey(b)
	case before.Kind == approval.Withdrawal: // the reconciler carries it out
		b.Record(v.Act.Does("statement.withdraw", audit.On(before.Statement)).Allowed(detailsOf(d.Approval)))
	case before.Kind == approval.Import:
		err = d.allowImport(b)
	case before.Kind == approval.SendBack:
		err = d.sendBack(b)
	case before.Kind == approval.Device:
		err = d.enrol(b)
	case before.Kind == approval.Erasure:
		err = d.erase(b)
	case before.Kind.ClearsItem():
		err = d.clear(b)
	case before.Kind == approval.Booking:
		err = d.bookBreak(b)
	case before.Kind == approval.Adjustment:
		err = d.adjust(b)
	default:
		err = d.correct(b)
	}
	if err != nil {
		if d.Approval.Status == approval.Obsolete {
			d.Approval.ObsoleteReason = problem.CodeOf(err)
			book.Approvals.Put(b, d.Approval)
		}
		return Outcome{}, err
	}
	book.Approvals.Put(b, d.Approval)
	b.Record(v.Act.Allowed(detailsOf(d.Approval)))
	return d.Outcome, nil
}

func (d *decision) enrol(b *book.Book) error {
	access := d.Approval.Access
	device, err := onboarding.Enrol(b, onboarding.NewDevice{
		ID: id.New[id.Device](), Customer: access.Customer,
		Enrolment: customer.Enrolment{Key: access.Key, StepUpKey: access.StepUpKey, Label: access.Label},
	})
	if err != nil {
		return err
	}
	d.Approval.Device = device.ID
	b.Record(d.Act.Does("device.enrol", audit.On(access.Customer)).Allowed(detailsOf(d.Approval)))
	return nil
}

// noteBackEndKey puts a key's approval among the records of its back end.
func (d *decision) noteBackEndKey(b *book.Book) {
	owner := cmp.Or(d.Approval.Access.BackEnd, id.BackEnd(d.Approval.ID))
	b.Record(d.Act.Does("service_key.add", audit.On(owner)).Allowed(detailsOf(d.Approval)))
}

func (d *decision) adjust(b *book.Book) error {
	funding := b.BankAccount(ledger.FundingAccount, d.Approval.Currency)
	account := book.Accounts.Get(b, d.Approval.Account)
	if d.Approval.Direction == ledger.Credit {
		return d.post(b, transfer.Adjustment, funding, account)
	}
	if err := checkOwesNothing(book.OpenItemsByCustomer.All(b, account.Owner), account); err != nil {
		return err
	}
	return d.post(b, transfer.Adjustment, account, funding)
}

// post moves the request's amount as a transfer, so that it has an id to be asked
// about. Its key is the approval, so the database too refuses a second one.
func (d *decision) post(b *book.Book, rail transfer.Rail, from, to ledger.Account) error {
	a := d.Approval
	t := transfer.Receive(transfer.Key{Caller: uuid.UUID(a.ID), Text: a.ID.String()}, transfer.Request{
		Source: from.ID, Destination: transfer.Destination{BankCode: d.BankCode, AccountNumber: to.Number},
		Amount: a.Amount, Currency: a.Currency,
	}, rail, b.Now)

	t, err := payment.PostForBank(b, t, ledger.Adjustment, to.ID)
	if err != nil {
		return err
	}
	d.Approval.Transfer = t.ID
	book.Transfers.Put(b, t)
	b.Record(d.Act.Does("transfer.adjust", audit.On(t.ID)).Allowed(detailsOf(a)))
	return nil
}

// correct judges the transfer under its lock, so of many requests about it one takes effect.
func (d *decision) correct(b *book.Book) (err error) {
	t := d.Transfer
	if err := checkFitsTransfer(d.Approval.Request, t); err != nil {
		d.Approval.Status = approval.Obsolete
		d.noteOnTimeline(b, problem.CodeOf(err))
		return err
	}
	var action string
	switch {
	case d.Approval.Kind == approval.Resolution:
		action = "transfer.resolve"
		t, err = clearing.Resolve(b, t, d.Approval.Request)
	case t.Rail == transfer.Interbank:
		action, t = "transfer.recall", t.StartRecall(b.Now)
	default:
		action = "transfer.reverse"
		t, err = payment.Reverse(b, t)
	}
	if err != nil {
		return err
	}
	d.Transfer = t
	book.Transfers.Put(b, t)
	b.Record(d.Act.Does(action, audit.On(t.ID)).Allowed(detailsOf(d.Approval)))
	return nil
}

// noteOnTimeline puts the end of a request that did nothing in its transfer's timeline.
func (d *decision) noteOnTimeline(b *book.Book, why string) {
	b.Record(d.Act.Does(d.Act.Action, audit.On(d.About.ID)).Declined(why, detailsOf(d.Approval)))
}
