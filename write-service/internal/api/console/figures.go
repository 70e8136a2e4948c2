package console

import (
	"cmp"
	"strings"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// leadingTo makes a figure a link to its parts, whose page has the same path as in the API.
func (c cell) leadingTo(parts string, hasAny bool) cell {
	if hasAny && parts != "" {
		c.Link = home + strings.TrimPrefix(parts, "/ops/v1")
	}
	return c
}

// partsPage lists what makes up one figure.
type partsPage struct {
	listing
	section      string
	Title, About string
	Report       string // the address of the page that has the figure
}

// showParts and exportParts serve whichever figure read finds in the request.
func showParts(read func(*visit) (partsPage, error)) func(*visit) error {
	return func(v *visit) error {
		parts, err := read(v)
		if err != nil {
			return err
		}
		page, err := parts.page(v)
		if err != nil {
			return err
		}
		if page.More = parts; page.Export != "" {
			page.Export = strings.Replace(v.back(), "/parts", "/parts.csv", 1)
		}
		return v.render("figure", parts.section, page)
	}
}

func exportParts(read func(*visit) (partsPage, error)) func(*visit) error {
	return func(v *visit) error {
		parts, err := read(v)
		if err != nil {
			return err
		}
		return parts.export(v)
	}
}

// partsOf is the listing of a figure's parts. A page leaves out the columns that they have nothing in.
func partsOf[Figure, Position any](list staff.List[Figure, Position, opsmodel.Part], figure Figure) listing {
	return listing{
		name: "parts", headings: []string{"transfer", "account", "parties", "amount", "time", "rail", "kind", "institution"},
		fetch: func(v *visit, p part) ([]row, string, error) {
			p.text = strings.TrimSuffix(v.c.Path(), ".csv") + v.c.Query("bank_code") + v.c.Query("figure") + v.c.Query("line") // ties a cursor to its figure
			return fetchRows(v, list, figure, p, func(each opsmodel.Part) row {
				return row{Cells: []cell{
					cmp.Or(transferLink(each.TransferID), transactionLink(each.TransactionID), linkTo("holds", each.HoldID)), v.partyCell(v.holderOf(each.AccountID)), v.partiesCell(each.TransferID),
					v.amount(each.Amount, each.Currency), when(each.At), plain(v.word("rail", each.Rail)),
					plain(cmp.Or(v.known("figure", each.Figure), v.word("posting", each.TransactionKind))),
					plain(joinNonEmpty(" ", each.BankCode, v.bankName(each.BankName, each.BankEnglishName))),
				}}
			})
		},
	}
}

func settlementParts(v *visit) (partsPage, error) {
	f := staff.SettlementFigure{Day: v.c.Params("day"), BankCode: v.c.Query("bank_code"), Figure: v.c.Query("figure")}
	about := v.say("parts.settlement")
	if f.Figure == "" {
		about = v.say("parts.net")
	}
	return partsPage{
		listing: partsOf(staff.ListSettlementParts, f), section: "settlements", About: about, Report: link("settlements", f.Day).Link,
		Title: joinNonEmpty(" · ", v.say("settlement.report", f.Day), cmp.Or(f.BankCode, v.say("total")), v.word("figure", cmp.Or(f.Figure, "net"))),
	}, nil
}

func balanceParts(v *visit) (partsPage, error) {
	currency, err := httpapi.PathCurrency(v.c)
	f := staff.BalanceFigure{Currency: currency, Name: v.c.Params("name"), Through: v.c.Query("through"), Line: v.c.Query("line")}
	return partsPage{
		listing: partsOf(staff.ListBalanceParts, f), section: "trial-balance", Report: home + "/trial-balance",
		Title: joinNonEmpty(" · ", cmp.Or(v.known("figure", f.Name), v.word("ledger", f.Name)), v.word("ledger", f.Line), string(currency)),
		About: cmp.Or(v.known("balance_parts", f.Name), v.say("parts.account")),
	}, err
}
