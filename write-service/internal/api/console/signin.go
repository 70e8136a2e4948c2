package console

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

const (
	sessionCookie = "wonjang_session"
	// The sign-in form has a cookie of its own. A link from another site arrives
	// with no cookies, and must not replace a session that is still good.
	signInCookie = "wonjang_sign_in"
)

var errStaleForm = problem.New(problem.Forbidden, "stale_form", "The form did not come from this session's own page.")

func setCookie(c *fiber.Ctx, name, value string, lasts time.Duration) {
	c.Cookie(newCookie(c, name, value, lasts))
}

func newCookie(c *fiber.Ctx, name, value string, lasts time.Duration) *fiber.Cookie {
	return &fiber.Cookie{
		Name: name, Value: value, Path: home, Expires: clock.Now().Add(lasts), HTTPOnly: true, SameSite: fiber.CookieSameSiteStrictMode,
		// TLS ends at a proxy. These headers need no trust, since all that they can do is protect the cookie.
		Secure: strings.HasPrefix(c.Get(fiber.HeaderOrigin), "https:") || c.Get(fiber.HeaderXForwardedProto) == "https",
	}
}

func csrfOf(secret string) string {
	hash := sha256.Sum256([]byte("csrf " + secret))
	return hex.EncodeToString(hash[:16])
}

// checkForm also asks the browser where the form was, because SameSite lets in
// other ports of this host, and they can set its cookies.
func (v *visit) checkForm(csrf string) error {
	if cmp.Or(v.c.Get("Sec-Fetch-Site"), "same-origin") != "same-origin" || v.csrf == "" || subtle.ConstantTimeCompare([]byte(csrf), []byte(v.csrf)) != 1 {
		return errStaleForm
	}
	return nil
}

// expectDoorForm readies the page for a form that is sent with no session.
func (v *visit) expectDoorForm() {
	secret := cmp.Or(v.c.Cookies(signInCookie), rand.Text())
	setCookie(v.c, signInCookie, secret, staff.SessionLasts)
	v.csrf = csrfOf(secret)
}

// checkDoorForm is checkForm for such a form.
func (v *visit) checkDoorForm() error {
	if secret := v.c.Cookies(signInCookie); secret != "" {
		v.csrf = csrfOf(secret)
	}
	return v.checkForm(v.field("csrf"))
}

// sessionEnders are the codes, besides that of a session that is simply over, for which a visitor has to sign in again.
var sessionEnders = []string{"token_expired", "tokens_refused", "no_role", "provider_unavailable"}

// endsSession reports whether an error sends a visitor to the sign-in page, and with which code to explain, if any.
func endsSession(err error) (why string, ends bool) {
	if code := problem.CodeOf(err); slices.Contains(sessionEnders, code) {
		return code, true
	}
	return "", errors.Is(err, token.ErrInvalid)
}

type signInPage struct {
	staff.WaysIn
	Next          string
	Complaints    []string
	FromElsewhere bool
	Afresh        bool // the provider is to ask who is there, even if it remembers someone
}

func showSignIn(v *visit) error {
	page := signInPage{Next: local(v.c.Query("next")), FromElsewhere: v.c.Get("Sec-Fetch-Site") == "cross-site", Afresh: v.c.Query("afresh") != ""}
	if why := v.c.Query("why"); slices.Contains(sessionEnders, why) {
		page.Complaints = append(page.Complaints, v.word("problem", why))
	}
	if v.c.Query("unsent") != "" {
		page.Complaints = append(page.Complaints, v.say("sign_in.unsent"))
	}
	return page.show(v)
}

func (p signInPage) show(v *visit) error {
	p.WaysIn = v.Office.WaysIn()
	v.expectDoorForm()
	return v.render("sign-in", "sign-in", p)
}

// refuse shows the page again with the reason, or returns an error that is no reason.
func (p signInPage) refuse(v *visit, err error) error {
	reason := v.doorComplaint(err)
	if reason == "" {
		return err
	}
	p.Complaints = []string{reason}
	return p.show(v)
}

// doorComplaint words why someone is not let in, and sets the reply's status. It is empty for any other error.
func (v *visit) doorComplaint(err error) string {
	reason := v.known("problem", problem.CodeOf(err))
	switch {
	case problem.CodeOf(err) == token.ErrInvalid.Code:
		reason = v.say("sign_in.refused")
	case errors.Is(err, errStaleForm):
		reason = v.say("sign_in.stale")
	}
	if reason != "" {
		v.c.Status(httpapi.ProblemOf(v.c, v.Log, err).Status)
	}
	return reason
}

// pastedToken allows for a token that was copied out of JSON, with its quotes.
func (v *visit) pastedToken() string { return strings.Trim(v.field("token"), `"`) }

func signIn(v *visit) error {
	page := signInPage{Next: v.back()}
	if err := v.checkDoorForm(); err != nil {
		return page.refuse(v, err)
	}
	if err := v.checkFields("token"); err != nil {
		return err
	}
	secret, err := v.Office.SignIn(v.ctx(), v.pastedToken(), httpapi.CorrelationID(v.c))
	if err != nil {
		return page.refuse(v, err)
	}
	setCookie(v.c, sessionCookie, secret, staff.SessionLasts)
	return v.c.Redirect(page.Next, fiber.StatusSeeOther)
}

func signOut(v *visit) error {
	if err := v.session.SignOut(v.ctx()); err != nil {
		return err
	}
	setCookie(v.c, sessionCookie, "", -time.Hour)
	if v.session.Operator().Issuer != "" {
		return v.c.Redirect(home+"/sign-in?afresh=true", fiber.StatusSeeOther)
	}
	return v.c.Redirect(home+"/sign-in", fiber.StatusSeeOther)
}
