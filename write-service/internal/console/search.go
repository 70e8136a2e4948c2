package console

import (
	"strings"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
)

// standing says how a transfer stands, and why if it failed.
func (t tongue) standing(transfer opsclient.Transfer) string {
	status := t.statusOf(transfer)
	return joined(" · ", status.Text, status.Note)
}

func (t tongue) statusOf(transfer opsclient.Transfer) cell {
	status := t.pill("status", transfer.Status)
	if transfer.Status == "FAILED" {
		status.Note = t.word("reason", transfer.Reason)
	} else {
		status.Note = t.word("recall", transfer.RecallStatus)
	}
	return status
}

func destinationOf(t opsclient.Transfer) cell {
	return code(t.Destination.BankCode + " " + t.Destination.AccountNumber)
}

// subjectOf names a transfer in the dialogue that asks before acting on it.
func (t tongue) subjectOf(transfer opsclient.Transfer) string {
	return t.money(transfer.Amount, transfer.Currency) + " → " + destinationOf(transfer).Text
}

var transferHeadings = []string{"transfer", "created", "status", "rail", "source", "destination", "amount", "memo"}

func (v *visit) transferRow(t opsclient.Transfer) row {
	return row{Cells: []cell{
		transferLink(t.TransferID), when(t.CreatedAt), v.statusOf(t), plain(v.word("rail", t.Rail)),
		accountLink(t.SourceAccountID), destinationOf(t), v.amount(t.Amount, t.Currency), typed(t.Memo),
	}}
}

type accountCard struct {
	Account opsclient.Account
	Holder  string
}

func showSearch(v *visit) error {
	text, account := strings.TrimSpace(v.c.Query("q")), ""
	page, err := listing{
		name: "transfers", statuses: []string{anyStatus, "open", "POSTED", "FAILED", "REVERSED"}, headings: transferHeadings,
		fetch: func(v *visit, p part) ([]row, *string, error) {
			reply, err := v.api.SearchTransfersWithResponse(v.ctx(), &opsclient.SearchTransfersParams{
				Q: optional[string](text), Status: optional[string](p.status), Cursor: p.cursor, Limit: p.limit,
			})
			if err != nil {
				return nil, nil, err
			}
			account = reply.JSON200.AccountID
			return rowsOf(reply.JSON200.Items, v.transferRow), reply.JSON200.NextCursor, nil
		},
	}.page(v)
	if err != nil {
		return err
	}
	if rows := page.Table.Rows; text != "" && account == "" && len(rows) == 1 && page.Status == anyStatus && page.Table.First+page.Table.Next == "" {
		return v.c.Redirect(rows[0].Cells[0].Link)
	}
	if account != "" {
		if page.More, err = v.accountCard(account); err != nil {
			return err
		}
	}
	return v.render("search", "transfers", page)
}

func (v *visit) accountCard(id string) (*accountCard, error) {
	account, err := v.api.GetAccountWithResponse(v.ctx(), id)
	if err != nil {
		return nil, err
	}
	holder, err := v.api.GetCustomerWithResponse(v.ctx(), account.JSON200.CustomerID)
	if err != nil {
		return nil, err
	}
	return &accountCard{*account.JSON200, holder.JSON200.Name}, nil
}

func exportSearch(v *visit) error {
	reply, err := v.api.ExportTransfersWithResponse(v.ctx(), &opsclient.ExportTransfersParams{
		Q: optional[string](strings.TrimSpace(v.c.Query("q"))), Status: optional[string](strings.TrimPrefix(v.c.Query("status"), anyStatus)), Cursor: optional[string](v.c.Query("cursor")),
	})
	if err != nil {
		return err
	}
	return v.download("transfers", reply.Body, reply.HTTPResponse.Header.Get("Next-Cursor") != "")
}
