package console

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

var closedDays = listing{
	name: "settlements", headings: []string{"day", "status", "closed", "settled"},
	fetch: func(v *visit, p part) ([]row, *string, error) {
		reply, err := v.api.ListSettlementsWithResponse(v.ctx(), &opsclient.ListSettlementsParams{Cursor: p.cursor, Limit: p.limit})
		if err != nil {
			return nil, nil, err
		}
		return rowsOf(reply.JSON200.Items, func(d opsclient.SettlementDay) row {
			return row{Cells: []cell{linkTo("settlements", d.Day), v.pill("day", d.Status), when(d.ClosedAt), when(given(d.SettledAt))}}
		}), reply.JSON200.NextCursor, nil
	},
	template: "settlements", more: openDay,
}

// today is the business day, with what an operator would want to clear before closing it.
type today struct {
	Day     string
	Open    bool
	Queues  []queueCard
	Buttons []button
}

func openDay(v *visit) (any, error) {
	overview, err := v.api.GetOverviewWithResponse(v.ctx())
	if err != nil {
		return nil, err
	}
	day := today{Day: inSeoul(overview.JSON200.AsOf, time.DateOnly)}
	if _, err := v.api.GetSettlementWithResponse(v.ctx(), day.Day); !isMissing(err) {
		return day, err
	}
	day.Open, day.Buttons = true, v.offer(day.Day, day.Day, closeDay)
	day.Queues = v.queueCards(slices.DeleteFunc(overview.JSON200.Queues, func(q opsclient.Queue) bool {
		return !slices.Contains([]string{"unknown", "attention", "breaks", "approvals"}, q.Name)
	}))
	return day, nil
}

var closeDay = action{name: "close_day", role: operator.Acting, tone: "primary", call: func(v *visit, day string) (receipt, error) {
	_, err := v.api.CloseDayWithResponse(v.ctx(), day)
	return receipt{Detail: day, To: linkTo("settlements", day).Link}, err
}}

func (v *visit) settlement() (*opsclient.SettlementReport, table, error) {
	reply, err := v.api.GetSettlementWithResponse(v.ctx(), v.c.Params("day"))
	if err != nil {
		return nil, table{}, err
	}
	report := reply.JSON200
	return report, table{
		Name:     "positions",
		Headings: []string{"institution", "sent_count", "sent", "received_count", "received", "returned_count", "returned", "net", "posting"},
		Rows: rowsOf(report.Positions, func(p opsclient.Position) row {
			return row{Cells: []cell{
				plain(joined(" ", p.BankCode, p.BankName)), count(p.SentCount), v.amount(p.Sent, report.Currency),
				count(p.ReceivedCount), v.amount(p.Received, report.Currency), count(p.ReturnedCount), v.amount(p.Returned, report.Currency),
				v.amount(p.Net, report.Currency), transferLink(p.TransferID),
			}}
		}),
	}, nil
}

func showSettlement(v *visit) error {
	report, positions, err := v.settlement()
	if err != nil {
		return err
	}
	if report.SettledAt == nil {
		v.comeAgain()
	}
	return v.render("settlement", "settlements", struct {
		*opsclient.SettlementReport
		Table table
	}{report, positions})
}

func exportSettlement(v *visit) error {
	report, positions, err := v.settlement()
	if err != nil {
		return err
	}
	return v.download("settlement-"+report.Day+"-"+report.Currency, positions.sheet(v.tongue), report.SettledAt == nil)
}
