package console

import (
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// missingNamed is how many days with no statement a page names above its cards. Their queue has them all.
const missingNamed = 3

var missingStatements = listing{
	name: "missing-statements", headings: []string{"route", "day", "overdue", "actions"},
	fetch: func(v *visit, _ part) ([]row, string, error) {
		overview, err := ask(v, staff.GetOverview, staff.None{})
		return rowsOf(overview.MissingStatements, func(m opsmodel.MissingStatement) row {
			var upload cell
			if staff.UploadStatement.Allows(v.session.Caller) {
				upload = cell{Text: v.say("missing.upload"), Link: uploadFormFor(m)}
			}
			return row{Cells: []cell{plain(m.Route), code(m.Day), v.since(m.DueAt), upload}}
		}), "", err
	},
}

func uploadFormFor(m opsmodel.MissingStatement) string {
	return amend(home+"/statements", "route", m.Route, "day", m.Day)
}

// uploadFormAsAsked returns the upload form, with the route and the day that a link from uploadFormFor gives.
func uploadFormAsAsked(v *visit) (any, error) {
	form := v.uploadForm()
	if form.Route = v.c.Query("route"); form.Route != "" && !slices.Contains(v.Routes, form.Route) {
		return nil, problem.Field("route", "is not one of the network's routes")
	}
	if text := v.c.Query("day"); text != "" {
		day, err := time.Parse(time.DateOnly, text)
		if err != nil {
			return nil, problem.Field("day", "must be a date such as 2026-08-16")
		}
		form.From, form.To = text+"T00:00", day.AddDate(0, 0, 1).Format(time.DateOnly)+"T00:00"
	}
	return form, nil
}

// missingNotices names the oldest days that have no statement.
func (t locale) missingNotices(o opsmodel.Overview) (notices []cell) {
	for _, m := range o.MissingStatements[:min(len(o.MissingStatements), missingNamed)] {
		notices = append(notices, cell{Text: t.say("missing.notice", m.Route, m.Day), Link: uploadFormFor(m)})
	}
	return notices
}
