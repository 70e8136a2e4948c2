package opsapi

import (
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/timeline"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

type partyView struct {
	transfer.Destination
	BankName string     `json:"bank_name,omitzero"`
	Account  id.Account `json:"account_id,omitzero"`
	Name     string     `json:"name,omitzero"`
}

type entryView struct {
	timeline.Entry
	Account partyView `json:"account"`
}

// maskNumber leaves the names of the bank's own accounts, such as clearing-KRW, whole.
func maskNumber(number string) string {
	if strings.ContainsAny(number, "0123456789") {
		return mask.AccountNumber(number)
	}
	return number
}

func (a API) getTransfer(c *fiber.Ctx, who operator.Operator) error {
	t, err := payment.FindAny(c.UserContext(), a.Pool, httpapi.PathID[id.Transfer](c, "id"))
	if err != nil {
		return err
	}
	entries, holders, err := timeline.Entries(c.UserContext(), a.Pool, t)
	if err != nil {
		return err
	}
	party := func(at transfer.Destination, account id.Account, name string) partyView {
		if !who.SeesUnmasked() {
			at.AccountNumber, name = maskNumber(at.AccountNumber), mask.Name(name)
		}
		return partyView{Destination: at, BankName: a.Network.Institutions[at.BankCode].Name, Account: account, Name: name}
	}
	here := func(account id.Account) partyView {
		return party(transfer.Destination{BankCode: a.BankCode, AccountNumber: holders[account].Number}, account, holders[account].Name)
	}
	view := struct {
		transferView
		From    partyView   `json:"from"`
		To      partyView   `json:"to"`
		Entries []entryView `json:"entries"`
	}{transferView: transferOf(t, who.SeesUnmasked()), From: here(t.Source), To: party(t.Destination, t.DestinationAccount, holders[t.DestinationAccount].Name)}
	if t.Sender != nil {
		view.From = party(t.Sender.Destination, id.Account{}, t.Sender.Name)
	}
	for _, entry := range entries {
		view.Entries = append(view.Entries, entryView{entry, here(entry.Account)})
	}
	return httpapi.Send(c, fiber.StatusOK, view)
}
