package office_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) oldCore(accounts ...drive.OldAccount) drive.OldCore {
	s.t.Helper()
	return drive.Must(drive.WriteOldCore(filepath.Join(s.t.TempDir(), "accounts.csv"), accounts))(s.t)
}

// runImport returns the command's exit status, and all that it printed.
func (s scene) runImport(file drive.OldCore, flags ...string) (int, string) {
	s.t.Helper()
	command := file.Command(s.t.Context(), s.Bank.Bank, flags...)
	printed, _ := command.CombinedOutput() // the status says
	require.NotRegexp(s.t, `DATA RACE|panic`, string(printed))
	return command.ProcessState.ExitCode(), string(printed)
}

func (s scene) approvedImport(file drive.OldCore) string {
	s.t.Helper()
	registered := drive.Must(file.Register(s.t.Context(), s.Bank.Bank))(s.t)
	require.NoError(s.t, drive.AllowImport(s.t.Context(), s.Bank.Bank, s.Ops(drive.Maker), registered, rand.Text()))
	return registered
}

func (s scene) readImport(which string) opsclient.Import {
	s.t.Helper()
	return *drive.Must(s.Ops(drive.Support).GetImportWithResponse(s.t.Context(), which))(s.t).JSON200
}

func (s scene) findCustomers(operator int, text string) []opsclient.Customer {
	s.t.Helper()
	return drive.Must(s.Ops(operator).SearchCustomersWithResponse(s.t.Context(), &opsclient.SearchCustomersParams{Q: &text}))(s.t).JSON200.Items
}

func TestTheManualsImportWorks(t *testing.T) {
	s := shared(t)
	for _, tool := range []string{"bash", "curl", "jq", "openssl"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(tool, "is not installed")
		}
	}
	script := `set -eu; ops() { curl -sS --fail-with-body -w '\n' -H "Authorization: Bearer $1" "$address/ops/v1/$2" "${@:3}"; }` + "\n"
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(drive.Must(os.ReadFile("../../docs/operate/importing.md"))(t), -1) {
		script += string(block[1])
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", script)
	shell.Dir, shell.Env = t.TempDir(), s.Command(t.Context(), sandbox.WriteProgram).Env
	shell.Env = append(shell.Env, "PATH="+s.ProgramsDir+":"+os.Getenv("PATH"),
		"address="+s.Addresses.Ops, "first="+s.Operators[drive.Maker].Token, "second="+s.Operators[drive.Checker].Token)
	printed, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", printed)
	assert.Regexp(t, `(?s)This was a dry run.*"status":"checked".*has imported 2 customers, 3 accounts, 1,500,000 KRW, 12.50 USD\.\n.*dev_\w+\n$`, string(printed))

	found := s.findCustomers(drive.Maker, "old-1001")
	require.Len(t, found, 1)
	var accounts []string
	for _, a := range found[0].Accounts {
		accounts = append(accounts, fmt.Sprint(a.AccountNumber, " ", a.LedgerBalance, " ", a.Currency))
	}
	assert.ElementsMatch(t, []string{"110234567890 1500000 KRW", "180004112233 1250 USD"}, accounts)
	assert.Len(t, found[0].Devices, 1)
}

func TestImportedAccountsWorkLikeAnyOther(t *testing.T) {
	s := shared(t)
	const short, longest, likeOurCode = "00731", "1234567890123456789012345678901234", "0975550001"
	file := s.oldCore(
		drive.OldAccount{ExternalID: "works-1", Name: "홍길동", Number: "00-731", Balance: 9000},
		drive.OldAccount{ExternalID: "works-2", Name: "Empty Handed", Number: likeOurCode},
		drive.OldAccount{ExternalID: "works-1", Name: "홍길동", Number: longest, Balance: 70},
	)
	status, printed := s.runImport(file, "--dry-run")
	require.Zero(t, status, printed)
	registered := drive.Must(file.Register(t.Context(), s.Bank.Bank))(t)
	asked := drive.Must(s.Ops(drive.Maker).RequestImportWithResponse(t.Context(), registered, opsclient.ImportRequest{Reason: "Moving"}))(t).JSON202
	again := drive.Must(s.Ops(drive.Maker).RequestImportWithResponse(t.Context(), registered, opsclient.ImportRequest{Reason: "Again"}))(t).JSON202
	assert.Equal(t, "403 maker_checker_violation", drive.Result(s.Ops(drive.Maker).ApproveWithResponse(t.Context(), asked.ApprovalID)))
	status, printed = s.runImport(file)
	require.Equal(t, drive.AwaitsApproval, status, printed)
	require.Empty(t, s.findCustomers(drive.Maker, "works-1"))
	require.Equal(t, "200", s.approve(asked.ApprovalID))
	assert.Equal(t, "409 import_approved", s.approve(again.ApprovalID))
	status, printed = s.runImport(file)
	require.Zero(t, status, printed)
	assert.Equal(t, "409 import_finished", drive.Result(s.Ops(drive.Maker).StopImportWithResponse(t.Context(), registered)))

	hong, empty := s.findCustomers(drive.Maker, "works-1")[0], s.findCustomers(drive.Maker, "works-2")[0]
	for text, want := range map[string]string{"00-731": hong.CustomerID, longest: hong.CustomerID, "홍길동 0731": hong.CustomerID, likeOurCode: empty.CustomerID} {
		if found := s.findCustomers(drive.Support, text); assert.Len(t, found, 1, text) {
			assert.Equal(t, want, found[0].CustomerID)
		}
	}
	masked := s.findCustomers(drive.Support, short)[0].Accounts
	assert.ElementsMatch(t, []string{"***31", strings.Repeat("*", 30) + "1234"}, []string{masked[0].AccountNumber, masked[1].AccountNumber})

	key, public := drive.NewKey(t)
	alone := drive.Result(s.Ops(drive.Maker).EnrolDeviceWithResponse(t.Context(), empty.CustomerID, opsclient.NewDevice{PublicKeyPem: public}))
	assert.Equal(t, "202", alone, "one operator must not become an imported customer, even one who has nothing yet")
	enrolled := drive.Must(s.OpsAs(s.NewBackEnd("customers")).EnrolDeviceWithResponse(t.Context(), hong.CustomerID, opsclient.NewDevice{PublicKeyPem: public}))(t)
	require.Equal(t, "201", drive.Outcome(enrolled))
	payer := s.NewCustomer(1000)
	holder := payer.WithToken(drive.Must(client.Device{ID: enrolled.JSON201.DeviceID, Key: key}.SignIn(t.Context(), payer.Write()))(t).Token)
	holder.CustomerID = hong.CustomerID

	for _, account := range hong.Accounts {
		holder.AccountID, holder.AccountNumber = account.AccountID, account.AccountNumber
		assert.Equal(t, account.LedgerBalance, holder.Balance(0).LedgerBalance)
		history := drive.Must(holder.Read().ListTransactionsWithResponse(t.Context(), account.AccountID, nil))(t).JSON200.Items
		require.Len(t, history, 1)
		assert.Equal(t, fmt.Sprint("opening credit ", account.LedgerBalance), fmt.Sprintf("%s %s %d", history[0].Kind, history[0].Direction, history[0].Amount))

		assert.Equal(t, "홍*동", drive.Must(payer.Write().CheckRecipientWithResponse(t.Context(), holder.Destination()))(t).JSON200.HolderName)
		payer.Pay(holder, 5)
		drive.Must(s.SendCredit(t.Context(), sandboxclient.NetworkCredit{AccountNumber: account.AccountNumber, Amount: 300, Reference: rand.Text()}))(t)
		drive.Eventually(t, func(c *assert.CollectT) { assert.Equal(c, account.LedgerBalance+305, holder.Balance(0).LedgerBalance) })
	}
	drive.Eventually(t, func(c *assert.CollectT) {
		told := map[string]int{}
		for _, n := range s.Inbox.Read(hong.CustomerID, "").Items {
			told[n.Type]++
		}
		assert.Equal(c, map[string]int{"device.enrolled": 1, "transfer.received": 4}, told, "only what came after the import is notified")
	})
}

func TestAnImportGoesOnAfterAKillAndImportsNothingTwice(t *testing.T) {
	s := shared(t)
	const count = 1200
	accounts := make([]drive.OldAccount, count)
	for n := range accounts {
		accounts[n] = drive.OldAccount{ExternalID: fmt.Sprintf("killed-%04d", n%1000), Name: "Moved Customer", Number: fmt.Sprintf("7700%05d", n), Balance: int64(n)}
	}
	file, db := s.oldCore(accounts...), s.Ledger()
	stored := func() (customers, opened int, sum int64) {
		require.NoError(t, db.QueryRow(t.Context(), `SELECT count(DISTINCT c.id), count(*), coalesce(sum(ledger_balance), 0)
			FROM customers c JOIN accounts ON owner_id = c.id WHERE external_id LIKE 'killed-%'`).Scan(&customers, &opened, &sum))
		return customers, opened, sum
	}
	which := s.approvedImport(file)
	// slowly starts a run that would take ten minutes, and returns once it has imported something.
	slowly := func() (*exec.Cmd, *bytes.Buffer) {
		before, printed, run := s.readImport(which).ImportedAccounts, &bytes.Buffer{}, file.Command(t.Context(), s.Bank.Bank, "--rate=2")
		run.Stdout, run.Stderr = printed, printed
		require.NoError(t, run.Start())
		drive.Eventually(t, func(c *assert.CollectT) { assert.Greater(c, s.readImport(which).ImportedAccounts, before) })
		return run, printed
	}

	killed, _ := slowly()
	require.NoError(t, killed.Process.Kill())
	require.ErrorContains(t, killed.Wait(), "killed")

	stopped, said := slowly()
	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).StopImportWithResponse(t.Context(), which)))
	require.ErrorContains(t, stopped.Wait(), "exit status 3")
	assert.Contains(t, said.String(), "Going on with "+which)
	_, opened, sum := stored()
	partial := s.readImport(which)
	assert.Equal(t, []any{opsclient.ImportStatusStopped, opened, sum}, []any{partial.Status, partial.ImportedAccounts, partial.Totals[0].ImportedAmount})
	require.NoError(t, drive.AllowImport(t.Context(), s.Bank.Bank, s.Ops(drive.Maker), which, rand.Text()))

	accounts[998].Balance, accounts[999].Balance = accounts[999].Balance, accounts[998].Balance
	status, printed := s.runImport(s.oldCore(accounts...), "--max-faults=0")
	assert.Equal(t, 1, status, "a changed file with the same totals must not go on under the old approval")
	assert.Contains(t, printed, "row 2: the bank has an account with this number already")
	assert.Equal(t, opened, strings.Count(printed, "this number already"))

	clashing, said := slowly()
	rival := drive.Must(s.Ops(drive.Maker).CreateCustomerWithResponse(t.Context(), opsclient.NewCustomer{Name: "Rival", ExternalID: "killed-0999"}))(t).JSON201
	status, printed = s.runImport(file, "--dry-run")
	assert.Equal(t, 1, status)
	assert.Contains(t, printed, "row 1001: the bank has a customer with this external id already, "+rival.CustomerID+"\n")
	assert.Contains(t, printed, "faults: 1\n", "what the other run imports meanwhile is no clash")
	require.NoError(t, clashing.Process.Signal(os.Interrupt))
	require.ErrorContains(t, clashing.Wait(), "exit status 1")
	assert.Contains(t, said.String(), "The same command goes on from there")
	require.Equal(t, "200", drive.Result(s.Ops(drive.Maker).AmendCustomerWithResponse(t.Context(), rival.CustomerID, opsclient.CustomerChange{ExternalID: "rival"})))

	for _, printed := range drive.Race(t, 3, func(int) ([]byte, error) { return file.Command(t.Context(), s.Bank.Bank).CombinedOutput() }) {
		assert.Regexp(t, which+` has imported (1000 customers, 1200 accounts|this file already)`, string(printed))
	}
	status, printed = s.runImport(file)
	assert.Zero(t, status)
	assert.Contains(t, printed, "Nothing to do")
	customers, opened, sum := stored()
	assert.Equal(t, []any{1000, count, int64(count * (count - 1) / 2)}, []any{customers, opened, sum})
	s.CheckBooks()
}

func TestARunStopsAtAnExternalIDThatWasTakenAfterItsCheck(t *testing.T) {
	s := shared(t)
	file := s.oldCore(drive.OldAccount{ExternalID: "late-1", Name: "Ann", Number: "8801", Balance: 1}, drive.OldAccount{ExternalID: "late-2", Name: "Bo", Number: "8802", Balance: 2})
	which := s.approvedImport(file)
	var printed bytes.Buffer
	run := file.Command(t.Context(), s.Bank.Bank)
	run.Stdout = &printed
	watcher := s.Ledger()
	require.NoError(t, pgx.BeginFunc(t.Context(), s.Ledger(), func(tx pgx.Tx) error {
		_, err := tx.Exec(t.Context(), `SELECT FROM imports WHERE sha256 = $1 FOR UPDATE`, s.readImport(which).FileSha256)
		require.NoError(t, errors.Join(err, run.Start()))
		drive.Eventually(t, func(c *assert.CollectT) {
			var waits bool
			require.NoError(c, watcher.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid)))`, tx.Conn().PgConn().PID()).Scan(&waits))
			assert.True(c, waits)
		})
		assert.Equal(t, "201", drive.Result(s.Ops(drive.Maker).CreateCustomerWithResponse(t.Context(), opsclient.NewCustomer{Name: "Rival", ExternalID: "late-2"})))
		return nil
	}))
	require.ErrorContains(t, run.Wait(), "exit status 1")
	assert.Contains(t, printed.String(), "row 3: the bank has a customer with this external id already")
	assert.Empty(t, s.findCustomers(drive.Maker, "late-1"))
}
