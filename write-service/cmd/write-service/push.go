package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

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
	PushTimeout    time.Duration   `default:"5s" help:"How long one call may take."`
	PushBackoff    []time.Duration `default:"1s,5s,30s,2m,10m,30m" help:"The pause after each failed try. When they are spent, a notification is a dead letter."`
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
func (c serveCommand) addNotifier(process *service.Process, secrets *keyfile.File, cluster kafka.Cluster, pool *pgxpool.Pool, log *slog.Logger) error {
	if secrets == nil {
		return nil
	}
	gateway, err := notification.NewGateway(c.PushURL, secrets, c.PushTimeout)
	if err != nil {
		return fmt.Errorf("--push-url %w", err)
	}
	process.Go(notification.Sender{Pool: pool, Gateway: gateway, Rate: c.PushRate, Backoff: c.PushBackoff, Log: log}.Run)
	process.Go(func(ctx context.Context) error {
		subscriber := kafka.NewSubscriber(kafka.SubscriberConfig{Cluster: cluster, Group: notification.Group, Log: log})
		defer subscriber.Close()
		return (&notification.Consumer{Pool: pool, Log: log}).Run(ctx, subscriber, string(c.Topic))
	})
	return nil
}
