package payment

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// stoppedAtOnce keeps a commit small, however much a device has left waiting.
const stoppedAtOnce = 100

// Stopper fails what a revoked device has left waiting, so that its money is free at once.
// If that is cut short, nothing goes out all the same, since a transfer's device is
// looked at again when its wait ends.
type Stopper struct {
	Pool      *pgxpool.Pool
	Committer *groupcommit.Committer
	// SparesEscrows leaves the escrows whose money is held, which their sender has no right to take back.
	SparesEscrows bool
}

// StopAll stops the held and reviewed transfers of a device whose revocation has
// committed, after which it can leave no more. It returns those that it stopped.
func (s Stopper) StopAll(ctx context.Context, origin audit.Origin, device customer.Device) (stopped []id.Transfer, err error) {
	open, err := tables.OpenTransfersOfDevice(ctx, s.Pool, device)
	if err != nil {
		return nil, err
	}
	return s.stop(ctx, origin, device, open)
}

// StopDelegates stops what the delegates whom a stolen device chose have left waiting. An
// escrow outlasts its delegation, and so would otherwise be paid when it falls due.
func (s Stopper) StopDelegates(ctx context.Context, origin audit.Origin, device customer.Device) (stopped []id.Transfer, err error) {
	open, err := tables.OpenTransfersOfDelegates(ctx, s.Pool, device)
	if err != nil {
		return nil, err
	}
	return s.stop(ctx, origin, device, open)
}

func (s Stopper) stop(ctx context.Context, origin audit.Origin, device customer.Device, open []transfer.Transfer) (stopped []id.Transfer, err error) {
	open = slices.DeleteFunc(open, func(t transfer.Transfer) bool {
		return MayHaveGone(t) || s.SparesEscrows && t.Hold == transfer.Escrow && t.Scheduled()
	})
	for some := range slices.Chunk(open, stoppedAtOnce) {
		more, err := groupcommit.Do(ctx, s.Committer, &StopWaiting{Origin: origin, Device: device.ID, About: some})
		if err != nil {
			return nil, err
		}
		stopped = append(stopped, more...)
	}
	return stopped, nil
}

// MayHaveGone reports whether a transfer is past being stopped.
func MayHaveGone(t transfer.Transfer) bool { return t.InDoubt() || !t.Scheduled() && !t.UnderReview() }

// StopWaiting is the command that fails those of a revoked device's transfers, or of a cancelled batch's, which are still waiting.
type StopWaiting struct {
	Origin audit.Origin
	Device id.Device
	Why    transfer.Reason     // if it is not that the device is revoked
	About  []transfer.Transfer // as read earlier; only what never changes is used
}

// Weight implements book.Weighted.
func (c *StopWaiting) Weight() int { return len(c.About) }

// Need implements book.Command.
func (c *StopWaiting) Need(needs *book.Needs) {
	for _, t := range c.About {
		NeedWithReview(needs, t)
	}
}

// Decide implements book.Command.
func (c *StopWaiting) Decide(b *book.Book) (stopped []id.Transfer, _ error) {
	for _, about := range c.About {
		t := book.Transfers.Get(b, about.ID)
		if MayHaveGone(t) {
			continue
		}
		if _, err := failAndEndReview(b, t, cmp.Or(c.Why, transfer.Reason(risk.ErrBlocked.Code))); err != nil {
			return nil, err
		}
		b.Record(c.Origin.Does("transfer.stop", audit.On(t.ID)).Allowed(struct {
			Device id.Device       `json:"device_id,omitzero"`
			Why    transfer.Reason `json:"reason,omitzero"`
		}{c.Device, c.Why}))
		stopped = append(stopped, t.ID)
	}
	return stopped, nil
}
