package console

import (
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// telling is what to tell one customer, in both languages, since theirs may not be the agent's.
type telling struct {
	Label, Name string
	Sentences   []sentence
}

type sentence struct{ ID, Language, Text string }

func (t locale) wordsOf(told opsmodel.Telling) string { return [...]string{told.Ko, told.En}[t] }

func (t locale) tellings(all []opsmodel.Telling) []telling {
	shown := make([]telling, len(all))
	for i, told := range all {
		shown[i] = telling{Label: t.word("tell", told.Party), Name: told.Name}
		prefix := "tell-"
		if i > 0 {
			prefix += string(told.Party) + "-"
		}
		for _, in := range []locale{t, t.other()} {
			shown[i].Sentences = append(shown[i].Sentences, sentence{prefix + in.code(), in.code(), in.wordsOf(told)})
		}
	}
	return shown
}

// refusedCredits returns those of a search's transfers that could not be paid into the account that it names.
func (t locale) refusedCredits(found []opsmodel.Transfer, account id.Account) table {
	refused := table{Name: "refused-credits", Headings: []string{"transfer", "created", "source", "amount", "reason", "tell"}}
	for _, each := range found {
		if len(each.Tell) == 0 || !account.IsZero() && each.To.AccountID != account {
			continue
		}
		told := each.Tell[len(each.Tell)-1] // the recipient's, if there is one
		refused.Rows = append(refused.Rows, row{Cells: []cell{
			transferLink(each.TransferID), when(each.CreatedAt), t.partyCell(each.From),
			t.amount(each.Amount, each.Currency), plain(t.word("reason", each.Reason)), userText(t.wordsOf(told)).withNote(t.word("tell", told.Party)),
		}})
	}
	return refused
}
