package console

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var openItemHeadings = []string{"transfer", "age", "kind", "parties", "amount", "outstanding"}

var openItemQueue = listing{
	name: "open-items", statuses: []string{"outstanding", anyStatus}, headings: openItemHeadings,
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListOpenItems, staff.StatusAndTransfer{Status: staff.Status(p.status)}, p, v.openItemRow)
	},
}

func (v *visit) openItemRow(item opsmodel.OpenItem) (shown row) {
	kind, outstanding := plain(v.word("item", item.Kind)).withNote(v.word("item", item.Cause)), v.amount(item.Outstanding, item.Currency)
	switch {
	case item.InDoubt && item.Outstanding > 0:
		kind.Note = v.say("item.in_doubt")
	case item.WrittenOff > 0:
		outstanding.Note = v.say("item.written_off", v.money(item.WrittenOff, item.Currency))
	}
	shown.Cells = []cell{
		transferLink(item.TransferID), v.since(item.CreatedAt), kind, v.partiesCell(item.TransferID), v.amount(item.Amount, item.Currency), outstanding,
	}
	if item.Outstanding > 0 {
		subject := joinNonEmpty(" · ", kind.Text, outstanding.Text) + "\n" + v.movementText(v.movementOf(item.TransferID))
		shown.Buttons = v.offer(item.OpenItemID.String(), subject, waysToClear(item)...)
	}
	return shown
}

func waysToClear(item opsmodel.OpenItem) []action {
	switch {
	case item.Kind == "advance":
		return []action{collectItem, writeItemOff}
	case item.Kind == "suspense_debit":
		return []action{collectBooked, writeBookedOff}
	case item.Cause == "booked":
		return []action{placeBooked, writeBookedOff}
	}
	return []action{placeItem, writeItemOff}
}

// openItemsAbout returns a transfer's open items.
func (v *visit) openItemsAbout(transfer id.Transfer) (section, error) {
	items, err := itemsAbout(v, staff.ListOpenItems, transfer)
	if err != nil {
		return section{}, err
	}
	return section{Title: v.say("title.open-items"), Table: table{Name: "open-items", Headings: openItemHeadings, Rows: rowsOf(items, v.openItemRow)}}, nil
}

var (
	clearingFields = []field{{Name: "part", Optional: true}, {Name: "other_account", Optional: true}, {Name: "reason"}}

	collectItem  = action{name: "collect", fields: clearingFields, command: runs(staff.RequestCollection, readClearing, nil)}
	placeItem    = action{name: "place", fields: clearingFields, command: runs(staff.RequestPlacement, readClearing, nil)}
	writeItemOff = action{
		name: "write_off", tone: "danger", fields: []field{{Name: "part", Optional: true}, {Name: "reason"}},
		command: runs(staff.RequestWriteOff, readWriteOff, nil),
	}

	// The same, for an item that has no customer.
	bookedFields   = []field{{Name: "part", Optional: true}, {Name: "customer_account"}, {Name: "reason"}}
	collectBooked  = action{name: "collect_booked", fields: bookedFields, command: collectItem.command}
	placeBooked    = action{name: "place_booked", fields: bookedFields, command: placeItem.command}
	writeBookedOff = action{
		name: "write_off_booked", tone: "danger", command: writeItemOff.command,
		fields: []field{{Name: "book_to", Choices: []string{"losses", "fees", "interest"}}, {Name: "part", Optional: true}, {Name: "reason"}},
	}
)

func readClearing(v *visit, r *staff.Request[opsmodel.Clearing]) (err error) {
	r.Key, r.Body.Reason = v.idempotencyKey(), v.field("reason")
	if account := cmp.Or(v.field("other_account"), v.field("customer_account")); account != "" {
		r.Body.AccountID = &account
	}
	r.Body.Amount, err = parseAmount(v.field("part"))
	return err
}

func readWriteOff(v *visit, r *staff.Request[opsmodel.WriteOff]) (err error) {
	r.Key, r.Body.Reason = v.idempotencyKey(), v.field("reason")
	if account := v.field("book_to"); account != "" {
		r.Body.Account = new(opsmodel.WriteOffAccount(account))
	}
	r.Body.Amount, err = parseAmount(v.field("part"))
	return err
}

// wholeAmount is digits, which may be grouped in threes. Anything else, such as 1.5 or 1,5, could mean two things.
var wholeAmount = regexp.MustCompile(`^(\d+|\d{1,3}(,\d{3})+)$`)

// parseAmount returns nil for a field that was left empty.
func parseAmount(text string) (*money.Amount, error) {
	if text == "" {
		return nil, nil
	}
	amount, err := strconv.ParseInt(strings.ReplaceAll(text, ",", ""), 10, 64)
	if err != nil || !wholeAmount.MatchString(text) {
		return nil, problem.Field("amount", "must be a whole number of minor units, such as 60,000")
	}
	return new(money.Amount(amount)), nil
}
