package console

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

// uploadForm is the form for a statement as it was last sent, with what came of that. The server keeps nothing
// between a question, the preview and the upload: the form carries the answers, and the browser sends the file each time.
type uploadForm struct {
	Allowed bool
	Routes  []string

	Sent                                bool
	Route, Encoding, From, To, FileName string
	Answered                            []question // in earlier rounds

	Questions []question
	Fault     *fault
	Preview   *statementPage
}

// question is a choice about how to read a file.
type question struct {
	Text    string
	Samples []string
	Options []option
}

type option struct {
	Value, Label string
	Selected     bool
}

// fault is why a file was not read.
type fault struct {
	httpapi.Problem
	Text     string       // in the page's language, if the file or the layout is at fault
	Encoding string       // that would read the file
	Earlier  id.Statement // that was made from the same file
}

// encodingToTry has the faults that another encoding puts right.
var encodingToTry = map[statement.Code]string{statement.CodeNotUTF8: "cp949", statement.CodeNotCP949: "utf-8"}

func (v *visit) uploadForm() uploadForm {
	return uploadForm{Allowed: staff.UploadStatement.Allows(v.session.Caller), Routes: v.Routes}
}

// showUploadForm shows the form as it was sent, with the file's preview, or else with why there is none.
func (v *visit) showUploadForm(sent staff.StatementFile, previewed staff.Statement, err error) error {
	form := v.uploadForm()
	if !form.Allowed {
		return err
	}
	form.Sent, form.FileName = true, sent.Name
	form.Route, form.Encoding, form.From, form.To = sent.Route, sent.Encoding, v.field("from"), v.field("to")
	for _, a := range sent.Answers {
		form.Answered = append(form.Answered, question{
			Text:    joinNonEmpty(": ", v.word("topic", a.Topic), a.Subject),
			Options: v.options(a, statement.Choices(a.Topic), encodeAnswer),
		})
	}
	if err == nil {
		form.Preview = v.previewOf(previewed)
	} else {
		form.Fault, form.Questions = v.explain(err)
	}
	return v.render("statements", "statements", listPage{More: form})
}

// explain returns either what is wrong with an upload, or what has to be said about its file.
func (v *visit) explain(err error) (*fault, []question) {
	f := &fault{Problem: httpapi.ProblemOf(v.c, v.Log, err), Text: v.refusalText(err)}
	v.c.Status(f.Status)
	if reread, is := errors.AsType[*reconcile.ReadDifferentlyError](err); is {
		f.Text, f.Earlier = v.say("upload.read_differently"), reread.Earlier
	}
	refusal, isRefusal := errors.AsType[*statement.Refusal](err)
	if !isRefusal {
		return f, nil
	}
	if len(refusal.Questions) == 0 {
		f.Encoding = encodingToTry[refusal.Message.Code]
		return f, nil
	}
	questions := make([]question, len(refusal.Questions))
	for i, q := range refusal.Questions {
		options := v.options(statement.Answer{Topic: q.Topic, Subject: q.Subject, Choice: q.Suggestion}, q.Choices, encodeAnswer)
		if at := slices.IndexFunc(options, func(o option) bool { return o.Selected }); at >= 0 {
			options[at].Label = v.say("upload.suggested", options[at].Label)
		} else {
			options = slices.Insert(options, 0, option{})
		}
		questions[i] = question{Text: q.Message.In(v.language()), Samples: q.Samples, Options: options}
	}
	return nil, questions
}

// options returns the choices for an answer, with its own among them and selected.
func (t locale) options(chosen statement.Answer, choices []string, valueOf func(statement.Answer) string) (options []option) {
	if chosen.Choice != "" && !slices.Contains(choices, chosen.Choice) {
		choices = slices.Concat([]string{chosen.Choice}, choices)
	}
	for _, choice := range choices {
		other := statement.Answer{Topic: chosen.Topic, Subject: chosen.Subject, Choice: choice}
		options = append(options, option{valueOf(other), statement.ChoiceIn(chosen.Topic, choice, t.language()), other == chosen})
	}
	return options
}

// encodeAnswer makes one form value of an answer and what it answers.
func encodeAnswer(a statement.Answer) string {
	encoded, _ := json.Marshal([3]string{string(a.Topic), a.Subject, a.Choice}) // the reader has checked that they are text
	return string(encoded)
}

func decodeAnswer(value []byte) (statement.Answer, error) {
	var parts [3]string
	if json.Unmarshal(value, &parts) != nil {
		return statement.Answer{}, problem.Field("answer", "must be one of those that the form offers")
	}
	return statement.Answer{Topic: statement.Topic(parts[0]), Subject: parts[1], Choice: parts[2]}, nil
}
