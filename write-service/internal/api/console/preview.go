package console

import (
	"cmp"
	"slices"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// previewOf shows what a dry run found, with what would change first.
func (v *visit) previewOf(s staff.Statement) *statementPage {
	page, p := &statementPage{S: s}, s.Preview
	page.add(v.locale, v.say("preview.effects"), s.Requests, table{
		Name: "effects", Headings: []string{"transfer", "parties", "amount", "becomes"},
		Rows: namedRows(v, s.Effects[:min(len(s.Effects), longestPage)], func(e opsmodel.StatementEffect) row {
			t := v.withParties(e.TransferID)
			return row{Cells: []cell{transferLink(e.TransferID), v.partiesCell(e.TransferID), v.amount(t.Amount, t.Currency), v.pill("status", e.Becomes)}}
		}),
	})
	breakHeadings := []string{"break", "status", "suggested", "about", "ours", "theirs", "amount"}
	page.add(v.locale, v.say("preview.new_breaks"), s.Breaks, table{Name: "new-breaks", Headings: breakHeadings, Rows: rowsOf(p.NewBreaks, v.previewedBreakRow)})
	page.add(v.locale, v.say("preview.cleared"), p.ClearedBreaks, table{Name: "cleared-breaks", Headings: breakHeadings, Rows: rowsOf(p.BreaksToClear, v.previewedBreakRow)})
	page.add(v.locale, v.say("preview.replaced"), p.ReplacedLines, table{
		Name: "replaced", Headings: slices.Concat([]string{"statement"}, lineHeadings),
		Rows: namedRows(v, p.LinesToReplace, func(l opsmodel.StatementLine) row {
			return row{Cells: slices.Concat([]cell{linkTo("statements", l.StatementID)}, v.lineRow(l).Cells)}
		}),
	})
	page.add(v.locale, v.say("statement.lines"), s.Entries, table{Name: "entries", Headings: lineHeadings, Rows: namedRows(v, p.Lines, v.lineRow)})
	page.addReading(v.locale)
	return page
}

func (t locale) previewedBreakRow(b opsmodel.NewBreak) row {
	var urgent cell
	if b.Urgent {
		urgent = cell{Text: t.say("break.urgent"), Tone: "bad"}
	}
	return row{Cells: []cell{
		linkTo("breaks", b.BreakID), urgent, plain(t.word("cause", b.SuggestedCause)), cmp.Or(transferLink(b.TransferID), t.reference(b.Reference)),
		t.amount(b.Ours, b.Currency), t.amount(b.Theirs, b.Currency), t.amount(b.Amount, b.Currency),
	}}
}
