package console

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var statementList = listing{
	name:     "statements",
	headings: []string{"statement", "time", "status", "route", "format", "entries", "matched", "breaks", "warnings", "uploaded_by", "lines_in_breaks", "file"},
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListStatements, staff.None{}, p, v.statementRow)
	},
	template: "statements",
	more:     uploadFormAsAsked,
}

func (v *visit) statementRow(s staff.Statement) row {
	return row{Cells: []cell{
		linkTo("statements", s.StatementID), shortTime(s.ReceivedAt), v.statementStatus(s), plain(s.Route), plain(s.Format),
		count(s.Entries), count(s.Matched), count(s.Breaks), count(len(s.Warnings)), userText(v.uploaderOf(s)), count(s.LinesInBreaks), userText(s.FileName),
	}}
}

func (t locale) statementStatus(s staff.Statement) cell {
	switch {
	case !s.WithdrawnAt.IsZero():
		return cell{Text: t.say("statement.withdrawn"), Tone: "bad"}
	case s.Unfinished:
		return cell{Text: t.say("statement.unfinished"), Tone: "wait"}
	}
	return cell{}
}

func (v *visit) uploaderOf(s staff.Statement) string {
	return cmp.Or(v.nameOf(s.UploadedBy), v.say("statement.fetched"))
}

var withdrawStatement = action{
	name: "withdraw", tone: "danger", fields: []field{{Name: "reason"}},
	command: runs(staff.RequestWithdrawal, func(v *visit, r *staff.Request[opsmodel.Withdrawal]) error {
		r.Body.Reason = v.field("reason")
		return nil
	}, nil),
}

// statementPage is a stored statement, or the preview of one.
type statementPage struct {
	S        staff.Statement
	Warnings []string
	Sections []section

	Status     cell
	Uploader   string
	Seen       bool
	Withdrawal opsmodel.Approval
	Buttons    []button
}

// add shows a table, unless it is empty. The title says so if the table has only some of all that there are.
func (p *statementPage) add(t locale, title string, all int, shown table) {
	if len(shown.Rows) == 0 {
		return
	}
	if all > len(shown.Rows) {
		title += " · " + t.say("statement.some_of", grouped(len(shown.Rows)), grouped(all))
	}
	p.Sections = append(p.Sections, section{Title: title, Table: shown})
}

// addReading shows what was left out of the file, and how the rest was read.
func (p *statementPage) addReading(t locale) {
	p.Warnings = statement.Texts(p.S.WarningMessages, t.language())
	p.add(t, t.say("statement.skipped"), *cmp.Or(p.S.SkippedCount, new(0)), table{
		Name: "skipped", Headings: []string{"place", "reason"},
		Rows: rowsOf(p.S.SkippedMessages, func(m statement.Message) row {
			return row{Cells: []cell{userText(m.Where.In(t.language())), userText(m.Reason(t.language()))}}
		}),
	})
	p.add(t, t.say("statement.layout"), 0, t.layoutTable(p.S.Answers))
}

func (t locale) language() statement.Language { return statement.Language(t.code()) }

// reference shows what a line is compared under. One that has no reference has a stand-in, made of its amount and day.
func (t locale) reference(text string) cell {
	if strings.HasPrefix(text, staff.NoReference) {
		return plain(t.say("line.no_reference"))
	}
	return userText(text)
}

var lineHeadings = []string{"row", "booked", "reference", "transfer", "parties", "amount", "times", "status", "note"}

func (v *visit) lineRow(l opsmodel.StatementLine) row {
	var times, status cell
	if l.Times > 1 {
		times = count(l.Times)
	}
	switch {
	case l.Times == 0: // it moved no money, and is kept for the doubt that it casts on other lines
		status = v.pill("status", "cancelled")
	case l.Replaced:
		status = plain(v.say("line.replaced"))
	case !l.BreakID.IsZero():
		status = linkTo("breaks", l.BreakID)
		status.Text, status.Class = v.say("line.break"), "time"
	case l.Differs:
		status = cell{Text: v.say("line.differs"), Tone: "bad"}
	case l.Matches:
		status = cell{Text: v.say("line.matches"), Tone: "good"}
	}
	booked := cell{Text: joinNonEmpty(" ", l.Date, atTheBank(l.BookedAt, time.TimeOnly)), Class: "time"}
	return row{Cells: []cell{
		count(l.Row), booked, v.reference(l.Reference), transferLink(l.TransferID), v.partiesCell(l.TransferID),
		v.amount(l.Amount, l.Currency), times, status, userText(l.Note),
	}}
}

func showStatement(v *visit) error {
	s, err := ask(v, staff.GetStatement, httpapi.PathID[id.Statement](v.c, "id"))
	if err != nil {
		return err
	}
	page := statementPage{S: s, Status: v.statementStatus(s), Uploader: v.uploaderOf(s), Seen: v.c.Query("seen") != ""}
	if err := v.addRequests(&page); err != nil {
		return err
	}
	if !s.UploadedBy.IsZero() && s.WithdrawalID.IsZero() {
		page.Buttons = v.offer(s.StatementID.String(), joinNonEmpty(" · ", s.Route, cmp.Or(s.FileName, s.StatementID.String())), withdrawStatement)
	}

	cursor := v.c.Query("cursor")
	rows, next, err := fetchRows(v, staff.ListStatementLines, s.StatementID, part{text: s.StatementID.String(), cursor: cursor, limit: rowsShown}, v.lineRow)
	if err != nil {
		return err
	}
	lines := table{Name: "entries", Headings: lineHeadings, Rows: rows}
	lines.linkPages(amend(v.back(), "seen", ""), cursor, next)
	page.add(v.locale, v.say("statement.lines"), 0, lines)
	page.addReading(v.locale)
	return v.render("statement", "statements", page)
}

// addRequests shows the request to withdraw a statement, and the first of those that its lines raised.
func (v *visit) addRequests(page *statementPage) error {
	var wanted []id.Approval
	if !page.S.WithdrawalID.IsZero() {
		wanted = append(wanted, page.S.WithdrawalID)
	}
	all := len(wanted) + page.S.Requests
	for _, effect := range page.S.Effects[:min(len(page.S.Effects), rowsShown)] {
		wanted = append(wanted, effect.ApprovalID)
	}
	requests := table{Name: "approvals", Headings: approvalHeadings}
	for _, each := range wanted {
		request, err := ask(v, staff.GetApproval, each)
		if err != nil {
			return err
		}
		if each == page.S.WithdrawalID {
			page.Withdrawal = request
		}
		requests.Rows = append(requests.Rows, v.approvalRow(request))
	}
	page.add(v.locale, v.say("title.approvals"), all, requests)
	return nil
}

// aboutWithdrawal names the file that is to be withdrawn, and leads to its page.
func (v *visit) aboutWithdrawal(which id.Statement) cell {
	about := linkTo("statements", which)
	if s, err := ask(v, staff.GetStatement, which); err == nil { // if it fails, the link will do
		about.Text, about.Class, about.Note = cmp.Or(s.FileName, about.Text), "typed", v.say("statement.summary", s.Route, grouped(s.Entries))
	}
	return about
}

// reasonOf returns why a request was made. If an upload or a claim made it, the bank wrote the reason, so that is
// put in the page's language. An upload's leads whoever checks the request to how the file was read.
func (t locale) reasonOf(a opsmodel.Approval) cell {
	reason := userText(a.Reason)
	var row int
	if _, err := fmt.Sscanf(a.Reason, "Row %d ", &row); err == nil && a.Kind == "resolution" && !a.StatementID.IsZero() {
		reason.Text, reason.Link, reason.value = t.say("statement.proves", grouped(row)), linkTo("statements", a.StatementID).Link, a.Reason
	}
	if a.Reason == "Claim "+id.Claim(a.TransferID).String()+" was won." {
		reason.Text = t.say("approval.claim_won")
	}
	return reason
}
