package console

import (
	"strings"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

var verificationList = listing{
	name: "verifications", headings: []string{"verification", "created", "status", "findings", "checked_transfers", "finished"},
	actions: []action{startVerification}, actsWhenEmpty: true,
	fetch: func(v *visit, p part) ([]row, *string, error) {
		reply, err := v.api.ListVerificationsWithResponse(v.ctx(), &opsclient.ListVerificationsParams{Cursor: p.cursor, Limit: p.limit})
		if err != nil {
			return nil, nil, err
		}
		return rowsOf(reply.JSON200.Items, func(each opsclient.Verification) row {
			return row{Cells: []cell{
				linkTo("verifications", each.VerificationID), when(each.CreatedAt), v.verdictOf(each),
				count(each.FindingCount), count(each.Checked.Transfers), when(given(each.FinishedAt)),
			}}
		}), reply.JSON200.NextCursor, nil
	},
}

func (t tongue) verdictOf(verification opsclient.Verification) cell {
	switch {
	case verification.FindingCount > 0:
		return cell{Text: t.say("verification.faulty"), Tone: "bad"}
	case verification.Ok:
		return cell{Text: t.say("verification.sound"), Tone: "good"}
	}
	return t.pill("status", "running")
}

var startVerification = action{name: "verify", role: operator.Acting, tone: "primary", call: func(v *visit, _ string) (receipt, error) {
	reply, err := v.api.RequestVerificationWithResponse(v.ctx())
	if err != nil {
		return receipt{}, err
	}
	return receipt{To: linkTo("verifications", reply.JSON202.VerificationID).Link}, nil
}}

func showVerification(v *visit) error {
	reply, err := v.api.GetVerificationWithResponse(v.ctx(), v.c.Params("id"))
	if err != nil {
		return err
	}
	found := *reply.JSON200
	if found.FinishedAt == nil {
		v.comeAgain()
	}
	findings := table{Name: "findings", Headings: []string{"check", "about", "note"}, Rows: rowsOf(found.Findings, func(f opsclient.Finding) row {
		about := code(f.Object)
		if strings.HasPrefix(f.Object, "trf_") || strings.HasPrefix(f.Object, "acc_") {
			about.Link = amend(home+"/transfers", "q", f.Object)
		}
		return row{Cells: []cell{plain(v.word("check", f.Check)), about, plain(f.Detail)}}
	})}
	return v.render("verification", "verifications", struct {
		V        opsclient.Verification
		Verdict  cell
		Findings table
	}{found, v.verdictOf(found), findings})
}

// faultyVerification returns the latest verification to have an answer, if that found anything.
func (v *visit) faultyVerification() (string, error) {
	reply, err := v.api.ListVerificationsWithResponse(v.ctx(), &opsclient.ListVerificationsParams{Limit: new(3)}) // one may run, and one wait
	if err != nil {
		return "", err
	}
	for _, each := range reply.JSON200.Items {
		if each.Ok {
			break
		} else if each.FindingCount > 0 {
			return each.VerificationID, nil
		}
	}
	return "", nil
}
