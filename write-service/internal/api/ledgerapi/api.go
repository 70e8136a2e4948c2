// Package ledgerapi is the HTTP API of the general ledger, which the bank's back ends post to and its
// staff may read. It shares the operator API's listener and tokens. It decides nothing: each route
// reads a request, hands it to a use case of package staff, and sends the result.
package ledgerapi

import (
	"log/slog"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/write-service/internal/api/route"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// Prefix starts every path.
const Prefix = "/ledger/v1"

// API serves the general ledger's use cases as JSON.
type API struct {
	Office staff.Office
	Log    *slog.Logger
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	v1 := app.Group(Prefix)
	get := func(path string, handle route.Handler) { v1.Get(path, route.Authenticated(a.Office, handle)) }
	post := func(path string, handle route.Handler) { v1.Post(path, route.Authenticated(a.Office, handle)) }

	post("/accounts", route.Command(staff.DefineAccount, route.Created, route.JSONBody, route.OptionalKey))
	get("/accounts", route.List(staff.ListChartAccounts, chartFilter))
	get("/accounts/:id", route.Query(staff.GetChartAccount, route.OK, route.PathID))

	post("/transactions", route.Command(staff.PostTransaction, route.Created, route.RequiredKey, route.JSONBody))
	post("/transactions/:id/reverse", route.Command(staff.ReverseTransaction, route.Created, route.RequiredKey, route.JSONBody))
	get("/transactions", route.List(staff.ListTransactions, readTransactionFilter))
	get("/transactions/:id", route.Query(staff.GetTransaction, route.OK, route.PathID))

	post("/holds", route.Command(staff.PlaceHold, route.Created, route.RequiredKey, route.JSONBody))
	post("/holds/:id/release", route.Command(staff.ReleaseHold, route.OK))
	get("/holds", route.List(staff.ListHolds, holdFilter))
	get("/holds/:id", route.Query(staff.GetHold, route.OK, route.PathID))

	get("/accounts/:id/balance", route.Query(staff.GetBalance, route.OK, balanceQuestion))
	get("/journal", route.Query(staff.OpenJournal, a.sendJournal, journalPeriod))
	get("/feed", route.Query(staff.ReadFeed, sendFeed, feedPlace))
}

func chartFilter(c *fiber.Ctx) (staff.ChartFilter, error) {
	return staff.ChartFilter{Code: c.Query("code"), Type: c.Query("type"), Currency: c.Query("currency")}, nil
}

func holdFilter(c *fiber.Ctx) (staff.HoldFilter, error) {
	return staff.HoldFilter{AccountID: c.Query("account_id"), Status: staff.Status(c.Query("status"))}, nil
}
