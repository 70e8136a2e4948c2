package console

import (
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/lookup"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// sectionOf says where the page of each kind of id is. Any other kind is shown on the page of its transfer or its customer.
var sectionOf = map[string]string{"apr": "approvals", "bat": "batches", "brk": "breaks", "imp": "imports", "hld": "holds", "stm": "statements", "sto": "standing-orders", "svc": "services", "txn": "transactions", "vrf": "verifications"}

func (v *visit) searchText() string { return strings.TrimSpace(v.c.Query("q")) }

// find answers the search box. It goes straight to the page of what the text names, and lists them if it names several things.
func find(v *visit) error {
	text := v.searchText()
	if text == "" {
		return v.c.Redirect(home + "/transfers")
	}
	things, err := ask(v, staff.Identify, text)
	if err != nil {
		return err
	}
	withMetadata, err := v.rowsWithMetadata(text)
	if err != nil {
		return err
	}
	found := append(rowsOf(things, v.thingRow), withMetadata...)

	// One text can be a key, an external id and a name all at once.
	transfers, next, refusal := v.search(staff.TransferFilter{Text: text}, part{limit: 2})
	if refusal != nil && !problem.IsArchived(refusal) {
		return refusal
	}
	keyed := slices.DeleteFunc(transfers.Items, func(t opsmodel.Transfer) bool {
		return !transfers.AccountID.IsZero() || slices.ContainsFunc(things, func(thing lookup.Thing) bool { return thing.Transfer == t.TransferID })
	})
	ofBanksAccount := len(things) == 1 && strings.HasPrefix(things[0].ID, id.Account{}.Prefix()) && things[0].Customer.IsZero()
	switch {
	case len(keyed) == 0 || ofBanksAccount:
	case len(keyed) == 1 && next == "":
		found = append(found, v.thingRow(lookup.Thing{ID: keyed[0].TransferID.String(), Transfer: keyed[0].TransferID}))
	default:
		found = append(found, row{Cells: []cell{{Text: text, Link: amend(home+"/transfers", "q", text), Class: "typed"}, plain(v.say("title.transfers"))}})
	}
	customers, err := customerList.page(v)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(customers.Table.Rows), func(r row) bool {
		return slices.ContainsFunc(things, func(thing lookup.Thing) bool { return r.Cells[0].Title == thing.Customer.String() })
	})
	all := slices.Concat(found, others)
	if len(all) == 0 && refusal != nil { // the archive is the answer only if nothing else is
		return refusal
	}
	if len(all) == 1 && all[0].Cells[0].Link != "" && customers.Table.First+customers.Table.Next == "" {
		return v.c.Redirect(all[0].Cells[0].Link)
	}
	return v.render("found", "search", struct{ Things, Customers table }{table{Name: "things", Headings: []string{"match", "kind"}, Rows: found}, customers.Table})
}

func (v *visit) thingRow(thing lookup.Thing) row {
	kind, bare, _ := strings.Cut(thing.ID, "_")
	to := code(thing.ID)
	switch {
	case kind == "acc":
		to.Link = amend(home+"/transfers", "q", thing.ID)
	case kind == "opr":
		who, _ := id.Parse[id.Operator](thing.ID) // the look-up wrote it
		to = userText(v.nameOf(who)).withNote(v.say("title.operators"))
		to.NoteLink = home + "/operators"
	case kind == "svk": // which differs from the id of its request only in its prefix
		to.Link = link("approvals", id.Approval{}.Prefix()+bare).Link
	case !thing.Transfer.IsZero():
		to.Link = transferLink(thing.Transfer).Link
	case !thing.Customer.IsZero():
		to.Link = linkTo("customers", thing.Customer).Link
	default:
		to.Link = link(sectionOf[kind], thing.ID).Link
	}
	return row{Cells: []cell{to, plain(v.word("thing", kind))}}
}

// showApproval is the queue's row for one request, however old it is.
func showApproval(v *visit) error {
	request, err := ask(v, staff.GetApproval, httpapi.PathID[id.Approval](v.c, "id"))
	if err != nil {
		return err
	}
	return v.render("list", "approvals", listPage{Table: table{Name: "approvals", Headings: approvalHeadings, Rows: []row{v.approvalRow(request)}}})
}
