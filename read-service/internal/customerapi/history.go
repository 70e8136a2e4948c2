package customerapi

import (
	"errors"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/read-service/internal/history"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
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
	}{page.AsOf, httpapi.List[history.Entry]{Items: page.Entries, NextCursor: httpapi.Cursor(page.Next)}})
}

func readQuery(c *fiber.Ctx) (history.Query, error) {
	page, err := httpapi.ReadPage[int64](c)
	if err != nil {
		return history.Query{}, err
	}
	query := history.Query{Account: httpapi.PathID[id.Account](c, "id"), Before: page.After, Limit: page.Limit}
	var checks problem.Checks
	query.From, err = parseTime(c.Query("from"))
	checks.Field("from", err)
	query.To, err = parseTime(c.Query("to"))
	checks.Field("to", err)
	if query.From != nil && query.To != nil && query.To.Before(*query.From) {
		checks.Field("to", errors.New("must not be before from"))
	}
	return query, checks.Err()
}

func parseTime(text string) (at *time.Time, err error) {
	if text != "" {
		// In a query, the + of an offset that nobody escaped arrives as a space.
		parsed, err := time.Parse(time.RFC3339, strings.ToUpper(strings.ReplaceAll(text, " ", "+")))
		if err != nil {
			return nil, errors.New("must be an RFC 3339 time with its offset, such as 2026-08-16T00:00:00+09:00")
		}
		at = &parsed
	}
	return at, nil
}
