package console

import (
	"cmp"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// holdsOfAccount is how many of an account's open holds another page has, before it leads to the whole list.
const holdsOfAccount = 10

var holdList = listing{
	name: "holds", template: "holds", group: "hold_status", statuses: []string{"open", "captured", "released", "expired", anyStatus},
	headings: []string{"hold", "placed", "status", "account", "description", "amount", "still_held", "hold_expires"},
	fetch: func(v *visit, p part) ([]row, string, error) {
		p.text = v.searchText()
		return v.holdRows(p)
	},
	more: func(v *visit) (any, error) {
		account, _ := id.Parse[id.Account](v.searchText()) // the list has refused any other text
		return v.partyCell(v.holderOf(account)), nil
	},
}

// holdRows takes the part's text for the id of an account.
func (v *visit) holdRows(p part) ([]row, string, error) {
	return fetchRows(v, staff.ListHolds, staff.HoldFilter{AccountID: p.text, Status: staff.Status(p.status)}, p, func(h ledgermodel.Hold) row {
		return row{Cells: []cell{
			linkTo("holds", h.HoldID), when(h.PlacedAt), v.holdStatus(h), v.partyCell(v.holderOf(h.AccountID)), v.maskable(h.Description),
			v.amount(h.Amount, h.Currency), v.amount(h.HeldAmount, h.Currency), when(h.ExpiresAt),
		}}
	})
}

func (t locale) holdStatus(h ledgermodel.Hold) cell {
	tones := map[ledgermodel.HoldStatus]string{ledgermodel.HoldStatusOpen: "wait", ledgermodel.HoldStatusCaptured: "good"}
	return cell{Text: t.word("hold_status", h.Status), Tone: cmp.Or(tones[h.Status], "plain")}
}

// holdsOn returns the newest open holds of each of some accounts. It leads on to the list of one that has more.
func (v *visit) holdsOn(accounts ...id.Account) (table, error) {
	holds := table{Name: holdList.name, Headings: holdList.headings}
	for _, account := range accounts {
		if account.IsZero() {
			continue
		}
		rows, next, err := v.holdRows(part{text: account.String(), status: "open", limit: holdsOfAccount})
		if err != nil {
			return holds, err
		}
		holds.Rows = append(holds.Rows, rows...)
		holds.linkPages(amend(home+"/holds", "q", account.String()), "", next)
	}
	return holds, nil
}

// withHolds adds the section of a customer's open holds, if they have any.
func (v *visit) withHolds(sections []section, c opsmodel.Customer) ([]section, error) {
	var holding []id.Account
	for _, a := range c.Accounts {
		if *a.AvailableBalance != *a.LedgerBalance {
			holding = append(holding, a.AccountID)
		}
	}
	holds, err := v.holdsOn(holding...)
	if len(holds.Rows) > 0 {
		sections = append(sections, section{Title: v.say("holds.of_account"), Table: holds})
	}
	return sections, err
}

func showHold(v *visit) error {
	h, err := ask(v, staff.ExplainHold, httpapi.PathID[id.Hold](v.c, "id"))
	if err != nil {
		return err
	}
	items, err := plainItems(h.Timeline)
	if err != nil {
		return err
	}
	captures := table{Name: "captures", Headings: []string{"transaction", "time", "amount"}, Rows: rowsOf(h.Captures, func(c ledgermodel.Capture) row {
		return row{Cells: []cell{transactionLink(c.TransactionID), when(c.PostedAt), v.amount(c.Amount, h.Currency)}}
	})}
	return v.render("hold", "holds", struct {
		H                                      ledgermodel.Hold
		Meaning                                string
		Status, Account, Description, PlacedBy cell
		Captures                               table
		Events                                 []event
	}{
		h.Hold, v.meaningOf(h.Hold), v.holdStatus(h.Hold), v.partyCell(v.holderOf(h.AccountID)), v.maskable(h.Description), backEndLink(h.PlacedBy, h.ClientID),
		captures, v.eventsOf(h.Currency, items),
	})
}

// meaningOf says where a hold's money is, in words that can be passed on to the customer.
func (t locale) meaningOf(h ledgermodel.Hold) string {
	var taken, rest string
	if h.CapturedAmount > 0 {
		taken = t.say("holds.taken", t.money(h.CapturedAmount, h.Currency))
	}
	if h.HeldAmount > 0 {
		rest = t.say("holds.waiting", t.money(h.HeldAmount, h.Currency), moment(h.ExpiresAt))
	} else if freed := h.Amount - h.CapturedAmount; freed > 0 {
		rest = t.say("holds.freed", t.money(freed, h.Currency), moment(h.EndedAt))
	}
	return joinNonEmpty(" ", taken, rest)
}
