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
	"github.com/wonjang/wonjang/write-service/internal/approval"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

func (a API) requestAdjustment(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		Amount    money.Amount     `json:"amount"`
		Direction ledger.Direction `json:"direction"`
		Reason    string           `json:"reason"`
	}
	body.Direction = ledger.Credit
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	asked := approval.Request{
		Kind: approval.Adjustment, Account: id.Account(act.Object.ID), Direction: body.Direction, Amount: body.Amount, Reason: body.Reason,
	}
	var checks problem.Checks
	checks.Field("amount", transfer.CheckAmount(asked.Amount))
	if asked.Direction != ledger.Credit && asked.Direction != ledger.Debit {
		checks.Field("direction", errors.New("must be credit or debit"))
	}
	return a.request(c, act, asked, checks)
}

func (a API) requestReversal(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		Reason string `json:"reason"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	return a.request(c, act, approval.Request{Kind: approval.Reversal, Transfer: id.Transfer(act.Object.ID), Reason: body.Reason}, problem.Checks{})
}

func (a API) requestResolution(c *fiber.Ctx, act audit.Act) error {
	var body struct {
		Outcome approval.Outcome `json:"outcome"`
		Attempt int              `json:"attempt"`
		Reason  string           `json:"reason"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	if !slices.Contains([]approval.Outcome{approval.Posted, approval.Failed, approval.Returned}, body.Outcome) {
		checks.Field("outcome", errors.New("must be posted, failed or returned"))
	}
	if body.Attempt < 0 || body.Attempt > 2 {
		checks.Field("attempt", errors.New("must be 1 or 2"))
	}
	return a.request(c, act, approval.Request{
		Kind: approval.Resolution, Transfer: id.Transfer(act.Object.ID), Outcome: body.Outcome, Attempt: body.Attempt, Reason: body.Reason,
	}, checks)
}

func (a API) request(c *fiber.Ctx, act audit.Act, asked approval.Request, checks problem.Checks) error {
	key, err := httpapi.IdempotencyKey(c)
	checks.Field("reason", checkLine(asked.Reason, 500))
	if err := cmp.Or(err, checks.Err()); err != nil {
		return err
	}
	return a.sendRequest(c, act, key, asked)
}

// optionalReason checks the reason of a request that need not give one.
func optionalReason(checks *problem.Checks, reason *string) string {
	if reason == nil {
		return ""
	}
	checks.Field("reason", checkLine(*reason, 500))
	return *reason
}

// sendRequest stores a request for a second operator, and answers with it.
func (a API) sendRequest(c *fiber.Ctx, act audit.Act, key string, asked approval.Request) error {
	stored, replayed, err := a.Desk.Request(c.UserContext(), act, key, asked)
	if err != nil {
		return err
	}
	if replayed {
		httpapi.MarkReplayed(c)
	}
	c.Location("/ops/v1/approvals/" + stored.ID.String())
	return httpapi.Send(c, fiber.StatusAccepted, a.approvalOf(stored, id.Operator(act.Actor), true))
}

func (a API) dismiss(c *fiber.Ctx, act audit.Act) error {
	dismiss := &interbank.Dismiss{Act: act, ID: id.Transfer(act.Object.ID)}
	if err := a.Committer.Do(c.UserContext(), dismiss); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, transferOf(dismiss.Transfer, true))
}

func (a API) getRecall(c *fiber.Ctx, _ operator.Operator) error {
	wanted := httpapi.PathID[id.Recall](c, "id")
	t, err := payment.FindAny(c.UserContext(), a.Pool, id.Transfer(wanted))
	if t.RecallStatus() == "" && (err == nil || problem.IsMissing(err)) {
		return problem.Missing("recall")
	}
	if err != nil {
		return err
	}
	recall := t.Network.Recall
	return httpapi.Send(c, fiber.StatusOK, struct {
		ID        id.Recall             `json:"recall_id"`
		Transfer  id.Transfer           `json:"transfer_id"`
		Status    transfer.RecallStatus `json:"status"`
		Code      string                `json:"code,omitzero"`
		Sends     int                   `json:"sends"`
		StartedAt time.Time             `json:"started_at"`
	}{wanted, t.ID, t.RecallStatus(), recall.Code, recall.Sends, recall.StartedAt.UTC()})
}
