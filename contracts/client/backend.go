package client

import (
	"cmp"
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
)

// AssertionType is the client_assertion_type that goes with BackEnd.Assertion.
const AssertionType = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"

// BackEnd is one of the bank's own systems. Only the first three are required.
type BackEnd struct {
	OpsURL   string // of the operator API, such as http://127.0.0.1:8082
	ClientID string
	Key      crypto.PrivateKey // an *ecdsa.PrivateKey, an *rsa.PrivateKey or an ed25519.PrivateKey

	Scopes   []string // to ask for, if fewer than it has
	Audience string   // by default, the address of the token endpoint

	Patience time.Duration // how long one request is tried again; a minute by default
	HTTP     *http.Client  // by default, one that waits 15 s for a reply
}

// Ops returns the operator API as the back end. Like an App's clients, it signs in and renews its
// token, and repeats a GET or a request with an IdempotencyKey. Keep it, and share it among goroutines.
func (b BackEnd) Ops() *opsclient.ClientWithResponses { return b.api(b.session()) }

// Ledger returns the ledger API as the back end, in the same way.
func (b BackEnd) Ledger() *ledgerclient.ClientWithResponses {
	return &ledgerclient.ClientWithResponses{ClientInterface: &ledgerclient.Client{Server: b.server(), Client: b.session()}}
}

func (b BackEnd) session() *session {
	return newSession(Config{Patience: b.Patience, HTTP: b.HTTP}, func(ctx context.Context) (string, error) {
		token, err := b.SignIn(ctx)
		return token.AccessToken, err
	})
}

// SignIn returns a new token. A refusal is a *Problem whose Code is OAuth's error.
func (b BackEnd) SignIn(ctx context.Context) (opsclient.Token, error) {
	assertion, err := b.Assertion()
	if err != nil {
		return opsclient.Token{}, err
	}
	reply, err := b.api(Config{HTTP: b.HTTP}.withDefaults().HTTP).CreateTokenWithFormdataBodyWithResponse(ctx, opsclient.TokenRequest{
		GrantType: "client_credentials", ClientAssertionType: AssertionType, ClientAssertion: assertion, Scope: strings.Join(b.Scopes, " "),
	})
	if err != nil {
		return opsclient.Token{}, err
	}
	if reply.JSON200 != nil {
		return *reply.JSON200, nil
	}
	refusal := problemOf(reply.HTTPResponse, reply.Body)
	if told := cmp.Or(reply.JSON400, reply.JSON401); told != nil {
		refusal.Code, refusal.Detail = told.Error, told.ErrorDescription
	}
	return opsclient.Token{}, fmt.Errorf("sign in: %w", refusal)
}

// Assertion returns a signed JWT, which is good for one token.
func (b BackEnd) Assertion() (string, error) {
	var method jwt.SigningMethod
	switch b.Key.(type) {
	case *ecdsa.PrivateKey:
		method = jwt.SigningMethodES256
	case *rsa.PrivateKey:
		method = jwt.SigningMethodRS256
	case ed25519.PrivateKey:
		method = jwt.SigningMethodEdDSA
	default:
		return "", fmt.Errorf("a back end cannot sign with a key of type %T", b.Key)
	}
	return jwt.NewWithClaims(method, jwt.RegisteredClaims{
		Issuer: b.ClientID, Subject: b.ClientID, Audience: []string{cmp.Or(b.Audience, b.server()+"oauth/token")},
		ID: rand.Text(), ExpiresAt: jwt.NewNumericDate(time.Now().Add(5 * time.Minute)),
	}).SignedString(b.Key)
}

func (b BackEnd) server() string { return strings.TrimSuffix(b.OpsURL, "/") + "/" }

func (b BackEnd) api(through opsclient.HttpRequestDoer) *opsclient.ClientWithResponses {
	return &opsclient.ClientWithResponses{ClientInterface: &opsclient.Client{Server: b.server(), Client: through}}
}
