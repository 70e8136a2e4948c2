package opsapi

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/overview"
)

func (a API) getOverview(c *fiber.Ctx, _ operator.Operator) error {
	view, err := overview.Read(c.UserContext(), a.Pool, cmp.Or(a.Network.Currency, money.KRW))
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, view)
}

func (a API) getTrialBalance(c *fiber.Ctx, _ operator.Operator) error {
	balance, err := a.Trial.Balance(c.UserContext())
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, balance)
}
