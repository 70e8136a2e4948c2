package console

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

const (
	sessionCookie = "wonjang_session"
	// The sign-in form has a cookie of its own. A link from another site arrives
	// with no cookies, and must not replace a session that is still good.
	signInCookie = "wonjang_sign_in"
)

var errStaleForm = problem.New(problem.Forbidden, "stale_form", "The form did not come from this session's own page.")

func setCookie(c *fiber.Ctx, name, value string, lasts time.Duration) {
	c.Cookie(&fiber.Cookie{
		Name: name, Value: value, Path: home, Expires: clock.Now().Add(lasts), HTTPOnly: true, SameSite: fiber.CookieSameSiteStrictMode,
		// TLS ends at a proxy. These headers need no trust, since all that they can do is protect the cookie.
		Secure: strings.HasPrefix(c.Get(fiber.HeaderOrigin), "https:") || c.Get(fiber.HeaderXForwardedProto) == "https",
	})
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

type signInPage struct {
	Next, Complaint string
	FromElsewhere   bool
}

func showSignIn(v *visit) error {
	page := signInPage{Next: local(v.c.Query("next")), FromElsewhere: v.c.Get("Sec-Fetch-Site") == "cross-site"}
	if v.c.Query("unsent") != "" {
		page.Complaint = v.say("sign_in.unsent")
	}
	return page.show(v)
}

func (p signInPage) show(v *visit) error {
	secret := cmp.Or(v.c.Cookies(signInCookie), rand.Text())
	setCookie(v.c, signInCookie, secret, operator.SessionLasts)
	v.csrf = csrfOf(secret)
	return v.render("sign-in", "sign-in", p)
}

func signIn(v *visit) error {
	page := signInPage{Next: v.back()}
	if secret := v.c.Cookies(signInCookie); secret != "" {
		v.csrf = csrfOf(secret)
	}
	if v.checkForm(v.field("csrf")) != nil {
		v.c.Status(fiber.StatusForbidden)
		page.Complaint = v.say("sign_in.stale")
		return page.show(v)
	}
	if err := v.checkFields("token"); err != nil {
		return err
	}
	// A token copied out of JSON comes with its quotes.
	secret, err := v.Roster.SignIn(v.ctx(), strings.Trim(v.field("token"), `"`), httpapi.CorrelationID(v.c))
	if errors.Is(err, token.ErrInvalid) {
		v.c.Status(fiber.StatusUnauthorized)
		page.Complaint = v.say("sign_in.refused")
		return page.show(v)
	} else if err != nil {
		return err
	}
	setCookie(v.c, sessionCookie, secret, operator.SessionLasts)
	return v.c.Redirect(page.Next, fiber.StatusSeeOther)
}

func signOut(v *visit) error {
	if err := v.Roster.SignOut(v.ctx(), v.session, httpapi.CorrelationID(v.c)); err != nil {
		return err
	}
	setCookie(v.c, sessionCookie, "", -time.Hour)
	return v.c.Redirect(home+"/sign-in", fiber.StatusSeeOther)
}
