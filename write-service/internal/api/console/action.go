package console

import (
	"crypto/rand"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// action is something that a button does. Its texts are do.NAME on the
// button, ask.NAME before it is done and done.NAME after.
type action struct {
	name    string
	tone    string // "primary", "danger" or neither
	fields  []field
	command command
}

// field is an input of a form. Its label is field.NAME.
type field struct {
	Name     string
	Choices  []string // whose labels are NAME.CHOICE; without any, it is a line of text
	Optional bool
	Checkbox bool // its value is "on" if it is ticked
}

// command is one of the back office's commands, fitted to a form.
type command struct {
	allows func(staff.Caller) bool // only hides the button; the command does the refusing, and audits it
	run    func(*visit) (receipt, error)
}

// receipt is what an operator is told after an action.
type receipt struct {
	Action string `json:"action"` // whose done text is shown; the one that was called, if empty
	Detail string `json:"detail"` // fills the text's place
	To     string `json:"to"`     // the page that follows; the one that had the form, if empty
}

// runs fits a command to a form. read fills the request from the form's fields, and is nil
// if it has none. tell makes the receipt, and is nil if the result has nothing to tell.
func runs[Body, Result any](useCase staff.Command[Body, Result], read func(*visit, *staff.Request[Body]) error, tell func(*visit, Result) receipt) command {
	return command{useCase.Allows, func(v *visit) (receipt, error) {
		request := staff.Request[Body]{ID: v.field("id")}
		if read != nil {
			if err := read(v, &request); err != nil {
				return receipt{}, err
			}
		}
		result, err := useCase.Do(v.ctx(), v.session.Caller, request)
		if err != nil || tell == nil {
			return receipt{}, err
		}
		return tell(v, result), nil
	}}
}

// idempotencyKey returns the form's own key, for a command that requires one.
func (v *visit) idempotencyKey() staff.Key {
	return staff.Key{Text: v.field("key"), OnReplay: func() { httpapi.MarkReplayed(v.c) }}
}

// button is an action, ready to be done to one thing.
type button struct {
	Name, Tone, ID, Subject string
	Ask                     bool
	Fields                  []field
	Values                  map[string]string // that the fields start with
	CSRF, Key, Back         string
	Dialogue                string // its id in the page
	Spent                   bool   // it was refused, and can no longer be sent

	refusal *refusal
}

// offer returns the buttons of those actions that the operator's roles allow.
func (v *visit) offer(about, subject string, wanted ...action) (buttons []button) {
	for _, a := range wanted {
		if a.command.allows(v.session.Caller) {
			b := v.buttonFor(a, about, subject)
			v.refusal.attach(&b)
			buttons = append(buttons, b)
		}
	}
	return buttons
}

func (v *visit) buttonFor(a action, about, subject string) button {
	_, asks := texts["ask."+a.name]
	return button{
		Name: a.name, Tone: a.tone, ID: about, Subject: subject, Ask: asks, Fields: a.fields,
		CSRF: v.csrf, Key: rand.Text(), Back: v.back(), Dialogue: rand.Text(),
	}
}
