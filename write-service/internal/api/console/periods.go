package console

import (
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var periodTones = map[string]string{"ready": "wait", "open": "good", "ended": "plain", "archived": "plain", "detached": "wait"}

// periodTable shows which history is in the database, and which only in its files.
func periodTable(v *visit) (table, error) {
	periods, err := ask(v, staff.ListPeriods, staff.None{})
	return table{
		Name: "periods", Headings: []string{"period_number", "status", "period_opened", "period_ended", "period_megabytes"},
		Rows: rowsOf(periods, func(p opsmodel.HistoryPeriod) row {
			return row{Cells: []cell{
				count(p.Number),
				{Text: v.word("period_state", p.State), Tone: periodTones[p.State]},
				when(p.OpenedAt), when(p.EndedAt), count((p.Bytes + 999_999) / 1_000_000),
			}}
		}),
	}, err
}
