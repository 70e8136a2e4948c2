package client

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/contracts/client/readclient"
)

const (
	eventStream = "text/event-stream"
	silence     = 45 * time.Second // the bank writes to a stream every 15 s at least, so a silent one is dead
)

// WatchAccounts shows the customer's accounts with their balances, and again after each change. It connects
// again after a drop, and returns only when ctx ends, or with a *Problem if the device can no longer sign in.
func (a *App) WatchAccounts(ctx context.Context, show func([]readclient.Account)) error {
	var accounts watched
	pauses := backoff.NewExponentialBackOff()
	pauses.MaxInterval = 10 * time.Second
	for {
		err := a.listen(ctx, func(event string, data []byte) {
			pauses.Reset()
			if accounts.apply(event, data) {
				show(slices.Clone(accounts))
			}
		})
		pause := pauses.NextBackOff()
		if refusal, refused := errors.AsType[*Problem](err); refused {
			if refusal.fromBank() && !refusal.passing() {
				return err
			}
			pause = max(pause, refusal.RetryAfter)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// listen hands on the events of one connection. The bank gives each its name, and then its data on one line.
func (a *App) listen(ctx context.Context, hear func(event string, data []byte)) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	silent := time.AfterFunc(silence, hangUp)
	defer silent.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(a.config.ReadURL, "/")+"/v1/accounts/stream", nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", eventStream)
	reply, err := a.session.signedIn(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(reply.Body) // it is in memory
		return problemOf(reply, body)
	}
	var event string
	lines := bufio.NewScanner(reply.Body)
	for lines.Scan() {
		silent.Reset(silence)
		switch field, value, _ := strings.Cut(lines.Text(), ":"); field {
		case "event":
			event = strings.TrimSpace(value)
		case "data":
			hear(event, []byte(value))
		}
	}
	return lines.Err()
}

type watched []readclient.Account

// apply reports whether an event changed anything. An end needs nothing,
// since the next connection finds out whether the token still counts.
func (w *watched) apply(event string, data []byte) bool {
	var (
		set struct {
			IDs []string `json:"account_ids"`
		}
		account readclient.Account
	)
	if before := len(*w); event == "accounts" && json.Unmarshal(data, &set) == nil {
		*w = slices.DeleteFunc(*w, func(held readclient.Account) bool { return !slices.Contains(set.IDs, held.AccountID) })
		return len(*w) < before
	}
	if event != "account" || json.Unmarshal(data, &account) != nil {
		return false
	}
	at := slices.IndexFunc(*w, func(held readclient.Account) bool { return held.AccountID == account.AccountID })
	if at < 0 {
		*w = append(*w, account)
		return true
	}
	// A new connection begins with every account, and may reach a server that is behind.
	held := &(*w)[at]
	newer := account.Version > held.Version || account.Version == held.Version && account.Access != held.Access
	if newer {
		*held = account
	}
	return newer
}
