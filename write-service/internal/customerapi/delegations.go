package customerapi

import (
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/delegation"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type delegationView struct {
	ID      id.Delegation `json:"delegation_id"`
	Account id.Account    `json:"account_id"`
	customer.Terms
	UsedToday money.Amount `json:"used_today"`
	CreatedAt time.Time    `json:"created_at"`
	RevokedAt *time.Time   `json:"revoked_at,omitzero"`
}

func delegationOf(d customer.Delegation) delegationView {
	return delegationView{d.ID, d.Account, d.Terms, d.Usage.At(clock.Now()).Amount, d.CreatedAt.UTC(), d.RevokedAt}
}

func (a API) grant(c *fiber.Ctx, caller session.Caller) (err error) {
	grant := &delegation.Grant{Policy: a.Policy, Caller: caller, Address: a.addressOf(c), Account: httpapi.PathID[id.Account](c, "id")}
	if grant.Terms, err = readTerms(c); err != nil {
		return err
	}
	var repeated bool
	if grant.ID, repeated, err = reserve[id.Delegation](a, c, caller); err != nil {
		return err
	}
	if repeated { // which must not undo a revocation, or a later change of terms
		switch made, _, err := delegation.Find(c.UserContext(), a.Pool, grant.Account, grant.ID); {
		case err == nil:
			httpapi.MarkReplayed(c)
			return httpapi.Send(c, fiber.StatusCreated, delegationOf(made))
		case !problem.IsMissing(err):
			return err
		}
	}
	if grant.Signed, err = a.Gate.Checker(c.UserContext(), caller, c.Get("Delegation-Signature")); err != nil {
		return err
	}
	switch err := a.Committer.Do(c.UserContext(), grant); {
	case errors.Is(err, risk.ErrStepUp):
		return askToSign(c, grant.ToSign)
	case err != nil:
		return err
	case grant.Created:
		return httpapi.Send(c, fiber.StatusCreated, delegationOf(grant.Delegation))
	}
	return httpapi.Send(c, fiber.StatusOK, delegationOf(grant.Delegation))
}

func readTerms(c *fiber.Ctx) (terms customer.Terms, err error) {
	var body struct {
		CustomerID string          `json:"customer_id"`
		Access     customer.Access `json:"access"`
		DailyCap   money.Amount    `json:"daily_cap"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return terms, err
	}
	terms.Access, terms.DailyCap = body.Access, body.DailyCap
	var checks problem.Checks
	terms.Delegate, err = httpapi.MemberID[id.Customer](body.CustomerID)
	checks.Field("customer_id", err)
	switch {
	case terms.Access == customer.Send:
		checks.Field("daily_cap", transfer.CheckAmount(terms.DailyCap))
	case terms.Access != customer.View:
		checks.Field("access", errors.New("must be view or send"))
	case terms.DailyCap != 0:
		checks.Field("daily_cap", errors.New("goes only with access to send"))
	}
	return terms, checks.Err()
}

func (a API) listDelegations(c *fiber.Ctx, caller session.Caller) error {
	account := httpapi.PathID[id.Account](c, "id")
	return httpapi.ListByID(c,
		func(before id.Delegation, limit int) ([]customer.Delegation, error) {
			delegations, readErr := delegation.InForce(c.UserContext(), a.Pool, caller.Customer, account, before, limit)
			check := &session.Check{Caller: caller}
			if err := a.Committer.Do(c.UserContext(), check); err != nil {
				return nil, err
			}
			if !check.Owner.Owns(account) && check.Owner.Delegated[account] == "" {
				return nil, problem.Missing("account")
			}
			return delegations, readErr
		},
		func(d customer.Delegation) (id.Delegation, delegationView) { return d.ID, delegationOf(d) })
}

func (a API) revoke(c *fiber.Ctx, caller session.Caller) error {
	found, owner, err := delegation.Find(c.UserContext(), a.Pool, httpapi.PathID[id.Account](c, "id"), httpapi.PathID[id.Delegation](c, "delegation"))
	if err != nil {
		return a.confirm(c, caller, err)
	}
	if err := a.Committer.Do(c.UserContext(), delegation.Revoke{Caller: caller, Owner: owner, About: found}); err != nil {
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}
