package opsapi

import (
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/correction"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type approvalView struct {
	ID          id.Approval      `json:"approval_id"`
	Kind        approval.Kind    `json:"kind"`
	Status      approval.Status  `json:"status"`
	Account     id.Account       `json:"account_id"`
	Direction   ledger.Direction `json:"direction,omitzero"`
	Outcome     approval.Outcome `json:"outcome,omitzero"`
	Attempt     int              `json:"attempt,omitzero"`
	Amount      money.Amount     `json:"amount"`
	Currency    money.Currency   `json:"currency"`
	Reason      string           `json:"reason"`
	RequestedBy id.Operator      `json:"requested_by"`
	CreatedAt   time.Time        `json:"created_at"`
	DecidedBy   id.Operator      `json:"decided_by,omitzero"`
	DecidedAt   time.Time        `json:"decided_at,omitzero"`
	Transfer    id.Transfer      `json:"transfer_id,omitzero"`

	Recall       id.Recall             `json:"recall_id,omitzero"`
	RecallStatus transfer.RecallStatus `json:"recall_status,omitzero"`
}

func approvalOf(a approval.Approval, unmasked bool) approvalView {
	if !unmasked {
		a.Reason = "" // free text, which is bound to hold names and numbers
	}
	return approvalView{
		ID: a.ID, Kind: a.Kind, Outcome: a.Outcome, Attempt: a.Attempt, Status: a.Status, Account: a.Account, Direction: a.Direction, Amount: a.Amount,
		Currency: a.Currency, Reason: a.Reason, RequestedBy: a.RequestedBy, CreatedAt: a.CreatedAt.UTC(),
		DecidedBy: a.DecidedBy, DecidedAt: utc(a.DecidedAt), Transfer: a.Transfer,
	}
}

func (a API) decide(verdict approval.Status) func(*fiber.Ctx, audit.Act) error {
	return func(c *fiber.Ctx, act audit.Act) error {
		request, err := a.Desk.Find(c.UserContext(), id.Approval(act.Object.ID))
		if err != nil {
			return err
		}
		command := &correction.Verdict{Act: act, Request: request, Verdict: verdict, BankCode: a.BankCode}
		if request.Kind != approval.Adjustment {
			if command.About, err = payment.FindAny(c.UserContext(), a.Pool, request.Transfer); err != nil {
				return err
			}
		}
		if err := a.Committer.Do(c.UserContext(), command); err != nil {
			return err
		}
		view, t := approvalOf(command.Approval, true), command.Transfer
		if verdict != approval.Approved || request.Kind != approval.Reversal || t.Rail != transfer.Interbank {
			return httpapi.Send(c, fiber.StatusOK, view)
		}
		view.Recall, view.RecallStatus = id.Recall(t.ID), t.RecallStatus()
		c.Location("/ops/v1/recalls/" + view.Recall.String())
		switch view.RecallStatus {
		case transfer.RecallReturned:
			return httpapi.Send(c, fiber.StatusOK, view)
		case transfer.RecallRefused:
			return problem.New(problem.Conflict, "recall_refused", "The other bank has refused to send the money back.")
		default:
			return httpapi.Send(c, fiber.StatusAccepted, view)
		}
	}
}

func (a API) getApproval(c *fiber.Ctx, who operator.Operator) error {
	found, err := a.Desk.Find(c.UserContext(), httpapi.PathID[id.Approval](c, "id"))
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, approvalOf(found, who.SeesUnmasked()))
}

func (a API) listApprovals(c *fiber.Ctx, who operator.Operator) error {
	status := approval.Status(c.Query("status"))
	if !slices.Contains([]approval.Status{"", approval.Pending, approval.Approved, approval.Rejected, approval.Obsolete}, status) {
		return problem.Field("status", "must be pending, approved, rejected or obsolete")
	}
	return httpapi.ListByID(c,
		func(before id.Approval, limit int) ([]approval.Approval, error) {
			return a.Desk.List(c.UserContext(), status, before, limit)
		},
		func(found approval.Approval) (id.Approval, approvalView) {
			return found.ID, approvalOf(found, who.SeesUnmasked())
		})
}
