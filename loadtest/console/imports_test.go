//go:build browser

package console_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func TestAnImportIsStoppedApprovedAndExplainedInABrowser(t *testing.T) {
	s := shared(t)
	maker, checker := s.window(), s.window()
	maker.signIn(s.Operators[drive.Maker].Token)
	checker.signIn(s.Operators[drive.Checker].Token)

	for language, says := range map[string]struct{ number, waits, stopped, finished, total string }{
		"en": {"5501", "Awaits approval", "Stopped", "Finished", "1,500,700 KRW"},
		"ko": {"5502", "승인 대기", "중지됨", "완료", "1,500,700원"},
	} {
		path := filepath.Join(t.TempDir(), "accounts.csv")
		file := drive.Must(drive.WriteOldCore(path, []drive.OldAccount{
			{ExternalID: "moved-1" + language, Name: "한지민", Number: says.number + "-01-1234567", Balance: 1_500_000},
			{ExternalID: "moved-2" + language, Name: "Old Timer", Number: says.number, Balance: 700},
		}))(t)
		which := drive.Must(file.Register(t.Context(), s.Bank.Bank))(t)

		maker.open("/console/search?lang=" + language + "&q=" + which)
		assert.Equal(t, says.waits, maker.text("#status"))
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(drive.Must(os.ReadFile(path))(t))), strings.ReplaceAll(maker.text("#sha256"), " ", ""))
		maker.answer("stop_import")
		assert.Equal(t, says.stopped, maker.text("#status"))
		maker.answer("request_import", "reason", "Cut-over")

		checker.open("/console/imports/" + which + "?lang=" + language)
		assert.Contains(t, checker.text("#approvals"), says.total)
		checker.photographTwice("import-request-" + language)
		checker.answer("approve")
		printed, err := file.Command(t.Context(), s.Bank.Bank).CombinedOutput()
		require.NoError(t, err, "%s", printed)

		var opening id.Transaction
		require.NoError(t, s.Ledger().QueryRow(t.Context(),
			`SELECT transaction_id FROM ledger_entries JOIN accounts a ON a.id = account_id WHERE number = $1`, says.number).Scan(&opening))
		checker.open("/console/search?q=" + opening.String())
		assert.Contains(t, checker.text("main"), "Old Timer")
		checker.photographTwice("opening-balances-" + language)
		checker.follow(click("#import a"))
		assert.Equal(t, says.finished, checker.text("#status"))
		assert.Equal(t, 2, strings.Count(checker.text("#totals"), says.total))
		checker.follow(click("#totals a"))
		checker.open("/console/imports")
		checker.photographTwice("imports-" + language)
	}
}
