package held

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/audit"
	"github.com/wonjang/wonjang/write-service/internal/book"
	"github.com/wonjang/wonjang/write-service/internal/customer"
	"github.com/wonjang/wonjang/write-service/internal/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/risk"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

// stoppedAtOnce keeps a commit small, however much a device has left waiting.
const stoppedAtOnce = 100

// Stopper fails what a revoked device has left waiting, so that its money is free at once.
// If that is cut short nothing goes out all the same, since a transfer's device is
// looked at again when its wait ends.
type Stopper struct {
	Pool      *pgxpool.Pool
	Committer *groupcommit.Committer
}

// StopAll stops the held and reviewed transfers of a device whose revocation has
// committed, after which it can leave no more. It returns those that it stopped.
func (s Stopper) StopAll(ctx context.Context, origin audit.Origin, device customer.Device) (stopped []id.Transfer, err error) {
	// A transfer whose device is not recorded may be this one's, so it is stopped too.
	open, err := postgres.All(ctx, s.Pool, transfer.Scan, transfer.Select+`
		WHERE status IN ('RECEIVED', 'VALIDATED', 'RESERVED', 'UNKNOWN') AND caller_id = $1 AND coalesce(device_id, $2) = $2`,
		device.Customer, device.ID)
	if err != nil {
		return nil, err
	}
	for some := range slices.Chunk(slices.DeleteFunc(open, mayHaveGone), stoppedAtOnce) {
		command := &stop{origin: origin, device: device.ID, about: some}
		if err := s.Committer.Do(ctx, command); err != nil {
			return nil, err
		}
		stopped = append(stopped, command.stopped...)
	}
	return stopped, nil
}

func mayHaveGone(t transfer.Transfer) bool { return t.InDoubt() || !t.Scheduled() && !t.UnderReview() }

// stop is the command that fails those of some transfers which are still waiting.
type stop struct {
	origin audit.Origin
	device id.Device
	about  []transfer.Transfer // as read earlier; only what never changes is used

	stopped []id.Transfer
}

// Need implements book.Command.
func (c *stop) Need(needs *book.Needs) {
	for _, t := range c.about {
		payment.NeedWithReview(needs, t)
	}
}

// Decide implements book.Command.
func (c *stop) Decide(b *book.Book) error {
	c.stopped = nil
	for _, about := range c.about {
		t, _ := b.Transfers.Get(about.ID)
		if mayHaveGone(t) {
			continue
		}
		if _, err := abandon(b, t, transfer.Reason(risk.ErrBlocked.Code)); err != nil {
			return err
		}
		b.Record(c.origin.Does("transfer.stop", audit.On(t.ID)).Allowed(map[string]id.Device{"device_id": c.device}))
		c.stopped = append(c.stopped, t.ID)
	}
	return nil
}
