package notification

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

// MaxRate is the most calls a second that one notifier has room for.
const MaxRate = 20_000

// Notifier is one worker's part in sending notifications. Any number may run at once.
type Notifier struct {
	Pool    *pgxpool.Pool
	Trail   audittrail.Trail
	Gateway *Gateway
	Log     *slog.Logger

	Rate     int // calls a second
	BulkRate int // notifications of bulk work a second
	Batch    int // the most notifications in a call
	Backoff  Backoff

	KeepDead time.Duration // how long a dead letter waits
	MaxDead  int           // and how many may
}

// Run consumes a topic and sends what it calls for until ctx ends, and then finishes the calls in progress.
func (n Notifier) Run(ctx context.Context, subscriber message.Subscriber, topic string) error {
	var running sync.WaitGroup
	defer running.Wait()
	sending, stop := context.WithCancel(context.WithoutCancel(ctx)) // the sender outlasts the consumer, which hands it bundles
	defer stop()
	s := newSender(n)
	running.Go(func() { s.run(sending) })
	running.Go(func() { s.keepUp(sending) })
	return (&consumer{Notifier: n, sender: s}).run(ctx, subscriber, topic)
}
