package staff

import (
	"context"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/identity"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// SessionLasts is how long a sign-in to the console is good for.
const SessionLasts = operator.SessionLasts

var errNoProvider = problem.Missing("identity provider")

// Session is a caller who has signed in to the console.
type Session struct {
	Caller
	stored operator.Session
}

// SignIn starts a session for whoever has a token, and returns the session's secret.
func (o Office) SignIn(ctx context.Context, token, correlationID string) (secret string, err error) {
	return o.services.Roster.SignIn(ctx, token, correlationID)
}

// WaysIn says how staff sign in.
type WaysIn struct {
	ConsoleURL        string // where the identity provider sends browsers back to; empty if the bank has no provider
	Tokens            bool   // whether operators' tokens ever work
	OnlyInAnEmergency bool   // and if so, whether only while the provider is down
}

// WaysIn says how staff sign in.
func (o Office) WaysIn() WaysIn {
	ways := WaysIn{Tokens: o.services.Roster.KeepsTokens()}
	if provider := o.services.Roster.Provider; provider != nil {
		ways.ConsoleURL, ways.OnlyInAnEmergency = provider.ConsoleURL, provider.OperatorTokens == identity.TokensWhenDown
	}
	return ways
}

// ProviderURL returns the identity provider's page for an attempt to sign in.
func (o Office) ProviderURL(ctx context.Context, attempt identity.Attempt, afresh bool) (string, error) {
	if o.services.Roster.Provider == nil {
		return "", errNoProvider
	}
	return o.services.Roster.Provider.SignInURL(ctx, attempt, afresh)
}

// SignInByProvider starts a session for whomever the provider's answer to an attempt names, and returns the session's secret.
func (o Office) SignInByProvider(ctx context.Context, attempt identity.Attempt, answer identity.Answer, correlationID string) (secret string, err error) {
	if o.services.Roster.Provider == nil {
		return "", errNoProvider
	}
	return o.services.Roster.SignInByProvider(ctx, attempt, answer, correlationID)
}

// Resume returns the session that has a secret, unless it has ended or its operator may no longer sign in.
func (o Office) Resume(ctx context.Context, secret, correlationID string) (Session, error) {
	stored, err := o.services.Roster.Resume(ctx, secret)
	if err != nil {
		return Session{}, err
	}
	return Session{Caller{services: o.services, operator: stored.Operator, correlationID: correlationID}, stored}, nil
}

// SignOut ends the session on every instance.
func (s Session) SignOut(ctx context.Context) error {
	return s.services.Roster.SignOut(ctx, s.stored, s.correlationID)
}

// Submission returns the session's record of one form that was sent.
func (s Session) Submission(name string) Submission {
	return Submission{queries.Expecting("submission", s.services.Pool), s.stored.ID, name}
}
