package opsapi

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/adjustment"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type approvalView struct {
	ID          id.Approval      `json:"approval_id"`
	Kind        string           `json:"kind"`
	Status      approval.Status  `json:"status"`
	Account     id.Account       `json:"account_id"`
	Direction   ledger.Direction `json:"direction"`
	Amount      money.Amount     `json:"amount"`
	Currency    money.Currency   `json:"currency"`
	Reason      string           `json:"reason"`
	RequestedBy id.Operator      `json:"requested_by"`
	CreatedAt   time.Time        `json:"created_at"`
	DecidedBy   id.Operator      `json:"decided_by,omitzero"`
	DecidedAt   time.Time        `json:"decided_at,omitzero"`
	Transfer    id.Transfer      `json:"transfer_id,omitzero"`
}

func approvalOf(a approval.Approval) approvalView {
	return approvalView{
		ID: a.ID, Kind: "adjustment", Status: a.Status, Account: a.Account, Direction: a.Direction, Amount: a.Amount,
		Currency: a.Currency, Reason: a.Reason, RequestedBy: a.RequestedBy, CreatedAt: a.CreatedAt.UTC(),
		DecidedBy: a.DecidedBy, DecidedAt: utc(a.DecidedAt), Transfer: a.Transfer,
	}
}

func (a API) requestAdjustment(c *fiber.Ctx, act audit.Act) error {
	key, err := httpapi.IdempotencyKey(c)
	if err != nil {
		return err
	}
	var body struct {
		Amount    money.Amount     `json:"amount"`
		Direction ledger.Direction `json:"direction"`
		Reason    string           `json:"reason"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	asked := approval.Adjustment{
		Account: id.Account(act.Object.ID), Direction: cmp.Or(body.Direction, ledger.Credit), Amount: body.Amount, Reason: body.Reason,
	}
	var checks problem.Checks
	checks.Field("amount", transfer.CheckAmount(asked.Amount))
	checks.Field("reason", checkLine(asked.Reason, 500))
	if asked.Direction != ledger.Credit && asked.Direction != ledger.Debit {
		checks.Field("direction", errors.New("must be credit or debit"))
	}
	if err := checks.Err(); err != nil {
		return err
	}

	stored, replayed, err := a.Desk.Request(c.UserContext(), act, key, asked)
	if err != nil {
		return err
	}
	if replayed {
		httpapi.MarkReplayed(c)
	}
	c.Location("/ops/v1/approvals/" + stored.ID.String())
	return httpapi.Send(c, fiber.StatusAccepted, approvalOf(stored))
}

func (a API) decide(verdict approval.Status) func(*fiber.Ctx, audit.Act) error {
	return func(c *fiber.Ctx, act audit.Act) error {
		request, err := a.Desk.Find(c.UserContext(), id.Approval(act.Object.ID))
		if err != nil {
			return err
		}
		command := &adjustment.Verdict{Act: act, Request: request, Verdict: verdict, BankCode: a.BankCode}
		if err := a.Committer.Do(c.UserContext(), command); err != nil {
			return err
		}
		return httpapi.Send(c, fiber.StatusOK, approvalOf(command.Approval))
	}
}

func (a API) getApproval(c *fiber.Ctx, _ operator.Operator) error {
	found, err := a.Desk.Find(c.UserContext(), httpapi.PathID[id.Approval](c, "id"))
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, approvalOf(found))
}

func (a API) listApprovals(c *fiber.Ctx, _ operator.Operator) error {
	status := approval.Status(c.Query("status"))
	if !slices.Contains([]approval.Status{"", approval.Pending, approval.Approved, approval.Rejected}, status) {
		return problem.Field("status", "must be pending, approved or rejected")
	}
	return httpapi.ListByID(c,
		func(before id.Approval, limit int) ([]approval.Approval, error) {
			return a.Desk.List(c.UserContext(), status, before, limit)
		},
		func(found approval.Approval) (id.Approval, approvalView) { return found.ID, approvalOf(found) })
}
