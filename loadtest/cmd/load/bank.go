package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
)

// Enough for one account to pay a whole payroll, at any scale and for any duration.
const funds int64 = 1_000_000_000_000

// startBank starts a sandbox with customers, and makes it the target.
func (l *load) startBank(ctx context.Context) (stop func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(l.ScratchDir, "load-")
	if err != nil {
		return nil, err
	}
	bank, err := sandbox.Start(ctx, sandbox.Config{Dir: dir, ToolsDir: l.ToolsDir, ProgramsDir: filepath.Dir(self), Kafka: l.Kafka, Progress: os.Stdout})
	if err != nil {
		_ = os.RemoveAll(dir)
		return nil, err
	}
	stop = func() {
		bank.Stop()
		_ = os.RemoveAll(dir)
	}
	l.target = target{
		WriteURL: "http://" + bank.Addresses.Write, ReadURL: "http://" + bank.Addresses.Read, OpsURL: "http://" + bank.Addresses.Ops,
		OperatorToken: bank.Operators[0].Token, Fixtures: filepath.Join(dir, "fixtures.json"),
	}
	fmt.Printf("Signing up %d customers, at a bank on %s\n", l.Customers, bank.BrokerName())
	if err := l.writeFixtures(ctx, bank); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

func (l *load) writeFixtures(ctx context.Context, bank *sandbox.Bank) error {
	customers, err := bank.AddCustomers(ctx, sandboxclient.NewCustomers{
		Balance: funds, DailyLimit: new(funds), Count: &l.Customers, TokenTTLSeconds: new(24 * 60 * 60),
	})
	if err != nil {
		return err
	}
	text, err := json.Marshal(sandboxclient.Customers{Items: customers})
	if err != nil {
		return err
	}
	return os.WriteFile(l.Fixtures, text, 0o600)
}
