package correction

import (
	"slices"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/openitem"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var (
	errNotReversible = problem.New(problem.Conflict, "not_reversible", "Only a POSTED transfer from a customer, or an adjustment, can be reversed.")
	errReversed      = problem.New(problem.Conflict, "already_reversed", "The transfer has been reversed.")
	errRecalling     = problem.New(problem.Conflict, "recall_in_progress", "The other bank has already been asked for this money.")
)

// Possible accepts a reversal or a resolution that fits a transfer's state.
func Possible(asked approval.Request, t transfer.Transfer) error {
	switch {
	case asked.Kind == approval.Resolution:
		return interbank.CheckResolution(t, asked)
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
	Verdict  approval.Status
	BankCode string

	Approval approval.Approval
	Transfer transfer.Transfer // About, as it stands
}

// Need implements book.Command.
func (v *Verdict) Need(needs *book.Needs) {
	needs.Approvals = append(needs.Approvals, v.Request.ID)
	switch {
	case v.Request.Kind == approval.Operator:
	case v.Request.Kind == approval.Device:
		onboarding.NeedDevices(needs, v.Request.Access.Customer)
	case v.Request.Kind.ClearsItem():
		v.needToClear(needs)
	case v.Request.Kind == approval.Adjustment:
		needs.Accounts = append(needs.Accounts, v.Request.Account)
		needs.AccountNumbers = append(needs.AccountNumbers, ledger.FundingNumber(v.Request.Currency))
		if v.Request.Direction == ledger.Debit {
			needs.OpenItems = append(needs.OpenItems, v.Request.Account)
		}
	case v.About.Rail == transfer.Interbank:
		interbank.NeedToCorrect(needs, v.About)
	default:
		needs.Accounts = append(needs.Accounts, v.About.Source, v.About.DestinationAccount)
		needs.Transfers = append(needs.Transfers, v.About.ID)
	}
}

// Decide implements book.Command.
func (v *Verdict) Decide(b *book.Book) (err error) {
	before, _ := b.Approvals.Get(v.Request.ID)
	v.Transfer, _ = b.Transfers.Get(v.About.ID)
	if v.Approval, err = before.Decide(v.Verdict, id.Operator(v.Act.Actor), b.Now); err != nil {
		return err
	}
	switch {
	case before.Status != approval.Pending:
	case v.Verdict == approval.Rejected && before.Kind.CorrectsTransfer():
		v.tell(b, string(approval.Rejected))
	case v.Verdict == approval.Rejected:
	case before.Kind == approval.Operator: // who is created when they accept their invitation
	case before.Kind == approval.Device:
		v.enrol(b)
	case before.Kind.ClearsItem():
		err = v.clear(b)
	case before.Kind == approval.Adjustment:
		err = v.adjust(b)
	default:
		err = v.correct(b)
	}
	if err != nil {
		return err
	}
	b.Approvals.Put(v.Approval)
	b.Record(v.Act.Allowed(detailsOf(v.Approval)))
	return nil
}

func (v *Verdict) enrol(b *book.Book) {
	access := v.Approval.Access
	v.Approval.Device = onboarding.Enrol(b, customer.Device{ID: id.New[id.Device](), Customer: access.Customer, Key: access.Key}).ID
	b.Record(v.Act.Does("device.enrol", audit.On(access.Customer)).Allowed(detailsOf(v.Approval)))
}

func (v *Verdict) adjust(b *book.Book) error {
	funding, _ := b.AccountNumbered(ledger.FundingNumber(v.Approval.Currency))
	account, _ := b.Accounts.Get(v.Approval.Account)
	if v.Approval.Direction == ledger.Credit {
		return v.post(b, transfer.Adjustment, funding, account)
	}
	if err := checkOwesNothing(b.OpenItems.All(), account); err != nil {
		return err
	}
	return v.post(b, transfer.Adjustment, account, funding)
}

// post moves the request's amount as a transfer, so that it has an id to be asked
// about. Its key is the approval, so the database too refuses a second one.
func (v *Verdict) post(b *book.Book, rail transfer.Rail, from, to ledger.Account) error {
	a := v.Approval
	t := transfer.Receive(transfer.Key{Caller: uuid.UUID(a.ID), Text: a.ID.String()}, transfer.Request{
		Source: from.ID, Destination: transfer.Destination{BankCode: v.BankCode, AccountNumber: to.Number},
		Amount: a.Amount, Currency: a.Currency,
	}, rail, b.Now)

	t, err := payment.Post(b, t, ledger.Adjustment, from, to)
	if err != nil {
		return err
	}
	v.Approval.Transfer = t.ID
	b.Transfers.Put(t)
	b.Record(v.Act.Does("transfer.adjust", audit.On(t.ID)).Allowed(detailsOf(a)))
	return nil
}

// correct judges the transfer under its lock, so of many requests about it one takes effect.
func (v *Verdict) correct(b *book.Book) (err error) {
	t := v.Transfer
	if err := Possible(v.Approval.Request, t); err != nil {
		v.Approval.Status = approval.Obsolete
		b.Approvals.Put(v.Approval)
		v.tell(b, problem.CodeOf(err))
		return err
	}
	var action string
	switch {
	case v.Approval.Kind == approval.Resolution:
		action = "transfer.resolve"
		t, err = interbank.Resolve(b, t, v.Approval.Request)
	case t.Rail == transfer.Interbank:
		action, t = "transfer.recall", t.StartRecall(b.Now)
	default:
		action = "transfer.reverse"
		t, err = payment.Reverse(b, t)
	}
	if err != nil {
		return err
	}
	v.Transfer = t
	b.Transfers.Put(t)
	b.Record(v.Act.Does(action, audit.On(t.ID)).Allowed(detailsOf(v.Approval)))
	return nil
}

// tell puts the end of a request that did nothing in its transfer's timeline.
func (v *Verdict) tell(b *book.Book, why string) {
	b.Record(v.Act.Does(v.Act.Action, audit.On(v.About.ID)).Declined(why, detailsOf(v.Approval)))
}
