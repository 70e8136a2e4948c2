package recipient

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// A worker asks for at most 100 names a second, four at a time, which leaves the banks' connections to payments.
const (
	namesAtOnce = 4
	namesInTurn = 25
	namingPause = 250 * time.Millisecond

	maxNamingTries = 5
	askAgainAfter  = time.Hour
)

// NameThosePaid asks other banks, until ctx ends, whose accounts customers have paid without
// checking them first. The answer to a payment has no name, and history is to show one.
func (d Directory) NameThosePaid(ctx context.Context, log *slog.Logger) error {
	outage := telemetry.NewOutage(log, "asking other banks for recipients' names")
	for wait.For(ctx, namingPause) {
		outage.Note(ctx, d.nameSome(ctx))
	}
	return nil
}

func (d Directory) nameSome(ctx context.Context) error {
	now, err := clock.Trusted()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	unnamed, err := queries.On(d.Pool).ClaimUnnamedRecipients(ctx, queries.ClaimUnnamedRecipientsParams{
		Now: now, Pause: askAgainAfter, MaxTries: maxNamingTries, MaxRows: namesInTurn,
	})
	var mu sync.Mutex
	var told queries.NameRecipientsParams // stored together, since a commit for each would cost more than its call
	var group errgroup.Group
	group.SetLimit(namesAtOnce)
	for _, each := range unnamed {
		group.Go(func() error {
			name, err := d.holderOf(ctx, transfer.Destination{BankCode: each.Account[:3], AccountNumber: each.Account[3:]})
			if errors.Is(err, errUnreachable) {
				return nil // its turn comes again
			}
			mu.Lock()
			defer mu.Unlock()
			told.Customers, told.Accounts, told.Names = append(told.Customers, each.CustomerID), append(told.Accounts, each.Account), append(told.Names, mask.Name(name))
			return nil
		})
	}
	if err = errors.Join(err, group.Wait()); err != nil || len(told.Names) == 0 {
		return err
	}
	storing, stop := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second) // a bank that hangs may have used up the turn
	defer stop()
	return queries.On(d.Pool).NameRecipients(storing, told)
}
