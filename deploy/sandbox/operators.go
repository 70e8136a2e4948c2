package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

const operatorsFile = "operators.json"

var staff = []sandboxclient.Operator{
	{Name: "maker", Roles: []string{"support", "operator", "approver", "admin"}},
	{Name: "checker", Roles: []string{"support", "operator", "approver", "admin"}},
	{Name: "support", Roles: []string{"support"}},
}

// loadFirstOperator reads the operators of an earlier run, or else runs
// `write-service init`, as a real bank would.
func (b *Bank) loadFirstOperator(ctx context.Context) (err error) {
	if err := b.load(operatorsFile, &b.Operators); !errors.Is(err, fs.ErrNotExist) {
		if err == nil {
			_, err = output(b.Command(ctx, WriteProgram, "init")) // for any key that a newer release needs
		}
		return err
	}
	// A first start that was interrupted may have left operators whose tokens are lost.
	if err := b.Postgres.Exec(ctx, database, `UPDATE operators SET name = id, disabled = true`); err != nil {
		return err
	}
	first := staff[0]
	first.Token, err = output(b.Command(ctx, WriteProgram, "init", "--operator", first.Name))
	b.Operators = []sandboxclient.Operator{first}
	return err
}

func (b *Bank) addOtherOperators(ctx context.Context) error {
	for _, operator := range staff[len(b.Operators):] {
		wanted := opsclient.NewOperator{Name: operator.Name}
		for _, role := range operator.Roles {
			wanted.Roles = append(wanted.Roles, opsclient.Role(role))
		}
		added, err := b.ops(0).CreateOperatorWithResponse(ctx, wanted)
		if err := expect(201, added, err); err != nil {
			return fmt.Errorf("create operator %s: %w", operator.Name, err)
		}
		operator.Token = added.JSON201.Token
		b.Operators = append(b.Operators, operator)
	}
	return b.save(operatorsFile, b.Operators)
}

// ops returns the operator API as one of the bank's operators.
func (b *Bank) ops(operator int) *opsclient.ClientWithResponses {
	return &opsclient.ClientWithResponses{ClientInterface: &opsclient.Client{
		Server: "http://" + b.Addresses.Ops, Client: web,
		RequestEditors: []opsclient.RequestEditorFn{client.Bearer(b.Operators[operator].Token)},
	}}
}

func (b *Bank) load(name string, into any) error {
	text, err := os.ReadFile(b.path(name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", b.path(name), err)
	}
	return nil
}

func (b *Bank) save(name string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	unfinished := b.path(name + ".unfinished")
	if err := os.WriteFile(unfinished, text, 0o600); err != nil {
		return err
	}
	return os.Rename(unfinished, b.path(name))
}
