package console

import (
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var adjustmentList = listing{
	name: "adjustments", statuses: []string{anyStatus, "pending", "approved", "rejected"}, headings: approvalHeadings,
	template: "adjustments", more: findAccountToAdjust,
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListAdjustments, staff.Status(p.status), p, v.approvalRow)
	},
}

// adjustmentForm comes in two steps, so that the holder is named before anything is sent.
type adjustmentForm struct {
	Typed   string       // the account's number or id
	Card    *accountCard // nil unless that names a customer's account
	Buttons []button
}

// findAccountToAdjust returns no form to someone who could not send it.
func findAccountToAdjust(v *visit) (any, error) {
	if !requestAdjustment.command.allows(v.session.Caller) {
		return nil, nil
	}
	form := adjustmentForm{Typed: strings.TrimSpace(v.c.Query("account"))}
	if form.Typed == "" {
		return form, nil
	}
	found, err := ask(v, staff.Identify, form.Typed)
	if err != nil || len(found) != 1 {
		return form, err
	}
	account, _ := id.Parse[id.Account](found[0].ID) // any other thing's id names no account
	card, err := v.accountCard(account)
	if problem.IsMissing(err) {
		return form, nil
	}
	form.Card, form.Buttons = &card, v.offerAdjustment(card)
	return form, err
}

func (v *visit) offerAdjustment(card accountCard) []button {
	account := card.Account
	if account.Status == opsmodel.AccountStatusClosed {
		return nil
	}
	return v.offer(account.AccountID.String(), joinNonEmpty(" · ", card.Holder, account.AccountNumber, string(account.Currency)), requestAdjustment)
}

var requestAdjustment = action{
	name: "adjust", tone: "primary",
	fields: []field{{Name: "adjustment", Choices: []string{"credit", "debit"}}, {Name: "typed_amount"}, {Name: "reason"}},
	command: runs(staff.RequestAdjustment, readAdjustment, func(v *visit, requested opsmodel.Approval) receipt {
		return receipt{Detail: v.word("adjustment", requested.Direction) + " · " + v.money(requested.Amount, requested.Currency), To: home + "/adjustments"}
	}),
}

func readAdjustment(v *visit, r *staff.Request[opsmodel.Adjustment]) error {
	wanted, _ := id.Parse[id.Account](r.ID) // anything else is no account's id
	account, err := ask(v, staff.GetAccount, wanted)
	if err != nil {
		return err
	}
	r.Key, r.Body = v.idempotencyKey(), opsmodel.Adjustment{Direction: new(opsmodel.Direction(v.field("adjustment"))), Reason: v.field("reason")}
	r.Body.Amount, err = parseMoney(v.field("typed_amount"), account.Currency)
	return err
}
