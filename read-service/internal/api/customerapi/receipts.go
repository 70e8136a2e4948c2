package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/read-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/read-service/internal/api/document"
	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/token"
)

func (a API) getReceipt(c *fiber.Ctx, caller token.Session) error {
	as, err := chooseForm(c, asJSON, asPDF)
	if err != nil {
		return err
	}
	receipt, err := a.Papers.Receipt(c.UserContext(), caller, httpapi.PathID[id.Transfer](c, "id"))
	if err != nil {
		return err
	}
	if as == asPDF {
		err = sendReceiptPDF(c, receipt)
	} else {
		err = httpapi.Send(c, fiber.StatusOK, viewReceipt(receipt))
	}
	if err == nil {
		issued.WithLabelValues("receipt", as.name).Inc()
	}
	return err
}

func sendReceiptPDF(c *fiber.Ctx, receipt history.Receipt) error {
	done, err := shortWork.take(c.UserContext())
	if err != nil {
		return err
	}
	defer done()
	file, err := document.ReceiptPDF(receipt, languageOf(c))
	if err != nil {
		return err
	}
	return sendFile(c, asPDF, "receipt-"+receipt.TransferID.String(), file)
}

func viewReceipt(r history.Receipt) model.Receipt {
	side := model.ReceiptSideRecipient
	if r.Role == history.Source {
		side = model.ReceiptSideSender
	}
	party := func(p history.Counterparty) model.Party {
		return model.Party{Name: p.Name, BankCode: p.BankCode, AccountNumber: p.AccountNumber}
	}
	return model.Receipt{
		TransferID: r.TransferID, Status: model.ReceiptStatus(r.Status), Side: side, Amount: r.Amount, Fee: r.Fee, Currency: string(r.Currency),
		Sender: party(r.Sender), Recipient: party(r.Recipient), Memo: r.Memo,
		TimeZone: r.Zone.String(), PostedAt: r.PostedAt, ReversedAt: r.ReversedAt, AsOf: r.AsOf,
	}
}
