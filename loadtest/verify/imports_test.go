package verify_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestOpeningBalancesAreHeldToTheirImport(t *testing.T) {
	s := copied(t)
	served, _ := s.served()
	file := drive.Must(drive.WriteOldCore(filepath.Join(t.TempDir(), "accounts.csv"), []drive.OldAccount{
		{ExternalID: "c1", Name: "Ann", Number: "1", Balance: 300}, {ExternalID: "c2", Name: "Bob", Number: "2", Balance: 400},
	}))(t)
	file = append(file, s.flags...)
	which := drive.Must(file.Register(t.Context(), s.Bank.Bank))(t)
	require.NoError(t, drive.AllowImport(t.Context(), s.Bank.Bank, served.Ops(drive.Maker), which, which))
	printed, err := file.Command(t.Context(), s.Bank.Bank).CombinedOutput()
	require.NoError(t, err, "%s", printed)
	s.seal()
	s.isSound()

	s.tamper(`UPDATE imports SET total = replace(total::text, '700', '600')::json; UPDATE approvals SET status = 'rejected' WHERE kind = 'import'`)
	about := "postings: " + which + ": "
	s.finds(about+"it has posted 700 KRW, and its control total is 600", about+"its file or its control total is not", about+"it has been let run, and no two")

	s.tamper(`DELETE FROM audit_records WHERE action = 'import.post'; UPDATE ledger_entries SET amount = 700 - amount WHERE amount IN (300, 400) AND sequence_no = 1`)
	s.finds(about+"it says that it has posted 700 KRW, and its opening balances come to 0",
		`postings: txn_\w+: it is among opening balances of 700 KRW that belong to no import`, "seals: .*ledger_entries")
}
