package client

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

// Config says which bank an app talks to, and as whom. Only the first three are required.
type Config struct {
	WriteURL, ReadURL string
	Device            Device

	// Confirm asks the customer to approve a transfer that the bank has challenged.
	// If it returns nil, the device signs. Without it, Send returns the challenge as a Problem.
	Confirm func(context.Context, writeclient.TransferRequest) error
	// ConfirmOrder does the same for PlaceOrder.
	ConfirmOrder func(context.Context, writeclient.StandingOrderRequest) error

	Language    string   // of a transfer's message: "ko", the default, or "en"
	RiskSignals []string // sent at each sign-in

	// Signatures keeps what Confirm has agreed to until its transfer is resolved.
	// By default it is a SignatureFolder among the user's settings.
	Signatures Signatures

	Patience time.Duration // how long one request is tried again; a minute by default
	HTTP     *http.Client  // by default, one that waits 15 s for a reply
}

func (c Config) withDefaults() Config {
	c.Patience = cmp.Or(c.Patience, time.Minute)
	c.HTTP = cmp.Or(c.HTTP, &http.Client{Timeout: 15 * time.Second})
	if c.Signatures == nil {
		c.Signatures = SignatureFolder("")
	}
	return c
}

// App is one customer's way into the bank. Any goroutine may use it.
type App struct {
	// Write and Read are the whole APIs. They sign in and renew the token, and repeat
	// a GET or a request with an idempotency key, waiting as Retry-After says. A 401,
	// 429 or 5xx that is not got past is an error that holds a *Problem.
	Write *writeclient.ClientWithResponses
	Read  *readclient.ClientWithResponses

	config  Config
	session *session
}

// NewApp returns an app that signs in on its first request.
func NewApp(config Config) *App {
	config = config.withDefaults()
	writeURL, readURL := strings.TrimSuffix(config.WriteURL, "/")+"/", strings.TrimSuffix(config.ReadURL, "/")+"/"
	signedOut := &writeclient.ClientWithResponses{ClientInterface: &writeclient.Client{Server: writeURL, Client: config.HTTP}}
	s := newSession(config, func(ctx context.Context) (string, error) {
		started, err := config.Device.SignIn(ctx, signedOut, config.RiskSignals...)
		return started.Token, err
	})
	return &App{
		Write:  &writeclient.ClientWithResponses{ClientInterface: &writeclient.Client{Server: writeURL, Client: s}},
		Read:   &readclient.ClientWithResponses{ClientInterface: &readclient.Client{Server: readURL, Client: s}},
		config: config, session: s,
	}
}

// Balance returns an account's balance. To be sure that it includes a transfer,
// give that transfer's SourceVersion; otherwise zero.
func (a *App) Balance(ctx context.Context, account string, minVersion int64) (readclient.Balance, error) {
	reply, err := a.Read.GetBalanceWithResponse(ctx, account, &readclient.GetBalanceParams{MinVersion: &minVersion})
	switch {
	case err != nil:
		return readclient.Balance{}, err
	case reply.JSON200 == nil || reply.JSON200.AccountID == "":
		return readclient.Balance{}, problemOf(reply.HTTPResponse, reply.Body)
	}
	return *reply.JSON200, nil
}
