package verify_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func (s scene) export(path string, flags ...string) (string, bool) {
	s.t.Helper()
	return s.run(sandbox.WriteProgram, slices.Concat([]string{"export", "--out", path}, s.flags, flags)...)
}

func (s scene) exported(name string, flags ...string) string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), name)
	printed, ok := s.export(path, flags...)
	require.True(s.t, ok, printed)
	return path
}

// check runs with no setting but one public key.
func (s scene) check(key string, archives ...string) string {
	s.t.Helper()
	command := exec.CommandContext(s.t.Context(), filepath.Join(testbed.Programs(s.t), sandbox.WriteProgram),
		append([]string{"check-archive", "--public-key", filepath.Join(s.Dir, "keys", key)}, archives...)...)
	command.Env = []string{"GORACE=atexit_sleep_ms=0"}
	printed, err := command.CombinedOutput()
	assert.Equal(s.t, err == nil, strings.HasPrefix(string(printed), "OK: "), "%s", printed)
	return string(printed)
}

func TestAnArchiveIsCheckedWithThePublicKeyAlone(t *testing.T) {
	s := copied(t)
	const key = "seal-public.pem"
	whole := s.exported("whole.jsonl")
	rows := value[int64](s, `SELECT count(*) FROM (SELECT written_by FROM audit_events UNION ALL SELECT written_by FROM ledger_entries UNION ALL
		SELECT written_by FROM ledger_transactions) r WHERE written_by < (SELECT max((statement::json ->> 'to')::xid8) FROM checkpoints)`)
	sound := fmt.Sprintf("OK: %d rows under checkpoints 1 to %d,", rows, s.newest())
	assert.Contains(t, s.check(key, whole), sound)
	assert.Contains(t, s.check("token-public.pem", whole), "its header has been changed, or was signed with another key")

	older, newer := s.exported("older.jsonl.gz", "--last=1"), s.exported("newer.jsonl.gz", "--first=2")
	assert.Contains(t, s.check(key, older, newer), sound)
	assert.Contains(t, s.check(key, newer, older), "checkpoint 1 does not follow checkpoint")

	text := string(drive.Must(os.ReadFile(whole))(t))
	lines := strings.SplitAfter(text, "\n")
	require.Contains(t, text, past.names["first"])
	for name, edit := range map[string][2]string{
		"as Windows saves it":     {"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n", sound},
		"an amount changed":       {strings.Replace(text, `"amount":200,`, `"amount":201,`, 1), `lines \d+ to \d+ are not the rows of ledger_entries that checkpoint \d+ sealed`},
		"a row taken out":         {strings.Join(slices.Delete(slices.Clone(lines), 4, 5), ""), `lines 5 to \d+ are not the rows of \w+ that checkpoint 1 sealed`},
		"a row added":             {text + lines[4], `line \d+ comes after the last sealed row`},
		"a checkpoint changed":    {strings.Replace(text, `"rows":`, `"rows":1`, 1), `line 3 should be checkpoint 1, and has been changed`},
		"its last checkpoint cut": {text[:strings.LastIndex(text, `{"format"`)], `it is cut short, after line \d+`},
		"half a download":         {string(drive.Must(os.ReadFile(newer))(t))[:900], `it is cut short`},
		"something else":          {"a,b\n1,2\n", `it does not start with a wonjang-archive-1 header`},
	} {
		path := filepath.Join(t.TempDir(), "edited")
		require.NoError(t, os.WriteFile(path, []byte(edit[0]), 0o600))
		assert.Regexp(t, edit[1], s.check(key, path), name)
	}

	printed, ok := s.export(whole)
	assert.False(t, ok)
	assert.Contains(t, printed, "an archive is never overwritten")

	s.tamper(eraseLast)
	folder := t.TempDir()
	printed, ok = s.export(filepath.Join(folder, "broken.jsonl"))
	assert.False(t, ok)
	assert.Regexp(t, `checkpoint \d+ does not hold: ledger_transactions`, printed)
	assert.Empty(t, drive.Must(os.ReadDir(folder))(t))
}
