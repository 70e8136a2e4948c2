package opsapi

import (
	"cmp"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/job"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/settlement"
)

type dayView struct {
	Day       string         `json:"day"`
	Status    string         `json:"status"`
	Currency  money.Currency `json:"currency"`
	ClosedAt  time.Time      `json:"closed_at"`
	SettledAt time.Time      `json:"settled_at,omitzero"`
}

func dayOf(d settlement.Day) dayView {
	view := dayView{d.Date.Format(time.DateOnly), "closed", d.Currency, d.ClosedAt.UTC(), utc(d.SettledAt)}
	if d.SettledAt != nil {
		view.Status = "settled"
	}
	return view
}

// dayInPath is the zero time, which names no closed day, for any text but a date.
func dayInPath(c *fiber.Ctx) time.Time {
	date, _ := time.Parse(time.DateOnly, c.Params("day"))
	return date
}

func namedDay(c *fiber.Ctx) audit.Object { return settlement.Object(dayInPath(c)) }

func (a API) listSettlements(c *fiber.Ctx, _ operator.Operator) error {
	page, err := httpapi.ReadPage[time.Time](c)
	if err != nil {
		return err
	}
	days, err := settlement.List(c.UserContext(), a.Pool, *cmp.Or(page.After, new(clock.Now().AddDate(1, 0, 0))), page.Limit+1)
	if err != nil {
		return err
	}
	var list httpapi.List[dayView]
	if len(days) > page.Limit {
		days, list.NextCursor = days[:page.Limit], httpapi.Cursor(c, &days[page.Limit-1].Date)
	}
	for _, day := range days {
		list.Items = append(list.Items, dayOf(day))
	}
	return httpapi.Send(c, fiber.StatusOK, list)
}

func (a API) getSettlement(c *fiber.Ctx, _ operator.Operator) error {
	day, err := settlement.Find(c.UserContext(), a.Pool, dayInPath(c))
	if err != nil {
		return err
	}
	positions, err := settlement.Positions(c.UserContext(), a.Pool, day.Date)
	if err != nil {
		return err
	}
	type positionView struct {
		settlement.Position
		BankName string       `json:"bank_name,omitzero"`
		Net      money.Amount `json:"net"`
	}
	report := struct {
		dayView
		Net       money.Amount   `json:"net"`
		Positions []positionView `json:"positions"`
	}{dayView: dayOf(day)}
	for _, p := range positions {
		report.Net += p.Net()
		report.Positions = append(report.Positions, positionView{p, a.Network.Institutions[p.BankCode].Name, p.Net()})
	}
	return httpapi.Send(c, fiber.StatusOK, report)
}

// closeDay leaves the settling to a worker, since a day can hold millions of entries.
func (a API) closeDay(c *fiber.Ctx, act audit.Act) error {
	ctx, date := c.UserContext(), dayInPath(c)
	today, err := settlement.Today()
	if err != nil {
		return err
	}
	if date.After(today) || date.Before(today.AddDate(-1, 0, 0)) {
		return problem.Field("day", "must be a date such as 2026-08-16, from a year ago to today in Seoul")
	}
	var day settlement.Day
	err = pgx.BeginFunc(ctx, a.Pool, func(tx pgx.Tx) (err error) {
		if err := settlement.Close(ctx, tx, a.Network.Currency, date); err != nil {
			return err
		}
		if day, err = settlement.Find(ctx, tx, date); err != nil {
			return err
		}
		if _, err := job.Hasten(ctx, tx, settlement.JobName); err != nil {
			return err
		}
		return a.Trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string]any{"day": dayOf(day).Day, "last_sequence_no": day.Last}))
	})
	if err != nil {
		return postgres.Explain(err)
	}
	c.Location("/ops/v1/settlements/" + dayOf(day).Day)
	return httpapi.Send(c, fiber.StatusAccepted, dayOf(day))
}
