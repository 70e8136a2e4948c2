package drive

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

// ArchivesDir is where OnPeriod keeps the periods' files.
func (b Bank) ArchivesDir() string { return filepath.Join(b.Dir, "archives") }

// OnPeriod runs archive, detach or attach, and returns what it printed. A failure starts with "failed: ".
func (b Bank) OnPeriod(command string, period int, flags ...string) string {
	args := append([]string{command, fmt.Sprint(period), "--owner-database-url", b.OwnerURL(), "--archives-dir", b.ArchivesDir()}, flags...)
	said, err := b.Command(b.t.Context(), sandbox.WriteProgram, args...).CombinedOutput()
	if err != nil {
		return "failed: " + string(said)
	}
	return string(said)
}

// EndPeriod ends the open period.
func (b Bank) EndPeriod() {
	b.t.Helper()
	said, err := b.Command(b.t.Context(), sandbox.WriteProgram, "end-period").CombinedOutput()
	require.NoError(b.t, err, "%s", said)
}

// Archive waits for the cut after a period that has ended, and writes the period's files.
func (b Bank) Archive(period int) {
	b.t.Helper()
	b.hastenUntil("seal verify_new cut", fmt.Sprintf(`EXISTS (SELECT FROM cuts WHERE period = %d)`, period+1))
	require.Contains(b.t, b.OnPeriod("archive", period), "has been read back")
}

// Detach takes an archived period out of the database, however young it is.
func (b Bank) Detach(period int) {
	b.t.Helper()
	require.Contains(b.t, b.OnPeriod("detach", period, "--older-than=0s"), "is detached.")
}

// Attach brings a period back.
func (b Bank) Attach(period int) {
	b.t.Helper()
	require.Contains(b.t, b.OnPeriod("attach", period), "is attached.")
}

// SettleToday closes the business day early, and waits until it is settled.
func (b Bank) SettleToday() (day string) {
	b.t.Helper()
	day = Column[string](b, `SELECT (now() AT TIME ZONE bank_time_zone())::date::text`)[0]
	require.Equal(b.t, "202", Result(b.Ops(Maker).CloseDayWithResponse(b.t.Context(), day)))
	b.hastenUntil("settlement", `EXISTS (SELECT FROM settlement_days WHERE day = '`+day+`' AND settled_at IS NOT NULL)`)
	return day
}

func (b Bank) hastenUntil(jobs, condition string) {
	b.t.Helper()
	db := b.Ledger()
	Eventually(b.t, func(c *assert.CollectT) {
		var holds bool
		var failures string
		require.NoError(c, db.QueryRow(b.t.Context(), `WITH hastened AS (UPDATE jobs SET due_at = now() WHERE name = ANY ($1) RETURNING last_error)
			SELECT `+condition+`, string_agg(last_error, ' ') FROM hastened`, strings.Fields(jobs)).Scan(&holds, &failures))
		assert.True(c, holds, "%s %s", condition, failures)
	})
}
