package console

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var breakHeadings = []string{"break", "age", "status", "suggested", "about", "ours", "theirs", "amount", "cause", "next"}

var breakQueue = listing{
	name: "breaks", statuses: []string{"open", "confirmed", "cleared"}, group: "break", headings: breakHeadings,
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListBreaks, staff.StatusAndTransfer{Status: staff.Status(p.status)}, p, v.breakRow)
	},
	template: "breaks", more: agreement,
}

func (t locale) breakStatus(b opsmodel.Break) cell {
	status := t.pill("break", b.Status).withNote(t.word("cleared", b.ClearedBecause))
	if b.Urgent && b.Status != "cleared" {
		status.Text, status.Tone = t.say("break.urgent")+" · "+status.Text, "bad"
	}
	return status
}

func (v *visit) breakRow(b opsmodel.Break) row {
	about := cmp.Or(transferLink(b.TransferID), v.reference(b.Reference)).withNote(b.Route)
	if m := v.movementOf(b.TransferID); !b.TransferID.IsZero() { // the table has no room for another column
		about = about.withNoteOf("parties", v.movementCell(m).Text).beside("parties", v.movementText(m))
		about.Class = "code"
	}
	var buttons []button
	if len(b.PendingRequests) == 0 {
		buttons = v.waysOut(b)
	}
	if b.Status == "open" {
		buttons = append(buttons, v.causeButtons(b)...)
	}
	return row{[]cell{
		linkTo("breaks", b.BreakID), v.since(b.OpenedAt).withNote(""), v.breakStatus(b), plain(v.word("cause", b.SuggestedCause)), about,
		v.amount(b.Ours, b.Currency), v.amount(b.Theirs, b.Currency), v.amount(b.Amount, b.Currency),
		userText(v.word("cause", b.Cause)).withNoteOf("confirmed_by", v.nameOf(b.ConfirmedBy)),
		v.nextStep(b),
	}, buttons}
}

// agreement shows how often people have chosen the cause that was suggested.
func agreement(v *visit) (any, error) {
	agreements, err := ask(v, staff.GetBreakAgreement, staff.None{})
	if err != nil {
		return nil, err
	}
	judged := slices.DeleteFunc(agreements, func(a opsmodel.BreakAgreement) bool { return a.Confirmed == 0 })
	return table{
		Name: "agreement", Headings: []string{"suggested", "confirmed", "agreed", "agreement", "instead"},
		Rows: rowsOf(judged, func(a opsmodel.BreakAgreement) row {
			var instead string
			for _, cause := range slices.Sorted(maps.Keys(a.Chosen)) {
				if cause != string(a.SuggestedCause) && a.Chosen[cause] > 0 {
					instead = joinNonEmpty(", ", instead, v.word("cause", cause)+" "+strconv.Itoa(a.Chosen[cause]))
				}
			}
			rate := cell{Text: strconv.Itoa(100*a.Agreed/a.Confirmed) + "%", Class: "number"}
			return row{Cells: []cell{plain(v.word("cause", a.SuggestedCause)), count(a.Confirmed), count(a.Agreed), rate, plain(instead)}}
		}),
	}, nil
}

func showBreak(v *visit) error {
	b, err := ask(v, staff.GetBreak, httpapi.PathID[id.Break](v.c, "id"))
	if err != nil {
		return err
	}
	lines := table{
		Name: "lines", Headings: []string{"statement", "row", "day", "time", "amount", "times", "note"},
		Rows: rowsOf(b.Lines, func(l opsmodel.StatementLine) row {
			return row{Cells: []cell{
				linkTo("statements", l.StatementID), count(l.Row), plain(l.Date), when(l.BookedAt), v.amount(l.Amount, l.Currency), count(l.Times), userText(l.Note),
			}}
		}),
	}
	if b.NextStep == "await_recheck" {
		v.reloadSoon()
	}
	return v.render("break", "breaks", struct {
		B                  opsmodel.Break
		Status             cell
		Confirmer, Parties string
		Buttons, WaysOut   []button
		Lines, Pending     table
		SentBack           section
	}{
		b, v.breakStatus(b), v.nameOf(b.ConfirmedBy), v.movementText(v.movementOf(b.TransferID)), v.causeButtons(b), v.waysOut(b),
		lines,
		table{Name: "approvals", Headings: approvalHeadings, Rows: namedRows(v, b.PendingRequests, v.approvalRow)},
		v.sendBackSection(b.SendBacks, b.Currency),
	})
}

// breaksAbout returns a transfer's breaks.
func (v *visit) breaksAbout(transfer id.Transfer) (section, error) {
	breaks, err := itemsAbout(v, staff.ListBreaks, transfer)
	if err != nil {
		return section{}, err
	}
	return section{Title: v.say("title.breaks"), Table: table{Name: "breaks", Headings: breakHeadings, Rows: rowsOf(breaks, v.breakRow)}}, nil
}
