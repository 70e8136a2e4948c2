package identity

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"

	"github.com/wonjang/wonjang/shared/problem"
)

// ReturnPath is where the provider sends a browser back to.
const ReturnPath = "/console/sign-in/return"

var (
	errStrayReturn = problem.New(problem.Forbidden, "stray_sign_in", "This sign-in was not started in this browser, or was started too long ago.")
	errDenied      = problem.New(problem.Forbidden, "provider_refused", "The identity provider did not sign you in.")
)

// Attempt is the random secret of one sign-in, which only the browser keeps. The state, the nonce and the
// PKCE verifier are derived from it, so any instance can finish a sign-in, and only for the browser that began it.
type Attempt string

func (a Attempt) derive(purpose string) string {
	hash := sha256.Sum256([]byte(purpose + " " + string(a)))
	return base64.RawURLEncoding.EncodeToString(hash[:])
}

// Answer is what a browser brings back from the provider.
type Answer struct{ State, Code, Issuer, Error string }

// Grant is a person's sign-in at the provider.
type Grant struct {
	Person
	RefreshToken string // empty if the provider gives none
}

// SignInURL returns the provider's page for an attempt. With afresh, the provider is told to ask who is there even if it remembers someone.
func (p *Provider) SignInURL(ctx context.Context, attempt Attempt, afresh bool) (string, error) {
	client, err := p.oauthClient(ctx)
	if err != nil {
		return "", err
	}
	options := []oauth2.AuthCodeOption{oidc.Nonce(attempt.derive("nonce")), oauth2.S256ChallengeOption(attempt.derive("verifier"))}
	if afresh {
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	if acr := p.SecondFactor.ACR; len(acr) > 0 {
		options = append(options, oauth2.SetAuthURLParam("acr_values", strings.Join(acr, " ")))
	}
	if amr := p.SecondFactor.AMR; len(amr) > 0 {
		values, _ := json.Marshal(amr) // texts from YAML always encode
		options = append(options, oauth2.SetAuthURLParam("claims", fmt.Sprintf(`{"id_token":{"amr":{"essential":true,"values":%s}}}`, values)))
	}
	return client.AuthCodeURL(attempt.derive("state"), options...), nil
}

// Finish returns the sign-in that the provider's answer to an attempt stands for.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, answer Answer) (Grant, error) {
	switch {
	case attempt == "", subtle.ConstantTimeCompare([]byte(answer.State), []byte(attempt.derive("state"))) != 1:
		return Grant{}, errStrayReturn
	case answer.Issuer != "" && answer.Issuer != p.Issuer:
		return Grant{}, errStrayReturn
	case answer.Error != "" || answer.Code == "":
		return Grant{}, fmt.Errorf("%w: it answered %.100q", errDenied, answer.Error)
	}
	client, err := p.oauthClient(ctx)
	if err != nil {
		return Grant{}, err
	}
	tokens, err := client.Exchange(p.calling(ctx), answer.Code, oauth2.VerifierOption(attempt.derive("verifier")))
	if err != nil {
		return Grant{}, explain(err)
	}
	c, err := p.identityIn(ctx, tokens)
	if err != nil {
		return Grant{}, err
	}
	if c.Nonce != attempt.derive("nonce") {
		return Grant{}, errStrayReturn
	}
	return Grant{p.personIn(c), tokens.RefreshToken}, p.SecondFactor.check(c)
}

// Refresh asks the provider what it says now of someone who signed in earlier.
func (p *Provider) Refresh(ctx context.Context, refreshToken string) (Grant, error) {
	if refreshToken == "" {
		return Grant{}, fmt.Errorf("%w: it gave no refresh token", errDenied)
	}
	client, err := p.oauthClient(ctx)
	if err != nil {
		return Grant{}, err
	}
	tokens, err := client.TokenSource(p.calling(ctx), &oauth2.Token{RefreshToken: refreshToken}).Token()
	if err != nil {
		return Grant{}, explain(err)
	}
	c, err := p.identityIn(ctx, tokens)
	if err != nil {
		return Grant{}, err
	}
	return Grant{p.personIn(c), tokens.RefreshToken}, nil
}

func (p *Provider) identityIn(ctx context.Context, tokens *oauth2.Token) (claims, error) {
	raw, _ := tokens.Extra("id_token").(string)
	c, err := p.verify(ctx, raw, nil)
	if err != nil && !problem.IsUnavailable(err) {
		return c, fmt.Errorf("%w: its ID token is not accepted: %w", errDenied, err)
	}
	return c, err
}

func (p *Provider) oauthClient(ctx context.Context) (*oauth2.Config, error) {
	provider, err := p.lookUp(ctx)
	if err != nil {
		return nil, err
	}
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.clientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: p.ConsoleURL + ReturnPath, Scopes: append([]string{oidc.ScopeOpenID}, p.Scopes...),
	}, nil
}

// explain tells the token endpoint's refusal from its failure.
func explain(err error) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.ErrorCode != "" && refusal.Response.StatusCode < http.StatusTooManyRequests {
		return fmt.Errorf("%w: it answered %.100q", errDenied, refusal.ErrorCode)
	}
	return unavailable(err)
}
