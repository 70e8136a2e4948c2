package console

import (
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/write-service/internal/spreadsheet"
)

func showTrialBalance(v *visit) error {
	reply, err := v.api.GetTrialBalanceWithResponse(v.ctx())
	if err != nil {
		return err
	}
	page := struct {
		*opsclient.TrialBalance
		InUse  []opsclient.TrialBalanceCurrency
		Unused string
	}{TrialBalance: reply.JSON200}
	for _, books := range page.Currencies {
		if books.Debit == 0 && books.Credit == 0 {
			page.Unused = joined(", ", page.Unused, books.Currency)
		} else {
			page.InUse = append(page.InUse, books)
		}
	}
	return v.render("trial-balance", "trial-balance", page)
}

func exportTrialBalance(v *visit) error {
	reply, err := v.api.GetTrialBalanceWithResponse(v.ctx())
	if err != nil {
		return err
	}
	sheet := spreadsheet.New(v.say("column.time"), v.say("column.currency"), v.say("column.account"), v.say("column.accounts"),
		v.say("column.debit"), v.say("column.credit"), v.say("column.held"))
	for _, books := range reply.JSON200.Currencies {
		for _, line := range books.Lines {
			sheet.Add(when(reply.JSON200.AsOf).value, books.Currency, v.word("ledger", line.Name), line.Accounts,
				figure(line.Debit, books.Currency), figure(line.Credit, books.Currency), figure(line.Held, books.Currency))
		}
	}
	return v.download("trial-balance", sheet.Bytes(), false)
}

var jobList = listing{
	name: "jobs", headings: []string{"job", "status", "last_success", "next_run", "failures", "last_error"},
	fetch: func(v *visit, _ part) ([]row, *string, error) {
		reply, err := v.api.ListJobsWithResponse(v.ctx())
		if err != nil {
			return nil, nil, err
		}
		return rowsOf(reply.JSON200.Items, v.jobRow), nil, nil
	},
}

func (v *visit) jobRow(j opsclient.Job) row {
	state, due, offered := "on", when(j.DueAt), []action{runJob, disableJob}
	switch {
	case !j.Enabled:
		state, due, offered = "off", cell{}, []action{enableJob}
	case j.Running:
		state = "running"
	case j.Failures > 0:
		state = "failing"
	}
	name := v.word("job", j.Name)
	return row{
		[]cell{plain(name).noting(j.Name), v.pill("status", state), when(given(j.LastSuccessAt)), due, count(j.Failures), typed(j.LastError)},
		v.offer(j.Name, name, offered...),
	}
}
