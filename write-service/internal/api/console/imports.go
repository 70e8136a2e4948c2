package console

import (
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var importList = listing{
	name: "imports", headings: []string{"import", "created", "status", "accounts", "imported", "control_total"},
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListImports, staff.None{}, p, func(i opsmodel.Import) row {
			return row{Cells: []cell{
				linkTo("imports", i.ImportID), when(i.CheckedAt), v.importStatus(i), count(i.Accounts), count(i.ImportedAccounts), plain(v.totalsText(i)),
			}}
		})
	},
}

var importTones = map[opsmodel.ImportStatus]string{opsmodel.ImportStatusFinished: "good", opsmodel.ImportStatusStopped: "plain"}

func (t locale) importStatus(i opsmodel.Import) cell {
	tone, ended := importTones[i.Status]
	if !ended {
		tone = "wait"
	}
	return cell{Text: t.word("import", i.Status), Tone: tone}
}

func (t locale) totalsText(i opsmodel.Import) string {
	sums := make([]string, len(i.Totals))
	for n, total := range i.Totals {
		sums[n] = t.money(total.Amount, total.Currency)
	}
	return strings.Join(sums, " · ")
}

// importSummary is what whoever decides on an import compares with the other core's own figures.
func (t locale) importSummary(i opsmodel.Import) string {
	return t.say("import.summary", grouped(i.Accounts), t.totalsText(i), inGroups(i.FileSHA256))
}

func (v *visit) aboutImport(which id.Import) cell {
	about := linkTo("imports", which)
	if i, err := ask(v, staff.GetImport, which); err == nil { // if it fails, the link will do
		about.Class, about.Note = "typed", v.importSummary(i)
	}
	return about
}

func showImport(v *visit) error {
	i, err := ask(v, staff.GetImport, httpapi.PathID[id.Import](v.c, "id"))
	if err != nil {
		return err
	}
	page := struct {
		I                opsmodel.Import
		Status           cell
		SHA256           string
		Buttons          []button
		Totals, Requests table
	}{
		I: i, Status: v.importStatus(i), SHA256: inGroups(i.FileSHA256),
		Totals: v.importTotals(i), Requests: table{Name: "approvals", Headings: approvalHeadings},
	}
	var possible []action
	if awaits := i.Status == opsmodel.ImportStatusChecked || i.Status == opsmodel.ImportStatusStopped; awaits && len(i.PendingApprovalIDs) == 0 {
		possible = append(possible, requestImport)
	}
	if i.Status != opsmodel.ImportStatusFinished && i.Status != opsmodel.ImportStatusStopped {
		possible = append(possible, stopImport)
	}
	page.Buttons = v.offer(i.ImportID.String(), v.importSummary(i), possible...)
	for _, each := range slices.DeleteFunc(append(i.PendingApprovalIDs, i.ApprovalID), id.Approval.IsZero) {
		request, err := ask(v, staff.GetApproval, each)
		if err != nil {
			return err
		}
		page.Requests.Rows = append(page.Requests.Rows, v.approvalRow(request))
	}
	return v.render("import", "imports", page)
}

func (t locale) importTotals(i opsmodel.Import) table {
	totals := table{Name: "totals", Headings: []string{"kind", "control_total", "imported"}, Rows: []row{
		{Cells: []cell{plain(t.say("title.customers")), count(i.Customers), count(i.ImportedCustomers)}},
		{Cells: []cell{plain(t.say("column.accounts")), count(i.Accounts), count(i.ImportedAccounts)}},
	}}
	for _, total := range i.Totals {
		posted := t.amount(total.ImportedAmount, total.Currency)
		posted.Link = home + "/trial-balance/" + string(total.Currency) + "/" + ledger.MigrationAccount.Name + "/parts"
		totals.Rows = append(totals.Rows, row{Cells: []cell{plain(t.say("import.balances", string(total.Currency))), t.amount(total.Amount, total.Currency), posted}})
	}
	return totals
}

var (
	requestImport = action{
		name: "request_import", tone: "primary", fields: []field{{Name: "reason"}},
		command: runs(staff.RequestImport, func(v *visit, r *staff.Request[opsmodel.ImportRequest]) error {
			r.Key, r.Body.Reason = v.idempotencyKey(), v.field("reason")
			return nil
		}, nil),
	}
	stopImport = action{name: "stop_import", tone: "danger", command: runs(staff.StopImport, nil, nil)}
)
