package opsapi

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/api/route"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// These functions read a query's input from the path and the parameters.

func pathDay(c *fiber.Ctx) (string, error) { return c.Params("day"), nil }

func pathName(c *fiber.Ctx) (string, error) { return c.Params("name"), nil }

func status(c *fiber.Ctx) (staff.Status, error) { return staff.Status(c.Query("status")), nil }

func statusAndTransfer(c *fiber.Ctx) (staff.StatusAndTransfer, error) {
	return staff.StatusAndTransfer{Status: staff.Status(c.Query("status")), TransferID: c.Query("transfer_id")}, nil
}

func claimFilter(c *fiber.Ctx) (staff.ClaimFilter, error) {
	return staff.ClaimFilter{Status: staff.Status(c.Query("status")), Repayment: c.Query("repayment")}, nil
}

func batchFilter(c *fiber.Ctx) (staff.BatchFilter, error) {
	return staff.BatchFilter{Status: staff.Status(c.Query("status")), CustomerID: c.Query("customer_id")}, nil
}

func standingOrderFilter(c *fiber.Ctx) (staff.StandingOrderFilter, error) {
	return staff.StandingOrderFilter{Status: staff.Status(c.Query("status")), CustomerID: c.Query("customer_id")}, nil
}

func batchItemFilter(c *fiber.Ctx) (staff.BatchItemFilter, error) {
	return staff.BatchItemFilter{Batch: httpapi.PathID[id.Batch](c, "id"), Status: staff.Status(c.Query("status"))}, nil
}

func customerCurrency(c *fiber.Ctx) (staff.CustomerCurrency, error) {
	currency, err := httpapi.PathCurrency(c)
	return staff.CustomerCurrency{Customer: httpapi.PathID[id.Customer](c, "id"), Currency: currency}, err
}

func settlementFigure(c *fiber.Ctx) (staff.SettlementFigure, error) {
	return staff.SettlementFigure{Day: c.Params("day"), BankCode: c.Query("bank_code"), Figure: c.Query("figure")}, nil
}

func balanceFigure(c *fiber.Ctx) (staff.BalanceFigure, error) {
	currency, err := httpapi.PathCurrency(c)
	return staff.BalanceFigure{Currency: currency, Name: c.Params("name"), Through: c.Query("through"), Line: c.Query("line")}, err
}

func transferSearch(c *fiber.Ctx) (staff.TransferSearch, error) {
	needsAttention, err := httpapi.QueryBool(c, "needs_attention", false)
	if err != nil {
		return staff.TransferSearch{}, err
	}
	filter := staff.TransferFilter{Text: c.Query("q"), Status: staff.Status(c.Query("status")), NeedsAttention: needsAttention}
	return route.WithPage(c, staff.TransferSearch{Filter: filter})
}

func notificationCheck(c *fiber.Ctx) (check staff.NotificationCheck, err error) {
	if check, err = route.WithPage(c, check); err != nil {
		return check, err
	}
	if check.Filter.From, check.Filter.To, err = httpapi.QueryPeriod(c); err != nil {
		return check, err
	}
	examine, err := httpapi.QueryInt(c, "examine", staff.MaxExamined, 1, staff.MaxExamined)
	check.Limit = int(examine)
	return check, err
}

func pastTime(c *fiber.Ctx) (*time.Time, error) { return httpapi.QueryInstant(c, "at") }
