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
	"github.com/wonjang/wonjang/write-service/internal/openitem"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type approvalView struct {
	ID          id.Approval      `json:"approval_id"`
	Kind        approval.Kind    `json:"kind"`
	Status      approval.Status  `json:"status"`
	Account     id.Account       `json:"account_id,omitzero"`
	Direction   ledger.Direction `json:"direction,omitzero"`
	Outcome     approval.Outcome `json:"outcome,omitzero"`
	Attempt     int              `json:"attempt,omitzero"`
	Amount      money.Amount     `json:"amount,omitzero"`
	Currency    money.Currency   `json:"currency,omitzero"`
	Reason      string           `json:"reason"`
	RequestedBy id.Operator      `json:"requested_by"`
	CreatedAt   time.Time        `json:"created_at"`
	DecidedBy   id.Operator      `json:"decided_by,omitzero"`
	DecidedAt   time.Time        `json:"decided_at,omitzero"`
	Transfer    id.Transfer      `json:"transfer_id,omitzero"`
	OpenItem    id.OpenItem      `json:"open_item_id,omitzero"`

	Recall       id.Recall             `json:"recall_id,omitzero"`
	RecallStatus transfer.RecallStatus `json:"recall_status,omitzero"`

	Customer    id.Customer `json:"customer_id,omitzero"`
	Fingerprint string      `json:"key_sha256,omitzero"`
	Device      id.Device   `json:"device_id,omitzero"`

	Name           string   `json:"name,omitzero"`
	Roles          []string `json:"roles,omitzero"`
	InvitationHalf string   `json:"invitation_half,omitzero"`
}

func (a API) approvalOf(r approval.Approval, reader id.Operator, unmasked bool) approvalView {
	if !unmasked {
		r.Reason = "" // free text, which is bound to hold names and numbers
	}
	view := approvalView{
		ID: r.ID, Kind: r.Kind, Outcome: r.Outcome, Attempt: r.Attempt, Status: r.Status, Account: r.Account, Direction: r.Direction, Amount: r.Amount,
		Currency: r.Currency, Reason: r.Reason, RequestedBy: r.RequestedBy, CreatedAt: r.CreatedAt.UTC(),
		DecidedBy: r.DecidedBy, DecidedAt: utc(r.DecidedAt), Transfer: r.Transfer, OpenItem: r.OpenItem,
		Customer: r.Access.Customer, Device: r.Device, Name: r.Access.Name, Roles: r.Access.Roles, InvitationHalf: a.Roster.HalfFor(r, reader),
	}
	if r.Kind == approval.Device {
		view.Fingerprint = r.Access.Key.Fingerprint()
	}
	return view
}

func (a API) decide(verdict approval.Status) func(*fiber.Ctx, audit.Act) error {
	return func(c *fiber.Ctx, act audit.Act) error {
		request, err := a.Desk.Find(c.UserContext(), id.Approval(act.Object.ID))
		if err != nil {
			return err
		}
		command := &correction.Verdict{Act: act, Request: request, Verdict: verdict, BankCode: a.BankCode}
		switch {
		case request.Kind.CorrectsTransfer():
			command.About, err = payment.FindAny(c.UserContext(), a.Pool, request.Transfer)
		case request.Kind.ClearsItem():
			command.Item, err = openitem.Find(c.UserContext(), a.Pool, request.OpenItem)
		}
		if err != nil {
			return err
		}
		if err := a.Committer.Do(c.UserContext(), command); err != nil {
			return err
		}
		view, t := a.approvalOf(command.Approval, id.Operator(act.Actor), true), command.Transfer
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
	return httpapi.Send(c, fiber.StatusOK, a.approvalOf(found, who.ID, who.SeesUnmasked()))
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
			return found.ID, a.approvalOf(found, who.ID, who.SeesUnmasked())
		})
}
