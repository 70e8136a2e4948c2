package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/session"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

func (a API) checkRecipient(c *fiber.Ctx, caller session.Caller) error {
	var typed transfer.Destination
	if err := httpapi.Decode(c, &typed); err != nil {
		return err
	}
	var checks problem.Checks
	account := readDestination(&checks, "", typed)
	if err := checks.Err(); err != nil {
		return err
	}
	name, err := a.Recipients.Check(c.UserContext(), caller, account)
	if err != nil {
		return err
	}
	return httpapi.Send(c, fiber.StatusOK, struct {
		HolderName string `json:"holder_name"`
		BankName   string `json:"bank_name,omitzero"`
	}{name, a.Courier.Network.Institutions[account.BankCode].Name})
}

func readDestination(checks *problem.Checks, prefix string, typed transfer.Destination) transfer.Destination {
	checks.Field(prefix+"bank_code", transfer.CheckBankCode(typed.BankCode))
	digits, err := transfer.ParseAccountNumber(typed.AccountNumber)
	checks.Field(prefix+"account_number", err)
	return transfer.Destination{BankCode: typed.BankCode, AccountNumber: digits}
}
