package drive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
)

// AwaitsApproval is the exit status of an import that two operators have yet to approve.
const AwaitsApproval = 3

var importID = regexp.MustCompile(`imp_\w{26}`)

// OldAccount is a row of a file from another core, in won.
type OldAccount struct {
	ExternalID, Name, Number string
	Balance                  int64
}

// OldCore is a file from another core, as the arguments that import it.
type OldCore []string

// WriteOldCore saves accounts as a file.
func WriteOldCore(path string, accounts []OldAccount) (OldCore, error) {
	var text strings.Builder
	var total int64
	text.WriteString("external_id,name,account_number,balance\n")
	for _, a := range accounts {
		fmt.Fprintf(&text, "%s,%s,%s,%d\n", a.ExternalID, a.Name, a.Number, a.Balance)
		total += a.Balance
	}
	args := OldCore{"import", path, "--control-count", strconv.Itoa(len(accounts)), fmt.Sprint("--control-total=KRW=", total)}
	return args, os.WriteFile(path, []byte(text.String()), 0o600)
}

// Command returns the command that imports the file into a bank.
func (file OldCore) Command(ctx context.Context, bank *sandbox.Bank, flags ...string) *exec.Cmd {
	return bank.Command(ctx, sandbox.WriteProgram, append(append([]string{}, file...), flags...)...)
}

// Register runs the import for the first time, which only puts the file on record, and returns its id.
func (file OldCore) Register(ctx context.Context, bank *sandbox.Bank) (string, error) {
	printed, err := file.Command(ctx, bank).CombinedOutput()
	if exit, failed := errors.AsType[*exec.ExitError](err); !failed || exit.ExitCode() != AwaitsApproval {
		return "", errors.Join(fmt.Errorf("the import does not wait for approval: %s", printed), err)
	}
	return string(importID.Find(printed)), nil
}

// AllowImport has the maker request an import under a key, and the checker approve it. It is safe to repeat.
func AllowImport(ctx context.Context, bank *sandbox.Bank, ops *opsclient.ClientWithResponses, which, key string) error {
	asked, err := ops.RequestImportWithResponse(ctx, which, opsclient.ImportRequest{Reason: "Moving from the old core"},
		client.Bearer(bank.Operators[Maker].Token), client.IdempotencyKey(key))
	if err != nil || asked.JSON202 == nil {
		return fmt.Errorf("request the import: %s", Result(asked, err))
	}
	if result := Result(ops.ApproveWithResponse(ctx, asked.JSON202.ApprovalID, client.Bearer(bank.Operators[Checker].Token))); result != "200" {
		return fmt.Errorf("approve the import: %s", result)
	}
	return nil
}
