package sandbox

import (
	"context"
	"crypto/sha256"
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

// founders is how many of the staff `write-service init` creates. It takes two to invite the rest.
const founders = 2

// loadFirstOperators reads the operators of an earlier run, or else runs `write-service init`.
func (b *Bank) loadFirstOperators(ctx context.Context) (err error) {
	if err := b.load(operatorsFile, &b.Operators); !errors.Is(err, fs.ErrNotExist) {
		if err == nil {
			b.renewTokens(ctx)
			_, err = output(b.Command(ctx, WriteProgram, "init")) // for any key that a newer release needs
		}
		return err
	}
	// A first start that was interrupted may have left operators whose tokens are lost.
	if err := b.Postgres.Exec(ctx, database, `UPDATE operators SET name = id, disabled = true`); err != nil {
		return err
	}
	for _, founder := range staff[:founders] {
		if founder.Token, err = output(b.Command(ctx, WriteProgram, "init", "--operator", founder.Name)); err != nil {
			return err
		}
		b.Operators = append(b.Operators, founder)
	}
	return nil
}

// renewTokens makes the saved tokens work again, although they have expired or been rotated since the
// last run. It fails on the schema of a release whose tokens can do neither, and then nothing is amiss.
func (b *Bank) renewTokens(ctx context.Context) {
	for i, saved := range b.Operators[:min(len(b.Operators), len(staff))] {
		_ = b.Postgres.Exec(ctx, database, fmt.Sprintf(
			`UPDATE operators SET token_hash = '\x%x', token_expires_at = now() + interval '90 days' WHERE name = '%s'`, sha256.Sum256([]byte(saved.Token)), staff[i].Name))
	}
}

func (b *Bank) addOtherOperators(ctx context.Context) error {
	for _, operator := range staff[len(b.Operators):] {
		wanted := opsclient.NewOperator{Name: operator.Name}
		for _, role := range operator.Roles {
			wanted.Roles = append(wanted.Roles, opsclient.Role(role))
		}
		added, err := b.AddOperator(ctx, wanted)
		if err != nil {
			return fmt.Errorf("create operator %s: %w", operator.Name, err)
		}
		operator.Token = added.Token
		b.Operators = append(b.Operators, operator)
	}
	return b.save(operatorsFile, b.Operators)
}

// AddOperator has one operator invite another and a second approve, and then accepts as the newcomer.
func (b *Bank) AddOperator(ctx context.Context, wanted opsclient.NewOperator) (none opsclient.Operator, err error) {
	requested, err := b.ops(0).CreateOperatorWithResponse(ctx, wanted)
	if err == nil && requested.JSON201 != nil { // the bank asks for no second person
		return *requested.JSON201, nil
	}
	if err := expect(202, requested, err); err != nil {
		return none, err
	}
	approved, err := b.ops(1).ApproveWithResponse(ctx, requested.JSON202.ApprovalID)
	if err := expect(200, approved, err); err != nil {
		return none, err
	}
	accepted, err := b.ops(0).AcceptInvitationWithResponse(ctx,
		opsclient.Invitation{Halves: []string{requested.JSON202.InvitationHalf, approved.JSON200.InvitationHalf}})
	if err := expect(201, accepted, err); err != nil {
		return none, err
	}
	return *accepted.JSON201, nil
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
