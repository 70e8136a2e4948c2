package customerapi

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

func (a API) cancelTransfer(c *fiber.Ctx, caller session.Caller) error {
	t, err := payment.Find(c.UserContext(), a.Pool, caller.Customer, httpapi.PathID[id.Transfer](c, "id"))
	if err != nil {
		return a.confirmSession(c, caller, err)
	}
	cancel := &payment.Cancel{Caller: caller, About: t}
	cancelled, err := groupcommit.Do(c.UserContext(), a.Committer, cancel)
	if err != nil {
		return err
	}
	return sendTransfer(c, fiber.StatusOK, caller, cancelled)
}

func (a API) releaseTransfer(c *fiber.Ctx, caller session.Caller) error {
	arrived := time.Now()
	t, err := payment.Find(c.UserContext(), a.Pool, caller.Customer, httpapi.PathID[id.Transfer](c, "id"))
	if err != nil {
		return a.confirmSession(c, caller, err)
	}
	release := &payment.Release{Rules: a.Rules, Caller: caller, About: t}
	released, err := groupcommit.Do(c.UserContext(), a.Committer, release)
	if err != nil {
		return err
	}
	return sendTransfer(c, fiber.StatusOK, caller, a.Dispatcher.Send(c.UserContext(), released.Transfer, released.Order, arrived, caller.CorrelationID))
}
