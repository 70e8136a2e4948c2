package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

func (a API) send(c *fiber.Ctx, caller session.Caller) error {
	key, err := httpapi.IdempotencyKey(c)
	if err != nil {
		return err
	}
	request, err := readRequest(c)
	if err != nil {
		return err
	}
	send := &payment.Send{Caller: caller, Key: key, Request: request, Rail: transfer.Interbank}
	if request.Destination.BankCode == a.BankCode {
		send.Rail = transfer.Internal
	}
	if err := a.Committer.Do(c.UserContext(), send); err != nil {
		return err
	}
	if send.Replayed {
		httpapi.MarkReplayed(c)
	}
	return sendOutcome(c, send.Transfer)
}

func readRequest(c *fiber.Ctx) (request transfer.Request, err error) {
	var body struct {
		SourceAccountID string                `json:"source_account_id"`
		Destination     *transfer.Destination `json:"destination"`
		Amount          money.Amount          `json:"amount"`
		Currency        string                `json:"currency"`
		Memo            string                `json:"memo"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return request, err
	}
	request.Amount, request.Memo = body.Amount, body.Memo

	var checks problem.Checks
	request.Source, err = httpapi.MemberID[id.Account](body.SourceAccountID)
	checks.Field("source_account_id", err)
	checks.Require("destination", body.Destination != nil)
	if to := body.Destination; to != nil {
		request.Destination.BankCode = to.BankCode
		checks.Field("destination.bank_code", transfer.CheckBankCode(to.BankCode))
		request.Destination.AccountNumber, err = transfer.ParseAccountNumber(to.AccountNumber)
		checks.Field("destination.account_number", err)
	}
	checks.Field("amount", transfer.CheckAmount(body.Amount))
	request.Currency, err = money.ParseCurrency(body.Currency)
	checks.Field("currency", err)
	checks.Field("memo", transfer.CheckMemo(body.Memo))
	return request, checks.Err()
}

// sendOutcome answers with the HTTP status that a transfer's state calls for.
func sendOutcome(c *fiber.Ctx, t transfer.Transfer) error {
	c.Location("/v1/transfers/" + t.ID.String())
	switch {
	case t.Status() == transfer.Failed:
		return httpapi.SendProblem(c, fiber.StatusUnprocessableEntity, struct {
			httpapi.Problem
			Transfer transferView `json:"transfer"`
		}{httpapi.NewProblem(c, payment.Explain(t.Reason())), viewOf(c, t)})
	case t.Status().Open():
		return sendTransfer(c, fiber.StatusAccepted, t)
	default:
		return sendTransfer(c, fiber.StatusCreated, t)
	}
}
