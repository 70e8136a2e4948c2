package console

import (
	"cmp"
	"strings"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// statusText says how a transfer stands, and why if it failed.
func (t locale) statusText(transfer opsmodel.Transfer) string {
	status := t.statusOf(transfer)
	return joinNonEmpty(" · ", status.Text, status.Note)
}

func (t locale) statusOf(transfer opsmodel.Transfer) cell {
	status := t.pill("status", transfer.Status)
	if transfer.Status == "FAILED" {
		status.Note = t.word("reason", transfer.Reason)
	} else {
		status.Note = t.word("recall", transfer.RecallStatus)
	}
	return status
}

var transferHeadings = []string{"transfer", "created", "status", "rail", "source", "destination", "amount", "memo"}

func (v *visit) transferRow(t opsmodel.Transfer) row {
	m := v.movementOf(t.TransferID)
	return row{Cells: []cell{
		transferLink(t.TransferID), when(t.CreatedAt), v.statusOf(t), plain(v.word("rail", t.Rail)),
		v.partyCell(m.from), v.partyCell(m.to), v.flowCell(t), v.maskable(t.Memo),
	}}
}

type accountCard struct {
	Account opsmodel.Account
	Holder  string
	Opening id.Transaction // that brought its balance from another core, if one did
}

// search returns a part of the transfers that match a filter, and the cursor of the next part if there is one.
func (v *visit) search(filter staff.TransferFilter, p part) (found staff.FoundTransfers, next string, err error) {
	p.status, p.text = string(filter.Status), filter.Text
	wanted, err := within(p, staff.TransferSearch{Filter: filter})
	if err != nil {
		return found, "", err
	}
	found, err = ask(v, staff.SearchTransfers, wanted)
	v.account = found.AccountID
	learnParties(v, found.Items)
	return found, httpapi.EncodeCursor(found.Next, p.filter()), err
}

// showSearch goes straight to a transfer if the text names only that one.
func showSearch(v *visit) error {
	text := strings.TrimSpace(v.c.Query("q"))
	var account id.Account // that the text names, if it names one
	var shown []opsmodel.Transfer
	page, err := listing{
		name: "transfers", statuses: []string{anyStatus, "open", "POSTED", "FAILED", "REVERSED"}, headings: transferHeadings,
		fetch: func(v *visit, p part) ([]row, string, error) {
			found, next, err := v.search(staff.TransferFilter{Text: text, Status: staff.Status(p.status)}, p)
			account, shown = cmp.Or(found.AccountID, account), append(shown, found.Items...)
			return rowsOf(found.Items, v.transferRow), next, err
		},
	}.page(v)
	if err != nil {
		return err
	}
	if page.Table.Archived && account.IsZero() && text != "" { // a search that is refused does not say whose it was
		if account, err = v.accountNamed(text); err != nil {
			return err
		}
	}
	whole := page.Status == anyStatus && page.Table.First == "" && page.Table.Next == "" && !page.Table.Archived
	onlyOne, none := whole && len(page.Table.Rows) == 1, whole && len(page.Table.Rows) == 0
	typedID, notAnAccountID := id.Parse[id.Account](text) // which the search would send back here
	switch {
	case account.IsZero() && text != "" && none && notAnAccountID != nil:
		return v.c.Redirect(amend(home+"/search", "q", text))
	case !account.IsZero():
		card, err := v.accountCard(account)
		if err != nil {
			return err
		}
		page.More, page.Buttons = card, v.offerAdjustment(card)
	case text != "" && onlyOne && notAnAccountID != nil:
		return v.c.Redirect(page.Table.Rows[0].Cells[0].Link)
	}
	posted, err := v.transactionsOn(cmp.Or(account, typedID)) // which may be one of the bank's own
	if err != nil {
		return err
	}
	holds, err := v.holdsOn(cmp.Or(account, typedID))
	if err != nil {
		return err
	}
	return v.render("search", "transfers", struct {
		listPage
		Holds, Refused, Transactions table
	}{page, holds, v.refusedCredits(shown, account), posted})
}

// accountNamed returns the customer's account whose id or number a text is, or the zero id.
func (v *visit) accountNamed(text string) (id.Account, error) {
	things, err := ask(v, staff.Identify, text)
	for _, thing := range things {
		if account, err := id.Parse[id.Account](thing.ID); err == nil && !thing.Customer.IsZero() {
			return account, nil
		}
	}
	return id.Account{}, err
}

func (v *visit) accountCard(wanted id.Account) (accountCard, error) {
	account, err := ask(v, staff.GetAccount, wanted)
	if err != nil {
		return accountCard{}, err
	}
	holder, err := ask(v, staff.GetCustomer, account.CustomerID)
	if err != nil {
		return accountCard{}, err
	}
	opening, err := ask(v, staff.FindOpening, wanted)
	return accountCard{account, holder.Name, opening}, err
}

func exportSearch(v *visit) error {
	p := part{status: strings.TrimPrefix(v.c.Query("status"), anyStatus), text: strings.TrimSpace(v.c.Query("q")), cursor: v.c.Query("cursor")}
	wanted, err := within(p, staff.TransferSearch{Filter: staff.TransferFilter{Text: p.text, Status: staff.Status(p.status)}})
	if err != nil {
		return err
	}
	file, err := ask(v, staff.ExportTransfers, wanted)
	if err != nil {
		return err
	}
	return v.download("transfers", file.Content, file.Next != nil)
}
