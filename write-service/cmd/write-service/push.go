package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/kafka"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/service"
	"github.com/wonjang/wonjang/write-service/internal/worker/notification"
)

// pushFlags holds the settings of push notifications.
type pushFlags struct {
	PushURL        string          `placeholder:"URL" help:"The push gateway, to which the worker role sends notifications. Without it, none are sent."`
	PushSecretFile string          `placeholder:"FILE" help:"The Standard Webhooks secret that signs them."`
	PushRate       int             `default:"1000" help:"The most calls a second that this process makes to the push gateway."`
	PushBulkRate   int             `default:"1000" help:"The most notifications of batches and standing orders that it sends a second."`
	PushBatch      int             `default:"1" help:"The most notifications in one call. Above 1, the gateway must accept the batched form."`
	PushTimeout    time.Duration   `default:"5s" help:"How long one call may take."`
	PushBackoff    []time.Duration `default:"1s,5s,30s,2m,10m,30m" help:"The pause after each failed try. When they are spent, a notification is a dead letter."`
	PushKeepDead   time.Duration   `default:"720h" help:"How long a dead letter waits to be resent, before it is discarded."`
	PushMaxDead    int             `default:"100000" help:"The most dead letters that are kept. Beyond that, the oldest are discarded."`
}

// pushSecrets checks the flags, and returns nil if no notifications are to be sent.
func (p pushFlags) pushSecrets() (*keyfile.File, error) {
	switch {
	case p.PushURL == "" && p.PushSecretFile == "":
		return nil, nil
	case p.PushURL == "" || p.PushSecretFile == "":
		return nil, errors.New("--push-url and --push-secret-file go together: give both or neither")
	case p.PushRate < 1 || p.PushRate > notification.MaxRate:
		return nil, fmt.Errorf("--push-rate must be from 1 to %d; for more, run more workers", notification.MaxRate)
	case p.PushBulkRate < 1 || p.PushBulkRate > notification.MaxRate:
		return nil, fmt.Errorf("--push-bulk-rate must be from 1 to %d", notification.MaxRate)
	case p.PushBatch < 1 || p.PushBatch > notification.MaxBatch:
		return nil, fmt.Errorf("--push-batch must be from 1 to %d", notification.MaxBatch)
	case p.PushKeepDead < time.Hour:
		return nil, errors.New("--push-keep-dead must be 1h or more")
	case p.PushMaxDead < 1 || p.PushMaxDead > 1_000_000:
		return nil, errors.New("--push-max-dead must be from 1 to 1000000")
	case p.PushTimeout <= 0 || p.PushTimeout > 30*time.Second:
		return nil, errors.New("--push-timeout must be above zero, and 30s at most")
	case slices.ContainsFunc(p.PushBackoff, func(pause time.Duration) bool { return pause <= 0 || pause > 24*time.Hour }):
		return nil, errors.New("--push-backoff must list pauses that are above zero, and 24h at most")
	}
	secrets, err := notification.ReadSecret(p.PushSecretFile)
	if err != nil {
		return nil, fmt.Errorf("--push-secret-file: %w", err)
	}
	return secrets, nil
}

// addNotifier adds the loops that send notifications, if there is a gateway to send them to.
func (b bank) addNotifier(process *service.Process) error {
	if b.push == nil {
		return nil
	}
	gateway, err := notification.NewGateway(b.PushURL, b.push, b.PushTimeout)
	if err != nil {
		return fmt.Errorf("--push-url %w", err)
	}
	notifier := notification.Notifier{
		Pool: b.notifying, Trail: b.trail, Gateway: gateway, Log: b.log,
		Rate: b.PushRate, BulkRate: b.PushBulkRate, Batch: b.PushBatch, Backoff: b.PushBackoff, KeepDead: b.PushKeepDead, MaxDead: b.PushMaxDead,
	}
	process.Go(func(ctx context.Context) error {
		subscriber := kafka.NewSubscriber(kafka.SubscriberConfig{Cluster: b.cluster, Group: notification.Group, Log: b.log})
		defer subscriber.Close()
		return notifier.Run(ctx, subscriber, string(b.Topic))
	})
	return nil
}
