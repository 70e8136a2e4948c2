package staff

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/interbank/settlement"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
)

// parseDate returns the zero time, which names no closed day, for any text but a date.
func parseDate(text string) time.Time {
	date, _ := time.Parse(time.DateOnly, text)
	return date
}

func byDate(text string) audit.Object { return settlement.Object(parseDate(text)) }

// closeDay leaves the settling to a worker, since a day can hold millions of entries.
func (s Services) closeDay(ctx context.Context, act audit.Act, r Request[None]) (view opsmodel.SettlementDay, err error) {
	date := parseDate(r.ID)
	today, err := settlement.Today()
	if err != nil {
		return view, err
	}
	if date.After(today) || date.Before(today.AddDate(-1, 0, 0)) {
		return view, problem.Field("day", "must be a date such as 2026-08-16, from a year ago to today")
	}
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if err := settlement.Close(ctx, tx, s.Network.Currency, date); err != nil {
			return err
		}
		day, err := settlement.Find(ctx, tx, date)
		if err != nil {
			return err
		}
		if _, err := job.MakeDue(ctx, tx, settlement.JobName); err != nil {
			return err
		}
		view = dayView(day)
		return s.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string]any{"day": view.Day, "last_sequence_no": day.Last}))
	})
	return view, postgres.Explain(err)
}

func (s Services) listSettlements(ctx context.Context, _ operator.Operator, wanted Selection[None, time.Time]) (page Page[opsmodel.SettlementDay, time.Time], err error) {
	before := *cmp.Or(wanted.After, new(clock.Now().AddDate(1, 0, 0)))
	days, err := settlement.List(ctx, s.Pool, before, wanted.Limit+1) // one more shows whether there is a next page
	if len(days) > wanted.Limit {
		days = days[:wanted.Limit]
		page.Next = &days[len(days)-1].Date
	}
	page.Items = viewsOf(days, dayView)
	return page, err
}

func (s Services) getSettlement(ctx context.Context, _ operator.Operator, date string) (opsmodel.SettlementReport, error) {
	day, err := settlement.Find(ctx, s.Pool, parseDate(date))
	if err != nil {
		return opsmodel.SettlementReport{}, err
	}
	positions, err := settlement.Positions(ctx, s.Pool, day.Date)
	if err != nil {
		return opsmodel.SettlementReport{}, err
	}
	d := dayView(day)
	report := opsmodel.SettlementReport{Day: d.Day, Status: d.Status, Currency: d.Currency, ClosedAt: d.ClosedAt, SettledAt: d.SettledAt}
	total := opsmodel.SettlementTotals{Links: settlementLinks(d.Day, "")}
	for _, p := range positions {
		total.SentCount, total.Sent = total.SentCount+p.SentCount, total.Sent+p.Sent
		total.ReceivedCount, total.Received = total.ReceivedCount+p.ReceivedCount, total.Received+p.Received
		total.ReturnedCount, total.Returned = total.ReturnedCount+p.ReturnedCount, total.Returned+p.Returned
		total.Net += p.Net()
		report.Positions = append(report.Positions, opsmodel.Position{
			BankCode: p.BankCode, BankName: s.Network.Institutions[p.BankCode].Name, BankEnglishName: s.Network.Institutions[p.BankCode].EnglishName,
			Net: p.Net(), TransferID: p.TransferID, Links: settlementLinks(d.Day, p.BankCode),
			SentCount: p.SentCount, Sent: p.Sent, ReceivedCount: p.ReceivedCount, Received: p.Received, ReturnedCount: p.ReturnedCount, Returned: p.Returned,
		})
	}
	report.Net, report.Totals = total.Net, total
	return report, nil
}

func dayView(d settlement.Day) opsmodel.SettlementDay {
	view := opsmodel.SettlementDay{Day: d.Date.Format(time.DateOnly), Status: "closed", Currency: d.Currency, ClosedAt: d.ClosedAt.UTC()}
	if !d.SettledAt.IsZero() {
		view.Status, view.SettledAt = "settled", d.SettledAt
	}
	return view
}
