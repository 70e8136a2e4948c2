package sandbox

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/internal/simulator"
)

// RouteSecret returns the secret that signs a route's messages.
func (b *Bank) RouteSecret(route string) string { return b.simulator.Routes[route].Secret }

func (b *Bank) startNetwork(ctx context.Context) error {
	if err := os.MkdirAll(b.path("network"), 0o700); err != nil {
		return err
	}
	if err := b.planNetwork(ctx); err != nil {
		return err
	}
	if err := b.writeNetworkFile(); err != nil {
		return err
	}
	settings, err := json.Marshal(b.simulator)
	if err != nil {
		return err
	}
	settingsPath := b.path("network", "simulator.json")
	if err := os.WriteFile(settingsPath, settings, 0o600); err != nil {
		return err
	}
	b.Network = &Part{
		Name: "network", Address: b.simulator.Routes[simulator.Primary].Address, LogPath: b.logPath("network"),
		Command: func() *exec.Cmd {
			return exec.CommandContext(context.WithoutCancel(ctx), b.program("wonjang-sandbox"), "network", "--settings", settingsPath)
		},
		Ready: func(ctx context.Context) error { return isReady(ctx, b.simulator.Control) },
	}
	return b.start(ctx, b.Network)
}

// planNetwork chooses the simulator's addresses and secrets, and the address at
// which it will find the write service.
func (b *Bank) planNetwork(ctx context.Context) (err error) {
	if b.Addresses.Network == "" {
		if b.Addresses.Network, err = part.FreeAddress(ctx); err != nil {
			return err
		}
	}
	b.simulator = simulator.Config{
		Journal: b.path("network", "books.jsonl"), BankURL: "http://" + b.Addresses.Network, ControlToken: rand.Text(),
		Routes: map[string]simulator.Route{}, Members: map[string]string{}, Delays: simulator.UsualDelays,
	}
	if b.simulator.Control, err = part.FreeAddress(ctx); err != nil {
		return err
	}
	for _, name := range []string{simulator.Primary, simulator.Alternate} {
		var route simulator.Route
		if route.Address, err = part.FreeAddress(ctx); err != nil {
			return err
		}
		if route.Secret, err = keptSecret(b.path("network", secretFile(name))); err != nil {
			return err
		}
		b.simulator.Routes[name] = route
	}
	for _, code := range simulator.MemberCodes {
		if b.simulator.Members[code], err = part.FreeAddress(ctx); err != nil {
			return err
		}
	}
	return nil
}

// keptSecret reads a secret, and makes one if the file is missing or empty.
func keptSecret(path string) (string, error) {
	kept, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if secret := strings.TrimSpace(string(kept)); secret != "" {
		return secret, nil
	}
	secret := rand.Text() + rand.Text()
	return secret, os.WriteFile(path, []byte(secret+"\n"), 0o600)
}
