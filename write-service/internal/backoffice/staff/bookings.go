package staff

import (
	"context"
	"errors"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/correction"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// clearingWait is how long an approver waits for a break that they have booked to be cleared.
const clearingWait = 2 * time.Second

// requestBooking asks to book a break. With no amount it asks for the whole difference.
func (s Services) requestBooking(ctx context.Context, act audit.Act, r Request[opsmodel.Booking]) (opsmodel.Approval, error) {
	asked := approval.Request{Kind: approval.Booking, Break: id.Break(act.Object.ID), BookTo: string(r.Body.Account), Reason: r.Body.Reason}
	var checks problem.Checks
	if !r.Body.Account.Valid() {
		checks.Field("account", errors.New("must be fees, interest, losses or suspense"))
	}
	asked.Amount = optionalAmount(&checks, r.Body.Amount)
	if err := checkCorrection(r.Key, checks, asked); err != nil {
		return opsmodel.Approval{}, err
	}
	advice, err := reconcile.AdviseOn(ctx, s.Pool, s.Network, asked.Break)
	if err != nil {
		return opsmodel.Approval{}, err
	}
	stored, replayed, err := s.Requests.RequestBooking(ctx, act, r.Key.Text, asked, advice)
	if err != nil {
		return opsmodel.Approval{}, err
	}
	if replayed {
		r.Key.noteReplay()
	}
	return s.approvalView(stored, id.Operator(act.Actor), true), nil
}

// breakToBook compares a break's two sides afresh, since the job that does so may be behind or switched off.
func (s Services) breakToBook(ctx context.Context, act audit.Act, which id.Break) (found correction.BreakToBook, err error) {
	if err := s.Statements.Recheck(ctx, act.Origin, which); err != nil {
		return found, err
	}
	if found.Advice, err = reconcile.AdviseOn(ctx, s.Pool, s.Network, which); err != nil {
		return found, err
	}
	items, err := tables.OutstandingItemsOf(ctx, s.Pool, found.EarlierBookings)
	for _, item := range items {
		found.Suspended = append(found.Suspended, item.ID)
	}
	return found, err
}

// clearBooked clears a break that has just been booked. The booking stands whatever happens here, and a job does the same within seconds.
func (s Services) clearBooked(ctx context.Context, act audit.Act, which id.Break) {
	soon, cancel := context.WithTimeout(ctx, clearingWait)
	defer cancel()
	_ = s.Statements.Recheck(soon, act.Origin, which)
}
