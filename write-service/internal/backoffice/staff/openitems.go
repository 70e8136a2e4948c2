package staff

import (
	"context"
	"errors"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// requestToClear asks to clear an open item. With no amount it asks for all that is
// outstanding, and with no account it means the item's own.
func requestToClear(kind approval.Kind) handler[opsmodel.Clearing, opsmodel.Approval] {
	return func(s Services, ctx context.Context, act audit.Act, r Request[opsmodel.Clearing]) (opsmodel.Approval, error) {
		asked := approval.Request{Kind: kind, OpenItem: id.OpenItem(act.Object.ID), Reason: r.Body.Reason}
		var checks problem.Checks
		asked.Amount = optionalAmount(&checks, r.Body.Amount)
		if r.Body.AccountID != nil {
			account, err := id.Parse[id.Account](*r.Body.AccountID)
			checks.Field("account_id", err)
			asked.Account = account
		}
		return s.requestCorrection(ctx, act, r.Key, checks, asked)
	}
}

// requestWriteOff asks to clear an open item with no customer's account.
func (s Services) requestWriteOff(ctx context.Context, act audit.Act, r Request[opsmodel.WriteOff]) (opsmodel.Approval, error) {
	asked := approval.Request{Kind: approval.WriteOff, OpenItem: id.OpenItem(act.Object.ID), Reason: r.Body.Reason}
	var checks problem.Checks
	asked.Amount = optionalAmount(&checks, r.Body.Amount)
	if to := r.Body.Account; to != nil {
		if asked.BookTo = string(*to); !to.Valid() {
			checks.Field("account", errors.New("must be losses, fees or interest"))
		}
	}
	return s.requestCorrection(ctx, act, r.Key, checks, asked)
}

// optionalAmount checks the amount of a request that need not give one, and returns zero for none.
func optionalAmount(checks *problem.Checks, amount *money.Amount) money.Amount {
	if amount == nil {
		return 0
	}
	checks.Field("amount", transfer.CheckAmount(*amount))
	return *amount
}

func (s Services) listOpenItems(ctx context.Context, _ operator.Operator, wanted Selection[StatusAndTransfer, id.OpenItem]) (page Page[opsmodel.OpenItem, id.OpenItem], err error) {
	filter := tables.OpenItemFilter{OnlyOutstanding: wanted.Filter.Status == "outstanding"}
	if wanted.Filter.Status != "" && !filter.OnlyOutstanding {
		return page, problem.Field("status", "must be outstanding, or be left out")
	}
	if filter.Transfer, err = parseTransferID(wanted.Filter.TransferID); err != nil {
		return page, err
	}
	return pageByID(wanted,
		func(before id.OpenItem, limit int) ([]openitem.Item, error) {
			return tables.ListOpenItems(ctx, s.Pool, filter, before, limit)
		},
		func(item openitem.Item) (id.OpenItem, opsmodel.OpenItem) { return item.ID, openItemView(item) })
}

func (s Services) getOpenItem(ctx context.Context, _ operator.Operator, wanted id.OpenItem) (opsmodel.OpenItem, error) {
	item, err := tables.FindOpenItem(ctx, s.Pool, wanted)
	return openItemView(item), err
}

func openItemView(item openitem.Item) opsmodel.OpenItem {
	return opsmodel.OpenItem{
		OpenItemID: item.ID, Kind: string(item.Kind), Cause: string(item.Cause), TransferID: item.Transfer, AccountID: item.Account, CustomerID: item.Customer,
		Currency: item.Currency, Amount: item.Amount, Outstanding: item.Outstanding, WrittenOff: item.WrittenOff, InDoubt: item.InDoubt,
		CreatedAt: item.CreatedAt.UTC(),
	}
}
