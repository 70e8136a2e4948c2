package customerapi

import (
	"fmt"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/read-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/shared/typed"
)

const maxSearchLength = 100

func (a API) listEntries(c *fiber.Ctx, caller token.Session) error {
	query, err := readQuery(c)
	if err != nil {
		return err
	}
	if utf8.RuneCountInString(typed.Normal(c.Query("q"))) > maxSearchLength {
		return problem.Field("q", fmt.Sprintf("must be at most %d characters", maxSearchLength))
	}
	// Whoever may see the balance may see the history.
	account, err := a.Balances.Balance(c.UserContext(), caller, query.Account, 0)
	if err != nil {
		return err
	}
	query.Delegate = account.Delegated()
	var page history.Page
	if text := history.NewText(c.Query("q")); text.IsEmpty() && query.Direction == "" && query.MinAmount == nil && query.MaxAmount == nil {
		page, err = a.History.Read(c.UserContext(), query)
	} else {
		page, err = a.Search.Find(c.UserContext(), query, text)
	}
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, model.HistoryPage{AsOf: page.AsOf, Items: viewEntries(page.Entries), NextCursor: httpapi.Cursor(c, page.Next)})
}

func viewEntries(entries []history.Entry) []model.Entry {
	items := make([]model.Entry, len(entries))
	for i, e := range entries {
		other := e.Counterparty
		items[i] = model.Entry{
			SequenceNo: e.SequenceNo, TransferID: e.TransferID, TransactionID: e.TransactionID, Kind: e.Kind, Direction: model.EntryDirection(e.Direction),
			Amount: e.Amount, BalanceAfter: e.BalanceAfter, Memo: e.Memo, Description: e.Description, PostedAt: e.PostedAt,
			Returned: e.Returned, BatchID: e.Batch, StandingOrderID: e.StandingOrder,
			Counterparty: model.Counterparty{
				Name: other.Name, BankCode: other.BankCode, AccountNumber: other.AccountNumber, AccountID: other.Account, AccountName: other.AccountName,
			},
		}
	}
	return items
}

func readQuery(c *fiber.Ctx) (history.Query, error) {
	page, err := httpapi.ReadPage[int64](c)
	if err != nil {
		return history.Query{}, err
	}
	query := history.Query{Account: httpapi.PathID[id.Account](c, "id"), Before: page.After, Limit: page.Limit, Direction: c.Query("direction")}
	if query.Direction != "" && query.Direction != "debit" && query.Direction != "credit" {
		return query, problem.Field("direction", "must be debit or credit")
	}
	if query.MinAmount, err = queryAmount(c, "min_amount"); err != nil {
		return query, err
	}
	if query.MaxAmount, err = queryAmount(c, "max_amount"); err != nil {
		return query, err
	}
	if query.MinAmount != nil && query.MaxAmount != nil && *query.MaxAmount < *query.MinAmount {
		return query, problem.Field("max_amount", "must not be less than min_amount")
	}
	query.From, query.To, err = httpapi.QueryPeriod(c)
	return query, err
}

// queryAmount returns nil for a parameter that is absent.
func queryAmount(c *fiber.Ctx, name string) (*money.Amount, error) {
	if c.Query(name) == "" {
		return nil, nil
	}
	amount, err := httpapi.QueryInt(c, name, 0, 0, int64(money.MaxAmount))
	return new(money.Amount(amount)), err
}
