package console

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

var breakHeadings = []string{"break", "age", "status", "suggested", "about", "ours", "theirs", "amount", "cause"}

var breakQueue = listing{
	name: "breaks", statuses: []string{"open", "confirmed", "cleared"}, group: "break", headings: breakHeadings,
	fetch: func(v *visit, p part) ([]row, *string, error) {
		reply, err := v.api.ListBreaksWithResponse(v.ctx(), &opsclient.ListBreaksParams{Status: &p.status, Cursor: p.cursor, Limit: p.limit})
		if err != nil {
			return nil, nil, err
		}
		return rowsOf(reply.JSON200.Items, v.breakRow), reply.JSON200.NextCursor, nil
	},
	template: "breaks", more: agreement,
}

func (t tongue) breakStatus(b opsclient.Break) cell {
	status := t.pill("break", b.Status).noting(t.word("cleared", b.ClearedBecause))
	if b.Urgent && b.Status != "cleared" {
		status.Text, status.Tone = t.say("break.urgent")+" · "+status.Text, "bad"
	}
	return status
}

func (v *visit) breakRow(b opsclient.Break) row {
	about := cmp.Or(transferLink(b.TransferID), typed(b.Reference))
	return row{[]cell{
		linkTo("breaks", b.BreakID), v.since(b.OpenedAt).noting(""), v.breakStatus(b), plain(v.word("cause", b.SuggestedCause)), about,
		v.amount(b.Ours, b.Currency), v.amount(b.Theirs, b.Currency), v.amount(b.Amount, b.Currency),
		plain(v.word("cause", given(b.Cause))).noting(v.nameOf(b.ConfirmedBy)),
	}, v.breakButtons(b)}
}

func (v *visit) breakButtons(b opsclient.Break) []button {
	if b.Status != "open" {
		return nil
	}
	buttons := v.offer(b.BreakID, b.Reference+" · "+v.money(b.Amount, b.Currency), confirmBreak)
	for i := range buttons {
		buttons[i].Values = map[string]string{"cause": string(b.SuggestedCause)}
	}
	return buttons
}

var confirmBreak = action{
	name: "confirm_break", role: operator.Acting, tone: "primary",
	fields: []field{
		{Name: "cause", Choices: []string{
			"fee", "amount_mismatch", "late_file", "duplicate", "missing_on_our_side", "missing_on_their_side", "return_not_applied",
			"uploaded_reversal", "other",
		}},
		{Name: "note", Optional: true},
	},
	call: func(v *visit, id string) (receipt, error) {
		return done(v.api.ConfirmBreakWithResponse(v.ctx(), id, opsclient.BreakConfirmation{Cause: opsclient.BreakCause(v.field("cause")), Note: v.field("note")}))
	},
}

// agreement shows how often people have chosen the cause that was suggested.
func agreement(v *visit) (any, error) {
	reply, err := v.api.GetBreakAgreementWithResponse(v.ctx())
	if err != nil {
		return nil, err
	}
	judged := slices.DeleteFunc(reply.JSON200.Items, func(a opsclient.BreakAgreement) bool { return a.Confirmed == 0 })
	return table{
		Name: "agreement", Headings: []string{"suggested", "confirmed", "agreed", "agreement", "instead"},
		Rows: rowsOf(judged, func(a opsclient.BreakAgreement) row {
			var instead string
			for _, cause := range slices.Sorted(maps.Keys(a.Chosen)) {
				if cause != string(a.SuggestedCause) && a.Chosen[cause] > 0 {
					instead = joined(", ", instead, v.word("cause", cause)+" "+strconv.Itoa(a.Chosen[cause]))
				}
			}
			rate := cell{Text: strconv.Itoa(100*a.Agreed/a.Confirmed) + "%", Class: "number"}
			return row{Cells: []cell{plain(v.word("cause", a.SuggestedCause)), count(a.Confirmed), count(a.Agreed), rate, plain(instead)}}
		}),
	}, nil
}

func showBreak(v *visit) error {
	reply, err := v.api.GetBreakWithResponse(v.ctx(), v.c.Params("id"))
	if err != nil {
		return err
	}
	b := *reply.JSON200
	lines := table{
		Name: "lines", Headings: []string{"statement", "row", "day", "time", "amount", "times", "note"},
		Rows: rowsOf(b.Lines, func(l opsclient.StatementLine) row {
			return row{Cells: []cell{
				linkTo("statements", l.StatementID), count(l.Row), plain(l.Date), when(given(l.BookedAt)), v.amount(l.Amount, l.Currency), count(l.Times), typed(l.Note),
			}}
		}),
	}
	return v.render("break", "breaks", struct {
		B         opsclient.Break
		Status    cell
		Cause     opsclient.BreakCause
		Confirmer string
		Buttons   []button
		Lines     table
	}{b, v.breakStatus(b), given(b.Cause), v.nameOf(b.ConfirmedBy), v.breakButtons(b), lines})
}

// breaksAbout returns a transfer's breaks, and notes in its story one that changes what the customer should do.
func (v *visit) breaksAbout(told *story) (section, error) {
	reply, err := v.api.ListBreaksWithResponse(v.ctx(), &opsclient.ListBreaksParams{TransferID: &told.transfer.TransferID})
	if err != nil {
		return section{}, err
	}
	// One that a correction has just mended is cleared a little later.
	told.disputed = told.transfer.Status == "FAILED" &&
		slices.ContainsFunc(reply.JSON200.Items, func(b opsclient.Break) bool { return b.Urgent && b.Status != "cleared" })
	return section{Title: v.say("title.breaks"), Table: table{Name: "breaks", Headings: breakHeadings, Rows: rowsOf(reply.JSON200.Items, v.breakRow)}}, nil
}
