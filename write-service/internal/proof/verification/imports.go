package verification

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// checkImports checks that every opening balance belongs to an import that two operators approved, and that each
// import has posted what it says, and no more than they approved. One snapshot serves, as an import may be running.
func (v Verifier) checkImports(ctx context.Context, _ *struct{}, r *Report) (more bool, err error) {
	return false, pgx.BeginTxFunc(ctx, v.Pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		all, err := tables.ListImports(ctx, tx, id.Import(uuid.Max), math.MaxInt32)
		if err != nil {
			return err
		}
		sums, err := queries.On(tx).SumOpenings(ctx)
		if err != nil {
			return err
		}
		archive, err := queries.On(tx).GetArchiveEnd(ctx)
		if err != nil {
			return err
		}
		posted := map[string]map[money.Currency]money.Amount{}
		for _, i := range all {
			posted[i.ID.String()] = map[money.Currency]money.Amount{}
		}
		for _, sum := range sums {
			if ofImport, known := posted[sum.Import]; known {
				ofImport[money.Currency(sum.Currency)] = money.Amount(sum.Total)
			} else {
				r.find(Postings, id.Transaction(sum.Example), "it is among opening balances of %d %.10s that belong to no import", sum.Total, sum.Currency)
			}
		}
		for _, i := range all {
			if i.CheckedAt.After(archive.Until) { // or some of its opening balances may be archived
				checkPosted(i, posted[i.ID.String()], r)
			}
			if err := checkApproved(ctx, tx, i, r); err != nil {
				return err
			}
		}
		return nil
	})
}

func checkPosted(i imports.Import, posted map[money.Currency]money.Amount, r *Report) {
	mentioned := i.Total.Plus(i.Imported).Plus(imports.Tally{Balances: posted}).Balances
	for _, currency := range slices.Sorted(maps.Keys(mentioned)) {
		switch has, total := posted[currency], i.Total.Balances[currency]; {
		case has != i.Imported.Balances[currency]:
			r.find(Postings, i.ID, "it says that it has posted %d %.10s, and its opening balances come to %d", i.Imported.Balances[currency], currency, has)
		case has > total || has < total && i.FinishedAt != nil:
			r.find(Postings, i.ID, "it has posted %d %.10s, and its control total is %d", has, currency, total)
		}
	}
}

func checkApproved(ctx context.Context, tx pgx.Tx, i imports.Import, r *Report) error {
	files, err := audittrail.DetailsOf[imports.File](ctx, tx, audit.On(i.ID), imports.CheckAction)
	if err != nil {
		return err
	}
	if len(files) != 1 || files[0].SHA256 != i.SHA256 || !files[0].Total.Equal(i.Total) {
		r.find(Postings, i.ID, "its file or its control total is not the one in its audit record")
	}
	if i.Approval.IsZero() && i.Imported.Equal(imports.Tally{}) {
		return nil
	}
	requests, err := tables.ApprovalsByID(ctx, tx, i.Approval)
	if err == nil && (len(requests) == 0 || requests[0].Status != approval.Approved || requests[0].Import != i.ID) {
		r.find(Postings, i.ID, "it has been let run, and no two operators have approved it")
	}
	return err
}
