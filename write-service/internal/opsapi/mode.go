package opsapi

import (
	"errors"
	"fmt"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/mode"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/recovery"
)

const highestCap = 1_000_000

func theMode(*fiber.Ctx) audit.Object { return recovery.Object }

func (a API) getMode(c *fiber.Ctx, who operator.Operator) error {
	standing, err := a.Mode.Read(c.UserContext())
	if err != nil {
		return err
	}
	if !who.SeesUnmasked() {
		standing.Reason = "" // free text
	}
	return httpapi.Send(c, fiber.StatusOK, standing)
}

func (a API) setMode(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		mode.Terms
		Reason   string `json:"reason"`
		Override bool   `json:"override"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	checks.Field("mode", problem.OneOf(body.Mode, mode.Steps))
	checks.Field("reason", checkLine(body.Reason, 200))
	checks.Require("transfers_per_second", body.Mode != mode.SameBank || body.TransfersPerSecond != 0)
	if body.TransfersPerSecond < 0 || body.TransfersPerSecond > highestCap {
		checks.Field("transfers_per_second", fmt.Errorf("must be from 1 to %d, or 0 for no cap", highestCap))
	}
	checks.Field("inquiring", a.checkInstitutions(body.Inquiring))
	checks.Field("open", a.checkInstitutions(body.Open))
	refuseUnused(&checks, body.Terms)
	if err := checks.Err(); err != nil {
		return err
	}
	standing, err := a.Mode.Change(c.UserContext(), act, body.Terms, body.Reason, body.Override)
	if err != nil {
		return err
	}
	_ = a.Mode.Look(c.UserContext()) // or else this process follows a moment later, as the others do
	return httpapi.Send(c, fiber.StatusOK, standing)
}

// refuseUnused keeps an admin from believing in a cap, or a list of banks, that the mode does not apply.
func refuseUnused(checks *problem.Checks, terms mode.Terms) {
	used, errUnused := terms.Trimmed(), fmt.Errorf("has no effect in the mode %s: leave it out", terms.Mode)
	if used.TransfersPerSecond != terms.TransfersPerSecond {
		checks.Field("transfers_per_second", errUnused)
	}
	if len(terms.Open) > 0 && len(used.Open) == 0 {
		checks.Field("open", errUnused)
	}
	if len(terms.Inquiring) > 0 && len(used.Inquiring)+len(used.Open) == 0 {
		checks.Field("inquiring", errUnused)
	}
}

func (a API) checkInstitutions(codes []string) error {
	for _, code := range codes {
		if _, known := a.Network.Institutions[code]; !known || code == a.BankCode {
			return errors.New("must hold only the three-digit codes of other banks that this one knows")
		}
	}
	return nil
}
