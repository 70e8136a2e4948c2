package console

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

var openItemHeadings = []string{"transfer", "age", "kind", "account", "amount", "outstanding"}

var openItemQueue = listing{
	name: "open-items", statuses: []string{"outstanding", anyStatus}, headings: openItemHeadings,
	fetch: func(v *visit, p part) ([]row, *string, error) {
		reply, err := v.api.ListOpenItemsWithResponse(v.ctx(), &opsclient.ListOpenItemsParams{
			Status: optional[opsclient.ListOpenItemsParamsStatus](p.status), Cursor: p.cursor, Limit: p.limit,
		})
		if err != nil {
			return nil, nil, err
		}
		return rowsOf(reply.JSON200.Items, v.openItemRow), reply.JSON200.NextCursor, nil
	},
}

func (v *visit) openItemRow(item opsclient.OpenItem) (shown row) {
	kind, outstanding := plain(v.word("item", item.Kind)).noting(v.word("item", item.Cause)), v.amount(item.Outstanding, item.Currency)
	switch {
	case item.InDoubt && item.Outstanding > 0:
		kind.Note = v.say("item.in_doubt")
	case item.WrittenOff > 0:
		outstanding.Note = v.say("item.written_off", v.money(item.WrittenOff, item.Currency))
	}
	shown.Cells = []cell{
		transferLink(item.TransferID), v.since(item.CreatedAt), kind, accountLink(item.AccountID), v.amount(item.Amount, item.Currency), outstanding,
	}
	if item.Outstanding > 0 {
		clearIt := placeItem
		if item.Kind == "advance" {
			clearIt = collectItem
		}
		shown.Buttons = v.offer(item.OpenItemID, joined(" · ", kind.Text, outstanding.Text), clearIt, writeItemOff)
	}
	return shown
}

// openItemsAbout returns a transfer's open items, and adds to its story what the customer should hear of them.
func (v *visit) openItemsAbout(told *story) (section, error) {
	reply, err := v.api.ListOpenItemsWithResponse(v.ctx(), &opsclient.ListOpenItemsParams{TransferID: &told.transfer.TransferID})
	if err != nil {
		return section{}, err
	}
	told.items = reply.JSON200.Items
	return section{Title: v.say("title.open-items"), Table: table{Name: "open-items", Headings: openItemHeadings, Rows: rowsOf(told.items, v.openItemRow)}}, nil
}

var (
	clearingFields = []field{{Name: "part", Optional: true}, {Name: "other_account", Optional: true}, {Name: "reason"}}

	collectItem = action{name: "collect", role: operator.Acting, fields: clearingFields, call: func(v *visit, id string) (receipt, error) {
		asked, err := v.clearing()
		if err != nil {
			return receipt{}, err
		}
		return done(v.api.RequestCollectionWithResponse(v.ctx(), id, &opsclient.RequestCollectionParams{IdempotencyKey: v.field("key")}, asked))
	}}
	placeItem = action{name: "place", role: operator.Acting, fields: clearingFields, call: func(v *visit, id string) (receipt, error) {
		asked, err := v.clearing()
		if err != nil {
			return receipt{}, err
		}
		return done(v.api.RequestPlacementWithResponse(v.ctx(), id, &opsclient.RequestPlacementParams{IdempotencyKey: v.field("key")}, asked))
	}}
	writeItemOff = action{
		name: "write_off", role: operator.Acting, tone: "danger", fields: []field{{Name: "part", Optional: true}, {Name: "reason"}},
		call: func(v *visit, id string) (receipt, error) {
			asked, err := v.clearing()
			if err != nil {
				return receipt{}, err
			}
			return done(v.api.RequestWriteOffWithResponse(v.ctx(), id, &opsclient.RequestWriteOffParams{IdempotencyKey: v.field("key")},
				opsclient.WriteOff{Amount: asked.Amount, Reason: asked.Reason}))
		},
	}
)

// wholeAmount is digits, which may be grouped in threes. Anything else, such as 1.5 or 1,5, could mean two things.
var wholeAmount = regexp.MustCompile(`^(\d+|\d{1,3}(,\d{3})+)$`)

func (v *visit) clearing() (opsclient.Clearing, error) {
	asked := opsclient.Clearing{AccountID: optional[string](strings.TrimSpace(v.field("other_account"))), Reason: v.field("reason")}
	if text := strings.TrimSpace(v.field("part")); text != "" {
		amount, err := strconv.ParseInt(strings.ReplaceAll(text, ",", ""), 10, 64)
		if err != nil || !wholeAmount.MatchString(text) {
			return asked, problem.Field("amount", "must be a whole number of minor units, such as 60,000")
		}
		asked.Amount = &amount
	}
	return asked, nil
}
