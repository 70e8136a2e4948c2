package customerapi

import (
	"context"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// networkBudget is how long a request waits for another bank, before it answers 202.
const networkBudget = 2 * time.Second

func (a API) send(c *fiber.Ctx, caller session.Caller) error {
	answerBy := time.Now().Add(networkBudget)
	key, err := httpapi.IdempotencyKey(c)
	if err != nil {
		return err
	}
	request, err := readRequest(c)
	if err != nil {
		return err
	}
	send := &payment.Send{Caller: caller, Key: key, Request: request, Rail: transfer.Interbank, Network: a.Courier.Network}
	if request.Destination.BankCode == a.BankCode {
		send.Rail = transfer.Internal
	}
	if err := a.Committer.Do(c.UserContext(), send); err != nil {
		return err
	}
	if send.Replayed {
		httpapi.MarkReplayed(c)
	}
	if send.Order == nil {
		return sendOutcome(c, send.Transfer)
	}
	ctx, cancel := context.WithDeadline(c.UserContext(), answerBy)
	defer cancel()
	return sendOutcome(c, a.Courier.Send(ctx, send.Order, caller.CorrelationID))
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
		request.Destination = readDestination(&checks, "destination.", *to)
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
