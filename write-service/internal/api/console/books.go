package console

import (
	"slices"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// side is a figure of the trial balance, whose table says the currency once.
func (t locale) side(amount money.Amount, currency money.Currency) cell {
	shown := t.amount(amount, currency)
	if shown.Text = decimal(amount, currency); amount == 0 {
		shown.Text = "–"
	}
	return shown
}

// books returns the table of one currency, in which each type's total comes before its accounts.
func (t locale) books(c opsmodel.TrialBalanceCurrency) table {
	side := func(amount money.Amount) cell { return t.side(amount, c.Currency) }
	books := table{
		Name: "books-" + string(c.Currency), Headings: []string{"account", "accounts", "debit", "credit", "held"},
		Total: []cell{plain(t.say("total")), count(c.Accounts), side(c.Debit), side(c.Credit), side(c.Held).leadingTo(c.HeldParts, c.Held != 0)},
	}
	for _, total := range c.Types {
		if total.Accounts > 0 {
			name := cell{Text: t.word("account_type", total.Type), Class: "subtotal"}
			books.Rows = append(books.Rows, row{Cells: []cell{name, count(total.Accounts), side(total.Debit), side(total.Credit), side(total.Held)}})
		}
		for _, l := range c.Lines {
			if l.Type == total.Type {
				books.Rows = append(books.Rows, row{Cells: t.lineCells(l, c.Currency)})
			}
		}
	}
	return books
}

func (t locale) lineCells(l opsmodel.TrialBalanceLine, currency money.Currency) []cell {
	name := plain(t.known("ledger", l.Code))
	if name.Text == "" { // the bank has defined it
		name = userText(l.Name).withNote(l.Code)
		name.value = l.Name
	}
	return []cell{
		name.leadingTo(l.Parts, true), count(l.Accounts), t.side(l.Debit, currency).leadingTo(l.Parts, l.Debit != 0),
		t.side(l.Credit, currency).leadingTo(l.Parts, l.Credit != 0), t.side(l.Held, currency).leadingTo(l.HeldParts, l.Held != 0),
	}
}

// trialBalance returns the one at the time in the request, or else the present one.
func (v *visit) trialBalance() (opsmodel.TrialBalance, error) {
	at, err := parseLocalTime("at", v.c.Query("at"))
	if err != nil {
		return opsmodel.TrialBalance{}, err
	}
	return ask(v, staff.GetTrialBalance, at)
}

// withoutHeld takes a column out of a past trial balance, since the ledger does not record what was held then.
func (v *visit) withoutHeld(books table) table {
	if v.c.Query("at") == "" {
		return books
	}
	held := slices.Index(books.Headings, "held")
	books.Headings = slices.Delete(books.Headings, held, held+1)
	for i, r := range books.Rows {
		books.Rows[i].Cells = slices.Delete(r.Cells, held, held+1)
	}
	books.Total = books.Total[:min(len(books.Total), held)]
	return books
}

func showTrialBalance(v *visit) error {
	balance, err := v.trialBalance()
	if err != nil {
		return err
	}
	type section struct {
		Currency money.Currency
		Table    table
	}
	page := struct {
		opsmodel.TrialBalance
		InUse  []section
		Unused string

		At, Latest string // for the field that asks about a past time
	}{TrialBalance: balance, At: v.c.Query("at"), Latest: atTheBank(clock.Now(), localTime)}
	for _, c := range page.Currencies {
		if c.InUse {
			page.InUse = append(page.InUse, section{c.Currency, v.withoutHeld(v.books(c))})
		} else {
			page.Unused = joinNonEmpty(", ", page.Unused, string(c.Currency))
		}
	}
	return v.render("trial-balance", "trial-balance", page)
}

func exportTrialBalance(v *visit) error {
	balance, err := v.trialBalance()
	if err != nil {
		return err
	}
	all := table{Headings: []string{"time", "currency", "account", "accounts", "debit", "credit", "held", "account_code", "account_type"}}
	for _, c := range balance.Currencies {
		if !c.InUse {
			continue
		}
		add := func(figures []cell, code, accountType string) {
			all.Rows = append(all.Rows, row{Cells: slices.Concat([]cell{when(balance.AsOf), plain(string(c.Currency))}, figures, []cell{plain(code), plain(accountType)})})
		}
		for _, l := range c.Lines {
			add(v.lineCells(l, c.Currency), l.Code, v.word("account_type", l.Type))
		}
		add(v.books(c).Total, "", "")
	}
	return v.download("trial-balance", v.withoutHeld(all).sheet(v.locale), false)
}

var jobList = listing{
	name: "jobs", headings: []string{"job", "status", "last_success", "next_run", "failures", "last_error"},
	fetch: func(v *visit, _ part) ([]row, string, error) {
		jobs, err := ask(v, staff.ListJobs, staff.None{})
		return rowsOf(jobs, v.jobRow), "", err
	},
}

var runJobOnce = action{name: "run_job_once", command: runs(staff.RunJob, nil, nil)}

func (v *visit) jobRow(j opsmodel.Job) row {
	state, due, offered := "on", when(j.DueAt), []action{runJob, disableJob}
	switch {
	case j.RunsOnce:
		state, due, offered = "once", cell{}, []action{enableJob, disableJob}
	case !j.Enabled:
		state, due, offered = "off", cell{}, []action{runJobOnce, enableJob}
	case j.Running:
		state = "running"
	case j.Failures > 0:
		state = "failing"
	}
	name := v.word("job", j.Name)
	return row{
		[]cell{userText(name).withNote(j.Name), v.pill("status", state), when(j.LastSuccessAt), due, count(j.Failures), userText(j.LastError)},
		v.offer(j.Name, name, offered...),
	}
}
