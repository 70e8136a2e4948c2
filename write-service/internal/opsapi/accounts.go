package opsapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

type accountView struct {
	ID        id.Account     `json:"account_id"`
	Owner     id.Customer    `json:"customer_id"`
	BankCode  string         `json:"bank_code"`
	Number    string         `json:"account_number"`
	Currency  money.Currency `json:"currency"`
	Status    ledger.Status  `json:"status"`
	Balance   money.Amount   `json:"ledger_balance"`
	Available money.Amount   `json:"available_balance"`
	Version   int64          `json:"version"`
}

func (a API) accountOf(account ledger.Account, unmasked bool) accountView {
	if !unmasked {
		account.Number = mask.AccountNumber(account.Number)
	}
	return accountView{
		ID: account.ID, Owner: account.Owner, BankCode: a.BankCode, Number: account.Number, Currency: account.Currency,
		Status: account.Status, Balance: account.Balance, Available: account.Available(), Version: account.Version,
	}
}

func (a API) openAccount(c *fiber.Ctx, act audit.Act) (err error) {
	var body struct {
		Currency *string `json:"currency"`
	}
	if len(c.Request().Body()) > 0 {
		if err := httpapi.Decode(c, &body); err != nil {
			return err
		}
	}
	open := &onboarding.OpenAccount{Act: act, Owner: id.Customer(act.Object.ID), Currency: money.KRW, Numbers: onboarding.DrawNumbers()}
	if body.Currency != nil {
		if open.Currency, err = money.ParseCurrency(*body.Currency); err != nil {
			return problem.Field("currency", err.Error())
		}
	}
	if open.ID, err = idToCreate(a, c, act, id.New[id.Account]()); err != nil {
		return err
	}
	if err := a.Committer.Do(c.UserContext(), open); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusCreated, a.accountOf(open.Account, true))
}

func (a API) getAccount(c *fiber.Ctx, who operator.Operator) error {
	account, err := onboarding.FindAccount(c.UserContext(), a.Pool, httpapi.PathID[id.Account](c, "id"))
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, a.accountOf(account, who.SeesUnmasked()))
}

func (a API) setStatus(status ledger.Status) func(*fiber.Ctx, audit.Act) error {
	return func(c *fiber.Ctx, act audit.Act) error {
		set := &onboarding.SetAccountStatus{Act: act, ID: id.Account(act.Object.ID), Status: status}
		if err := a.Committer.Do(c.UserContext(), set); err != nil {
			return err
		}
		return httpapi.Send(c, fiber.StatusOK, a.accountOf(set.Account, true))
	}
}
