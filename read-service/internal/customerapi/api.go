// Package customerapi is the HTTP API that apps call for balances and history.
package customerapi

import (
	"math"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/read-service/internal/balance"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/token"
)

// API holds what the handlers use.
type API struct {
	Door     token.Door
	Balances *balance.Reader
	History  *pgxpool.Pool // of its own, so that history cannot starve balances
}

// Register adds the routes to an app.
func (a API) Register(app *fiber.App) {
	app.Get("/v1/accounts/:id/balance", a.signedIn(a.getBalance))
	app.Get("/v1/accounts/:id/transactions", a.signedIn(a.listEntries))
	app.Get("/v1/accounts", a.signedIn(a.listAccounts))
}

// signedIn checks the token's signature and expiry, and its customer's rate. The
// balance reader checks that it has not been revoked.
func (a API) signedIn(handle func(*fiber.Ctx, token.Session) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		return a.Door.Admit(httpapi.BearerToken(c), func(caller token.Session) error { return handle(c, caller) })
	}
}

type balanceView struct {
	AccountID        string         `json:"account_id"`
	Currency         string         `json:"currency"`
	LedgerBalance    int64          `json:"ledger_balance"`
	AvailableBalance int64          `json:"available_balance"`
	AsOf             time.Time      `json:"as_of"`
	Version          int64          `json:"version"`
	Source           balance.Source `json:"source"`
	Stale            bool           `json:"stale"`
}

func viewOf(b balance.Balance) balanceView {
	return balanceView{
		AccountID: b.AccountID, Currency: b.Currency, LedgerBalance: b.LedgerBalance, AvailableBalance: b.AvailableBalance,
		AsOf: b.AsOf, Version: b.Version, Source: b.Source, Stale: b.Stale,
	}
}

func (a API) getBalance(c *fiber.Ctx, caller token.Session) error {
	minVersion, err := httpapi.QueryInt(c, "min_version", 0, 0, math.MaxInt64)
	if err != nil {
		return err
	}
	found, err := a.Balances.Balance(c.UserContext(), caller, httpapi.PathID[id.Account](c, "id"), minVersion)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, viewOf(found))
}

type accountView struct {
	balanceView
	AccountNumber string `json:"account_number"`
	Status        string `json:"status"`
	Access        string `json:"access"`
}

func (a API) listAccounts(c *fiber.Ctx, caller token.Session) error {
	page, err := httpapi.ReadPage[id.Account](c)
	if err != nil {
		return err
	}
	var before string
	if page.After != nil {
		before = page.After.String()
	}
	balances, more, err := a.Balances.Accounts(c.UserContext(), caller, before, page.Limit)
	if err != nil {
		return err
	}
	var list httpapi.List[accountView]
	for _, b := range balances {
		list.Items = append(list.Items, accountView{viewOf(b), b.AccountNumber, b.Status, b.Access})
	}
	if more {
		list.NextCursor = httpapi.Cursor(c, &balances[len(balances)-1].AccountID)
	}
	return httpapi.Send(c, fiber.StatusOK, list)
}
