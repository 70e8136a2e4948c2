package tables

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// Approvals is the table of requests that wait for a second operator. A request moves no money,
// so it is stored outside the commit, which writes only the decision.
var Approvals = describe("approvals", "approval", byID,
	identifier("id", func(a *approval.Approval) *id.Approval { return &a.ID }),
	text("kind", func(a *approval.Approval) *approval.Kind { return &a.Kind }).fixed(),
	text("reason", func(a *approval.Approval) *string { return &a.Reason }).fixed(),
	identifier("transfer_id", func(a *approval.Approval) *id.Transfer { return &a.Transfer }),
	optionalText("outcome", func(a *approval.Approval) *approval.Outcome { return &a.Outcome }).fixed(),
	plain("attempt", "integer", func(a *approval.Approval) *int { return &a.Attempt }).fixed(),
	text("from_status", func(a *approval.Approval) *transfer.Status { return &a.From }).fixed(),
	identifier("account_id", func(a *approval.Approval) *id.Account { return &a.Account }).fixed(),
	identifier("account_owner", func(a *approval.Approval) *id.Customer { return &a.AccountOwner }).
		reading("(SELECT owner_id FROM accounts WHERE accounts.id = approvals.account_id)").readOnly(),
	optionalText("direction", func(a *approval.Approval) *ledger.Direction { return &a.Direction }).fixed(),
	bigint("amount", func(a *approval.Approval) *money.Amount { return &a.Amount }).fixed(),
	text("currency", func(a *approval.Approval) *money.Currency { return &a.Currency }).fixed(),
	identifier("open_item_id", func(a *approval.Approval) *id.OpenItem { return &a.OpenItem }).fixed(),
	identifier("statement_id", func(a *approval.Approval) *id.Statement { return &a.Statement }).fixed(),
	identifier("break_id", func(a *approval.Approval) *id.Break { return &a.Break }).fixed(),
	identifier("import_id", func(a *approval.Approval) *id.Import { return &a.Import }).fixed(),
	text("book_to", func(a *approval.Approval) *string { return &a.BookTo }).fixed(),
	text("bank_code", func(a *approval.Approval) *string { return &a.BankCode }).fixed(),
	plain("access", "json", func(a *approval.Approval) *approval.Access { return &a.Access }).reading("coalesce(access, '{}')").fixed(),
	identifier("requested_by", func(a *approval.Approval) *id.Operator { return &a.RequestedBy }).fixed(),
	plain("created_at", "timestamptz", func(a *approval.Approval) *time.Time { return &a.CreatedAt }).fixed(),
	text("status", func(a *approval.Approval) *approval.Status { return &a.Status }),
	text("obsolete_reason", func(a *approval.Approval) *string { return &a.ObsoleteReason }),
	identifier("decided_by", func(a *approval.Approval) *id.Operator { return &a.DecidedBy }),
	plain("decided_at", "timestamptz", func(a *approval.Approval) **time.Time { return &a.DecidedAt }),
	identifier("device_id", func(a *approval.Approval) *id.Device { return &a.Device }),
)

var updateApprovals = Approvals.updateAllBut()

var approvalsInBatch = inBatch{
	lock: new(loadBy(book.Approvals.Index, book.Approvals, Approvals, `WHERE id = ANY($1)`)),
	write: func(pipeline *pgx.Batch, stage book.Stage) {
		updateApprovals.queue(pipeline, updated(book.Approvals.ChangesIn(stage)))
	},
}
