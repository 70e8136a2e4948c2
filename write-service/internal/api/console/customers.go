package console

import (
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// accountsInRow is how many of a customer's accounts a list shows.
const accountsInRow = 3

// customerList has enough in each row to tell namesakes apart.
var customerList = listing{
	name: "customers", headings: []string{"customer", "their_accounts", "joined", "devices", "external_id"},
	actions: []action{addCustomer}, actsWhenEmpty: true,
	fetch: func(v *visit, p part) ([]row, string, error) {
		p.text = v.searchText()
		return fetchRows(v, staff.SearchCustomers, staff.CustomerFilter{Text: p.text}, p, v.customerRow)
	},
}

func (v *visit) customerRow(c opsmodel.Customer) row {
	var numbers, labels []string
	for _, a := range c.Accounts[:min(len(c.Accounts), accountsInRow)] {
		numbers = append(numbers, a.AccountNumber)
	}
	accounts := cell{Text: strings.Join(numbers, "\n"), Class: "code typed"}
	if more := len(c.Accounts) - len(numbers); more > 0 {
		accounts.Note = v.say("customer.more_accounts", grouped(more))
	}
	inForce := 0
	for _, d := range c.Devices {
		if !d.Revoked {
			inForce, labels = inForce+1, append(labels, d.Label)
		}
	}
	note := short(c.CustomerID.String())
	if c.Status != opsmodel.CustomerStatusActive {
		note += " · " + v.word("customer_status", c.Status)
	}
	return row{Cells: []cell{
		customerLink(c.CustomerID, c.Name).withNote(note), accounts,
		{Text: atTheBank(c.JoinedAt, time.DateOnly), Class: "time"},
		plain(v.say("customer.devices_in_force", grouped(inForce))).withNote(joinNonEmpty(", ", labels...)), userText(c.ExternalID),
	}}
}

func customerLink(to id.Customer, name string) cell {
	c := linkTo("customers", to)
	if name != "" {
		c.Text, c.Class, c.value = name, "typed", nil
	}
	return c
}
