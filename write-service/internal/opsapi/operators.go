package opsapi

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

// addOperator creates a bank's second operator at once, and asks for an invitation for any later one.
func (a API) addOperator(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		Name   string          `json:"name"`
		Roles  []operator.Role `json:"roles"`
		Reason *string         `json:"reason"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	checks.Field("name", operator.CheckName(body.Name))
	checks.Field("roles", operator.CheckRoles(body.Roles))
	asked := approval.Request{Kind: approval.Operator, Reason: optionalReason(&checks, body.Reason), Access: approval.Access{Name: body.Name}}
	keyed, err := httpapi.OptionalKey(c)
	if err := cmp.Or(checks.Err(), err); err != nil {
		return err
	}
	added, token, err := a.Roster.AddSecond(c.UserContext(), act, body.Name, body.Roles)
	if !errors.Is(err, operator.ErrNeedsTwo) {
		return sendNewOperator(c, added, token, err)
	}
	for _, role := range operator.Roles {
		if slices.Contains(body.Roles, role) {
			asked.Access.Roles = append(asked.Access.Roles, string(role))
		}
	}
	return a.sendRequest(c, act, keyed.Key, asked)
}

// acceptInvitation is the one route that needs no token, since it is where a token comes from.
func (a API) acceptInvitation(c *fiber.Ctx) error {
	var body struct {
		Halves []string `json:"halves"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	if len(body.Halves) != 2 {
		return problem.Field("halves", "must be the two halves of an invitation")
	}
	added, token, err := a.Roster.Accept(c.UserContext(), strings.TrimSpace(body.Halves[0]), strings.TrimSpace(body.Halves[1]), httpapi.CorrelationID(c))
	return sendNewOperator(c, added, token, err)
}

func sendNewOperator(c *fiber.Ctx, added operator.Operator, token string, err error) error {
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
