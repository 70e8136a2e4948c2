package staff

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/telling"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/standingorder"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// mostRelated bounds the breaks and the open items that are read for one transfer.
const mostRelated = 100

// tellingsOf returns what to tell each customer who is a party to a transfer, whose view has its parties and entries.
func (s Services) tellingsOf(ctx context.Context, t transfer.Transfer, view opsmodel.Transfer) (_ []opsmodel.Telling, err error) {
	story := telling.Story{Transfer: t, View: view}
	if t.Status() == transfer.Posted {
		if story.Claim, err = s.Claims.Find(ctx, id.Claim(t.ID)); err != nil && !problem.IsMissing(err) {
			return nil, err
		}
	}
	if t.LastStep().WillRetry {
		if story.RetryAt, story.PaidOnRetry, err = s.secondTry(ctx, t); err != nil {
			return nil, err
		}
	}
	if len(t.NetworkState.Attempts) == 0 { // only what was sent to another bank can be disputed, or leave an open item
		return story.Tell(), nil
	}
	if t.Status() == transfer.Failed {
		breaks, _, err := reconcile.BreakSearch{Transfer: &t.ID}.Find(ctx, s.Pool, nil, mostRelated)
		if err != nil {
			return nil, err
		}
		story.PaidByStatement = slices.ContainsFunc(breaks, func(b reconcile.Break) bool { return b.Urgent && b.Status != reconcile.Cleared })
	}
	story.Items, err = tables.ListOpenItems(ctx, s.Pool, tables.OpenItemFilter{Transfer: &t.ID}, id.OpenItem(uuid.Max), mostRelated)
	return story.Tell(), err
}

// secondTry says of a standing order's payment that was short of money when it is tried again, or whether another transfer has made it since.
func (s Services) secondTry(ctx context.Context, first transfer.Transfer) (at *time.Time, paid bool, err error) {
	order, err := tables.FindStandingOrder(ctx, s.Pool, first.StandingOrder)
	if err != nil {
		return nil, false, err
	}
	// Its occurrence is the last that had fallen due when it was made.
	results, _, err := standingorder.Results(ctx, s.Pool, order, new(first.CreatedAt.Add(time.Microsecond)), 1)
	if err != nil || len(results) == 0 {
		return nil, false, err
	}
	return results[0].RetryAt, results[0].Transfer != nil && results[0].Failure() == "", nil
}

// intendedPayee returns the customer's account that a transfer names at this bank, whether or not it was paid. It is zero if there is none.
func (s Services) intendedPayee(ctx context.Context, t transfer.Transfer) (id.Account, error) {
	if !t.DestinationAccount.IsZero() || t.Rail != transfer.Internal && t.Rail != transfer.Incoming || t.Destination.BankCode != s.BankCode {
		return t.DestinationAccount, nil
	}
	named, err := tables.AccountsByIDOrNumber(ctx, s.Pool, id.Account{}, t.Destination.AccountNumber)
	if err != nil || len(named) == 0 || named[0].BelongsToBank() {
		return id.Account{}, err
	}
	return named[0].ID, nil
}

// searchAndExplain is searchTransfers with each refused credit in full, so that "my money did not arrive" takes one call to answer.
func (s Services) searchAndExplain(ctx context.Context, reader operator.Operator, wanted TransferSearch) (FoundTransfers, error) {
	page, err := s.searchTransfers(ctx, reader, wanted)
	if err != nil || wanted.Filter.Text == "" {
		return page, err
	}
	for i, t := range page.Items {
		if transfer.IsRefusedCredit(transfer.Rail(t.Rail), transfer.Status(t.Status), transfer.Reason(t.Reason)) {
			if page.Items[i], err = s.getTransfer(ctx, reader, t.TransferID); err != nil {
				return page, err
			}
		}
	}
	return page, nil
}
