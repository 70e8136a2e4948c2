package console

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var closedDays = listing{
	name: "settlements", headings: []string{"day", "status", "closed", "settled"},
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListSettlements, staff.None{}, p, func(d opsmodel.SettlementDay) row {
			return row{Cells: []cell{link("settlements", d.Day), v.pill("day", d.Status), when(d.ClosedAt), when(d.SettledAt)}}
		})
	},
	template: "settlements", more: openDay,
}

// today is the business day, with what an operator would want to clear before closing it.
type today struct {
	Day     string
	Open    bool
	Queues  []queueCard
	Missing []cell
	Buttons []button
}

func openDay(v *visit) (any, error) {
	overview, err := ask(v, staff.GetOverview, staff.None{})
	if err != nil {
		return nil, err
	}
	day := today{Day: atTheBank(overview.AsOf, time.DateOnly), Missing: v.missingNotices(overview)}
	if _, err := ask(v, staff.GetSettlement, day.Day); !problem.IsMissing(err) {
		return day, err
	}
	day.Open, day.Buttons = true, v.offer(day.Day, day.Day, closeDay)
	day.Queues = v.queueCards(slices.DeleteFunc(overview.Queues, func(q opsmodel.Queue) bool {
		return !slices.Contains([]string{"unknown", "attention", "breaks", "missing-statements", "approvals"}, q.Name)
	}))
	return day, nil
}

var closeDay = action{name: "close_day", tone: "primary", command: runs(staff.CloseDay, nil, func(_ *visit, closed opsmodel.SettlementDay) receipt {
	return receipt{Detail: closed.Day, To: link("settlements", closed.Day).Link}
})}

func (v *visit) settlement() (opsmodel.SettlementReport, table, error) {
	report, err := ask(v, staff.GetSettlement, v.c.Params("day"))
	if err != nil {
		return report, table{}, err
	}
	total := report.Totals
	return report, table{
		Name:     "positions",
		Headings: []string{"institution", "sent_count", "sent", "received_count", "received", "returned_count", "returned", "net", "posting"},
		Rows:     rowsOf(report.Positions, func(p opsmodel.Position) row { return row{Cells: v.positionCells(p, report.Currency)} }),
		Total: v.positionCells(opsmodel.Position{
			BankName: v.say("total"), SentCount: total.SentCount, Sent: total.Sent, ReceivedCount: total.ReceivedCount, Received: total.Received,
			ReturnedCount: total.ReturnedCount, Returned: total.Returned, Net: total.Net, Links: total.Links,
		}, report.Currency),
	}, nil
}

func (t locale) positionCells(p opsmodel.Position, currency money.Currency) []cell {
	return []cell{
		plain(joinNonEmpty(" ", p.BankCode, t.bankName(p.BankName, p.BankEnglishName))),
		count(p.SentCount), t.amount(p.Sent, currency).leadingTo(p.Links.SentParts, p.SentCount > 0),
		count(p.ReceivedCount), t.amount(p.Received, currency).leadingTo(p.Links.ReceivedParts, p.ReceivedCount > 0),
		count(p.ReturnedCount), t.amount(p.Returned, currency).leadingTo(p.Links.ReturnedParts, p.ReturnedCount > 0),
		t.amount(p.Net, currency).leadingTo(p.Links.NetParts, true), transferLink(p.TransferID),
	}
}

func showSettlement(v *visit) error {
	report, positions, err := v.settlement()
	if err != nil {
		return err
	}
	if report.SettledAt.IsZero() {
		v.reloadSoon()
	}
	return v.render("settlement", "settlements", struct {
		opsmodel.SettlementReport
		Table table
	}{report, positions})
}

func exportSettlement(v *visit) error {
	report, positions, err := v.settlement()
	if err != nil {
		return err
	}
	return v.download("settlement-"+report.Day+"-"+string(report.Currency), positions.sheet(v.locale), report.SettledAt.IsZero())
}
