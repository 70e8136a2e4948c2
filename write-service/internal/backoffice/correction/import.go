package correction

import (
	"cmp"
	"context"

	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// allowImport marks the import, after which `write-service import` does the work.
func (d *decision) allowImport(b *book.Book) error {
	allowed, err := book.Imports.Get(b, d.Approval.Import).Approve(d.Approval.ID)
	if err != nil {
		d.Approval.Status = approval.Obsolete
		return err
	}
	book.Imports.Put(b, allowed)
	b.Record(d.Act.Does("import.approve", audit.On(allowed.ID)).Allowed(detailsOf(d.Approval)))
	return nil
}

func (r Requests) importAllowed(ctx context.Context, a approval.Approval) (string, error) {
	found, err := tables.FindImport(ctx, r.Pool, a.Import)
	return reasonOf(cmp.Or(err, found.CheckAwaitsApproval()))
}
