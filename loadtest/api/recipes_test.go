package api_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// example is a block of shell, and the block of text that comes straight after it, if one does.
var example = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?")

func TestTheLedgersRecipesPrintWhatTheManualSays(t *testing.T) {
	bank := setup(t)
	printed, output := runLedgerExamples(t, bank, "Recipes", "")
	require.NotEmpty(t, printed)
	assert.Equal(t, printed, output)
}

func TestTheExamplesOfStandingOrdersPrintWhatTheManualSays(t *testing.T) {
	bank := setup(t)
	var script, printed string
	for _, found := range example.FindAllStringSubmatch(readManual(t, "standing-orders.md"), -1) {
		script, printed = script+found[1], printed+found[2]
	}
	require.NotEmpty(t, printed)
	assert.Equal(t, printed, runExamples(t, bank, script))
}

func readManual(t *testing.T, page string) string {
	t.Helper()
	return string(drive.Must(os.ReadFile(filepath.Join(testbed.Root(), "docs", "integrate", page)))(t))
}

// runLedgerExamples runs the ledger's page from one heading up to another, or to its end. It returns what the page says that they print, and what they did.
func runLedgerExamples(t *testing.T, bank drive.Bank, from, before string) (printed, output string) {
	t.Helper()
	page := readManual(t, "ledger.md")
	_, sections, _ := strings.Cut(page, "\n## "+from+"\n")
	sections, _, _ = strings.Cut(sections, "\n## "+before+"\n")
	script := example.FindStringSubmatch(page)[1] // the page starts by signing in
	for _, found := range example.FindAllStringSubmatch(sections, -1) {
		script, printed = script+found[1], printed+found[2]
	}
	return printed, runExamples(t, bank, script)
}

// runExamples runs a script that was written for the sandbox against a bank, and returns what it printed.
func runExamples(t *testing.T, bank drive.Bank, script string) string {
	t.Helper()
	for _, tool := range []string{"curl", "jq"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(tool, "is not installed")
		}
	}
	here := strings.NewReplacer("127.0.0.1:8090", serveSandbox(t, bank), "127.0.0.1:8080", bank.Addresses.Write, "127.0.0.1:8081", bank.Addresses.Read, "127.0.0.1:8082", bank.Addresses.Ops)
	shell := exec.CommandContext(t.Context(), "sh", "-ec", here.Replace(script))
	shell.Dir, shell.Env = t.TempDir(), []string{"PATH=" + os.Getenv("PATH")}
	said, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", said)
	return string(said)
}
