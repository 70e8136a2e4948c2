package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"

	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/internal/simulator"
	"github.com/wonjang/wonjang/shared/keyfile"
)

// RouteSecret returns the secret that signed a route's messages when the bank started.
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
		Routes: map[string]simulator.Route{}, Members: map[string]string{}, SecretFiles: map[string]string{}, Delays: simulator.UsualDelays,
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
		b.simulator.Routes[name], b.simulator.SecretFiles[name] = route, b.path("network", secretFile(name))
	}
	for _, code := range simulator.MemberCodes {
		if b.simulator.Members[code], err = part.FreeAddress(ctx); err != nil {
			return err
		}
	}
	return nil
}

// anySecret leaves it to the write service to say what is wrong with a secret.
var anySecret = keyfile.Line("", func(string) bool { return true })

// keptSecret reads the secret in use, and makes one if the file is missing or empty.
func keptSecret(path string) (string, error) {
	kept, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if len(bytes.TrimSpace(kept)) > 0 {
		ring, err := anySecret.Parse(kept)
		if err != nil {
			return "", fmt.Errorf("%s %w", path, err)
		}
		return string(ring.Active().Secret), nil
	}
	secret := rand.Text() + rand.Text()
	return secret, os.WriteFile(path, []byte(secret+"\n"), 0o600)
}
