package backend

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
)

const (
	longestAssertion = 8 << 10
	longestJTI       = 255
	// assertionLasts is the most that an assertion may have left. Several client libraries give theirs an hour.
	assertionLasts = time.Hour
	// clockAhead is how far a back end's clock may be ahead of the bank's.
	clockAhead = time.Minute
)

// notAuthenticated returns the refusal that RFC 7523 gives to any fault in an assertion.
func notAuthenticated(format string, values ...any) error {
	return problem.New(problem.Unauthenticated, "invalid_client", fmt.Sprintf(format, values...))
}

// assertion is a JWT by which a back end says who it is. Nothing in it is believed until signer has found its key.
type assertion struct {
	text   string
	issuer id.BackEnd
	claims jwt.RegisteredClaims
}

func readAssertion(text string) (assertion, error) {
	a := assertion{text: text}
	if len(text) > longestAssertion {
		return a, notAuthenticated("The assertion is over %d KiB.", longestAssertion>>10)
	}
	token, _, err := jwt.NewParser().ParseUnverified(text, &a.claims)
	if err != nil {
		return a, notAuthenticated("The assertion must be a signed JWT: three parts in base64url without padding, with a known alg, and times as numbers.")
	}
	if _, critical := token.Header["crit"]; critical {
		return a, notAuthenticated("The assertion has a crit header, and no extension is understood.")
	}
	if a.issuer, err = id.Parse[id.BackEnd](a.claims.Issuer); err != nil || a.claims.Subject != a.claims.Issuer {
		return a, notAuthenticated("The assertion's iss and sub must both be the client_id.")
	}
	return a, nil
}

// signer returns the key in force that signed the assertion. A back end has so few that each is tried, so a kid may be anything.
func (a assertion) signer(keys []Key) (Key, error) {
	for _, key := range keys {
		if !key.Approved() || key.Removed() {
			continue
		}
		public := key.Public.parsed()
		_, algorithms := kindOf(public)
		_, err := jwt.Parse(a.text, func(*jwt.Token) (any, error) { return public, nil }, jwt.WithValidMethods(algorithms), jwt.WithoutClaimsValidation())
		if err == nil {
			return key, nil
		}
	}
	return Key{}, notAuthenticated("The assertion is not signed by any key that this back end has in force.")
}

// check accepts an assertion that is meant for this bank, and for now.
func (a assertion) check(audiences []string, now time.Time) error {
	c := a.claims
	inFuture := func(at *jwt.NumericDate) bool { return at != nil && at.After(now.Add(clockAhead)) }
	banksTime := fmt.Sprintf("The bank's time is %d.", now.Unix())
	switch {
	case !slices.ContainsFunc(c.Audience, func(audience string) bool { return slices.Contains(audiences, strings.TrimSuffix(audience, "/")) }):
		return notAuthenticated("The assertion's aud must be one of %v.", audiences)
	case c.ID == "" || len(c.ID) > longestJTI:
		return notAuthenticated("The assertion's jti must be 1 to %d bytes, and new each time.", longestJTI)
	case c.ExpiresAt == nil || c.ExpiresAt.After(now.Add(assertionLasts+clockAhead)):
		return notAuthenticated("The assertion's exp is required, in seconds, and must be within an hour. %s", banksTime)
	case !c.ExpiresAt.After(now):
		return notAuthenticated("The assertion has expired. %s", banksTime)
	case inFuture(c.NotBefore) || inFuture(c.IssuedAt):
		return notAuthenticated("The assertion's nbf or iat is in the future. %s", banksTime)
	}
	return nil
}
