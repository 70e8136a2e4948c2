package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

func (a API) checkRecipient(c *fiber.Ctx, caller session.Caller) error {
	var body model.Destination
	if err := httpapi.Decode(c, &body); err != nil {
		return err
	}
	var checks problem.Checks
	account := readDestination(&checks, "", body)
	if err := checks.Err(); err != nil {
		return err
	}
	name, err := a.Recipients.Check(c.UserContext(), caller, account)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, model.Recipient{HolderName: name, BankName: a.Dispatcher.Network.Institutions[account.BankCode].Name})
}

func (a API) listRecipients(c *fiber.Ctx, caller session.Caller) error {
	page, err := httpapi.ReadPage[payment.Position](c)
	if err != nil {
		return err
	}
	recent, next, err := a.Recipients.ListRecent(c.UserContext(), caller.Customer, page.After, page.Limit)
	if err := a.confirmSession(c, caller, err); err != nil {
		return err
	}
	list := httpapi.List[model.RecentRecipient]{NextCursor: httpapi.Cursor(c, next)}
	for _, r := range recent {
		list.Items = append(list.Items, model.RecentRecipient{
			BankCode: r.BankCode, AccountNumber: r.AccountNumber, HolderName: r.Name, BankName: a.Network.Institutions[r.BankCode].Name, LastSentAt: r.LastSentAt,
		})
	}
	return httpapi.Send(c, fiber.StatusOK, list)
}

// readDestination notes what is wrong with a destination in checks, under its members' names after a prefix.
func readDestination(checks *problem.Checks, prefix string, sent model.Destination) transfer.Destination {
	checks.Field(prefix+"bank_code", transfer.CheckBankCode(sent.BankCode))
	digits, err := transfer.ParseAccountNumber(sent.AccountNumber)
	checks.Field(prefix+"account_number", err)
	return transfer.Destination{BankCode: sent.BankCode, AccountNumber: digits}
}
