package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/read-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/read-service/internal/domain/history"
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
	page, err := a.History.Read(c.UserContext(), query)
	if err != nil {
		return err
	}
	reply := model.HistoryPage{AsOf: page.AsOf, NextCursor: httpapi.Cursor(c, page.Next)}
	for _, e := range page.Entries {
		reply.Items = append(reply.Items, model.Entry{
			SequenceNo: e.SequenceNo, TransferID: e.TransferID, TransactionID: e.TransactionID, Kind: e.Kind, Direction: model.EntryDirection(e.Direction),
			Amount: e.Amount, BalanceAfter: e.BalanceAfter, Memo: e.Memo, Description: e.Description, PostedAt: e.PostedAt,
			Counterparty: model.Counterparty{Name: e.Counterparty.Name, BankCode: e.Counterparty.BankCode, AccountNumber: e.Counterparty.AccountNumber},
		})
	}
	return httpapi.Send(c, fiber.StatusOK, reply)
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
