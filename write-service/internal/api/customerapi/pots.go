package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/pot"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func (a API) openPot(c *fiber.Ctx, caller session.Caller) (err error) {
	var body model.NewPot
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	open := &pot.Open{Caller: caller, Name: body.Name, Numbers: onboarding.DrawNumbers()}
	var checks problem.Checks
	checks.Field("name", pot.CheckName(body.Name))
	open.Currency, err = money.ParseCurrency(body.Currency)
	checks.Field("currency", err)
	if err := checks.Err(); err != nil {
		return err
	}
	var repeated bool
	if open.ID, repeated, err = reserveID[id.Account](a, c, caller); err != nil {
		return err
	}
	if repeated {
		httpapi.MarkReplayed(c)
	}
	return a.changeAccount(c, fiber.StatusCreated, open)
}

func (a API) renameAccount(c *fiber.Ctx, caller session.Caller) error {
	var body model.AccountName
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	if err := pot.CheckName(body.Name); err != nil {
		return problem.Field("name", err.Error())
	}
	return a.changeAccount(c, fiber.StatusOK, &pot.Rename{Caller: caller, ID: httpapi.PathID[id.Account](c, "id"), Name: body.Name})
}

func (a API) closePot(c *fiber.Ctx, caller session.Caller) error {
	closing := &pot.Close{Caller: caller, ID: httpapi.PathID[id.Account](c, "id")}
	if err := pot.CheckNoClaim(c.UserContext(), a.Pool, caller.Customer, closing.ID); err != nil {
		return a.confirmSession(c, caller, err)
	}
	return a.changeAccount(c, fiber.StatusOK, closing)
}

// changeAccount runs a command, and answers with the account that it has left.
func (a API) changeAccount(c *fiber.Ctx, status int, command book.Command[ledger.Account]) error {
	account, err := groupcommit.Do(c.UserContext(), a.Committer, command)
	if err != nil {
		return err
	}
	return httpapi.Send(c, status, model.OwnAccount{
		AccountID: account.ID, BankCode: a.BankCode, AccountNumber: account.Number, Currency: account.Currency,
		Status: string(account.Status), Name: account.Name, Pot: account.Pot, Version: account.Version,
	})
}
