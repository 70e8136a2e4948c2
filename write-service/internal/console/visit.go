package console

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

// visit is one request for a page.
type visit struct {
	Console
	tongue
	c       *fiber.Ctx
	form    *fasthttp.Args
	session operator.Session // zero on the sign-in page
	csrf    string           // what this browser's forms carry
	api     *opsclient.ClientWithResponses

	names map[string]string // of operators, once asked for
}

func (v *visit) ctx() context.Context { return v.c.UserContext() }

// open admits anyone, and shows an error as a page.
func (s Console) open(handle func(*visit) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		v := &visit{Console: s, tongue: chooseTongue(c), c: c, form: &fasthttp.Args{}}
		if !c.Request().IsBodyStream() { // PostArgs would read an upload whole, whoever sent it
			v.form = c.Request().PostArgs()
		}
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
			if err := cmp.Or(v.checkForm(v.field("csrf")), v.checkFields()); err != nil {
				return err
			}
		}
		return handle(v)
	})
}

// inSession leaves checking the form to its handler.
func (s Console) inSession(handle func(*visit) error) fiber.Handler {
	return s.open(func(v *visit) error {
		secret := v.c.Cookies(sessionCookie)
		session, err := s.Roster.Resume(v.ctx(), secret)
		if errors.Is(err, token.ErrInvalid) {
			query := url.Values{"next": {v.back()}}
			if v.c.Method() == fiber.MethodPost {
				query.Set("unsent", "true")
			}
			return v.c.Redirect(home+"/sign-in?"+query.Encode(), fiber.StatusSeeOther)
		} else if err != nil {
			return err
		}
		v.session, v.csrf, v.api = session, csrfOf(secret), apiOf(v.c, session.Token)
		return handle(v)
	})
}

// field returns what was typed in a form.
func (v *visit) field(name string) string {
	return strings.TrimSpace(string(v.form.Peek(name)))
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
func (v *visit) nameOf(operatorID string) string {
	if v.names == nil && operatorID != "" {
		v.names = map[string]string{}
		var cursor *string
		for range 5 {
			reply, err := v.api.ListOperatorsWithResponse(v.ctx(), &opsclient.ListOperatorsParams{Cursor: cursor, Limit: new(longestPage)})
			if err != nil {
				break // the id will do
			}
			for _, each := range reply.JSON200.Items {
				v.names[each.OperatorID] = each.Name
			}
			if cursor = reply.JSON200.NextCursor; cursor == nil {
				break
			}
		}
	}
	if name, known := v.names[operatorID]; known {
		return name
	}
	return operatorID
}

// problemOf returns what an operator is told of an error.
func (v *visit) problemOf(err error) httpapi.Problem {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.Problem
	}
	if known, ok := errors.AsType[*problem.Error](err); ok {
		return httpapi.NewProblem(v.c, known)
	}
	v.Log.ErrorContext(v.ctx(), "a console page failed", "route", v.c.Route().Path, "error", err)
	return httpapi.Problem{Status: fiber.StatusInternalServerError, Code: "internal", CorrelationID: httpapi.CorrelationID(v.c)}
}

func (v *visit) fail(err error) error {
	failed := v.problemOf(err)
	v.c.Status(failed.Status)
	return v.render("problem", "problem", struct {
		httpapi.Problem
		Back string
		Sent bool
	}{failed, v.back(), v.c.Method() == fiber.MethodPost})
}
