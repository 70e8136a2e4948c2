package opsapi

import (
	"errors"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/route"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
)

func customerFilter(c *fiber.Ctx) (staff.CustomerFilter, error) {
	return staff.CustomerFilter{Text: c.Query("q"), ExternalID: c.Query("external_id")}, nil
}

// namingTheHolder sends the customer who has an external id already as a member of the problem.
func namingTheHolder(handle route.Handler) route.Handler {
	return func(c *fiber.Ctx, caller staff.Caller) error {
		err := handle(c, caller)
		taken, isTaken := errors.AsType[*customer.ExternalIDTakenError](err)
		if !isTaken {
			return err
		}
		told, _ := errors.AsType[*problem.Error](taken)
		return httpapi.SendProblem(c, fiber.StatusConflict, struct {
			httpapi.Problem
			CustomerID id.Customer `json:"customer_id"`
		}{httpapi.NewProblem(c, told), taken.Holder})
	}
}
