package customerapi

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/read-service/internal/history"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/token"
)

func (a API) listEntries(c *fiber.Ctx, caller token.Session) error {
	query, err := readQuery(c)
	if err != nil {
		return err
	}
	// Whoever may see the balance may see the history.
	if _, err := a.Balances.Balance(c.UserContext(), caller, query.Account, 0); err != nil {
		return err
	}
	page, err := history.Read(c.UserContext(), a.History, query)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, struct {
		AsOf time.Time `json:"as_of"`
		httpapi.List[history.Entry]
	}{page.AsOf, httpapi.List[history.Entry]{Items: page.Entries, NextCursor: httpapi.Cursor(c, page.Next)}})
}

func readQuery(c *fiber.Ctx) (history.Query, error) {
	page, err := httpapi.ReadPage[int64](c)
	if err != nil {
		return history.Query{}, err
	}
	query := history.Query{Account: httpapi.PathID[id.Account](c, "id"), Before: page.After, Limit: page.Limit}
	query.From, query.To, err = httpapi.QueryPeriod(c)
	return query, err
}
