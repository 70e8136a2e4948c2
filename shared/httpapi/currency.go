package httpapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
)

// PathCurrency reads the path parameter "currency". A path without one is about won.
func PathCurrency(c *fiber.Ctx) (money.Currency, error) {
	currency, err := money.ParseCurrency(c.Params("currency", string(money.KRW)))
	if err != nil {
		return "", problem.Field("currency", err.Error())
	}
	return currency, nil
}
