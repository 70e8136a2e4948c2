package console

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/domain/standing"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// endedOrdersShown is how many of a customer's newest orders are looked through for those that have ended.
const endedOrdersShown = 20

var (
	pauseOrder  = action{name: "pause_order", command: runs(staff.PauseStandingOrder, nil, nil)}
	cancelOrder = action{name: "cancel_order", tone: "danger", command: runs(staff.CancelStandingOrder, nil, nil)}
)

var orderHeadings = []string{"standing_order", "status", "parties", "amount", "repeats", "next_payment"}

var standingOrderList = listing{
	name: "standing-orders", headings: orderHeadings,
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListStandingOrders, staff.StandingOrderFilter{}, p, v.orderRow)
	},
}

// standingOrdersOf has every order of a customer's that may still pay, and then those that have ended lately.
func (v *visit) standingOrdersOf(owner id.Customer) (section, error) {
	list := func(status standing.Status, limit int) ([]opsmodel.StandingOrder, error) {
		page, err := ask(v, staff.ListStandingOrders, staff.Selection[staff.StandingOrderFilter, id.StandingOrder]{
			Filter: staff.StandingOrderFilter{CustomerID: owner.String(), Status: staff.Status(status)}, Limit: limit,
		})
		return page.Items, err
	}
	paused, pausedErr := list(standing.Paused, standing.MaxLive)
	active, activeErr := list(standing.Active, standing.MaxLive)
	newest, newestErr := list("", endedOrdersShown)
	orders := slices.Concat(paused, active, slices.DeleteFunc(newest, mayStillPay))
	return section{
		Title: v.say("title.standing-orders"), Table: table{Name: "standing-orders", Headings: orderHeadings, Rows: namedRows(v, orders, v.orderRow)},
	}, cmp.Or(pausedErr, activeErr, newestErr)
}

func mayStillPay(o opsmodel.StandingOrder) bool {
	return !standing.Order{Status: standing.Status(o.Status)}.Ended()
}

func (v *visit) orderRow(o opsmodel.StandingOrder) row {
	return row{Cells: []cell{
		linkTo("standing-orders", o.StandingOrderID), v.orderStatus(o), v.movementCell(movement{v.holderOf(o.SourceAccountID), o.To}),
		v.amount(o.Amount, o.Currency), plain(v.word("repeats", frequencyOf(o.Rrule))), when(o.DueAt),
	}}
}

func (t locale) orderStatus(o opsmodel.StandingOrder) cell {
	status := t.pill("order_status", o.Status).withNote(t.word("reason", o.Reason))
	if !o.RetryAt.IsZero() {
		status.Note = t.say("reason.insufficient_funds")
	}
	return status
}

// plainRule matches the rules that fall due once in each day, week, month or year.
var plainRule = regexp.MustCompile(`^FREQ=(?:(DAILY|YEARLY)|(WEEKLY)(?:;BYDAY=\w+)?|(MONTHLY)(?:;BYMONTHDAY=-?\d+)?)(?:;(?:COUNT|UNTIL)=\w+)?$`)

// frequencyOf names a rule in a word, where one word is true of it.
func frequencyOf(rule string) string {
	if rule == "" {
		return "once"
	}
	if found := plainRule.FindStringSubmatch(rule); found != nil {
		return cmp.Or(found[1:]...)
	}
	return "other"
}

// orderStory says in a sentence what an order will do next.
func (t locale) orderStory(o opsmodel.StandingOrder) string {
	switch {
	case !o.RetryAt.IsZero():
		return t.say("order.story.short", moment(o.DueAt), moment(o.RetryAt))
	case o.Status == string(standing.Active):
		return t.say("order.story.active", moment(o.DueAt))
	}
	return t.word("order.story", o.Status)
}

// orderRuns lists what became of each time that one order fell due.
func orderRuns(of id.StandingOrder) listing {
	return listing{
		name: "order-runs", headings: []string{"due", "status", "transfer"},
		fetch: func(v *visit, p part) ([]row, string, error) {
			return fetchRows(v, staff.ListStandingOrderRuns, of, p, func(run opsmodel.StandingOrderRun) row {
				return row{Cells: []cell{when(run.DueAt), v.pill("status", run.Status).withNote(v.word("reason", run.Reason)), transferLink(run.TransferID)}}
			})
		},
	}
}

func showStandingOrder(v *visit) error {
	o, err := ask(v, staff.GetStandingOrder, httpapi.PathID[id.StandingOrder](v.c, "id"))
	if err != nil {
		return err
	}
	runs, runsErr := orderRuns(o.StandingOrderID).page(v)
	timeline, timelineErr := ask(v, staff.GetStandingOrderTimeline, o.StandingOrderID)
	items, itemsErr := plainItems(timeline)
	if err := cmp.Or(runsErr, timelineErr, itemsErr); err != nil {
		return err
	}
	from := v.holderOf(o.SourceAccountID)
	var possible []action
	switch {
	case !mayStillPay(o):
	case o.Status == string(standing.Active), o.Reason == string(standing.ByCustomer): // a token alone lifts the customer's own pause
		possible = []action{pauseOrder, cancelOrder}
	default:
		possible = []action{cancelOrder}
	}
	buttons := v.offer(o.StandingOrderID.String(), v.money(o.Amount, o.Currency)+"\n"+v.movementText(movement{from, o.To}), possible...)
	return v.render("standing-order", "standing-orders", struct {
		O                opsmodel.StandingOrder
		Status, From     cell
		Story, Frequency string
		Buttons          []button
		Runs             table
		Events           []event
	}{o, v.orderStatus(o), v.partyCell(from), v.orderStory(o), frequencyOf(o.Rrule), buttons, runs.Table, v.eventsOf(o.Currency, items)})
}
