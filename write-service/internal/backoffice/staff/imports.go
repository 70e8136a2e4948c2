package staff

import (
	"context"
	"maps"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/importer"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func (s Services) requestImport(ctx context.Context, act audit.Act, r Request[opsmodel.ImportRequest]) (opsmodel.Approval, error) {
	if err := typed.CheckLine(r.Body.Reason, longestReason); err != nil {
		return opsmodel.Approval{}, problem.Field("reason", err.Error())
	}
	return s.storeRequest(ctx, act, r.Key, approval.Request{Kind: approval.Import, Import: id.Import(act.Object.ID), Reason: r.Body.Reason})
}

func (s Services) stopImport(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Import, error) {
	stopped, err := groupcommit.Do(ctx, s.Committer, &importer.Stop{Act: act, ID: id.Import(act.Object.ID)})
	return importView(stopped), err
}

func (s Services) listImports(ctx context.Context, _ operator.Operator, wanted Selection[None, id.Import]) (Page[opsmodel.Import, id.Import], error) {
	return pageByID(wanted,
		func(before id.Import, limit int) ([]imports.Import, error) {
			return tables.ListImports(ctx, s.Pool, before, limit)
		},
		func(i imports.Import) (id.Import, opsmodel.Import) { return i.ID, importView(i) })
}

// getImport adds the requests that wait, which a list leaves out.
func (s Services) getImport(ctx context.Context, _ operator.Operator, wanted id.Import) (view opsmodel.Import, err error) {
	found, err := tables.FindImport(ctx, s.Pool, wanted)
	if err != nil {
		return view, err
	}
	view = importView(found)
	view.PendingApprovalIDs, err = queries.On(s.Pool).ListPendingImportRequests(ctx, wanted)
	return view, err
}

// getImportSource returns the import that posted an opening transaction. It is zero for any other transaction.
func (s Services) getImportSource(ctx context.Context, _ operator.Operator, opening id.Transaction) (imports.Source, error) {
	sources, err := audittrail.DetailsOf[imports.Source](ctx, s.Pool, audit.On(opening), imports.PostAction)
	if len(sources) == 0 {
		return imports.Source{}, postgres.Explain(err)
	}
	return sources[0], nil
}

func importView(i imports.Import) opsmodel.Import {
	return opsmodel.Import{
		ImportID: i.ID, Status: opsmodel.ImportStatus(i.Status()), FileSHA256: i.SHA256, Encoding: i.Encoding, ApprovalID: i.Approval,
		Customers: i.Total.Customers, ImportedCustomers: i.Imported.Customers, Accounts: i.Total.Accounts, ImportedAccounts: i.Imported.Accounts,
		CheckedAt: i.CheckedAt.UTC(), StoppedAt: utc(i.StoppedAt), FinishedAt: utc(i.FinishedAt),
		Totals: viewsOf(slices.Sorted(maps.Keys(i.Total.Balances)), func(c money.Currency) opsmodel.ImportTotal {
			return opsmodel.ImportTotal{Currency: c, Amount: i.Total.Balances[c], ImportedAmount: i.Imported.Balances[c]}
		}),
	}
}
