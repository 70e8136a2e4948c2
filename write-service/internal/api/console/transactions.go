package console

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
)

// transactionsOfAccount is how many of them an account's page has, before it leads to the whole list.
const transactionsOfAccount = 10

var transactionList = listing{
	name: "transactions", template: "transactions", headings: []string{"transaction", "time", "kind", "posted_by", "description", "amount"},
	fetch: func(v *visit, p part) ([]row, string, error) {
		p.text = v.searchText()
		filter, understood := transactionFilter(p.text)
		if !understood {
			return nil, "", problem.Field("q", "must be an account's id, or metadata as key=value")
		}
		return v.transactionRows(filter, p)
	},
}

// transactionFilter reads nothing, an account's id, or one member of metadata as key=value.
func transactionFilter(text string) (filter staff.TransactionFilter, understood bool) {
	if key, value, isMetadata := strings.Cut(text, "="); isMetadata {
		return staff.TransactionFilter{Metadata: map[string]string{key: value}}, true
	}
	_, err := id.Parse[id.Account](text)
	return staff.TransactionFilter{AccountID: text}, text == "" || err == nil
}

func (v *visit) transactionRows(filter staff.TransactionFilter, p part) ([]row, string, error) {
	account, _ := id.Parse[id.Account](filter.AccountID) // zero if the list is not an account's
	return fetchRows(v, staff.ListTransactions, filter, p, func(t ledgermodel.Transaction) row {
		return row{Cells: []cell{
			transactionLink(t.TransactionID), when(t.PostedAt), v.kindOf(t), backEndLink(t.PostedBy, t.ClientID), v.maskable(t.Description), v.sizeOf(t, account),
		}}
	})
}

func transactionLink(to id.Transaction) cell { return linkTo("transactions", to) }

func (t locale) kindOf(x ledgermodel.Transaction) cell {
	if !x.ReversedBy.IsZero() {
		return cell{Text: t.say("transaction.reversed"), Tone: "info"}
	}
	return cell{Text: t.word("posting", x.Kind), Tone: "good"}
}

// sizeOf is what a transaction added to an account, or its total for the zero id.
func (t locale) sizeOf(x ledgermodel.Transaction, account id.Account) cell {
	var sum money.Amount
	for _, leg := range x.Legs {
		switch {
		case leg.Direction == ledgermodel.DirectionCredit && (account.IsZero() || leg.AccountID == account):
			sum += leg.Amount
		case leg.AccountID == account:
			sum -= leg.Amount
		}
	}
	size := t.amount(sum, x.Currency)
	switch {
	case account.IsZero():
	case sum > 0:
		size.Text, size.Flow = "+"+size.Text, "in"
	case sum < 0:
		size.Text, size.Flow = "−"+t.money(-sum, x.Currency), "out"
	}
	return size
}

// transactionsOn returns the newest of the transactions that back ends have posted to an account. It is empty for the zero id.
func (v *visit) transactionsOn(account id.Account) (table, error) {
	if account.IsZero() {
		return table{}, nil
	}
	p := part{text: account.String(), limit: transactionsOfAccount}
	rows, next, err := v.transactionRows(staff.TransactionFilter{AccountID: p.text}, p)
	newest := table{Name: transactionList.name, Headings: transactionList.headings, Rows: rows}
	if problem.IsArchived(err) {
		newest.Archived, err = true, nil
	}
	newest.linkPages(amend(home+"/transactions", "q", p.text), "", next)
	return newest, err
}

// rowsWithMetadata returns the search's row for the transactions that have a text as their metadata, if any do.
func (v *visit) rowsWithMetadata(text string) ([]row, error) {
	filter, _ := transactionFilter(text)
	if filter.Metadata == nil {
		return nil, nil
	}
	rows, _, err := v.transactionRows(filter, part{limit: 2})
	switch {
	case problem.CodeOf(err) == "invalid_request", problem.CodeOf(err) == "forbidden": // a key or a name may still be that text
		return nil, nil
	case len(rows) == 0:
		return nil, err
	case len(rows) == 1:
		return []row{{Cells: []cell{rows[0].Cells[0], plain(v.word("thing", "txn"))}}}, err
	}
	return []row{{Cells: []cell{{Text: text, Link: amend(home+"/transactions", "q", text), Class: "typed"}, plain(v.say("title.transactions"))}}}, err
}

// showTransactionShownAs answers a request for a transfer that does not exist. Its id may stand for a leg.
func showTransactionShownAs(v *visit, shown id.Transfer) error {
	transaction, err := ask(v, staff.FindTransactionShownAs, shown)
	if err != nil {
		return err
	}
	return v.c.Redirect(transactionLink(transaction).Link)
}

func showTransaction(v *visit) error {
	t, err := ask(v, staff.ExplainTransaction, httpapi.PathID[id.Transaction](v.c, "id"))
	if err != nil {
		return err
	}
	if !t.TransferID.IsZero() {
		return v.c.Redirect(transferLink(t.TransferID).Link)
	}
	items, err := plainItems(t.Timeline)
	if err != nil {
		return err
	}
	source, err := ask(v, staff.GetImportSource, t.TransactionID)
	if err != nil {
		return err
	}
	return v.render("transaction", "transactions", struct {
		T                             ledgermodel.Transaction
		Total, Kind, PostedBy, Import cell
		Legs, Metadata                table
		Events                        []event
	}{
		t.Transaction, v.sizeOf(t.Transaction, id.Account{}), v.kindOf(t.Transaction), backEndLink(t.PostedBy, t.ClientID), linkTo("imports", source.Import),
		v.legsOf(t), v.metadataOf(t.Transaction), v.eventsOf(t.Currency, items),
	})
}

func (v *visit) legsOf(t staff.ExplainedTransaction) table {
	var mentioned staff.Mentioned
	for _, leg := range t.Legs {
		mentioned.Accounts = append(mentioned.Accounts, leg.AccountID)
	}
	v.learn(mentioned)
	legs := table{Name: "legs", Headings: []string{"account", "description", "debit", "credit", "balance_after", "sequence", "notification", "hold"}}
	for i, leg := range t.Legs {
		effect, debit, credit := t.Effects[i], v.amount(leg.Amount, t.Currency), cell{}
		if leg.Direction == ledgermodel.DirectionCredit {
			debit, credit = credit, debit
		}
		legs.Rows = append(legs.Rows, row{Cells: []cell{
			v.partyCell(v.holderOf(leg.AccountID)), v.maskable(cmp.Or(leg.Description, t.Description)), debit, credit,
			v.amount(effect.BalanceAfter, t.Currency), count(effect.SequenceNo), v.pill("status", effect.Notification), linkTo("holds", leg.HoldID),
		}})
	}
	return legs
}

func (v *visit) metadataOf(t ledgermodel.Transaction) table {
	return table{Name: "metadata", Headings: []string{"metadata_key", "metadata_value"}, Rows: rowsOf(slices.Sorted(maps.Keys(t.Metadata)), func(key string) row {
		value := v.maskable(t.Metadata[key])
		if value.Text != "" && !strings.Contains(key, "=") {
			value.Link = amend(home+"/transactions", "q", key+"="+value.Text)
		}
		return row{Cells: []cell{v.maskable(key), value}}
	})}
}
