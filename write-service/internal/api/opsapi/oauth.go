package opsapi

import (
	"cmp"
	"encoding/base64"
	"errors"
	"mime"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/route"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

const (
	tokenPath     = "/oauth/token" //nolint:gosec // a path, not a credential
	assertionType = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
)

var (
	tokenFields = []string{"grant_type", "client_assertion_type", "client_assertion", "client_id", "client_secret", "scope"}

	errGrantType   = problem.New(problem.Invalid, "unsupported_grant_type", "grant_type must be client_credentials.")
	errNoAssertion = problem.New(problem.Unauthenticated, "invalid_client",
		"A back end has no secret. It sends a signed client_assertion, with the client_assertion_type "+assertionType+".")

	// RFC 6749 allows a description only printable ASCII, without quotation marks and backslashes.
	notInDescription = regexp.MustCompile(`[^ -~]|["\\]`)
)

// issueToken is OAuth 2.0's token endpoint, for client credentials with a signed assertion.
func (a API) issueToken(c *fiber.Ctx) error {
	c.Set(fiber.HeaderPragma, "no-cache")
	asked, err := readTokenRequest(c)
	if err != nil {
		return sendOAuthError(c, err)
	}
	asked.Audiences = a.ownAddresses(c)
	token, err := a.Office.IssueToken(c.UserContext(), asked, httpapi.CorrelationID(c))
	if err != nil {
		return sendOAuthError(c, err)
	}
	return route.OK(c, token)
}

func readTokenRequest(c *fiber.Ctx) (asked backend.TokenRequest, err error) {
	if mediaType, _, _ := mime.ParseMediaType(c.Get(fiber.HeaderContentType)); mediaType != fiber.MIMEApplicationForm {
		return asked, problem.Field("Content-Type", "must be "+fiber.MIMEApplicationForm)
	}
	var form fasthttp.Args
	form.ParseBytes(c.Request().Body())
	if err := httpapi.CheckArgs(&form, tokenFields, tokenFields...); err != nil { // in OAuth, a field that is empty is absent
		return asked, err
	}
	field := func(name string) string { return string(form.Peek(name)) }
	user, password := basicCredentials(c)
	asked = backend.TokenRequest{Assertion: field("client_assertion"), ClientID: cmp.Or(field("client_id"), user), Scopes: strings.Fields(field("scope"))}
	switch {
	case field("grant_type") == "":
		return asked, problem.Field("grant_type", "is required")
	case field("grant_type") != "client_credentials":
		return asked, errGrantType
	case asked.Assertion == "" || field("client_assertion_type") != assertionType || field("client_secret") != "" || password != "":
		return asked, errNoAssertion
	case user != "" && user != asked.ClientID:
		return asked, problem.Field("client_id", "is not the user in the Authorization header")
	}
	return asked, nil
}

// basicCredentials reads HTTP Basic, which some clients send with their id and no password, however they sign in.
func basicCredentials(c *fiber.Ctx) (user, password string) {
	scheme, encoded, _ := strings.Cut(c.Get(fiber.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Basic") {
		return "", ""
	}
	decoded, _ := base64.StdEncoding.DecodeString(encoded) // what cannot be read names nobody
	user, password, _ = strings.Cut(string(decoded), ":")
	return user, password
}

// ownAddresses returns the addresses that an assertion may be for. Whoever had caught one that was meant for
// another server could send that server's name as Host, so Host counts only where it can mean nothing but this one.
func (a API) ownAddresses(c *fiber.Ctx) (addresses []string) {
	reached := url.URL{Scheme: "http", Host: c.Context().LocalAddr().String()}
	if c.Context().IsTLS() {
		reached.Scheme = "https"
	}
	named := url.URL{Scheme: reached.Scheme, Host: string(c.Request().Header.Host())}
	if named.Hostname() == "localhost" || net.ParseIP(named.Hostname()).IsLoopback() {
		reached = named // perhaps through a forwarded port
	}
	for _, base := range slices.Compact([]string{strings.TrimSuffix(a.URL, "/"), reached.String()}) {
		if base != "" {
			addresses = append(addresses, base+tokenPath, base)
		}
	}
	return addresses
}

// sendOAuthError gives a refusal the form of RFC 6749, which has none for an outage or a rate limit.
func sendOAuthError(c *fiber.Ctx, err error) error {
	refusal, isRefusal := errors.AsType[*problem.Error](err)
	if !isRefusal || refusal.Kind != problem.Invalid && refusal.Kind != problem.Unauthenticated {
		return err
	}
	if refusal.Kind == problem.Unauthenticated && c.Get(fiber.HeaderAuthorization) != "" {
		c.Set(fiber.HeaderWWWAuthenticate, `Basic realm="wonjang"`)
	}
	told := opsmodel.TokenError{Error: refusal.Code, ErrorDescription: notInDescription.ReplaceAllString(refusal.Detail, "?")}
	return httpapi.Send(c, httpapi.NewProblem(c, refusal).Status, told)
}
