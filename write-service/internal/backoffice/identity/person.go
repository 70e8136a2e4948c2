package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
	"github.com/wonjang/wonjang/shared/typed"
)

const (
	maxSubject = 255         // as OpenID Connect limits it
	maxAhead   = time.Minute // how far the provider's clock may be ahead of the bank's
)

var (
	errOtherClient = problem.New(problem.Unauthenticated, "invalid_token",
		"The token was issued to a client that the bank has not listed in api_clients.")
	errNoSecondFactor = problem.New(problem.Forbidden, "second_factor_required",
		"The bank requires a second factor, and the identity provider does not say that you used one.")
)

// Person is what the provider has vouched for.
type Person struct {
	Issuer, Subject string   // together, who they are
	Name            string   // what they are called, which proves nothing
	Roles           []string // sorted; empty if none of their groups has one
	AsOf            time.Time
}

// claims are a verified token's.
type claims struct {
	*oidc.IDToken
	all map[string]any
}

// Bearer returns the person whose token a caller of the API has sent.
func (p *Provider) Bearer(ctx context.Context, raw string) (Person, error) {
	c, err := p.verify(ctx, raw, p.APIClients)
	if err != nil {
		return Person{}, err
	}
	return p.personIn(c), p.SecondFactor.check(c)
}

// verify accepts a recent token that the provider made for the bank, at the request of the bank's own client or of one of the others.
func (p *Provider) verify(ctx context.Context, raw string, otherClients []string) (c claims, err error) {
	provider, outage := p.lookUp(ctx)
	if provider == nil {
		return c, outage
	}
	c.IDToken, err = provider.Verifier(&oidc.Config{ClientID: p.ClientID, Now: clock.Now}).Verify(ctx, raw)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return c, token.ErrExpired
	}
	if err != nil && strings.Contains(err.Error(), "fetching keys") { // go-oidc gives this failure no type
		return c, unavailable(err)
	}
	if err != nil { // while the provider is down, its keys may be all that is missing
		return c, cmp.Or(outage, fmt.Errorf("%w: %w", token.ErrInvalid, err))
	}
	if err := c.Claims(&c.all); err != nil {
		return c, fmt.Errorf("%w: %w", token.ErrInvalid, err)
	}
	age := clock.Now().Sub(c.IssuedAt)
	switch {
	case typed.CheckLine(c.Subject, maxSubject) != nil, c.Subject == "", age < -maxAhead:
		return c, token.ErrInvalid
	case c.client() != p.ClientID && !slices.Contains(otherClients, c.client()):
		return c, errOtherClient
	case age > p.RecheckEvery: // its groups may have changed, however long the provider lets it live
		return c, token.ErrExpired
	}
	return c, nil
}

// client returns whom a token was issued to, under any of the names that providers give that claim.
func (c claims) client() string {
	named := cmp.Or(c.text("azp"), c.text("client_id"), c.text("cid"), c.text("appid"))
	if named == "" && len(c.Audience) == 1 {
		return c.Audience[0]
	}
	return named
}

func (c claims) text(name string) string {
	text, _ := c.all[name].(string)
	return text
}

// list returns a claim that is a text or a list of them. A name that no claim has is a path, such as realm_access.roles.
func (c claims) list(name string) (texts []string) {
	value, found := c.all[name]
	if !found {
		value = c.all
		for step := range strings.SplitSeq(name, ".") {
			members, _ := value.(map[string]any)
			value = members[step]
		}
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (p *Provider) personIn(c claims) Person {
	var roles []string
	for _, group := range c.list(p.GroupsClaim) {
		roles = append(roles, p.Roles[group]...)
	}
	slices.Sort(roles)
	return Person{
		Issuer: p.Issuer, Subject: c.Subject, Name: cmp.Or(c.text("preferred_username"), c.text("email"), c.text("name")),
		Roles: slices.Compact(roles), AsOf: c.IssuedAt,
	}
}

func (f SecondFactor) check(c claims) error {
	for claim, wanted := range map[string][]string{"acr": f.ACR, "amr": f.AMR} {
		if len(wanted) > 0 && !slices.ContainsFunc(c.list(claim), func(used string) bool { return slices.Contains(wanted, used) }) {
			return errNoSecondFactor
		}
	}
	return nil
}
