package console

import (
	"errors"
	"slices"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

var (
	topicsWithSubjects = []statement.Topic{statement.TopicColumn, statement.TopicState, statement.TopicKind}
	topicsOfTheRoute   = []statement.Topic{statement.TopicFee, statement.TopicZone, statement.TopicDateOrder, statement.TopicDebits}
)

var correctLayout = action{
	name: "correct_layout", fields: []field{{Name: "topic"}, {Name: "subject"}, {Name: "was"}, {Name: "choice"}},
	command: runs(staff.CorrectLayout, func(v *visit, r *staff.Request[staff.LayoutCorrection]) error {
		topic, subject := statement.Topic(v.field("topic")), string(v.form.Peek("subject")) // as it is stored, with any spaces
		r.Body.Old = statement.Answer{Topic: topic, Subject: subject, Choice: string(v.form.Peek("was"))}
		r.Body.New = statement.Answer{Topic: topic, Subject: subject, Choice: v.field("choice")}
		return nil
	}, nil),
}

// layoutRow is the form for one answer. One that adds an answer has no choice yet.
type layoutRow struct {
	statement.Answer
	AsksSubject bool
	Options     []option // without any, the choice is typed
	Typed       string   // the choice, or the one that was refused
	Refusal     *refusal
}

func showLayout(v *visit) error {
	saved, err := ask(v, staff.GetLayout, v.c.Params("route"))
	if err != nil {
		return err
	}
	page := struct {
		L            staff.RouteLayout
		SetBy        string
		Buttons      []button
		Saved, Blank []layoutRow
		Table        table // for a reader who may not change it
	}{L: saved, SetBy: v.nameOf(saved.SetBy), Buttons: v.offer(saved.Route, "", correctLayout), Table: v.layoutTable(saved.Answers)}
	for _, a := range saved.Answers {
		page.Saved = append(page.Saved, v.layoutRow(a))
	}
	for _, topic := range slices.Concat(topicsWithSubjects, topicsOfTheRoute, []statement.Topic{statement.TopicAccount}) {
		isAnswered := slices.ContainsFunc(saved.Answers, func(a statement.Answer) bool { return a.Topic == topic })
		if !isAnswered || !slices.Contains(topicsOfTheRoute, topic) {
			page.Blank = append(page.Blank, v.layoutRow(statement.Answer{Topic: topic}))
		}
	}
	return v.render("route-layout", "statements", page)
}

func (v *visit) layoutRow(a statement.Answer) layoutRow {
	shown := layoutRow{Answer: a, Typed: a.Choice, AsksSubject: a.Choice == "" && slices.Contains(topicsWithSubjects, a.Topic)}
	if r := v.refusal; r != nil && r.Typed["topic"] == string(a.Topic) && r.Typed["was"] == a.Choice && (shown.AsksSubject || r.Typed["subject"] == a.Subject) {
		shown.Refusal, shown.Subject, shown.Typed = r.button.Refusal(), r.Typed["subject"], r.Typed["choice"]
		a.Choice = shown.Typed
	}
	if a.Topic != statement.TopicZone && a.Topic != statement.TopicAccount {
		shown.Options = v.options(a, statement.Choices(a.Topic), func(a statement.Answer) string { return a.Choice })
	}
	return shown
}

func (t locale) layoutTable(answers []statement.Answer) table {
	return table{
		Name: "layout", Headings: []string{"about", "subject", "answer"},
		Rows: rowsOf(answers, func(a statement.Answer) row {
			return row{Cells: []cell{plain(t.word("topic", a.Topic)), userText(a.Subject), plain(statement.ChoiceIn(a.Topic, a.Choice, t.language()))}}
		}),
	}
}

// refusalText words the fault of a file or a layout in the page's language. It is empty for any other error.
func (t locale) refusalText(err error) string {
	if refusal, is := errors.AsType[*statement.Refusal](err); is {
		return refusal.Message.In(t.language())
	}
	return ""
}
