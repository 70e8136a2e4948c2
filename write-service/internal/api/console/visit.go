package console

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

// visit is one request for a page.
type visit struct {
	Console
	locale
	c       *fiber.Ctx
	form    *fasthttp.Args
	session *staff.Session // nil until the visit is known to have one
	csrf    string         // what this browser's forms carry
	refusal *refusal       // of the form that the page is to show again, if there is one

	names   map[id.Operator]string // read when the page first needs one
	parties staff.Parties          // that the page has needed so far
	unnamed error                  // why some could not be read
	account id.Account             // whose transfers the page lists, if they are one account's
}

func (v *visit) ctx() context.Context { return v.c.UserContext() }

// ask runs one of the back office's queries as the operator who is signed in.
func ask[Input, Result any](v *visit, query staff.Query[Input, Result], input Input) (Result, error) {
	return query.Do(v.ctx(), v.session.Caller, input)
}

// public admits anyone, and shows an error as a page.
func (s Console) public(handle func(*visit) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		v := &visit{Console: s, locale: chooseLocale(c), c: c, form: &fasthttp.Args{}}
		if !c.Request().IsBodyStream() { // PostArgs would read an upload whole, whoever sent it
			v.form = c.Request().PostArgs()
		}
		v.refusal, _ = c.Locals(refusalKey{}).(*refusal)
		err := v.checkQuery()
		if err == nil {
			err = handle(v)
		}
		if err != nil {
			return v.fail(err)
		}
		return nil
	}
}

// signedIn admits a session, and of its forms only those that the console gave it.
func (s Console) signedIn(handle func(*visit) error) fiber.Handler {
	return s.inSession(func(v *visit) error {
		if v.c.Method() == fiber.MethodPost {
			if err := v.checkForm(v.field("csrf")); err != nil {
				return v.refuseStale(err)
			}
			if err := v.checkFields(); err != nil {
				return err
			}
		}
		return handle(v)
	})
}

// inSession leaves checking the form to its handler.
func (s Console) inSession(handle func(*visit) error) fiber.Handler {
	return s.public(func(v *visit) error {
		secret := v.c.Cookies(sessionCookie)
		session, err := s.Office.Resume(v.ctx(), secret, httpapi.CorrelationID(v.c))
		if why, ended := endsSession(err); ended {
			query := url.Values{"next": {v.back()}}
			if v.c.Method() == fiber.MethodPost {
				query.Set("unsent", "true")
			}
			return v.c.Redirect(amend(home+"/sign-in?"+query.Encode(), "why", why), fiber.StatusSeeOther)
		} else if err != nil {
			return err
		}
		v.session, v.csrf = &session, csrfOf(secret)
		return handle(v)
	})
}

// field returns what was typed in a form, in the same Unicode form as the APIs give to text.
func (v *visit) field(name string) string {
	return typed.Normal(strings.TrimSpace(string(v.form.Peek(name))))
}

// back returns the page that is being asked for, or the one that a form was sent from.
func (v *visit) back() string {
	if v.c.Method() == fiber.MethodPost {
		return local(v.field("back"))
	}
	return amend(v.c.OriginalURL(), "done", "", "lang", "")
}

// local returns an address if it is in the console, so that no link can send an operator elsewhere.
func local(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(address, home+"/") || strings.Contains(parsed.Path, "..") {
		return home + "/overview"
	}
	return parsed.String()
}

// amend returns an address with parameters set, or with empty ones removed.
func amend(address string, namesAndValues ...string) string {
	path, rest, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rest) // keeps what it can read
	for pair := range slices.Chunk(namesAndValues, 2) {
		if query.Del(pair[0]); pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// nameOf returns an operator's name, or their id if they are not among the newest thousand.
func (v *visit) nameOf(who id.Operator) string {
	if who.IsZero() {
		return ""
	}
	if v.names == nil {
		v.names = map[id.Operator]string{}
		newest, _ := ask(v, staff.ListOperators, staff.Selection[staff.None, id.Operator]{Limit: 1000}) // if it fails, the id will do
		for _, each := range newest.Items {
			v.names[each.OperatorID] = each.Name
		}
	}
	return cmp.Or(v.names[who], who.String())
}

// fail shows an error as a page.
func (v *visit) fail(err error) error {
	return v.showProblem(httpapi.ProblemOf(v.c, v.Log, err), v.refusalText(err))
}

// showProblem shows a problem's detail in English, unless it is worded already.
func (v *visit) showProblem(failed httpapi.Problem, worded string) error {
	v.c.Status(failed.Status)
	return v.render("problem", "problem", struct {
		httpapi.Problem
		Back          string
		Sent          bool
		Summary, Text string
	}{failed, v.back(), v.c.Method() == fiber.MethodPost, v.problemText(failed.Code), worded})
}
