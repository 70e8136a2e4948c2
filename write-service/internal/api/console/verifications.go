package console

import (
	"cmp"
	"strings"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var verificationList = listing{
	name: "verifications", headings: []string{"verification", "created", "status", "findings", "checked_transfers", "finished"},
	actions: []action{startVerification}, actsWhenEmpty: true,
	template: "verifications", more: besideVerifications,
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListVerifications, staff.None{}, p, func(each opsmodel.Verification) row {
			return row{Cells: []cell{
				linkTo("verifications", each.VerificationID), when(each.CreatedAt), v.verdictOf(each),
				count(each.FindingCount), count(each.Checked.Transfers), when(each.FinishedAt),
			}}
		})
	},
}

// besideVerifications is the rest of the list's page.
func besideVerifications(v *visit) (any, error) {
	routine, routineErr := ask(v, staff.GetRoutineVerification, staff.None{})
	keys, keysErr := bankKeys(v)
	periods, periodsErr := periodTable(v)
	return struct {
		Periods  table
		Routine  opsmodel.RoutineVerification
		Findings table
		Keys     any
	}{periods, routine, v.findingsTable(routine.Findings), keys}, cmp.Or(routineErr, keysErr, periodsErr)
}

func (t locale) findingsTable(findings []opsmodel.Finding) table {
	return table{Name: "findings", Headings: []string{"check", "about", "note"}, Rows: rowsOf(findings, func(f opsmodel.Finding) row {
		about := code(f.Object)
		if strings.HasPrefix(f.Object, "trf_") || strings.HasPrefix(f.Object, "acc_") {
			about.Link = amend(home+"/transfers", "q", f.Object)
		}
		return row{Cells: []cell{plain(t.word("check", f.Check)), about, userText(f.Detail)}}
	})}
}

func (t locale) verdictOf(verification opsmodel.Verification) cell {
	switch {
	case verification.FindingCount > 0:
		return cell{Text: t.say("verification.faulty"), Tone: "bad"}
	case verification.OK:
		return cell{Text: t.say("verification.sound"), Tone: "good"}
	}
	return t.pill("status", "running")
}

var startVerification = action{name: "verify", tone: "primary", command: runs(staff.RequestVerification, nil, func(_ *visit, requested id.Verification) receipt {
	return receipt{To: linkTo("verifications", requested).Link}
})}

func showVerification(v *visit) error {
	found, err := ask(v, staff.GetVerification, httpapi.PathID[id.Verification](v.c, "id"))
	if err != nil {
		return err
	}
	if found.FinishedAt.IsZero() {
		v.reloadSoon()
	}
	return v.render("verification", "verifications", struct {
		V        opsmodel.Verification
		Verdict  cell
		Findings table
	}{found, v.verdictOf(found), v.findingsTable(found.Findings)})
}

// faultyVerification returns the page of the latest full verification to have an answer, if that found
// anything, or else that of routine verification, if that has findings.
func (v *visit) faultyVerification() (page string, err error) {
	latest, err := ask(v, staff.ListVerifications, staff.Selection[staff.None, id.Verification]{Limit: 3}) // one may run, and one wait
	for _, each := range latest.Items {
		if each.OK {
			break
		} else if each.FindingCount > 0 {
			return linkTo("verifications", each.VerificationID).Link, nil
		}
	}
	routine, routineErr := ask(v, staff.GetRoutineVerification, staff.None{})
	if routine.FindingCount > 0 {
		page = home + "/verifications"
	}
	return page, cmp.Or(err, routineErr)
}
