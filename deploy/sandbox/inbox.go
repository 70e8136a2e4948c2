package sandbox

import (
	"context"
	"fmt"
	"log/slog"
	"net"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/internal/inbox"
	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/problem"
)

func (b *Bank) pushSecretPath() string { return b.path("push.secret") }

// startInbox serves the push gateway from this process, on a listener of its own.
func (b *Bank) startInbox(ctx context.Context) error {
	if _, err := keptSecret(b.pushSecretPath()); err != nil { // whose 52 letters and digits are valid base64
		return err
	}
	secrets, err := keyfile.Open("push", b.pushSecretPath(), anySecret)
	if err != nil {
		return err
	}
	if b.Inbox, err = inbox.New(secrets); err != nil {
		return fmt.Errorf("%s: %w; delete it for a new one", b.pushSecretPath(), err)
	}
	address, err := part.FreeAddress(ctx)
	if err != nil {
		return err
	}
	if b.inboxListener, err = new(net.ListenConfig).Listen(ctx, "tcp", address); err != nil {
		return err
	}
	go func() {
		serving, stop := context.WithCancel(context.WithoutCancel(ctx))
		defer stop()
		go secrets.Watch(serving, slog.New(slog.DiscardHandler)) // the write service reports a bad file
		_ = b.Inbox.Serve(b.inboxListener)                       // until Stop
	}()
	return nil
}

func (b *Bank) pushSettings() []string {
	return []string{
		"WONJANG_PUSH_URL=http://" + b.inboxListener.Addr().String(),
		"WONJANG_PUSH_SECRET_FILE=" + b.pushSecretPath(),
		"WONJANG_PUSH_RATE=300", // so that notifications leave the processor to a benchmark
		"WONJANG_PUSH_TIMEOUT=2s",
		"WONJANG_PUSH_BACKOFF=500ms,1s,2s,4s,8s,15s,30s",
	}
}

func (b *Bank) getInbox(c *fiber.Ctx) error {
	return httpapi.Send(c, fiber.StatusOK, b.Inbox.Read(c.Query("customer_id"), c.Query("transfer_id")))
}

func (b *Bank) setInboxMode(c *fiber.Ctx) error {
	var wanted sandboxclient.InboxMode
	if err := httpapi.Decode(c, &wanted); err != nil {
		return err
	}
	if err := b.Inbox.SetMode(wanted.Mode); err != nil {
		return problem.Field("mode", err.Error())
	}
	return httpapi.Send(c, fiber.StatusOK, wanted)
}
