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
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func (a API) createTransfer(c *fiber.Ctx, caller session.Caller) error {
	arrived := time.Now()
	send, err := a.readSend(c, caller)
	if err != nil {
		return err
	}
	if !a.Mode.UnderCap(c.UserContext()) {
		return problem.ErrOverloaded
	}
	sent, err := groupcommit.Do(c.UserContext(), a.Committer, send)
	switch {
	case errors.Is(err, risk.ErrStepUp):
		return askToSign(c, send.ToSign())
	case err != nil:
		return err
	case sent.Replayed:
		httpapi.MarkReplayed(c)
	}
	// Only a new transfer to another bank has an order to send. The dispatcher returns any other as it is.
	return sendOutcome(c, caller, a.Dispatcher.Send(c.UserContext(), sent.Transfer, sent.Order, arrived, caller.CorrelationID))
}

func (a API) readSend(c *fiber.Ctx, caller session.Caller) (send *payment.Send, err error) {
	send = &payment.Send{Rules: a.Rules, Caller: caller, Address: a.clientAddress(c)}
	if send.Key, err = httpapi.IdempotencyKey(c); err != nil {
		return nil, err
	}
	if send.Request, err = readTransferRequest(c); err != nil {
		return nil, err
	}
	send.Rail = a.Batches.RailTo(send.Request.Destination)
	send.Signature, err = a.transferSignature(c, caller, send.ToSign)
	return send, err
}

// transferSignature checks a payment's step-up. That is slow, so it is done here and not while rows are locked.
func (a API) transferSignature(c *fiber.Ctx, caller session.Caller, toSign func() string) (session.Signature, error) {
	signature := c.Get("Transfer-Signature")
	if signature == "" {
		return session.Unsigned, nil
	}
	signed, err := a.Authenticator.SignatureVerifier(c.UserContext(), caller, signature)
	if err != nil {
		return session.Unsigned, err
	}
	return signed(toSign()), nil
}

func (a API) createQuote(c *fiber.Ctx, caller session.Caller) error {
	request, err := readTransferRequest(c)
	if err != nil {
		return err
	}
	quote, err := groupcommit.Do(c.UserContext(), a.Committer, &payment.GetQuote{Rules: a.Rules, Caller: caller, Request: request, Rail: a.Batches.RailTo(request.Destination)})
	if err != nil {
		return err
	}
	view := model.Quote{Fee: quote.Fee, Currency: request.Currency, Waived: quote.Waived}
	if quote.Waived {
		view.FreeLeft, view.UsualFee = &quote.FreeLeft, quote.UsualFee
	}
	return httpapi.Send(c, fiber.StatusOK, view)
}

func readTransferRequest(c *fiber.Ctx) (request transfer.Request, err error) {
	var body model.TransferRequest
	if err := httpapi.Decode(c, &body); err != nil {
		return request, err
	}
	var checks problem.Checks
	request = readPayment(&checks, body)
	hold := *cmp.Or(body.Hold, new(model.HoldDelayed))
	if !hold.Valid() {
		checks.Field("hold", errors.New("must be delayed or escrow"))
	}
	checks.Require("execute_at", body.ExecuteAt != nil || body.Hold == nil)
	if body.ExecuteAt != nil {
		request.Hold, request.ExecuteAt = transfer.Hold(hold), body.ExecuteAt.Truncate(time.Microsecond)
	}
	return request, checks.Err()
}

// readPayment reads the members that a transfer and a standing order have in common.
func readPayment(checks *problem.Checks, body model.TransferRequest) transfer.Request {
	request := transfer.Request{Amount: body.Amount, Memo: string(body.Memo), MaxFee: body.MaxFee}
	var err error
	request.Source, err = httpapi.MemberID[id.Account](body.SourceAccountID)
	checks.Field("source_account_id", err)
	checks.Require("destination", body.Destination != nil)
	if to := body.Destination; to != nil {
		request.Destination = readDestination(checks, "destination.", *to)
	}
	checks.Field("amount", transfer.CheckAmount(body.Amount))
	request.Currency, err = money.ParseCurrency(body.Currency)
	checks.Field("currency", err)
	checks.Field("memo", transfer.CheckMemo(request.Memo))
	checks.Field("max_fee", transfer.CheckMaxFee(request.MaxFee))
	return request
}

// askToSign answers that the device must sign a text, and send the request again with the signature.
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
			Limit    limit.Name     `json:"limit,omitempty"`
			Transfer model.Transfer `json:"transfer"`
		}{httpapi.NewProblem(c, payment.Explain(t.Reason())), t.LastStep().Limit, transferOf(c, caller, t)})
	case t.Status().Open():
		return sendTransfer(c, fiber.StatusAccepted, caller, t)
	default:
		return sendTransfer(c, fiber.StatusCreated, caller, t)
	}
}
