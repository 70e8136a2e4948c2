package customerapi

import (
	"math"
	"strconv"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/read-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/read-service/internal/retail/balance"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

func (a API) getBalance(c *fiber.Ctx, caller token.Session) error {
	minVersion, err := httpapi.QueryInt(c, "min_version", 0, 0, math.MaxInt64)
	if err != nil {
		return err
	}
	if c.Query("at") != "" {
		return a.getPastBalance(c, caller)
	}
	b, err := a.Balances.Balance(c.UserContext(), caller, httpapi.PathID[id.Account](c, "id"), minVersion)
	if err != nil {
		return err
	}
	return httpapi.SendEncoded(c, fiber.StatusOK, appendBalance(make([]byte, 0, 256), b))
}

// appendBalance writes a model.Balance. Most requests are for one, and reflection would be a tenth of their cost.
func appendBalance(body []byte, b balance.Balance) []byte {
	body = append(append(body, `{"account_id":"`...), b.AccountID...)
	body = b.AsOf.AppendFormat(append(body, `","as_of":"`...), time.RFC3339Nano)
	body = strconv.AppendInt(append(body, `","available_balance":`...), b.AvailableBalance, 10)
	body = strconv.AppendQuote(append(body, `,"currency":`...), b.Currency)
	body = strconv.AppendInt(append(body, `,"ledger_balance":`...), b.LedgerBalance, 10)
	body = append(append(body, `,"source":"`...), b.Source...)
	body = strconv.AppendBool(append(body, `","stale":`...), b.Stale)
	body = strconv.AppendInt(append(body, `,"version":`...), b.Version, 10)
	return append(body, '}')
}

func (a API) getPastBalance(c *fiber.Ctx, caller token.Session) error {
	if c.Query("min_version") != "" {
		return problem.Field("min_version", "is only for the present balance, and cannot be given with at")
	}
	at, err := httpapi.QueryInstant(c, "at")
	if err != nil {
		return err
	}
	// Whoever may see the balance may see what it was.
	account := httpapi.PathID[id.Account](c, "id")
	present, err := a.Balances.Balance(c.UserContext(), caller, account, 0)
	if err != nil {
		return err
	}
	then, err := a.History.BalanceAt(c.UserContext(), account, *at)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, model.PastBalance{AccountID: present.AccountID, Currency: present.Currency, LedgerBalance: then, AsOf: *at})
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
	var list httpapi.List[model.Account]
	for _, b := range balances {
		list.Items = append(list.Items, a.viewAccount(b))
	}
	if more {
		list.NextCursor = httpapi.Cursor(c, &balances[len(balances)-1].AccountID)
	}
	return httpapi.Send(c, fiber.StatusOK, list)
}

func (a API) viewAccount(b balance.Balance) model.Account {
	return model.Account{
		AccountID: b.AccountID, BankCode: a.Balances.BankCode(), AccountNumber: b.AccountNumber, Name: b.Name, Pot: b.Pot,
		Status: model.AccountStatus(b.Status), Access: b.Access,
		Currency: b.Currency, LedgerBalance: b.LedgerBalance, AvailableBalance: b.AvailableBalance,
		AsOf: b.AsOf, Version: b.Version, Source: model.AccountSource(b.Source), Stale: b.Stale,
	}
}
