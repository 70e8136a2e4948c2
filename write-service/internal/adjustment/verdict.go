package adjustment

import (
	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// Verdict is the command that approves or rejects a request. If the ledger
// refuses the money, the request stays pending, to be approved later or rejected.
type Verdict struct {
	Act      audit.Act
	Request  approval.Approval // as read earlier; only what never changes is used
	Verdict  approval.Status
	BankCode string

	Approval approval.Approval
}

// Need implements book.Command.
func (v *Verdict) Need(needs *book.Needs) {
	needs.Accounts = append(needs.Accounts, v.Request.Account)
	needs.AccountNumbers = append(needs.AccountNumbers, ledger.FundingNumber(v.Request.Currency))
	needs.Approvals = append(needs.Approvals, v.Request.ID)
}

// Decide implements book.Command.
func (v *Verdict) Decide(b *book.Book) (err error) {
	before, _ := b.Approvals.Get(v.Request.ID)
	if v.Approval, err = before.Decide(v.Verdict, id.Operator(v.Act.Actor), b.Now); err != nil {
		return err
	}
	if before.Status == approval.Pending && v.Verdict == approval.Approved {
		if v.Approval.Transfer, err = v.carryOut(b); err != nil {
			return err
		}
	}
	b.Approvals.Put(v.Approval)
	b.Record(v.Act.Allowed(detailsOf(v.Approval)))
	return nil
}

// carryOut posts the adjustment as a transfer, so that it has an id to be asked
// about. Its key is the approval, so the database too refuses a second one.
func (v *Verdict) carryOut(b *book.Book) (id.Transfer, error) {
	a := v.Approval
	from, _ := b.AccountNumbered(ledger.FundingNumber(a.Currency))
	to, _ := b.Accounts.Get(a.Account)
	if a.Direction == ledger.Debit {
		from, to = to, from
	}
	t := transfer.Receive(transfer.Key{Caller: uuid.UUID(a.ID), Text: a.ID.String()}, transfer.Request{
		Source: from.ID, Destination: transfer.Destination{BankCode: v.BankCode, AccountNumber: to.Number},
		Amount: a.Amount, Currency: a.Currency,
	}, transfer.Adjustment, b.Now)

	t, err := payment.Post(b, t, ledger.Adjustment, from, to)
	if err != nil {
		return id.Transfer{}, err
	}
	b.Transfers.Put(t)
	b.Record(v.Act.Does("transfer.adjust", audit.On(t.ID)).Allowed(detailsOf(a)))
	return t.ID, nil
}
