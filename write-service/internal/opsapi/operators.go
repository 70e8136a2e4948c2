package opsapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

func (a API) addOperator(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		Name  string          `json:"name"`
		Roles []operator.Role `json:"roles"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	checks.Field("name", operator.CheckName(body.Name))
	checks.Field("roles", operator.CheckRoles(body.Roles))
	if err := checks.Err(); err != nil {
		return err
	}
	added, token, err := a.Roster.Add(c.UserContext(), act, body.Name, body.Roles)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusCreated, struct {
		operator.Operator
		Token string `json:"token"`
	}{added, token})
}

func (a API) disableOperator(c *fiber.Ctx, act audit.Act) error {
	disabled, err := a.Roster.Disable(c.UserContext(), act, id.Operator(act.Object.ID))
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, disabled)
}

func (a API) listOperators(c *fiber.Ctx, _ operator.Operator) error {
	return httpapi.ListByID(c,
		func(before id.Operator, limit int) ([]operator.Operator, error) {
			return a.Roster.List(c.UserContext(), before, limit)
		},
		func(found operator.Operator) (id.Operator, operator.Operator) { return found.ID, found })
}
