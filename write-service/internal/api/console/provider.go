package console

import (
	"crypto/rand"
	"net/url"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/identity"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
)

const (
	// attemptCookie is the only cookie that the browser brings back from the provider's site.
	// So it holds the page to go on to and the language, as well as the attempt's secret.
	attemptCookie = "wonjang_attempt"
	attemptLasts  = 15 * time.Minute
	longestNext   = 1000
)

// goToProvider is reached by a link and not by a form, because the Content-Security-Policy lets no form lead to another site.
func goToProvider(v *visit) error {
	attempt, next := rand.Text(), local(v.c.Query("next"))
	if len(next) > longestNext {
		next = local("")
	}
	address, err := v.Office.ProviderURL(v.ctx(), identity.Attempt(attempt), v.c.Query("afresh") != "")
	if err != nil {
		return signInPage{Next: next}.refuse(v, err)
	}
	kept := url.Values{"attempt": {attempt}, "next": {next}, "lang": {v.code()}}
	v.setProviderCookie(attemptCookie, kept.Encode(), attemptLasts, fiber.CookieSameSiteLaxMode)
	return v.c.Redirect(address, fiber.StatusSeeOther)
}

func returnFromProvider(v *visit) error {
	kept, _ := url.ParseQuery(v.c.Cookies(attemptCookie)) // what cannot be read is no attempt
	if kept.Get("lang") == v.other().code() {
		v.locale = v.other()
	}
	page := signInPage{Next: local(kept.Get("next")), Afresh: true}
	answer := identity.Answer{State: v.c.Query("state"), Code: v.c.Query("code"), Issuer: v.c.Query("iss"), Error: v.c.Query("error")}
	secret, err := v.Office.SignInByProvider(v.ctx(), identity.Attempt(kept.Get("attempt")), answer, httpapi.CorrelationID(v.c))
	if err != nil {
		if !problem.IsUnavailable(err) {
			v.Log.InfoContext(v.ctx(), "a sign-in through the identity provider was refused", "error", err)
		}
		return page.refuse(v, err)
	}
	v.setProviderCookie(attemptCookie, "", -time.Hour, fiber.CookieSameSiteLaxMode)
	v.setProviderCookie(sessionCookie, secret, staff.SessionLasts, fiber.CookieSameSiteStrictMode)
	// A redirect would still count as coming from the provider's site, and the browser would
	// hold the session's cookie back. So a page of the console's own leads on.
	v.c.Set("Refresh", "0; url="+page.Next)
	return v.render("signed-in", "sign-in", page)
}

// setProviderCookie goes by the console's configured address, since a link brings no Origin header to say that it used HTTPS.
func (v *visit) setProviderCookie(name, value string, lasts time.Duration, sameSite string) {
	cookie := newCookie(v.c, name, value, lasts)
	cookie.SameSite, cookie.Secure = sameSite, strings.HasPrefix(v.Office.WaysIn().ConsoleURL, "https:")
	v.c.Cookie(cookie)
}
