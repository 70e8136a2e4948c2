package console

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/shared/httpapi"
)

// refusal is a form that was not carried out, on its way back to the page that it came from.
type refusal struct {
	httpapi.Problem
	Text    string // why, in the reader's language
	English string // what the use case said, if Text does not say as much
	At      string // the name of the field that is at fault, if one is
	Typed   map[string]string

	button  button // as it was sent, or as the page offers it now
	offered bool   // the page still has its button
	shown   bool
}

// refusalKey is where a request for a page holds the refusal that it is to show.
type refusalKey struct{}

// fieldsOfMember has the fields that may stand for a member of a request, besides one of its own name.
var fieldsOfMember = map[string][]string{
	"amount": {"part", "booked_part", "typed_amount"}, "account_id": {"other_account", "customer_account"}, "account": {"book_to"},
	"name": {"back_end_name", "login"}, "roles": {"as_admin"},
	"outcome": {"forced"}, "bank_code": {"sender_bank"},
	"scopes": {"scope.customers"}, "public_key_pem": {"back_end_key"},
	"direction": {"adjustment"}, "reason": {"mode_reason"}, "transfers_per_second": {"cap", "optional_cap"},
}

// memberOfCode has the refusals that name no member, but that a change to one puts right.
var memberOfCode = map[string]string{"not_outstanding": "amount", "more_than_the_difference": "amount", "name_taken": "name", "key_already_used": "public_key_pem", "key_revoked": "public_key_pem"}

// refuse shows the page that a form came from, with the form open as it was typed, and why it was refused.
func (v *visit) refuse(a action, err error) error {
	r := &refusal{Problem: httpapi.ProblemOf(v.c, v.Log, err), button: v.buttonFor(a, v.field("id"), ""), Typed: map[string]string{}}
	for _, f := range a.fields {
		r.Typed[f.Name] = string(v.form.Peek(f.Name))
	}
	// A refused form has done nothing, and gets a new key. One that failed may have been done, so sending it again has to be a repeat.
	if r.Status >= fiber.StatusInternalServerError {
		r.button.Key = v.field("key")
	}
	r.explain(v.locale, a, v.refusalText(err))

	if page, shown := v.pageWith(r); shown {
		v.c.Status(r.Status).Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
		return v.c.Send(page)
	}
	r.shown, v.refusal = false, r // the page is out of reach too, but what was typed is not lost
	return v.showProblem(r.Problem, "")
}

// pageWith asks the app for the form's page, as the same browser, so that every page can show a refusal.
func (v *visit) pageWith(r *refusal) (html []byte, shown bool) {
	var request fasthttp.Request
	request.SetRequestURI(v.back())
	for _, name := range []string{fiber.HeaderHost, fiber.HeaderCookie, fiber.HeaderAcceptLanguage} {
		request.Header.Set(name, v.c.Get(name))
	}
	var inner fasthttp.RequestCtx
	inner.Init(&request, v.c.Context().RemoteAddr(), nil)
	inner.SetUserValue(refusalKey{}, r)
	v.c.App().Server().Handler(&inner)
	return inner.Response.Body(), inner.Response.StatusCode() == fiber.StatusOK && r.shown
}

// explain finds the field that is at fault, and words the fault, unless it is worded already.
func (r *refusal) explain(in locale, a action, worded string) {
	member := r.Field[strings.LastIndex(r.Field, ".")+1:]
	if member == "" {
		member = memberOfCode[r.Code]
	}
	for _, name := range slices.Concat([]string{member}, fieldsOfMember[member]) {
		if r.At == "" && slices.ContainsFunc(a.fields, func(f field) bool { return f.Name == name }) {
			r.At = name
		}
	}
	complaint := "This" + strings.TrimPrefix(r.Detail, r.Field)
	switch {
	case worded != "":
		r.Text = worded
	case r.Field != "" && r.At != "":
		if r.Text = in.complaint(complaint); r.Text == "" {
			r.Text, r.English = in.say("problem.invalid_request"), complaint
		}
	case r.Field != "" || texts["problem."+r.Code] == nil, r.Code == "opposite_resolution_pending": // whose detail names the other request
		r.Text, r.English = in.problemText(r.Code), r.Detail
	default:
		r.Text = in.problemText(r.Code)
	}
}

func (t locale) problemText(code string) string {
	for _, group := range []string{"problem", "reason"} {
		if text := t.known(group, code); text != "" {
			return text
		}
	}
	return t.say("problem.other")
}

// complaints recognises what a use case says of a field, by the English of the texts complaint.NAME.
var complaints = sync.OnceValue(func() map[string]*regexp.Regexp {
	patterns, place := map[string]*regexp.Regexp{}, regexp.MustCompile(`\\\{\d\\\}`)
	for key, text := range texts {
		if strings.HasPrefix(key, "complaint.") {
			patterns[key] = regexp.MustCompile("^" + place.ReplaceAllString(regexp.QuoteMeta(text[english]), `(\S+|\[.*\])`) + "$")
		}
	}
	return patterns
})

// complaint translates a sentence about a field. It is empty if there is no translation.
func (t locale) complaint(inEnglish string) string {
	if t == english {
		return inEnglish
	}
	for key, pattern := range complaints() {
		if values := pattern.FindStringSubmatch(inEnglish); values != nil {
			return t.say(key, values[1:]...)
		}
	}
	return ""
}

// attach gives the refusal to a button of the page, if it is the one that was pressed.
func (r *refusal) attach(b *button) {
	if r != nil && b.Name == r.button.Name && b.ID == r.button.ID {
		b.Key, b.refusal = r.button.Key, r
		r.button, r.offered = *b, true
	}
}

// Unshown returns the form's button if the page has not shown its refusal, so that the layout does. If the page
// no longer offers it, the form can be read, but sent again only if a field or an outage was at fault.
func (r *refusal) Unshown() *button {
	if r == nil || r.shown {
		return nil
	}
	b := r.button
	b.refusal, b.Spent = r, !r.offered && r.At == "" && r.Status < fiber.StatusInternalServerError
	b.Dialogue = "refused"
	return &b
}

// Refusal returns why the button's form was refused, if it was. Only the first to ask is told, as a page may have a button twice.
func (b button) Refusal() *refusal {
	if b.refusal == nil || b.refusal.shown {
		return nil
	}
	b.refusal.shown = true
	return b.refusal
}
