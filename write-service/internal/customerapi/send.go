package customerapi

import (
	"cmp"
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

func (a API) send(c *fiber.Ctx, caller session.Caller) error {
	arrived := time.Now()
	send, err := a.readSend(c, caller)
	if err != nil {
		return err
	}
	if !a.Mode.UnderCap() {
		return problem.ErrOverloaded
	}
	switch err := a.Committer.Do(c.UserContext(), send); {
	case errors.Is(err, risk.ErrStepUp):
		return askToSign(c, send.ToSign())
	case err != nil:
		return err
	case send.Replayed:
		httpapi.MarkReplayed(c)
	}
	// Only a new transfer to another bank has an order. Any other passes the courier by.
	return sendOutcome(c, caller, a.Courier.Send(c.UserContext(), send.Transfer, send.Order, arrived, caller.CorrelationID))
}

func (a API) readSend(c *fiber.Ctx, caller session.Caller) (send *payment.Send, err error) {
	send = &payment.Send{Rules: a.Rules, Caller: caller, Address: a.addressOf(c), Rail: transfer.Interbank}
	if send.Key, err = httpapi.IdempotencyKey(c); err != nil {
		return nil, err
	}
	if send.Request, err = readRequest(c); err != nil {
		return nil, err
	}
	if send.Request.Destination.BankCode == a.BankCode {
		send.Rail = transfer.Internal
	}
	// A signature is slow to check, so that is done here and not while rows are locked.
	if signature := c.Get("Transfer-Signature"); signature != "" {
		signed, err := a.Gate.Checker(c.UserContext(), caller, signature)
		if err != nil {
			return nil, err
		}
		send.Signature = signed(send.ToSign())
	}
	return send, nil
}

func readRequest(c *fiber.Ctx) (request transfer.Request, err error) {
	var body struct {
		SourceAccountID string                `json:"source_account_id"`
		Destination     *transfer.Destination `json:"destination"`
		Amount          money.Amount          `json:"amount"`
		Currency        string                `json:"currency"`
		Memo            httpapi.Verbatim      `json:"memo"`
		ExecuteAt       *time.Time            `json:"execute_at"`
		Hold            *transfer.Hold        `json:"hold"`
	}
	if err := httpapi.Decode(c, &body); err != nil {
		return request, err
	}
	request.Amount, request.Memo = body.Amount, string(body.Memo)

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
	checks.Field("memo", transfer.CheckMemo(request.Memo))
	hold := *cmp.Or(body.Hold, new(transfer.Delayed))
	if hold != transfer.Delayed && hold != transfer.Escrow {
		checks.Field("hold", errors.New("must be delayed or escrow"))
	}
	checks.Require("execute_at", body.ExecuteAt != nil || body.Hold == nil)
	if body.ExecuteAt != nil {
		request.Hold, request.ExecuteAt = hold, body.ExecuteAt.Truncate(time.Microsecond)
	}
	return request, checks.Err()
}

func askToSign(c *fiber.Ctx, text string) error {
	return httpapi.SendProblem(c, fiber.StatusForbidden, struct {
		httpapi.Problem
		ToSign string `json:"to_sign"`
	}{httpapi.NewProblem(c, risk.ErrStepUp), text})
}

// sendOutcome answers with the HTTP status that a transfer's state calls for.
func sendOutcome(c *fiber.Ctx, caller session.Caller, t transfer.Transfer) error {
	c.Location("/v1/transfers/" + t.ID.String())
	switch {
	case t.Status() == transfer.Failed:
		return httpapi.SendProblem(c, fiber.StatusUnprocessableEntity, struct {
			httpapi.Problem
			Transfer transferView `json:"transfer"`
		}{httpapi.NewProblem(c, payment.Explain(t.Reason())), viewOf(c, caller, t)})
	case t.Status().Open():
		return sendTransfer(c, fiber.StatusAccepted, caller, t)
	default:
		return sendTransfer(c, fiber.StatusCreated, caller, t)
	}
}
