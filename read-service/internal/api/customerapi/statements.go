package customerapi

import (
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/read-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/read-service/internal/api/document"
	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/read-service/internal/retail/paperwork"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/token"
)

func (a API) getStatement(c *fiber.Ctx, caller token.Session) error {
	as, err := chooseForm(c, asJSON, asPDF, asCSV)
	if err != nil {
		return err
	}
	request := paperwork.Request{Account: httpapi.PathID[id.Account](c, "id"), MaxEntries: as.maxEntries}
	if request.From, request.To, err = httpapi.QueryPeriod(c); err != nil {
		return err
	}
	draft, err := a.Papers.Draft(c.UserContext(), caller, request)
	if err != nil {
		return err
	}
	work := shortWork
	if draft.Len() > longStatement {
		work = longWork
	}
	done, err := work.take(c.UserContext())
	if err != nil {
		return err
	}
	defer done()
	statement, err := a.Papers.Statement(c.UserContext(), draft)
	if err != nil {
		return err
	}
	if err := sendStatement(c, as, statement); err != nil {
		return err
	}
	issued.WithLabelValues("statement", as.name).Inc()
	return nil
}

func sendStatement(c *fiber.Ctx, as form, s history.Statement) error {
	name := "statement-" + s.From.Format("20060102") + "-" + s.To.Format("20060102")
	switch as {
	case asCSV:
		return sendFile(c, as, name, document.StatementCSV(s, languageOf(c)))
	case asPDF:
		file, err := document.StatementPDF(s, languageOf(c))
		if err != nil {
			return err
		}
		return sendFile(c, as, name, file)
	}
	return httpapi.Send(c, fiber.StatusOK, model.Statement{
		AccountID: s.Account.String(), BankCode: s.Holder.BankCode, AccountNumber: s.Holder.AccountNumber, AccountName: s.AccountName,
		HolderName: s.Holder.Name, Currency: string(s.Currency), TimeZone: s.Zone.String(), From: s.From, To: s.To, AsOf: s.AsOf, Final: s.Final,
		OpeningBalance: s.Opening, ClosingBalance: s.Closing, Items: viewEntries(s.Entries),
	})
}
