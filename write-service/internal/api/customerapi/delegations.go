package customerapi

import (
	"errors"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/delegation"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func delegationOf(d customer.Delegation) model.Delegation {
	return model.Delegation{
		DelegationID: d.ID, AccountID: d.Account, CustomerID: d.Delegate, Access: model.Access(d.Access), DailyCap: d.DailyCap,
		UsedToday: d.Usage.At(clock.Now()).Amount, CreatedAt: d.CreatedAt.UTC(), RevokedAt: d.RevokedAt,
	}
}

func (a API) grantDelegation(c *fiber.Ctx, caller session.Caller) (err error) {
	grant := &delegation.Grant{Policy: a.Policy, Caller: caller, Address: a.clientAddress(c), Account: httpapi.PathID[id.Account](c, "id")}
	if grant.Terms, err = readTerms(c); err != nil {
		return err
	}
	var repeated bool
	if grant.ID, repeated, err = reserveID[id.Delegation](a, c, caller); err != nil {
		return err
	}
	// A repeat gets what the first request made. Granting again would undo a revocation, or a later change of terms.
	if repeated {
		switch made, _, err := delegation.Find(c.UserContext(), a.Pool, grant.Account, grant.ID); {
		case err == nil:
			httpapi.MarkReplayed(c)
			return httpapi.Send(c, fiber.StatusCreated, delegationOf(made))
		case !problem.IsMissing(err):
			return err
		}
	}
	if grant.Signed, err = a.Authenticator.SignatureVerifier(c.UserContext(), caller, c.Get("Delegation-Signature")); err != nil {
		return err
	}
	granted, err := groupcommit.Do(c.UserContext(), a.Committer, grant)
	switch {
	case errors.Is(err, risk.ErrStepUp):
		return askToSign(c, granted.ToSign)
	case err != nil:
		return err
	case granted.Created:
		return httpapi.Send(c, fiber.StatusCreated, delegationOf(granted.Delegation))
	}
	return httpapi.Send(c, fiber.StatusOK, delegationOf(granted.Delegation))
}

func readTerms(c *fiber.Ctx) (terms customer.Terms, err error) {
	var body model.Terms
	if err := httpapi.Decode(c, &body); err != nil {
		return terms, err
	}
	terms.Access, terms.DailyCap = customer.Access(body.Access), body.DailyCap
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
			delegations, err := tables.ListDelegationsInForce(c.UserContext(), a.Pool, caller.Customer, account, before, limit)
			return delegations, a.confirmAccess(c, caller, account, err)
		},
		func(d customer.Delegation) (id.Delegation, model.Delegation) { return d.ID, delegationOf(d) })
}

// confirmAccess returns the error of a read about an account, unless the caller's session has ended or they may not see that account.
func (a API) confirmAccess(c *fiber.Ctx, caller session.Caller, account id.Account, readErr error) error {
	admitted, err := groupcommit.Do(c.UserContext(), a.Committer, session.Check{Caller: caller})
	if err != nil {
		return err
	}
	if !admitted.Customer.MaySee(account) {
		return problem.Missing("account")
	}
	return readErr
}

func (a API) revokeDelegation(c *fiber.Ctx, caller session.Caller) error {
	found, owner, err := delegation.Find(c.UserContext(), a.Pool, httpapi.PathID[id.Account](c, "id"), httpapi.PathID[id.Delegation](c, "delegation"))
	if err != nil {
		return a.confirmSession(c, caller, err)
	}
	if _, err := groupcommit.Do(c.UserContext(), a.Committer, delegation.Revoke{Caller: caller, Owner: owner, About: found}); err != nil {
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}
