package testbed

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// AsOriginal is SQL, for the owner, by which a database that was made from a
// template passes for the ledger itself. Any other copy closes the bank.
const AsOriginal = `SELECT settle_in(); UPDATE ledger_home SET commit_offset = 0; UPDATE operating_mode SET timeline = server_timeline()`

// Dump runs pg_dump on a database, and returns the file.
func Dump(t testing.TB, ownerURL string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "dump")
	runPostgresProgram(t, "pg_dump", "--format", "custom", "--file", file, "--dbname", ownerURL)
	return file
}

// Restore runs pg_restore, over whatever a database holds.
func Restore(t testing.TB, file, ownerURL string) {
	t.Helper()
	runPostgresProgram(t, "pg_restore", "--clean", "--if-exists", "--exit-on-error", "--dbname", ownerURL, file)
}

func runPostgresProgram(t testing.TB, name string, args ...string) {
	t.Helper()
	program := filepath.Join(must(tools().Postgres(t.Context()))(t), name)
	if said, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, said)
	}
}
