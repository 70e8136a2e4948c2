package opsapi

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/held"
	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/timeline"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type transferView struct {
	ID           id.Transfer           `json:"transfer_id"`
	Status       transfer.Status       `json:"status"`
	Reason       transfer.Reason       `json:"reason,omitzero"`
	Rail         transfer.Rail         `json:"rail"`
	Source       id.Account            `json:"source_account_id"`
	Destination  transfer.Destination  `json:"destination"`
	Amount       money.Amount          `json:"amount"`
	Currency     money.Currency        `json:"currency"`
	Memo         string                `json:"memo"`
	Key          string                `json:"idempotency_key"`
	Hold         transfer.Hold         `json:"hold,omitzero"`
	ExecuteAt    time.Time             `json:"execute_at,omitzero"`
	Delegation   id.Delegation         `json:"delegation_id,omitzero"`
	Attempts     []attemptView         `json:"attempts"`
	RecallStatus transfer.RecallStatus `json:"recall_status,omitzero"`
	Receivable   money.Amount          `json:"receivable,omitzero"`
	Attention    transfer.Attention    `json:"attention,omitzero"`
	NextActionAt time.Time             `json:"next_action_at,omitzero"`
	CreatedAt    time.Time             `json:"created_at"`
	UpdatedAt    time.Time             `json:"updated_at"`
}

type attemptView struct {
	Reference string `json:"reference"`
	transfer.Attempt
}

func transferOf(t transfer.Transfer, unmasked bool) transferView {
	view := transferView{
		ID: t.ID, Status: t.Status(), Reason: t.Reason(), Rail: t.Rail, Source: t.Source, Destination: t.Destination,
		Amount: t.Amount, Currency: t.Currency, Attention: t.Attention, CreatedAt: t.CreatedAt.UTC(), UpdatedAt: t.UpdatedAt.UTC(),
		Hold: t.Hold, ExecuteAt: t.ExecuteAt.UTC(), Delegation: t.Delegation, NextActionAt: utc(t.NextActionAt),
		RecallStatus: t.RecallStatus(), Receivable: t.Network.Receivable,
		Memo: t.Memo, Key: t.Key.Text,
	}
	if !unmasked {
		view.Destination.AccountNumber = maskNumber(t.Destination.AccountNumber)
		view.Memo = mask.NumbersIn(t.Memo)
	}
	for i, attempt := range t.Network.Attempts {
		view.Attempts = append(view.Attempts, attemptView{transfer.Reference{Transfer: t.ID, Attempt: i + 1}.String(), attempt})
	}
	return view
}

func (a API) getTimeline(c *fiber.Ctx, _ operator.Operator) error {
	t, err := payment.FindAny(c.UserContext(), a.Pool, httpapi.PathID[id.Transfer](c, "id"))
	if err != nil {
		return err
	}
	items, err := timeline.Of(c.UserContext(), a.Pool, t)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, httpapi.List[timeline.Item]{Items: items})
}

func (a API) cancelTransfer(c *fiber.Ctx, act audit.Act) error {
	t, err := payment.FindAny(c.UserContext(), a.Pool, id.Transfer(act.Object.ID))
	if err != nil {
		return err
	}
	cancel := &held.OperatorCancel{Act: act, About: t}
	if err := a.Committer.Do(c.UserContext(), cancel); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, transferOf(cancel.Transfer, true))
}

func (a API) resumeInquiries(c *fiber.Ctx, act audit.Act) error {
	resume := &interbank.ResumeInquiries{Act: act, ID: id.Transfer(act.Object.ID)}
	if err := a.Committer.Do(c.UserContext(), resume); err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, transferOf(resume.Transfer, true))
}
